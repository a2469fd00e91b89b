"""Drawing a terrain from front to back, column by column.

The camera keeps vertical lines vertical, so each column of the picture is a vertical cut through the terrain.
Going into the distance, a column draws only what rises above all that it has drawn so far.
"""

import math

import numpy as np

from viewer.compute.jit.compiler import inline, routine
from viewer.render.relief.kernels import LIMIT, Floats, Heights, Indexes, Pixels

_WALL, _SIDE = 0xFFB07A52, 0xFF8A7F76
_MOST_WALL = 215  # of 256: a wall keeps a little of the colour above it


@inline
def _mix(first: int, second: int, share: int) -> int:
    """Blend two colours, with `share` out of 256 for the second."""
    red_blue = ((first & 0xFF00FF) * (256 - share) + (second & 0xFF00FF) * share + 0x800080) >> 8
    green = ((first & 0xFF00) * (256 - share) + (second & 0xFF00) * share + 0x8000) >> 8
    return 0xFF000000 | (red_blue & 0xFF00FF) | (green & 0xFF00)


@inline
def _fill(row: Pixels, color: int) -> None:
    for i in range(len(row)):
        row[i] = color


@inline
def _put(picture: Pixels, row: int, column: int, wide: int, color: int) -> None:
    picture[np.uint64(row), np.uint64(column * wide)] = color
    picture[np.uint64(row), np.uint64(column * wide + wide - 1)] = color


@inline
def _upright(color: int, facing: float) -> int:
    """Shade an upright face by how much it faces the sun, from -1 to 1."""
    return _mix(color, 0xFF0A0C14, int(80 - 70 * facing))


@inline
def _within(start: float, step: float, limit: float, first: float, end: float) -> tuple[float, float]:
    """Narrow a range of columns to those for which start + column × step lies between 0 and the limit."""
    if abs(step) < 1e-9:
        return (first, end) if 0 <= start <= limit else (0.0, 0.0)
    one, other = -start / step, (limit - start) / step
    return max(first, min(one, other)), min(end, max(one, other))


@inline
def _sheer(first: float, low: float, high: float, last: float) -> float:
    """Return how far a rise exceeds twice those beside it, as a wall's does and a slope's does not."""
    return abs(high - low) - 2 * max(abs(low - first), abs(last - high)) if low + high > -LIMIT else 0.0


@inline
def _wall(heights: Heights, x: float, z: float, sun_x: float, sun_z: float) -> tuple[int, float]:
    """Return the colour that a wall at this place would have, and how sheer the terrain is there."""
    if not (1 <= x < heights.shape[1] - 2 and 1 <= z < heights.shape[0] - 2):
        return 0, 0.0
    row, column = heights[int(z + 0.5), int(x) - 1 :], heights[int(z) - 1 :, int(x + 0.5)]
    along_x, along_z = (
        _sheer(row[0], row[1], row[2], row[3]),
        _sheer(column[0], column[1], column[2], column[3]),
    )
    facing = np.sign(row[1] - row[2]) * sun_x if along_x > along_z else np.sign(column[1] - column[2]) * sun_z
    return _upright(_WALL, facing), max(along_x, along_z)


@routine
def march_columns(
    picture: Pixels, sky: Pixels, columns: Indexes, heights: Heights, colors: Pixels, lens: Floats, fine: int
) -> None:
    """Draw the terrain over a sky of one colour to a row. Unless it is `fine`, columns are two pixels wide.

    `columns` is room for two numbers to a column: its highest row so far, and the last step that met the
    terrain. `lens` holds what `Projection.lens` lists.
    """
    centre_x, centre_z, ahead_x, ahead_z, origin_x, origin_y = lens[0:6]
    zoom, foreshortening, depth_rise, height_rise, middle, floor = lens[6:12]
    radius, stride, steep, sun_x, sun_z = lens[12:17]
    for j in range(picture.shape[0]):
        _fill(picture[j], sky[j])
    wide, probes = 2 - fine, math.ceil(stride)
    tops, met = columns[0], columns[1]
    tops[:], met[:] = picture.shape[0], -2
    last_x, last_z = heights.shape[1] - 1.001, heights.shape[0] - 1.001
    for step in range(math.ceil(2 * radius / stride) if radius > 0 else 0):
        depth = step * stride - radius
        size = zoom / (1 + depth * foreshortening)
        step_x, step_z = -ahead_z * wide / size, ahead_x * wide / size
        start_x = centre_x + depth * ahead_x - origin_x * step_x
        start_z = centre_z + depth * ahead_z - origin_x * step_z
        first, end = _within(start_x, step_x, last_x, 0.0, picture.shape[1] // wide - 0.5)
        first, end = _within(start_z, step_z, last_z, first, end)
        level, lift = origin_y - (depth * depth_rise - middle * height_rise) * size, height_rise * size
        for column in range(math.ceil(first), math.floor(end) + 1 if first < end else 0):
            i = np.uint64(column)
            x, z = max(start_x + column * step_x, 0.0), max(start_z + column * step_z, 0.0)
            west, north = np.uint64(int(x)), np.uint64(int(z))
            east, south = west + np.uint64(1), north + np.uint64(1)
            across, down = x - int(x), z - int(z)
            a, b, c, d = (
                heights[north, west],
                heights[north, east],
                heights[south, west],
                heights[south, east],
            )
            if a + b + c + d < -LIMIT:
                continue
            upper, lower = a + (b - a) * across, c + (d - c) * across
            row = int(min(max(level - (upper + (lower - upper) * down) * lift, 0.0), 1e9))
            is_rim, met[i], top = met[i] != step - 1, step, tops[i]
            if row >= top:
                continue
            tops[i] = row
            if is_rim:
                beside = x - math.copysign(stride + 1, ahead_x)
                faces_x = not 0 <= beside <= last_x or heights[north, int(beside)] < -LIMIT
                facing = -sun_x * np.sign(ahead_x) if faces_x else -sun_z * np.sign(ahead_z)
                bottom, side = level - floor * lift, _upright(_SIDE, facing)
                for j in range(row, int(min(bottom, top))):
                    _put(
                        picture, j, column, wide, _mix(side, 0xFF0A0C14, int(80 * (j - row) / (bottom - row)))
                    )
                continue
            if fine:
                color = _mix(
                    _mix(int(colors[north, west]), int(colors[north, east]), int(across * 256)),
                    _mix(int(colors[south, west]), int(colors[south, east]), int(across * 256)),
                    int(down * 256),
                )
            else:
                color = int(colors[np.uint64(int(z + 0.5)), np.uint64(int(x + 0.5))])
            if top - row > stride * depth_rise * size + wide:  # more than level ground would cover
                wall, share = 0, 0.0
                for probe in range(probes + 1):  # back over the stride, passing over no pixel
                    back = stride * probe / probes
                    found, sheer = _wall(heights, x - back * ahead_x, z - back * ahead_z, sun_x, sun_z)
                    wall, share = (found, sheer / steep - 1) if sheer / steep - 1 > share else (wall, share)
                color = _mix(color, wall, int(min(share, 1.0) * _MOST_WALL))
            for j in range(row, top):
                _put(picture, j, column, wide, color)


@routine
def halve(picture: Pixels, strip: Pixels, left: int) -> None:
    """Average each two by two pixels of a strip into the picture, from the column `left` on."""
    for j in range(strip.shape[0] // 2):
        upper, lower = strip[2 * j], strip[2 * j + 1]
        for i in range(strip.shape[1] // 2):
            above = _mix(int(upper[2 * i]), int(upper[2 * i + 1]), 128)
            picture[j, left + i] = _mix(above, _mix(int(lower[2 * i]), int(lower[2 * i + 1]), 128), 128)
