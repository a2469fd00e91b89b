"""What mending would do to each file of a folder of tiles. Nothing is written here."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from viewer.analysis.seams import Finding, SeamKind, scan
from viewer.analysis.seams.tile_faults.correction import SAME, UNTURNED
from viewer.analysis.seams.tile_faults.diagnosis import TileDiagnosis, TileFault
from viewer.analysis.seams.tile_faults.findings import diagnose_seams, joints_under
from viewer.analysis.seams.tile_faults.sentences import fault_phrase
from viewer.analysis.seams.tile_faults.tile_set import TileSet
from viewer.core.formatting import counted
from viewer.core.layer import StoredTile
from viewer.core.problems import InputError
from viewer.core.progress import Progress, part, silent
from viewer.core.world import World
from viewer.engines.raster.mend.pixels import value_limits
from viewer.engines.raster.mend.repair import MapRepair
from viewer.engines.raster.world import RasterWorld

MAX_BAND = 4096
_BAND_SHARE, _LEAST_BAND = 8, 4  # by default, the band is this part of a tile's side, and so many pixels
# Without a shared edge, the outer rows on both sides are wrong, and blending would spread their error.
_NOT_BLENDED = (SeamKind.WRAPPED_EDGE, SeamKind.CRACK, SeamKind.MISSING_HALO_IN_NORMALS)


@dataclass(frozen=True)
class FileChange:
    """What is done to one file, or why nothing is."""

    name: str
    fault: str
    """Follows the name in a sentence, such as "is flipped left to right". Empty for a sound file."""
    action: str
    needs_export: bool
    """Whether only a new export gives its right values."""

    @property
    def sentences(self) -> tuple[str, str]:
        """What is wrong, and what is done."""
        done = f"{self.action}.{' It needs a new export.' * self.needs_export}"
        return f"{self.name} {self.fault or 'sets the levels for the others'}.", done


@dataclass(frozen=True)
class TileChange(FileChange):
    """A planned change, with what works out the file's new values."""

    repair: MapRepair
    tile: int

    @property
    def stored(self) -> StoredTile:
        return self.repair.tile_set.tiles[self.tile]


@dataclass(frozen=True)
class MendPlan:
    """A world's seams, and the changes that mend those between its tiles."""

    world: RasterWorld
    findings: tuple[Finding, ...]
    """Those that are not intended."""
    diagnoses: tuple[TileDiagnosis, ...]
    band: int | None = None
    """Pixels over which a tile is blended. None for a share of its side."""

    def __post_init__(self) -> None:
        check_band(self.band)

    @property
    def folder(self) -> Path:
        return Path(self.world.path or "").absolute()

    def changes(self) -> list[TileChange]:
        """Make the changes anew, in the order in which they are quickest to work out."""
        changes = []
        for diagnosis in self.diagnoses:
            band = default_band(diagnosis.tile_set) if self.band is None else self.band
            repair = MapRepair(diagnosis, band, value_limits(self.world, diagnosis.tile_set))
            changes += [_change(repair, tile) for tile in repair.order]
        return changes


def check_band(band: int | None) -> None:
    if band is not None and not 0 <= band <= MAX_BAND:
        raise InputError(f"--band must be from 0 to {MAX_BAND:,} pixels, not {band}")


def default_band(tile_set: TileSet) -> int:
    return max(_LEAST_BAND, max(tile_set.shape(0)) // _BAND_SHARE)


def plan_mend(world: World, band: int | None = None, progress: Progress = silent) -> MendPlan:
    """Scan a folder of tiles, and diagnose the maps that have seams. Intended seams are left alone."""
    if not (isinstance(world, RasterWorld) and any(len(layer.tiles) > 1 for layer in world.layers.values())):
        raise InputError("is not a folder of tiles; only the borders between tiles can be mended", world.name)
    found = scan(world, progress=part(progress, 0, 0.85)).findings
    findings = tuple(each for each in found if not each.intended)
    diagnoses = diagnose_seams(world, findings, part(progress, 0.85, 1))
    return MendPlan(
        world, findings, tuple(_finer_conforming(_mendable(each, found)) for each in diagnoses), band
    )


def _mendable(diagnosis: TileDiagnosis, findings: Sequence[Finding]) -> TileDiagnosis:
    """The diagnosis without the faults that are intended, or that blending would make worse."""
    tile_set = diagnosis.tile_set
    intended = {found.files[0] for found in findings if found.intended and found.files}
    intended -= {name for found in findings if not found.intended for name in found.files}
    hopeless = {
        joint
        for found in findings
        if not tile_set.overlap and (found.kind in _NOT_BLENDED or tile_set.holds_ids)
        for joint in joints_under(tile_set, found)
    }
    faults = (
        replace(fault, unexplained=tuple(each for each in fault.unexplained if each.joint not in hopeless))
        for fault in diagnosis.faults
        if tile_set.tiles[fault.tile].name not in intended
    )
    return replace(
        diagnosis, faults=tuple(fault for fault in faults if fault.correction or fault.unexplained)
    )


def _finer_conforming(diagnosis: TileDiagnosis) -> TileDiagnosis:
    """Hand the misfits of coarse tiles to their neighbours: only the finer side can follow the other."""
    tiles = diagnosis.tile_set.tiles
    faults = {fault.tile: fault for fault in diagnosis.faults}
    for fault in diagnosis.faults:
        if tiles[fault.tile].scale > 1 and not fault.correction:
            del faults[fault.tile]
            for misfit in fault.unexplained:
                if tiles[other := misfit.joint.other(fault.tile)].scale == 1:
                    own = faults.get(other, TileFault(other, None, (), (), is_certain=True))
                    faults[other] = replace(own, unexplained=(*own.unexplained, misfit))
    return replace(diagnosis, faults=tuple(faults.values()))


def _change(repair: MapRepair, tile: int) -> TileChange:
    fault = repair.faults.get(tile)
    action = ", ".join(_actions(repair, tile)) or "left as it is"
    return TileChange(
        repair.tile_set.tiles[tile].name,
        fault_phrase(repair.diagnosis, fault) if fault else "",
        action[:1].upper() + action[1:],
        bool(fault and fault.unexplained),
        repair,
        tile,
    )


def _actions(repair: MapRepair, tile: int) -> Iterator[str]:
    correction, fault = repair.correction(tile), repair.faults.get(tile)
    if correction.turn != UNTURNED:
        yield "turned back"
    if any(levels.is_flip for levels in correction.levels):
        yield "channel flipped back" if len(correction.levels) > 1 else "values inverted again"
    if any(levels.is_rescale for levels in correction.levels):
        yield (
            "gain and offset undone"
            if any(abs(each.gain) != 1 for each in correction.levels)
            else "offset undone"
        )
    if any(levels != SAME for levels in repair.common):
        yield "rescaled with all other tiles to fit the format's range"
    if repair.is_blended(tile):
        yield f"blended over {counted(min(repair.band, min(repair.tile_set.shape(tile)) - 2), 'pixel')}"
    if fault and fault.unexplained and repair.tile_set.overlap:
        yield "shared edges made equal"
