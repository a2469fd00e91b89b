"""Lighting a tile's colours by its heights and those around it.

Each pixel depends only on the heights within a fixed reach of it, so tiles meet exactly, shadows included.
"""

import math
import threading
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from viewer.render.kernels import Floats, Indexes, Pixels
from viewer.render.relief.heights import TileRelief
from viewer.render.relief.kernels import Heights, light_pixels, raise_horizon
from viewer.render.relief.steps import Steps
from viewer.render.tiles.tile import TILE
from viewer.render.view_kinds import Light

_STRIDES = (64, 32, 16, 8, 4, 2, 1)  # together the longest shadow, which must end in the next tile
_APRON = 1
REACH = sum(_STRIDES) + _APRON
"""How far from a pixel the heights may lie that its light depends on."""
# Steps are drawn bolder as the light sinks, since that is when one looks for them.
_BOLDEST, _BOLD_ELEVATIONS = 1.3, (15.0, 60.0)
_NO_STEPS = np.zeros((2, TILE, TILE), np.int8)
_EXPOSURE_FLOOR = 0.2  # keeps a very low light from turning every slope black or white


class _Scratch(threading.local):
    """A buffer that each thread reuses for lighting. Fresh memory would take longer than the lighting."""

    def __init__(self) -> None:
        self.room = np.empty(3 * (2 * TILE) ** 2, np.float32)


_SCRATCH = _Scratch()


class _ShadowPlan(NamedTuple):
    """How a tile's shadows are found: the rectangle of heights that casts them, and the passes over it."""

    shape: tuple[int, int]
    top: int
    left: int
    """Where the lit part begins in the window."""
    passes: Indexes
    rates: Floats


def sun_direction(light: Light) -> tuple[float, float]:
    """Return the level direction towards the sun, as its east and south parts."""
    azimuth = math.radians(light.azimuth)
    return round(math.sin(azimuth), 9), round(-math.cos(azimuth), 9)


def light_tile(
    pixels: Pixels, relief: TileRelief, light: Light, opacity: float, top: int = 0, left: int = 0
) -> None:
    """Light a tile's colours in place. Its corner lies at `top` and `left` in the pixels, or outside them.

    Neighbours whose heights are not known cast no shadows.
    """
    first, start = max(-top, 0), max(-left, 0)  # the tile's first row and column among the pixels
    height, width = min(TILE, pixels.shape[0] - top) - first, min(TILE, pixels.shape[1] - left) - start

    def fill(window: Heights, row: int, column: int) -> None:
        relief.fill(window, row - first, column - start)

    steps, part = (
        _NO_STEPS if relief.steps is None else relief.steps,
        (top + first, left + start, first, start),
    )
    light_window(pixels, steps, (height, width, *part), fill, _SCRATCH.room, light, opacity)


def light_window(
    pixels: Pixels,
    steps: Steps,
    part: tuple[int, ...],
    fill: Callable[[Heights, int, int], None],
    room: Heights,
    light: Light,
    opacity: float,
) -> None:
    """Light a part of the pixels in place: its height and width, and its top and left in them and in `steps`.

    `fill` puts the heights into a window, with the part at the given top and left. `room` is for three such.
    """
    plan = _shadow_plan(light, *part[:2])
    window, horizon, spare = room[: 3 * math.prod(plan.shape)].reshape(3, *plan.shape)
    fill(window, plan.top, plan.left)
    if light.shadows:
        raise_horizon(horizon, spare, window, plan.passes, plan.rates)
    horizon, numbers = horizon if light.shadows else window, _light_numbers(light, opacity)
    light_pixels(pixels, steps, window, horizon, numbers, np.array([*part, plan.top, plan.left], np.intp))


@lru_cache(maxsize=8)
def _light_numbers(light: Light, opacity: float) -> Heights:
    """List what `light_pixels` needs to know of a light."""
    (east, south), elevation = sun_direction(light), math.radians(light.elevation)
    level, up = math.cos(elevation), math.sin(elevation)
    exposure = 1 / (_EXPOSURE_FLOOR + (1 - _EXPOSURE_FLOOR) * up)
    bold = np.interp(light.elevation, _BOLD_ELEVATIONS, (_BOLDEST, 0)) * min(light.strength, 1) / 127
    numbers = (
        east * level,
        south * level,
        up,
        exposure,
        light.strength,
        opacity,
        -east * bold,
        -south * bold,
    )
    return np.array(numbers, np.float32)


@lru_cache(maxsize=32)
def _shadow_plan(light: Light, height: int, width: int) -> _ShadowPlan:
    """Plan the passes from the last to the first, since each must cover all that the later ones read."""
    east, south = sun_direction(light)
    length = 1 / max(abs(east), abs(south))  # of a step that crosses one whole row or column
    drop = length * math.tan(math.radians(min(light.elevation, 89.9))) / light.strength
    top, bottom, left, right = 0, height, 0, width
    passes, rates = [], []
    for stride in reversed(_STRIDES if light.shadows else ()):
        x, z = round(stride * east * length, 6), round(stride * south * length, 6)
        offsets = math.floor(z), math.floor(x), math.ceil(z), math.ceil(x)
        passes.append((top, bottom, left, right, *offsets))
        rates.append((x % 1 + z % 1, stride * drop))  # one of the two is whole
        top, left = top + min(offsets[0], 0), left + min(offsets[1], 0)
        bottom, right = bottom + max(offsets[2], 0), right + max(offsets[3], 0)
    top, left = top - _APRON, left - _APRON
    table = np.array(passes[::-1], np.intp).reshape(-1, 8) - (top, top, left, left, 0, 0, 0, 0)
    return _ShadowPlan(
        (bottom + _APRON - top, right + _APRON - left), -top, -left, table, np.array(rates[::-1])
    )
