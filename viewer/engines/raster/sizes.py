"""The sizes of a set's tiles: which is that of a whole tile, and whether the others go with it."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from viewer.core.problems import InputError
from viewer.engines.raster.formats.image import Image
from viewer.engines.raster.limits import MAX_SPAN
from viewer.engines.raster.names import Index
from viewer.engines.raster.options import is_row_first

Size = tuple[int, int]


class Sizing(NamedTuple):
    """What the sizes of a set's files say about it."""

    tile_size: Size
    """Width and height of a whole tile at the finest resolution."""
    orders: tuple[str, ...]
    """The tile orders that are left. A short last row or column shows which index is which."""
    overlap: int | None
    is_mixed: bool = False
    """Whether some tiles cover the same area with fewer pixels."""


def check_sizes(images: Mapping[Index, Image], orders: tuple[str, ...], overlap: int | None) -> Sizing:
    """Raise an `InputError` that names the odd tile, unless all make a map in one of the orders."""
    sizes = {(image.width, image.height) for image in images.values()}
    whole = max(width for width, _ in sizes), max(height for _, height in sizes)
    _check_span(images, whole)
    if len(sizes) == 1:
        return Sizing(whole, orders, overlap)
    errors = {row_first: _odd_tile(images, row_first) for row_first in (False, True)}
    if left := tuple(order for order in orders if not errors[is_row_first(order)]):
        return Sizing(whole, left, overlap)
    for each in (1, 0, 2) if overlap is None else (overlap,):
        if all(coarseness(size, whole, each) for size in sizes):
            return Sizing(whole, orders, each, is_mixed=True)
    raise errors[is_row_first(orders[0])] or AssertionError


def coarseness(size: Size, whole: Size, overlap: int) -> int:
    """Return the whole factor by which a tile of this size is coarser than a whole one, or else 0."""
    factor = (whole[0] - overlap) // max(1, size[0] - overlap)
    fits = all((own - overlap) * factor == full - overlap > 0 for own, full in zip(size, whole, strict=True))
    return factor * fits


def _odd_tile(images: Mapping[Index, Image], row_first: bool) -> InputError | None:
    placed = {index[::-1] if row_first else index: image for index, image in images.items()}
    sizes = {place: (image.width, image.height) for place, image in placed.items()}
    widths, heights = (_expected_lengths(sizes, axis) for axis in (0, 1))
    for (i, j), image in placed.items():
        if sizes[i, j] != (widths[i], heights[j]):
            cause = (
                f"is {image.width} × {image.height} pixels where the other tiles call for "
                f"{widths[i]} × {heights[j]}; resolutions may differ only by a whole factor"
            )
            return InputError(cause, image.name)
    return None


def _expected_lengths(sizes: Mapping[Index, Size], axis: int) -> dict[int, int]:
    """Return each column's width or row's height. The outer ones may be shorter, if all their tiles are."""
    lanes: dict[int, list[int]] = {}
    for index, size in sizes.items():
        lanes.setdefault(index[axis], []).append(size[axis])
    longest, is_strip = max(map(max, lanes.values())), len({index[1 - axis] for index in sizes}) == 1
    cut = {
        lane: lengths[0]
        for lane in ([max(lanes)] if is_strip else [min(lanes), max(lanes)])
        if len(set(lengths := lanes[lane])) == 1 and (len(lengths) > 1 or is_strip) and lengths[0] < longest
    }
    others = Counter(length for lane, lengths in lanes.items() if lane not in cut for length in lengths)
    usual = others.most_common(1)[0][0]
    return dict.fromkeys(lanes, usual) | {lane: min(length, usual) for lane, length in cut.items()}


def _check_span(images: Mapping[Index, Image], size: Size) -> None:
    for axis in (0, 1):
        first, last = (end(images, key=lambda index: index[axis]) for end in (min, max))
        if (last[axis] - first[axis]) * size[axis] > MAX_SPAN:
            cause = f"lies too far from {images[first].name}; the limit is {MAX_SPAN:,} pixels"
            raise InputError(cause, images[last].name)
