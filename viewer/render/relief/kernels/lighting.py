"""Joining tiles of heights, casting their shadows and lighting them.

The inner loops run over slices from 0 and stay in float32, so that they become vector code.
"""

from typing import Any

import numpy as np
from numba import carray, float32, int32, uint32
from numpy.typing import NDArray

from viewer.compute.jit.compiler import helper, inline, routine
from viewer.compute.jit.machine_types import pointer_to
from viewer.render.relief.kernels import GAP, LIMIT, Floats, Heights, Indexes, Pixels

_ZERO, _HALF, _ONE = np.float32(0), np.float32(0.5), np.float32(1)
_PENUMBRA = np.float32(1.5)  # how far below the horizon a pixel is fully in shadow
_GLINT = np.float32(2.8)  # the sunlight on a step that faces the sun
_SOFTNESS = np.float32(0.9)  # how soon bright slopes stop getting brighter
# Brightness beyond the knee is squeezed, or lit snow would be flat white and hide its relief.
_KNEE, _SQUEEZE = np.float32(200), np.float32(0.32)
_SKY, _FILL, _GLOW = np.float32(0.74), np.float32(0.26), np.float32(0.55)
# Red, green and blue. The sky is cool and the sun warm, and together they leave flat ground as it is.
_SKY_TINT = (np.float32(0.44), np.float32(0.47), np.float32(0.55))
_SUN_TINT = (np.float32(0.62), np.float32(0.58), np.float32(0.49))


@helper
def lay_heights(window: Heights, squares: Indexes, offsets: Floats, side: int) -> None:
    """Copy squares of heights into a window, each raised by its offset.

    A square is the address of its heights, its top and its left. One with no address is a gap.
    """
    for number in range(len(squares)):
        address, top, left = squares[number, 0], squares[number, 1], squares[number, 2]
        heights, offset = carray(pointer_to(address), (side, side), np.float32), float32(offsets[number])
        first, end = max(left, 0), min(left + side, window.shape[1])
        for j in range(max(top, 0), min(top + side, window.shape[0]) if first < end else 0):
            row = window[j, first:end]
            if address:
                _copy(row, heights[j - top, first - left :], offset)
            else:
                row[:] = GAP


@inline
def _copy(row: Heights, source: Heights, offset: np.float32) -> None:
    for i in range(len(row)):
        row[i] = source[i] + offset


@routine
def enlarge_heights(
    window: Heights, source: Heights, holes: Indexes, factor: int, gain: float, offset: float
) -> None:
    """Fill holes from a square whose pixels are `factor` times as large, as its heights × gain + offset.

    A hole is its top, bottom, left and right, and then the top and left of the square, all in the window.
    """
    last, share = len(source) - 1.001, 1.0 / factor
    for hole in holes:
        for j in range(hole[0], hole[1]):
            z = min((j - hole[4]) * share, last)
            above, below, down = source[int(z)], source[int(z) + 1], z - int(z)
            for i in range(hole[2], hole[3]):
                x = min((i - hole[5]) * share, last)
                k = int(x)
                west = above[k] + (below[k] - above[k]) * down
                east = above[k + 1] + (below[k + 1] - above[k + 1]) * down
                is_there = min(west, east) > -LIMIT
                window[j, i] = (west + (east - west) * (x - k)) * gain + offset if is_there else GAP


@routine
def raise_horizon(horizon: Heights, spare: Heights, heights: Heights, passes: Indexes, rates: Floats) -> None:
    """Find the height below which each pixel is in shadow. There must be an odd number of passes.

    A pass looks some way towards the sun, between two pixels, and keeps the higher of what it has and what
    it sees there, less the ray's drop. Passes of 64, 32, ... 1 pixels thus cover every distance below 128.
    A pass is its top, bottom, left and right, and the row and column offsets of its two pixels. Its rates
    are the share of the second pixel, and the drop.
    """
    for number in range(len(passes)):
        source = heights if number == 0 else horizon if number % 2 else spare
        target = spare if number % 2 else horizon
        top, bottom, left, right, down, across, next_down, next_across = passes[number]
        share, drop = float32(rates[number, 0]), float32(rates[number, 1])
        for j in range(top, bottom):
            row, own = target[j, left:right], source[j, left:]
            first, second = source[j + down, left + across :], source[j + next_down, left + next_across :]
            for i in range(len(row)):
                seen = first[i] + (second[i] - first[i]) * share - drop
                row[i] = seen if seen > own[i] else own[i]


@inline
def _clip(value: np.float32, low: np.float32, high: np.float32) -> np.float32:
    value = value if value > low else low
    return value if value < high else high


@inline
def _rise(before: np.float32, own: np.float32, after: np.float32) -> np.float32:
    """Return the rise from the pixel before, so that a step is one pixel wide. Beside a gap, look ahead."""
    return own - before if abs(own - before) < LIMIT else after - own if abs(after - own) < LIMIT else _ZERO


@inline
def _channel(color: np.int32, shift: int, gain: np.float32, opacity: np.float32) -> Any:
    plain = float32(int32(color >> shift & 0xFF))
    value = _clip(plain * gain, _ZERO, _KNEE + (plain * gain - _KNEE) * _SQUEEZE)
    return int32(int32(_clip(plain + (value - plain) * opacity + _HALF, _ZERO, float32(255))) << shift)


@routine
def light_pixels(
    pixels: Pixels, steps: NDArray[np.int8], heights: Heights, horizon: Heights, light: Heights, part: Indexes
) -> None:
    """Light a part of the pixels, in place.

    The part is its height and width, and then its top and left in the pixels, the steps and the heights.
    Those reach a pixel further on each side.
    The light is its direction (east, south, up), the exposure, the relief's strength, the opacity, and how
    much one unit of a step along x and along z brightens its pixel.
    """
    east, south, up, exposure = light[0], light[1], light[2], light[3]
    strength, opacity, bold_x, bold_z = light[4], light[5], light[6], light[7]
    hardness = strength / _PENUMBRA
    height, width, pixel_top, pixel_left, step_top, step_left, top, left = part
    for j in range(height):
        row, z = pixels[pixel_top + j, pixel_left : pixel_left + width], top + j
        steps_x, steps_z = steps[0, step_top + j, step_left:], steps[1, step_top + j, step_left:]
        here, shade = heights[z, left:], horizon[z, left:]
        to_west, to_east = heights[z, left - 1 :], heights[z, left + 1 :]
        to_north, to_south = heights[z - 1, left:], heights[z + 1, left:]
        for i in range(len(row)):
            own = here[i]
            rise_x = _rise(to_west[i], own, to_east[i]) * strength
            rise_z = _rise(to_north[i], own, to_south[i]) * strength
            level = _ONE / np.sqrt(_ONE + rise_x * rise_x + rise_z * rise_z)
            facing = -(rise_x * east + rise_z * south) * level
            sun = _clip((facing + up * level) * exposure, _ZERO, LIMIT)
            sun = sun * (_ONE + _SOFTNESS) / (_ONE + sun * _SOFTNESS)
            sun *= _clip(_ONE - (shade[i] - own) * hardness, _ZERO, _ONE)
            # The sky is brightest on the sun's side, which keeps the relief readable within shadows.
            sky = _SKY + _FILL * level + facing * _GLOW
            step = _clip(float32(steps_x[i]) * bold_x + float32(steps_z[i]) * bold_z, -_ONE, _ONE)
            kept = _ONE - abs(step)  # a step is drawn in its own light, whatever falls around it
            sky, sun = sky * kept + abs(step) * _HALF, sun * kept + _clip(step, _ZERO, _ONE) * _GLINT
            share, color = opacity if own > -LIMIT else _ZERO, int32(row[i])
            red = _channel(color, 16, sky * _SKY_TINT[0] + sun * _SUN_TINT[0], share)
            green = _channel(color, 8, sky * _SKY_TINT[1] + sun * _SUN_TINT[1], share)
            blue = _channel(color, 0, sky * _SKY_TINT[2] + sun * _SUN_TINT[2], share)
            row[i] = uint32(0xFF000000 | red | green | blue)
