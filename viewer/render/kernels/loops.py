"""The pixel kernels."""

import math

import numpy as np
from numba import carray

from viewer.compute.jit.compiler import helper, inline, routine
from viewer.compute.jit.machine_types import pointer_to
from viewer.render.kernels import Floats, Indexes, Pixels


@inline
def _over(below: int, above: int, strength: int) -> int:
    """`above`, by its own alpha and a strength out of 256, over an opaque pixel."""
    own = above >> 24
    alpha = ((own + (own >> 7)) * strength) >> 8
    red_blue = ((above & 0xFF00FF) * alpha + (below & 0xFF00FF) * (256 - alpha) + 0x800080) >> 8
    green = ((above & 0xFF00) * alpha + (below & 0xFF00) * (256 - alpha) + 0x8000) >> 8
    return 0xFF000000 | (red_blue & 0xFF00FF) | (green & 0xFF00)


@routine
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


@routine
def blend_colors(canvas: Pixels, colors: Pixels, strength: int) -> None:
    for j in range(canvas.shape[0]):
        for i in range(canvas.shape[1]):
            canvas[j, i] = _over(int(canvas[j, i]), int(colors[j, i]), strength)


@routine
def hill_light(light: Floats, rise_x: Floats, rise_z: Floats, gain: float) -> None:
    """Light from the north-west, from -1 (shadow) over 0 (flat) to 1, on slopes of `gain` times the rises."""
    for j in range(light.shape[0]):
        for i in range(light.shape[1]):
            east, south = rise_x[j, i] * gain, rise_z[j, i] * gain
            light[j, i] = math.sqrt(0.5) * (east + south) / math.sqrt(1.0 + east * east + south * south)


@inline
def _copy(row: Pixels, source: Pixels) -> None:
    for i in range(len(row)):
        row[i] = source[i]


@routine
def copy_with_lines(canvas: Pixels, source: Pixels, inks: Indexes, columns: Indexes, rows: Indexes) -> None:
    """An ink is a colour, and where its `columns` start and end; `rows[ink, j]` says if it covers row j.

    All is done row by row, while the row is in the processor's cache.
    """
    for j in range(canvas.shape[0]):
        row = canvas[j]
        _copy(row, source[j])
        for number in range(len(inks)):
            color, first, end = inks[number]
            for i in columns[first:end]:
                row[np.uint64(i)] = _over(int(row[np.uint64(i)]), color, 256)
            for i in range(len(row) if rows[number, j] else 0):
                row[i] = _over(int(row[i]), color, 256)


@helper
def lay_squares(frame: Pixels, squares: Indexes, side: int) -> None:
    """A square is the address of its pixels, its top and its left. One with no address is filled with 0."""
    for number in range(len(squares)):
        address, top, left = squares[number]
        pixels = carray(pointer_to(address), (side, side), np.uint32)
        first, end = max(left, 0), min(left + side, frame.shape[1])
        for j in range(max(top, 0), min(top + side, frame.shape[0])):
            if address:
                _copy(frame[j, first:end], pixels[j - top, first - left :])
            else:
                frame[j, first:end] = 0


@inline
def _count_empty(row: Pixels) -> int:
    count = 0
    for i in range(len(row)):
        count += row[i] == 0
    return count


@inline
def _fill_row(row: Pixels, source: Pixels, columns: Indexes) -> int:
    """Returns how many pixels it has filled."""
    empty = _count_empty(row)
    if columns[-1] - columns[0] == len(row) - 1:  # the same scale, for which the loop uses vectors
        source = source[columns[0] :]
        for i in range(len(row)):
            row[i] |= source[i] * (row[i] == 0)
    else:
        for i in range(len(row)):
            if row[i] == 0:
                row[i] = source[np.uint64(columns[i])]
    return empty - _count_empty(row)


@routine
def fill_gaps(frame: Pixels, holes: Indexes, source: Pixels, rows: Indexes, columns: Indexes) -> None:
    """Give each pixel of the holes that is still 0 its pixel of `source`.

    A hole is its top, bottom, left and right, and a count of such pixels, which this lowers. `rows` and
    `columns` say, in rising order, where each of the frame's lies in the source; some may lie outside it.
    """
    for hole in range(len(holes)):
        top, bottom, left, right, unfilled = holes[hole]
        was_empty, filled = unfilled == (bottom - top) * (right - left), 0
        while left < right and columns[left] < 0:
            left += 1
        while left < right and columns[right - 1] >= source.shape[1]:
            right -= 1
        for j in range(top, bottom if unfilled and left < right else top):
            if not 0 <= rows[j] < source.shape[0]:
                continue
            if was_empty and j > top and rows[j] == rows[j - 1]:
                _copy(frame[j, left : right if filled else left], frame[j - 1, left:right])
            else:
                filled = _fill_row(frame[j, left:right], source[rows[j]], columns[left:right])
            holes[hole, 4] -= filled
