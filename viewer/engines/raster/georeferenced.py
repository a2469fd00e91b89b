"""The grid of tiles that say where they lie on a map, as GeoTIFFs and Esri grids do."""

from collections.abc import Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

from viewer.engines.raster.formats.image import Image
from viewer.engines.raster.names import Index

_SLACK = 0.5  # pixels, by which a tile may miss its place
_COMPARED = 64  # files, since every pair of them is


class _MapSpan(NamedTuple):
    """Where a file lies along one axis, east or south, in the finest pixels of its set."""

    start: float
    stop: float


class MapGrid(NamedTuple):
    """Files by their column and row, counted from the north-west, and the pixels that neighbours repeat."""

    images: dict[Index, Image]
    overlap: int | None


def map_grid(images: Sequence[Image]) -> MapGrid | None:
    """Return the grid on which the files lie, if all say where they lie and no two lie in one place."""
    if not (extents := _extents(images)):
        return None
    across, down = map(_lanes, extents)
    if not (across and down):
        return None
    overlaps = {overlap for _, overlap in (across, down) if overlap is not None}
    placed = dict(zip(zip(across[0], down[0], strict=True), images, strict=True))
    return (
        MapGrid(placed, min(overlaps, default=None))
        if len(placed) == len(images) and len(overlaps) < 2
        else None
    )


def adjoin(images: Sequence[Image]) -> bool:
    """Whether any two of the files lie side by side on the map, rather than apart or over each other."""
    boxes = zip(*_extents(images[:_COMPARED]), strict=True)
    for one, other in combinations(boxes, 2):
        common = [min(a.stop, b.stop) - max(a.start, b.start) for a, b in zip(one, other, strict=True)]
        shorter = [min(a.stop - a.start, b.stop - b.start) for a, b in zip(one, other, strict=True)]
        if min(common) > -3 * _SLACK and any(
            2 * part < length for part, length in zip(common, shorter, strict=True)
        ):
            return True
    return False


def _extents(images: Sequence[Image]) -> list[list[_MapSpan]]:
    """Return every file's extent on each axis, or nothing if a file does not say where it lies."""
    places = [image.georeference for image in images if image.georeference]
    if len(places) < len(images):
        return []
    spans = (
        [(p.west, p.pixel_width, image.width) for p, image in zip(places, images, strict=True)],
        [(-p.north, p.pixel_height, image.height) for p, image in zip(places, images, strict=True)],
    )
    found = []
    for axis in spans:
        finest = min(pixel for _, pixel, _ in axis)
        found.append(
            [_MapSpan(start / finest, (start + pixel * count) / finest) for start, pixel, count in axis]
        )
    return found if all(abs(end) < 2**50 for axis in found for extent in axis for end in extent) else []


def _lanes(extents: Sequence[_MapSpan]) -> tuple[list[int], int | None] | None:
    """Return each file's column or row, and the overlap if it shows. None if they lie on no grid."""
    whole, first = max(e.stop - e.start for e in extents), min(e.start for e in extents)
    if max(e.start for e in extents) - first <= _SLACK:
        return [0] * len(extents), None
    # The first lane may be cut short at its outer end.
    starts = [e.stop - whole if e.start - first <= _SLACK else e.start for e in extents]
    nearest = min((b - a for a, b in pairwise(sorted(starts)) if b - a > _SLACK), default=0)
    if 2 * nearest < whole:
        return None
    apart, origin = max(1, round(nearest / whole)), min(starts)
    pitch = nearest / apart
    lanes = [round((start - origin) / pitch) for start in starts]
    if pitch > whole + _SLACK or any(
        abs(s - origin - n * pitch) > _SLACK for s, n in zip(starts, lanes, strict=True)
    ):
        return None
    return lanes, round(whole - pitch)
