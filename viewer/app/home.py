"""Where a world is first seen from: on land, and from far enough to show its large features."""

import random
import re
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from viewer.core.layer import Kind, Role
from viewer.core.world import World
from viewer.render.camera import Camera, nearest_zoom

_SCATTER = 500_000  # blocks from the origin, within which features are measured
_PLACES = 48
_DISTANCES = 2 ** np.arange(6, 19)
_FEATURE_PIXELS = 100  # with fewer the relief turns to noise, and with more the climate to a flat tint
_VIEWS, _SAMPLES_A_VIEW = 5, 8  # land is sought on a square of so many views, each sampled so finely
_ENOUGH_LAND = 0.6
_WATER = re.compile(r"(?<![a-z])(water|ocean|sea)(?![a-z])")


def home_camera(world: World, width: int, height: int) -> Camera:
    """Choose the first camera for a view of so many pixels. It is slow, so call it from a worker."""
    camera = Camera.over(world, width, height)
    if world.extent or world.stored_areas() or any(layer.chunking for layer in world.layers.values()):
        return camera
    scale = max(nearest_zoom((feature_size(world) or 1) / _FEATURE_PIXELS), camera.scale)
    x, z = _nearest_land(world, int(width * scale), int(height * scale))
    return Camera(Fraction(x), Fraction(z), scale).within(world.bounds)


def feature_size(world: World) -> float | None:
    """Measure the distance over which the climate, or else the height, does half of its changing."""
    names = _numeric(world, Role.TEMPERATURE, Role.RAINFALL) or _numeric(world, Role.HEIGHT)
    if not names:
        return None
    draw = random.Random(0).randint
    xs, zs = ([draw(-_SCATTER, _SCATTER) for _ in range(_PLACES)] for _ in "xz")
    shifts = [0, *_DISTANCES.tolist()]
    samples = world.sample_points(names, [x + shift for shift in shifts for x in xs], zs * len(shifts))
    sizes = [_half_change_distance(values.reshape(len(shifts), _PLACES)) for values in samples.values()]
    return max(filter(None, sizes), default=None)


def _numeric(world: World, *roles: Role) -> list[str]:
    layers = (world.layers[world.roles[role]] for role in roles if role in world.roles)
    return [layer.name for layer in layers if layer.kind is not Kind.CATEGORY and not layer.on_demand]


def _half_change_distance(values: NDArray[Any]) -> float | None:
    """Interpolate where values differ by half as much as unrelated ones. `values` is [distance, place]."""
    values = values[:, np.isfinite(values).all(axis=0)]
    if not values.size or not (unrelated := np.abs(values - np.roll(values, 1, axis=1)).mean()):
        return None
    changes = np.maximum.accumulate(np.abs(values[1:] - values[0]).mean(axis=1))
    return float(2 ** np.interp(unrelated / 2, changes, np.log2(_DISTANCES))) if changes[-1] else None


def _nearest_land(world: World, width: int, height: int) -> tuple[int, int]:
    """Return the centre of the nearest view of so many blocks that is mostly land, or else of the driest."""
    offsets = np.arange(_VIEWS * _SAMPLES_A_VIEW + 1) - _VIEWS * _SAMPLES_A_VIEW // 2
    zs, xs = np.meshgrid(
        offsets * height // _SAMPLES_A_VIEW, offsets * width // _SAMPLES_A_VIEW, indexing="ij"
    )
    reach = _SAMPLES_A_VIEW // 2
    shares = sliding_window_view(_is_land(world, xs, zs), (2 * reach + 1,) * 2).mean(axis=(2, 3))
    distances = np.hypot(*np.meshgrid(offsets[reach:-reach], offsets[reach:-reach]))
    best = np.where(shares >= min(_ENOUGH_LAND, shares.max()), distances, np.inf).argmin()
    return int(xs[reach:-reach, reach:-reach].flat[best]), int(zs[reach:-reach, reach:-reach].flat[best])


def _is_land(world: World, xs: NDArray[Any], zs: NDArray[Any]) -> NDArray[np.bool_]:
    """Tell land by the names of the top blocks or the biomes. Without any water among them, all is land."""
    for name in filter(None, map(world.roles.get, (Role.TOP_BLOCK, Role.BIOMES))):
        ids = world.layers[name].categories
        if wet := [index for index, each in enumerate(ids) if _WATER.search(each.rpartition(":")[2].lower())]:
            found = world.sample_points([name], xs.ravel().tolist(), zs.ravel().tolist())[name]
            return ~np.isin(found, wet).reshape(xs.shape)
    return np.ones(xs.shape, bool)
