"""Lighting a tile's colours by its heights and those around it.

Each pixel depends only on the heights within a fixed reach of it, so tiles meet exactly, shadows included.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from viewer.render.kernels import Floats, Indexes, Pixels
from viewer.render.relief.heights import TileRelief
from viewer.render.relief.kernels import Heights, light_pixels, raise_horizon
from viewer.render.tiles.tile import TILE
from viewer.render.view_kinds import Light

_STRIDES = (64, 32, 16, 8, 4, 2, 1)  # together the longest shadow, which must end in the next tile
_APRON = 1
# Steps are drawn bolder as the light sinks, since that is when one looks for them.
_BOLDEST, _BOLD_ELEVATIONS = 1.3, (15.0, 60.0)
_NO_STEPS = np.zeros((2, TILE, TILE), np.int8)
_EXPOSURE_FLOOR = 0.2  # keeps a very low light from turning every slope black or white


class _ShadowPlan(NamedTuple):
    """The window of heights that a tile's shadows come from, and the passes of `raise_horizon` over it."""

    shape: tuple[int, int]
    top: int
    left: int
    """Where the tile begins in the window."""
    passes: Indexes
    rates: Floats


def sun_direction(light: Light) -> tuple[float, float]:
    """Return the level direction towards the sun, as its east and south parts."""
    azimuth = math.radians(light.azimuth)
    return round(math.sin(azimuth), 9), round(-math.cos(azimuth), 9)


def light_tile(colors: Pixels, relief: TileRelief, light: Light, opacity: float) -> Pixels:
    """Return a lit copy of a tile's colours. Neighbours whose heights are not known cast no shadows."""
    plan = _shadow_plan(light)
    window, horizon, spare = np.empty((3, *plan.shape), np.float32)
    relief.fill(window, plan.top, plan.left)
    if light.shadows:
        raise_horizon(horizon, spare, window, plan.passes, plan.rates)
    lit, steps = np.empty_like(colors), _NO_STEPS if relief.steps is None else relief.steps
    horizon = horizon if light.shadows else window
    light_pixels(lit, colors, steps, window, horizon, plan.top, plan.left, _light_numbers(light, opacity))
    return lit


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


@lru_cache(maxsize=8)
def _shadow_plan(light: Light) -> _ShadowPlan:
    """Plan the passes from the last to the first, since each must cover all that the later ones read."""
    east, south = sun_direction(light)
    length = 1 / max(abs(east), abs(south))  # of a step that crosses one whole row or column
    drop = length * math.tan(math.radians(min(light.elevation, 89.9))) / light.strength
    top, bottom, left, right = 0, TILE, 0, TILE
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
