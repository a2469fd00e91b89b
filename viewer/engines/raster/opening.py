"""From a path to a world: read the sets, fit their tiles together, and name the layers."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from viewer.core.grid import Area, GridLevel
from viewer.core.layer import Kind, Layer, Role, digest_of
from viewer.core.placement import MAX_CATEGORIES
from viewer.core.problems import InputError, Problem, warning
from viewer.core.progress import Progress, part, silent
from viewer.core.regions import enclosing
from viewer.core.shared_edges import EdgeMismatch
from viewer.engines.options import NeedsOption
from viewer.engines.raster.arrangement import Neighbours
from viewer.engines.raster.decoders import LayerDecoder
from viewer.engines.raster.heights import in_metres, likely_heights
from viewer.engines.raster.listing import unread_in
from viewer.engines.raster.mosaic import Mosaic
from viewer.engines.raster.names import find_sets
from viewer.engines.raster.options import RasterOptions
from viewer.engines.raster.placing import place
from viewer.engines.raster.reading import SetReader, weighted_parts
from viewer.engines.raster.world import RasterWorld
from viewer.engines.roles import find_roles, role_of

_DEFAULTS = RasterOptions()


def open_raster(
    path: Path | str, options: RasterOptions = _DEFAULTS, progress: Progress = silent
) -> RasterWorld:
    """Open one file, or a folder of tile sets and lone images. It reads every pixel: call from a worker."""
    path = Path(path)
    sets, reader = find_sets(path, options.assemble), SetReader(path, options)
    names = [name for found in sets for name in found.files.values()]
    if path.is_dir():
        reader.unread += unread_in(path, frozenset(names))
    decoded = reader.read(sets, part(progress, 0, 0.85))
    if options.height_range:
        plain, decoded = decoded, in_metres(decoded, *options.height_range)
        if decoded == plain:
            reader.problems.append(
                warning("--height-range has no effect: no map here holds heights without a unit")
            )
    steps = weighted_parts(part(progress, 0.85, 0.92), [each.headers.decoded_bytes for each in decoded])
    digests = [each.originals.digest(step) for each, step in zip(decoded, steps, strict=True)]
    progress(0.92, "Fitting the tiles together")
    mosaics = place(decoded, digests, options, reader.problems)
    compared, mismatches = _compare_edges(mosaics, part(progress, 0.94, 1))
    bounds = enclosing([mosaic.bounds for mosaic in mosaics])
    sources = _sources(mosaics)
    layers = {name: _placed_layer(*source, bounds) for name, source in sources.items()}
    if options.categorical and not any(layer.categories for layer in layers.values()):
        reason = f"is not a map of at most {MAX_CATEGORIES:,} colours or values, so it cannot be categorical"
        raise NeedsOption(reason, sets[0].first, "categorical", [False])
    progress(1, "Done")
    paths = {image.name: image.path for each in decoded for image in each.headers.images.values()}
    return RasterWorld(
        name=path.resolve().name if path.is_dir() else path.stem,
        digest=digest_of([(name, layer.digest) for name, layer in layers.items()]),
        layers=layers,
        path=path,
        bounds=bounds,
        finite=True,
        read_with=tuple(options.reading_flags()),
        grids=_grids(mosaics),
        roles=_roles(list(layers.values()), likely_heights(decoded)),
        problems=(*reader.problems, *_grouped(reader.unread)),
        unread=tuple(reader.unread),
        broken=reader.broken,
        files=tuple(paths.get(name) or path.absolute() / name for name in names),
        block_metres=_block_metres(mosaics, options),
        wrap=options.wrap or "",
        shared_edges=compared,
        edge_mismatches=mismatches,
        sources=sources,
    )


def _grouped(unread: Sequence[Problem]) -> list[Problem]:
    """Merge the warnings that have the same cause."""
    by_cause = defaultdict(list)
    for problem in unread:
        by_cause[problem.cause].append(problem)
    return [
        replace(first, file=f"{first.file} and {len(others):,} more") if others else first
        for first, *others in by_cause.values()
    ]


def _compare_edges(mosaics: Sequence[Mosaic], progress: Progress) -> tuple[int, tuple[EdgeMismatch, ...]]:
    """Return how many edges are stored twice, and where their copies differ."""
    count, unequal = 0, list[tuple[Mosaic, Neighbours]]()
    for mosaic in (mosaic for mosaic in mosaics if mosaic.overlap):
        count += len(joints := list(mosaic.arrangement.joints()))
        unequal += ((mosaic, joint) for joint in mosaic.arrangement.unequal_joints(joints, mosaic.overlap))
    mismatches: list[EdgeMismatch] = []
    for done, (mosaic, joint) in enumerate(unequal):
        progress(done / len(unequal), "Comparing shared edges")
        mismatches += mosaic.mismatches(joint)
    return count, tuple(mismatches)


def _sources(mosaics: Sequence[Mosaic]) -> dict[str, tuple[Mosaic, LayerDecoder]]:
    sources: dict[str, tuple[Mosaic, LayerDecoder]] = {}
    for mosaic in mosaics:
        for decoder in mosaic.decoders:
            other, _ = sources.setdefault(decoder.layer.name, (mosaic, decoder))
            if other is not mosaic:
                first = other.tiles.headers.files.first
                cause = f"makes a layer {decoder.layer.name!r}, as {first} does; rename one"
                raise InputError(cause, mosaic.tiles.headers.files.first)
    return sources


def _placed_layer(mosaic: Mosaic, decoder: LayerDecoder, bounds: Area) -> Layer:
    layer = decoder.layer
    return replace(
        layer,
        digest=digest_of((mosaic.digest, layer.digest)),
        kind=Kind.HEIGHT if role_of(layer) is Role.HEIGHT and not layer.channels else layer.kind,
        cell=math.gcd(mosaic.x.scale, mosaic.bounds.x - bounds.x, mosaic.bounds.z - bounds.z),
        has_gaps=True,
        stored=True,
        areas=mosaic.areas,
        tiles=mosaic.stored_tiles,
        file=mosaic.tiles.headers.files.first,
    )


def _roles(layers: Sequence[Layer], likely: str) -> dict[Role, str]:
    """Give layers their roles by name. Heights that their format or unit shows to be such need no name."""
    roles = find_roles(layer for layer in layers if not layer.channels)
    heights = next((layer.name for layer in layers if layer.kind is Kind.HEIGHT), likely)
    return {Role.HEIGHT: heights, **roles} if heights else roles


def _grids(mosaics: Sequence[Mosaic]) -> tuple[GridLevel, ...]:
    levels: dict[tuple[int, int], GridLevel] = {}
    for mosaic in mosaics:
        headers = mosaic.tiles.headers
        if headers.files.tiled:
            x, z = mosaic.x.pitch * mosaic.x.scale, mosaic.z.pitch * mosaic.z.scale
            name = f"{mosaic.name} tile" if levels else "tile"
            levels.setdefault((x, z), GridLevel(name, x, z, headers.placement.x, headers.placement.z))
    return tuple(levels[pitch] for pitch in sorted(levels))


def _block_metres(mosaics: Sequence[Mosaic], options: RasterOptions) -> float | None:
    """Return a block's side from the option, or from map coordinates in metres on which all files agree."""
    if options.pixel_size:
        return options.pixel_size / min(mosaic.x.scale for mosaic in mosaics)
    sides = set()
    for mosaic in mosaics:
        places = [image.georeference for image in mosaic.originals.headers.images.values()]
        if square := [
            p.pixel_width for p in places if p and p.in_metres and math.isclose(p.pixel_width, p.pixel_height)
        ]:
            sides.add(min(square) / mosaic.x.scale)
    return sides.pop() if len(sides) == 1 else None
