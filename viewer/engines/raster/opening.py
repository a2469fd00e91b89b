"""From a path to a world: check every header, decode, fit the tiles together, and name the layers."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path

from viewer.core.grid import Area, GridLevel
from viewer.core.layer import Kind, Layer, Role, digest_of
from viewer.core.placement import MAX_CATEGORIES
from viewer.core.problems import InputError, Problem, warning
from viewer.core.progress import Progress, part, silent
from viewer.core.regions import enclosing
from viewer.core.shared_edges import EdgeMismatch
from viewer.engines.options import NeedsOption
from viewer.engines.raster.arrangement import arrange
from viewer.engines.raster.fitting import check_order, find_sharing
from viewer.engines.raster.headers import Headers, read_set
from viewer.engines.raster.limits import MAX_DECODED_BYTES
from viewer.engines.raster.mosaic import Mosaic
from viewer.engines.raster.names import FileSet, find_sets
from viewer.engines.raster.options import TILE_ORDERS, RasterOptions
from viewer.engines.raster.readings import LayerDecoder
from viewer.engines.raster.store import PixelStore
from viewer.engines.raster.tiles import Tiles, decode
from viewer.engines.raster.unread import unread_in
from viewer.engines.raster.world import RasterWorld
from viewer.engines.roles import find_roles, role_of

_USUAL_FILLS = (-9999, -99999)
_DEFAULTS = RasterOptions()


def open_raster(
    path: Path | str, options: RasterOptions = _DEFAULTS, progress: Progress = silent
) -> RasterWorld:
    """Open one file, or a folder of tile sets and lone images. It reads every pixel: call from a worker."""
    path = Path(path)
    sets = find_sets(path)
    job = _Opening(options, has_tiles=sets[0].tiled)
    files = [file for found in sets for file in found.files.values()]
    if path.is_dir():
        job.unread += unread_in(path, frozenset(files))
    headers = job.read_headers(sets, part(progress, 0, 0.1))
    if (size := sum(found.decoded_bytes for found in headers)) > MAX_DECODED_BYTES:
        cause = f"would decode to {size / 2**30:,.1f} GB; the limit is {MAX_DECODED_BYTES >> 30} GB"
        raise InputError(cause, str(path))
    decoded = job.decode(headers, part(progress, 0.1, 0.9))
    progress(0.9, "Fitting the tiles together")
    mosaics = job.place(decoded)
    compared, mismatches = _compare_edges(mosaics, part(progress, 0.92, 1))
    bounds = enclosing([mosaic.bounds for mosaic in mosaics])
    sources = _sources(mosaics)
    layers = {name: _placed_layer(*source, bounds) for name, source in sources.items()}
    if options.categorical and not any(layer.categories for layer in layers.values()):
        reason = f"is not a map of at most {MAX_CATEGORIES:,} colours or values, so it cannot be categorical"
        raise NeedsOption(reason, sets[0].first.name, "categorical", [False])
    progress(1, "Done")
    return RasterWorld(
        name=path.resolve().name if path.is_dir() else path.stem,
        digest=digest_of([(name, layer.digest) for name, layer in layers.items()]),
        layers=layers,
        path=path,
        bounds=bounds,
        finite=True,
        read_with=tuple(options.reading_flags()),
        grids=_grids(mosaics),
        roles=find_roles(layers.values()),
        problems=(*job.problems, *_grouped(job.unread)),
        unread=tuple(job.unread),
        broken=job.broken,
        files=tuple(file.absolute() for file in files),
        shared_edges=compared,
        edge_mismatches=mismatches,
        sources=sources,
    )


@dataclass
class _Opening:
    """The steps of opening a raster, which collect their warnings as they go."""

    options: RasterOptions
    has_tiles: bool
    problems: list[Problem] = field(default_factory=list)
    unread: list[Problem] = field(default_factory=list)
    broken: dict[str, Problem] = field(default_factory=dict)

    def read_headers(self, sets: Sequence[FileSet], progress: Progress) -> list[Headers]:
        found = []
        for files, step in zip(sets, _parts(progress, [len(s.files) for s in sets]), strict=True):
            try:
                found.append(read_set(files, self.options, step))
            except InputError as error:
                self._pass_over(files, error)
        return found

    def decode(self, sets: Sequence[Headers], progress: Progress) -> list[Tiles]:
        decoded = []
        with closing(PixelStore()) as store:
            for headers, step in zip(sets, _parts(progress, [s.decoded_bytes for s in sets]), strict=True):
                try:
                    decoded.append(decode(headers, store, self.options.categorical, step))
                except InputError as error:
                    self._pass_over(headers.files, error)
            store.seal()
        for tiles in decoded:
            images = tiles.headers.images.values()
            for cause in dict.fromkeys(image.warning for image in images):
                self._warn(tiles, cause)
            self.unread += (warning(image.unread, image.path.name) for image in images if image.unread)
            if not any(r.layer.value_range or r.layer.categories for r in tiles.readings):
                self._warn(tiles, "every pixel is transparent or no-data")
            for reading in tiles.readings:
                if (lowest := min(reading.layer.value_range or (0,))) in _USUAL_FILLS:
                    self._warn(tiles, f"holds {lowest:g}; if that is a fill, give it as the no-data value")
        return decoded

    def place(self, decoded: Sequence[Tiles]) -> list[Mosaic]:
        """Sets of one tile size are placed alike, so that a flat mask follows the heights beside it."""
        families = defaultdict(list)
        for tiles in decoded:
            families[tiles.headers.files.tiled, tiles.headers.tile_size].append(tiles)
        mosaics = [mosaic for family in families.values() for mosaic in self._place_family(family)]
        tiled = [mosaic for mosaic in mosaics if mosaic.tiles.headers.files.tiled]
        for mosaic in tiled:
            if (mosaic.x.pitch, mosaic.z.pitch) != (tiled[0].x.pitch, tiled[0].z.pitch):
                other = tiled[0].tiles.headers.files.name
                cause = f"its tiles differ in size from those of {other}, so the two do not line up"
                self._warn(mosaic.tiles, cause)
        return sorted(mosaics, key=lambda mosaic: decoded.index(mosaic.tiles))

    def _place_family(self, family: Sequence[Tiles]) -> list[Mosaic]:
        options, headers = self.options, family[0].headers
        arrangements = arrange(family, options.tile_order or TILE_ORDERS[0], options.flip_x, options.flip_z)
        shared = headers.files.tiled and min(headers.tile_size) > 1 and options.shared_edges
        if headers.files.tiled and options.tile_order is None:
            self._warn(family[0], check_order(family))
        if shared is None:
            shared, cause = find_sharing(arrangements)
            self._warn(family[0], cause)
        return [Mosaic(arrangement, shared) for arrangement in arrangements]

    def _pass_over(self, files: FileSet, error: InputError) -> None:
        """An unreadable file beside tile sets is a stray; anywhere else it is what the user came for."""
        if files.tiled or not self.has_tiles:
            raise error
        problem = self.broken[files.name] = error.problem
        self.unread.append(warning(f"passed over: it {problem.cause}", files.first.name, problem.detail))

    def _warn(self, tiles: Tiles, cause: str) -> None:
        if cause:
            self.problems.append(warning(cause, tiles.headers.files.first.name))


def _grouped(unread: Sequence[Problem]) -> list[Problem]:
    """Merge the warnings that have the same cause."""
    by_cause = defaultdict(list)
    for problem in unread:
        by_cause[problem.cause].append(problem)
    return [
        replace(first, file=f"{first.file} and {len(others):,} more") if others else first
        for first, *others in by_cause.values()
    ]


def _parts(progress: Progress, weights: Sequence[int]) -> Iterator[Progress]:
    done, total = 0, sum(weights)
    for weight in weights:
        yield part(progress, done / total, (done + weight) / total)
        done += weight


def _compare_edges(mosaics: Sequence[Mosaic], progress: Progress) -> tuple[int, tuple[EdgeMismatch, ...]]:
    joints = [(mosaic, joint) for mosaic in mosaics if mosaic.shared for joint in mosaic.arrangement.joints()]
    mismatches: list[EdgeMismatch] = []
    for done, (mosaic, joint) in enumerate(joints):
        progress(done / len(joints), "Comparing shared edges")
        mismatches += mosaic.mismatches(joint)
    return len(joints), tuple(mismatches)


def _sources(mosaics: Sequence[Mosaic]) -> dict[str, tuple[Mosaic, LayerDecoder]]:
    sources: dict[str, tuple[Mosaic, LayerDecoder]] = {}
    for mosaic in mosaics:
        for reading in mosaic.tiles.readings:
            other, _ = sources.setdefault(reading.layer.name, (mosaic, reading))
            if other is not mosaic:
                first = other.tiles.headers.files.first.name
                cause = f"makes a layer {reading.layer.name!r}, as {first} does; rename one"
                raise InputError(cause, mosaic.tiles.headers.files.first.name)
    return sources


def _placed_layer(mosaic: Mosaic, reading: LayerDecoder, bounds: Area) -> Layer:
    layer, headers = reading.layer, mosaic.tiles.headers
    return replace(
        layer,
        digest=digest_of((mosaic.digest, layer.digest)),
        kind=Kind.HEIGHT if role_of(layer) is Role.HEIGHT and not layer.channels else layer.kind,
        cell=math.gcd(mosaic.x.scale, mosaic.bounds.x - bounds.x, mosaic.bounds.z - bounds.z),
        has_gaps=True,
        stored=True,
        areas=mosaic.areas,
        tiles=tuple(mosaic.files),
        file=headers.files.first.name,
    )


def _grids(mosaics: Sequence[Mosaic]) -> tuple[GridLevel, ...]:
    levels: dict[tuple[int, int], GridLevel] = {}
    for mosaic in mosaics:
        headers = mosaic.tiles.headers
        if headers.files.tiled:
            x, z = mosaic.x.pitch * mosaic.x.scale, mosaic.z.pitch * mosaic.z.scale
            name = f"{headers.files.name} tile" if levels else "tile"
            levels.setdefault((x, z), GridLevel(name, x, z, headers.placement.x, headers.placement.z))
    return tuple(levels[pitch] for pitch in sorted(levels))
