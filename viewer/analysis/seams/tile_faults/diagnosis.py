"""From a tile set to its faulty files: what undoes each fault, and which joints nothing explains.

A fault is named only if undoing it makes at least half of the tile's edges fit. If one border is wrong and
nothing tells which side is to blame, both files are named.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from viewer.analysis.seams.tile_faults.borders import Borders, TileSummary
from viewer.analysis.seams.tile_faults.correction import SAME, UNTURNED, Correction, Floats, Levels
from viewer.analysis.seams.tile_faults.edges import RUN, excess, fits, rms, run_means
from viewer.analysis.seams.tile_faults.islands import Island, find_islands
from viewer.analysis.seams.tile_faults.levels import refine_levels
from viewer.analysis.seams.tile_faults.tile_set import Joint, TileSet
from viewer.core.progress import Progress, part, silent

_UNSUSPECTED = 3  # times the tolerance that a misfit must reach where the scan has found nothing
_LEAST_IMPROVEMENT = 2.5  # times by which a correction must shrink a misfit, or it only fits the noise
_MOSTLY_SOUND = 0.9  # the share of joints that must fit before a small rescale is believed
_FEW_STEPS = 4  # usual changes between pixels, which a misplaced row may add up to where it is steepest
_SPIKE = 2  # times the tolerance by which one shared sample may differ after a correction


@dataclass(frozen=True)
class Misfit:
    """The worst difference between two tiles at their joint."""

    joint: Joint
    along: int
    """Pixels from the joint's north or west end."""
    sizes: tuple[float, ...]
    """By channel."""

    @property
    def size(self) -> float:
        return max(self.sizes)


@dataclass(frozen=True)
class TileFault:
    """What is wrong with one file."""

    tile: int
    correction: Correction | None
    """The exact inverse, if there is one."""
    explained: tuple[Misfit, ...]
    """What the correction takes away, worst first."""
    unexplained: tuple[Misfit, ...]
    """What is left at the joints where this tile is the likelier culprit, worst first."""
    is_certain: bool
    """False if its one misfit could as well be the neighbour's fault."""


@dataclass(frozen=True)
class TileDiagnosis:
    """The faulty files of one tile set."""

    tile_set: TileSet
    faults: tuple[TileFault, ...]
    summaries: Mapping[int, TileSummary]
    relief: Sequence[float]
    """By channel, the usual change from one pixel to the next."""

    @property
    def has_sound_tiles(self) -> bool:
        """False if there is hardly a tile to hold fixed, as when each was scaled to its own range."""
        corrected = sum(fault.correction is not None for fault in self.faults)
        return corrected < 2 or len(self.summaries) - corrected > max(1, len(self.summaries) / 5)


def diagnose(
    tile_set: TileSet, is_suspect: Callable[[Joint], bool] = lambda _: True, progress: Progress = silent
) -> TileDiagnosis:
    """Find the faulty files. A misfit that no correction explains counts only at a suspect joint."""
    borders = Borders(tile_set, part(progress, 0, 0.5))
    if not borders.joints:
        return TileDiagnosis(tile_set, (), borders.summaries, ())
    islands = refine_levels(borders, find_islands(borders, part(progress, 0.5, 0.9)))
    corrections = _proved(
        borders, {tile: each for island in islands for tile, each in island.items()}, is_suspect
    )
    left = [
        joint for joint in borders.joints if is_suspect(joint) and _is_broken(borders, joint, corrections)
    ]
    standing = {tile: len(island) for island in islands for tile in island}
    blamed = _blame(borders, left, standing, corrections)
    faults = []
    for tile, correction in sorted(corrections.items()):
        is_corrected, own = correction != borders.as_stored, blamed.get(tile, [])
        if is_corrected or own:
            joints = borders.joints_of(tile) if is_corrected else []
            explained = (_misfit(borders, j, _taken_away(borders, j, tile, corrections)) for j in joints)
            unexplained = (_misfit(borders, j, _difference(borders, j, corrections)) for j in own)
            is_certain = is_corrected or len(own) > 1 or standing[tile] < standing[own[0].other(tile)]
            faults.append(
                TileFault(
                    tile,
                    correction if is_corrected else None,
                    tuple(sorted(explained, key=lambda misfit: -misfit.size)),
                    tuple(sorted(unexplained, key=lambda misfit: -misfit.size)),
                    is_certain,
                )
            )
    return TileDiagnosis(tile_set, tuple(faults), borders.summaries, borders.relief.tolist())


def _proved(borders: Borders, corrections: Island, is_suspect: Callable[[Joint], bool]) -> Island:
    """Keep the corrections that make at least half of a tile's joints fit, and fit much better."""

    def excess_at(joint: Joint, uncorrected: int | None = None) -> Floats:
        chosen = (borders.as_stored if tile == uncorrected else corrections[tile] for tile in joint.tiles)
        return excess(*map(borders.corrected, joint.tiles, (joint, joint), chosen))

    def is_proved(tile: int) -> bool:
        # A neighbour that fits nothing at all is no evidence against this tile.
        joints = [
            j for j in borders.joints_of(tile) if fitting.intersection(borders.joints_of(j.other(tile)))
        ]
        mended = [joint for joint in joints if joint in fitting]
        if not mended or 2 * len(mended) < len(joints):
            return False
        # An estimated border fits by chance now and then, and more often the more is tried.
        needed = corrections[tile].complexity + (len(joints) > 1)
        if not borders.tile_set.overlap and len(mended) < needed:
            return False
        before, after = (np.array([excess_at(j, which) for j in mended]) for which in (tile, None))
        least = 1 if any(map(is_suspect, mended)) else _UNSUSPECTED
        is_better = (before.max(axis=0) > least) & (rms(before) > _LEAST_IMPROVEMENT * rms(after))
        return bool(is_better.any())

    corrected = [tile for tile, correction in corrections.items() if correction != borders.as_stored]
    if not corrected:
        return corrections
    fitting = {joint for joint in borders.joints if excess_at(joint).max() <= 1}
    kept = {tile for tile in corrected if is_proved(tile)}
    is_most = 2 * len(kept) > len(corrections)
    if is_most:  # a tile that needs little is still a part of the same answer
        kept = {tile for tile in corrected if fitting.intersection(borders.joints_of(tile))}
    # Skipped rows and missing halos leave small steps that follow the slope. An offset fits some by chance.
    if not borders.tile_set.overlap:
        small = {tile for tile in corrected if _is_small_rescale(borders, tile, corrections)}
        is_rare = len(small) <= max(1, len(corrections) / 3) and len(fitting) >= _MOSTLY_SOUND * len(
            borders.joints
        )
        if is_most and 2 * len(small & kept) > len(kept):
            kept = set()
        elif not (is_most or is_rare):
            kept -= small
    return {tile: each if tile in kept else borders.as_stored for tile, each in corrections.items()}


def _is_small_rescale(borders: Borders, tile: int, corrections: Island) -> bool:
    """Whether a correction only changes levels, at a tile whose borders are off by a few pixels' change."""
    stored = dict.fromkeys(
        (each for joint in borders.joints_of(tile) for each in joint.tiles), borders.as_stored
    )
    sizes = [_misfit(borders, j, _difference(borders, j, stored)).sizes for j in borders.joints_of(tile)]
    is_small = np.all(sizes < _FEW_STEPS * (borders.relief + borders.rounding))
    return bool(is_small) and corrections[tile].turn == UNTURNED


def _difference(borders: Borders, joint: Joint, corrections: Mapping[int, Correction]) -> Floats:
    """One tile's corrected edge less the other's, as [sample, channel]."""

    def corrected(tile: int) -> Floats:
        channels = borders.edge(tile, joint, corrections[tile].turn).values.T
        return np.column_stack(list(map(Levels.apply, corrections[tile].levels, channels)))

    return corrected(joint.after) - corrected(joint.before)


def _taken_away(borders: Borders, joint: Joint, tile: int, corrections: Island) -> Floats:
    """How much one tile's correction changes the difference at a joint."""
    uncorrected = {tile: borders.as_stored, joint.other(tile): corrections[joint.other(tile)]}
    return _difference(borders, joint, uncorrected) - _difference(borders, joint, corrections)


def _is_broken(borders: Borders, joint: Joint, corrections: Island) -> bool:
    before, after = (borders.corrected(tile, joint, corrections[tile], lenient=False) for tile in joint.tiles)
    if not borders.tile_set.overlap:
        return not fits(before, after)
    # Copies must be equal, but for the rounding of a channel that got new levels.
    pairs = zip(*(corrections[tile].levels for tile in joint.tiles), strict=True)
    allowed = (
        _SPIKE * np.maximum(before.tolerance[0], after.tolerance[0]) * [p != (SAME, SAME) for p in pairs]
    )
    return bool((np.abs(_difference(borders, joint, corrections)) > allowed).any())


def _misfit(borders: Borders, joint: Joint, differences: Floats) -> Misfit:
    tile_set = borders.tile_set
    if tile_set.holds_ids:
        differences = np.sign(np.abs(differences))
    if tile_set.overlap:
        sizes = np.fmax.reduce(np.abs(differences).reshape(tile_set.overlap, -1, differences.shape[1]))
    else:
        sizes = np.abs(run_means(differences)).repeat(min(RUN, len(differences)), axis=0)
    sizes = np.nan_to_num(sizes)
    # Other tiles share the joint's ends, so the map and the profile may show no seam there.
    along = sizes.max(axis=1)
    inner = along[tile_set.overlap : len(along) - tile_set.overlap]
    first, along = (tile_set.overlap, inner) if inner.any() else (0, along)
    worst = first + np.flatnonzero(along == along.max())
    return Misfit(joint, int(worst[len(worst) // 2]), tuple(sizes.max(axis=0).tolist()))


def _blame(
    borders: Borders, broken: Sequence[Joint], standing: Mapping[int, int], corrections: Island
) -> dict[int, list[Joint]]:
    """Give each broken joint to one of its tiles: that of the smaller island, or else the one with more."""
    counts = Counter(tile for joint in broken for tile in joint.tiles)
    blamed: dict[int, list[Joint]] = {}

    def guilt(joint: Joint, tile: int) -> tuple[float, ...]:
        is_corrected = corrections[tile] != borders.as_stored
        share = counts[tile] / len(borders.joints_of(tile)) if counts[tile] > 1 else 0
        return -standing[tile], share, counts[tile], is_corrected, borders.kink(tile, joint)

    for joint in broken:
        culprit = max(joint.tiles, key=partial(guilt, joint))
        blamed.setdefault(culprit, []).append(joint)
    return blamed
