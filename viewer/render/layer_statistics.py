"""Typical sizes of a layer's values, from fixed places, so that colours never change as the map is panned."""

import math
import random
from collections import defaultdict
from collections.abc import Sequence
from threading import Condition
from typing import Any, NamedTuple

import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import NDArray

from viewer.core.formatting import round_step
from viewer.core.grid import Area
from viewer.core.layer import Kind, Layer, Role
from viewer.core.world import World

_PLACES = 1024
_FIT_SIDE = 256


class TypicalChange(NamedTuple):
    """How much a layer commonly rises and bends over some distance. Both are positive."""

    rise: float
    bend: float
    is_whole: bool
    """Whether its values are whole numbers, as the heights of blocks are."""


def value_ranges(world: World, names: Sequence[str]) -> dict[str, tuple[float, float]]:
    """A round range for each numeric layer: its natural one, or one that holds nearly all of its values."""
    numeric = [layer for layer in map(world.layer, names) if layer.kind is not Kind.CATEGORY]
    ranges = {layer.name: _tidied(*layer.value_range) for layer in numeric if layer.value_range}
    unknown = [layer.name for layer in numeric if not layer.value_range]
    mountains = world.roles.get(Role.MOUNTAINS)
    if not unknown and mountains not in ranges:
        return ranges
    # All of them, since the readout will ask for the same and so can use the same tape.
    by_areas = defaultdict[tuple[Area, ...], list[str]](list)
    for name in names:
        by_areas[world.typical_areas(name)].append(name)
    samples = {
        name: values[np.isfinite(values)]
        for areas, group in by_areas.items()
        for name, values in world.sample_points(group, *_places(areas)).items()
    }
    ranges |= {name: _round_range(samples[name]) for name in unknown}
    if mountains and mountains in ranges and not world.layers[mountains].cutoffs:
        ranges[mountains] = _upper_range(samples[mountains], *ranges[mountains])
    return ranges


def range_in(world: World, name: str, area: Area, y: int | None) -> tuple[float, float] | None:
    """Return a round range that just holds a layer's values in an area, or None if it has none there."""
    step = -(-max(area.width, area.height) // _FIT_SIDE)
    names = world.layer(name).channels or (name,)
    samples = world.sample(
        names, area.x, area.z, -(-area.width // step), -(-area.height // step), step, y, precise=True
    )
    values = np.concatenate([each[np.isfinite(each)] for each in samples.values()])
    return _rounded(*_widened(values.min(), values.max()), parts=50) if values.size else None


def _upper_range(values: NDArray[Any], low: float, high: float) -> tuple[float, float]:
    """Narrow a range to its upper half if the layer is nowhere 0, or it would tint the whole map."""
    if (values > low + (high - low) / 50).sum() <= 0.9 * _PLACES:
        return low, high
    step = round_step((high - low) / 10)
    middle = float(f"{math.ceil(np.median(values) / step) * step:.12g}")
    return (middle, high) if middle < high else (low, high)


@cached(
    LRUCache(512),
    key=lambda world, layer, distance, beside=(): (layer.digest, distance, world.typical_areas(layer.name)),
    condition=Condition(),
)
def typical_change(world: World, layer: Layer, distance: int, beside: Sequence[Layer] = ()) -> TypicalChange:
    """Measure a layer's typical change over a distance. Any thread may call it.

    Sampling it `beside` the layers of a tile saves building another tape.
    """
    xs, zs = _places(world.typical_areas(layer.name))
    shifted = [x + shift for shift in (-distance, 0, distance) for x in xs]
    names = [*(each.name for each in beside if not each.areas), layer.name]
    west, centre, east = world.sample_points(names, shifted, zs * 3)[layer.name].reshape(3, -1)
    with np.errstate(all="ignore"):
        rise = _large(east - centre)
        # A straight ramp bends only by rounding, which must not be magnified into a pattern.
        bend = max(_large(east - 2 * centre + west, rise), rise * 1e-5)
        return TypicalChange(rise, bend, not np.nan_to_num(centre % 1).any())


def _places(areas: Sequence[Area]) -> tuple[list[int], list[int]]:
    """The x and z of fixed blocks, spread evenly over the areas."""
    chosen = random.Random(1).choices(areas, [area.width * area.height for area in areas], k=_PLACES)
    draw = random.Random(0).randrange
    return [area.x + draw(area.width) for area in chosen], [area.z + draw(area.height) for area in chosen]


def _large(differences: NDArray[Any], default: float = 1.0) -> float:
    sizes = np.abs(differences[np.isfinite(differences) & (differences != 0)])
    return float(np.quantile(sizes, 0.85)) if sizes.size else default


def _round_range(values: NDArray[Any]) -> tuple[float, float]:
    if not values.size:
        return 0.0, 1.0
    low, high = float(values.min()), float(values.max())
    if low >= 0 and high <= 1 and (high - low > 0.4 or low == high):
        return 0.0, 1.0
    return _rounded(*_widened(low, high), parts=5)


def _tidied(low: float, high: float) -> tuple[float, float]:
    low, high = _widened(low, high)
    return (low, high) if low.is_integer() and high.is_integer() else _rounded(low, high, parts=100)


def _rounded(low: float, high: float, parts: int) -> tuple[float, float]:
    """Round a range outwards, by at most one of so many parts of it."""
    step = round_step(high / parts - low / parts)
    return float(f"{math.floor(low / step) * step:.12g}"), float(f"{math.ceil(high / step) * step:.12g}")


def _widened(low: float, high: float) -> tuple[float, float]:
    slack = 0 if high - low > 1e-9 * abs(low) and high > low else max(abs(low) / 10, 1)
    return float(low - slack), float(high + slack)
