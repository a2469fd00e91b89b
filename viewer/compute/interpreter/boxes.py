"""Bounding boxes of a patch's samples, in blocks. BOX_SIZE tells how they are laid out."""

import numpy as np

from viewer.compute.jit.compiler import inline, routine
from viewer.compute.jit.layout import BOX_SIZE, VECTORS, WIDTH, Array, Record
from viewer.compute.jit.machine_types import Register, greatest, least, where
from viewer.compute.jit.masks import vectors


@routine
def bound(boxes: Array, xs: Register, zs: Register, mask: Record) -> None:
    """Fills the boxes of a patch. NaN counts as 0, so that it cannot hide the other lanes."""
    for row, values in ((0, xs), (2 * BOX_SIZE, zs)):
        lowest, highest = np.inf, -np.inf
        for i in vectors(mask):
            numbers = where(values[i] == values[i], values[i], 0.0)
            low, high = least(numbers), greatest(numbers)
            boxes[row + i // WIDTH], boxes[row + BOX_SIZE + i // WIDTH] = low, high
            lowest, highest = min(lowest, low), max(highest, high)
        boxes[row + VECTORS], boxes[row + BOX_SIZE + VECTORS] = lowest, highest


@inline
def whole_box(boxes: Array) -> tuple[float, float, float, float]:
    """Returns the west, east, north and south of the whole patch."""
    return (
        boxes[VECTORS],
        boxes[BOX_SIZE + VECTORS],
        boxes[2 * BOX_SIZE + VECTORS],
        boxes[3 * BOX_SIZE + VECTORS],
    )


@inline
def farthest(boxes: Array, x_scale: float, z_scale: float) -> float:
    """Returns at least the scaled distance from (0, 0) to any sample."""
    west, east, north, south = whole_box(boxes)
    return x_scale * max(-west, east) + z_scale * max(-north, south)
