"""Numbers to colours. A pixel is a uint32, 0xAARRGGBB; canvases are opaque and arrays are [z, x]."""

import math

import numpy as np
from numpy.typing import NDArray

from viewer.kernels.jit import helper, is_ready, kernel

Pixels = NDArray[np.uint32]
Floats = NDArray[np.float64]
Indexes = NDArray[np.intp]


@helper
def _over(below: int, above: int, strength: int) -> int:
    """`above`, by its own alpha and a strength out of 256, over an opaque pixel."""
    own = above >> 24
    alpha = ((own + (own >> 7)) * strength) >> 8
    red_blue = ((above & 0xFF00FF) * alpha + (below & 0xFF00FF) * (256 - alpha) + 0x800080) >> 8
    green = ((above & 0xFF00) * alpha + (below & 0xFF00) * (256 - alpha) + 0x8000) >> 8
    return 0xFF000000 | (red_blue & 0xFF00FF) | (green & 0xFF00)


@kernel
def blend_ramp(canvas: Pixels, values: Floats, low: float, high: float, ramp: Pixels, strength: int) -> None:
    """Colour by a ramp that runs from `low` to `high`, passing over NaN."""
    last = len(ramp) - 1.0
    gain = last / (high - low)
    for j in range(canvas.shape[0]):
        for i in range(canvas.shape[1]):
            place = (values[j, i] - low) * gain
            if place == place:
                color = ramp[int(min(max(place, 0.0), last) + 0.5)]
                canvas[j, i] = _over(int(canvas[j, i]), int(color), strength)


@kernel
def blend_colors(canvas: Pixels, colors: Pixels, strength: int) -> None:
    for j in range(canvas.shape[0]):
        for i in range(canvas.shape[1]):
            canvas[j, i] = _over(int(canvas[j, i]), int(colors[j, i]), strength)


@kernel
def hill_light(rise_x: Floats, rise_z: Floats, gain: float) -> Floats:
    """Light from the north-west, from -1 (shadow) over 0 (flat) to 1, on slopes of `gain` times the rises."""
    light = np.empty_like(rise_x)
    for j in range(light.shape[0]):
        for i in range(light.shape[1]):
            east, south = rise_x[j, i] * gain, rise_z[j, i] * gain
            light[j, i] = math.sqrt(0.5) * (east + south) / math.sqrt(1.0 + east * east + south * south)
    return light


@kernel
def blend_lines(canvas: Pixels, columns: Indexes, rows: Indexes, color: int) -> None:
    """Whole columns and rows, of which some may lie outside the canvas. Row by row, for the cache's sake."""
    height, width = canvas.shape
    for j in range(height):
        for i in columns:
            if 0 <= i < width:
                canvas[j, i] = _over(int(canvas[j, i]), color, 256)
    for j in rows:
        if 0 <= j < height:
            for i in range(width):
                canvas[j, i] = _over(int(canvas[j, i]), color, 256)


@helper
def _fill_row(row: Pixels, source: Pixels, columns: Indexes) -> int:
    """Returns how many stay 0."""
    unfilled = 0
    for i in range(len(row)):
        if row[i] == 0:
            row[i] = source[columns[i]] if 0 <= columns[i] < len(source) else 0
            unfilled += row[i] == 0
    return unfilled


@kernel
def fill_gaps(
    frame: Pixels, holes: Indexes, source: Pixels, rows: Indexes, columns: Indexes, empty: bool
) -> int:
    """Give each pixel of the holes that is still 0 its pixel of `source`. Returns 0 if none stays so.

    A hole is its top, bottom, left and right. `rows` and `columns` say where each of the frame's lies in the
    source; some may lie outside it. If the holes are wholly `empty`, repeated rows are only copied.
    """
    unfilled = 0
    for hole in range(len(holes)):
        top, bottom, left, right = holes[hole]
        for j in range(top, bottom):
            row = frame[j, left:right]
            if empty and j > top and rows[j] == rows[j - 1]:
                above = frame[j - 1, left:right]
                for i in range(len(row)):
                    row[i] = above[i]
            else:
                inside = 0 <= rows[j] < source.shape[0]
                unfilled += _fill_row(row, source[rows[j]] if inside else source[0, :0], columns[left:right])
    return unfilled


def is_compiled() -> bool:
    return is_ready(fill_gaps)


def warm_up() -> None:
    """Compile or load these kernels now, so that no frame has to."""
    canvas, values, index = np.zeros((2, 2), np.uint32), np.zeros((2, 2)), np.zeros(2, np.intp)
    blend_ramp(canvas, hill_light(values, values, 1.0), 0.0, 1.0, np.zeros(2, np.uint32), 256)
    blend_colors(canvas, canvas, 256)
    blend_lines(canvas, index, index, 0)
    fill_gaps(canvas, np.zeros((1, 4), np.intp), canvas, index, index, True)
