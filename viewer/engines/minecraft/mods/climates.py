"""Samples of a world's climate. Area is always measured on these: a box's volume says little about it."""

from collections.abc import Sequence
from functools import cached_property
from threading import Lock

import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import NDArray

from viewer.core.world import Samples, World
from viewer.engines.minecraft.climate.box_tree import nearest
from viewer.engines.minecraft.climate.model import AXES, DEPTH, SCALE, Integers, ParameterList
from viewer.engines.minecraft.mods.boxes import FLAT_AXES, REACH, TEMPERATURE, Flags, has_room, is_on_surface

PLANNING_SEEDS, FRESH_SEEDS = range(101, 104), range(201, 209)
"""Cuts are planned on the first, whatever the world's own seed is, and checked on the others."""
_SIDE = 362
_STEP = 4093  # blocks, at which samples are nearly independent


def sampled_climate(world: World, seeds: Sequence[int]) -> Integers:
    """Points [n, axis] on the surface."""
    return np.concatenate([_of_seed(world.reseeded(seed)) for seed in seeds], dtype=np.int64)


@cached(LRUCache(16), lambda world: (world.seed, *(world.layers[axis].digest for axis in AXES)), Lock())
def _of_seed(world: World) -> NDArray[np.int16]:
    corner = (world.seed or 0) - _SIDE * _STEP // 2
    names = [AXES[axis] for axis in FLAT_AXES]
    points = as_points(world.sample(names, corner, corner, _SIDE, _SIDE, _STEP))
    return points.clip(-1.5 * REACH, 1.5 * REACH).astype(np.int16)


def as_points(samples: Samples) -> Integers:
    """Samples of the climate layers as points [n, axis], at depth 0."""
    columns = [np.rint(np.nan_to_num(samples[AXES[axis]]).ravel() * SCALE) for axis in FLAT_AXES]
    return np.insert(np.column_stack(columns).clip(-(2**30), 2**30).astype(np.int64), DEPTH, 0, axis=1)


def is_divisible(parameters: ParameterList) -> Flags:
    """Which entries a surface claim can get a part of."""
    return has_room(parameters.boxes) & is_on_surface(parameters.boxes)


class Climates:
    """Points moved into the box that wins them, since a climate beyond a box goes with its face."""

    def __init__(self, base: ParameterList, points: Integers) -> None:
        self.total = len(points)
        entries = nearest(base, points).entries
        usable = is_divisible(base)[entries]
        boxes = base.boxes.astype(np.int16)[entries[usable]]
        moved = points[usable].clip(-REACH, REACH).astype(np.int16).clip(boxes[..., 0], boxes[..., 1] - 1)
        order = np.argsort(moved[:, TEMPERATURE], kind="stable")
        self._columns = np.ascontiguousarray(moved[order].T)
        """[axis, n], by rising temperature."""
        self.origins = np.flatnonzero(usable)[order]
        """Which of the points each is."""
        self._sorted = np.sort(self._columns, axis=1, kind="stable").astype(np.int64)

    def __len__(self) -> int:
        return len(self.origins)

    def within(self, boxes: Integers) -> Integers:
        """The rising indexes of the points in any of the boxes. A face belongs to the box above it."""
        found = np.zeros(len(self), bool)
        for spans in boxes.tolist():
            start, stop = np.searchsorted(self._sorted[TEMPERATURE], spans[TEMPERATURE])
            inside = np.ones(stop - start, bool)
            for axis in FLAT_AXES[1:]:
                values, (low, high) = self._columns[axis, start:stop], spans[axis]
                if len(values) and (low > self._sorted[axis, 0] or high <= self._sorted[axis, -1]):
                    inside &= (values >= low) & (values < high)
            found[start:stop] |= inside
        return np.flatnonzero(found)

    def any_within(self, boxes: Integers) -> bool:
        """Whether any point lies in any of the boxes. It tries the likeliest box first."""
        masses = self.mass(boxes)
        likeliest = np.argsort(-masses, kind="stable")[: np.count_nonzero(masses)]
        return any(len(self.within(boxes[index, None])) for index in likeliest)

    def edges(self, axis: int, span: Sequence[int] | Integers, shares: NDArray[np.float64]) -> Integers:
        """The values below which these shares of the climate within the span lie."""
        values, (low, high) = self._sorted[axis], span
        start, stop = np.searchsorted(values, (low, high))
        if start == stop:
            inner = np.rint(low + shares * (high - low)).astype(np.int64)
        else:
            inner = values[np.minimum(start + np.rint(shares * (stop - start)).astype(np.int64), stop - 1)]
        return np.where(shares <= 0, low, np.where(shares >= 1, high, inner))

    def mass(self, boxes: Integers) -> NDArray[np.float64]:
        """The share of the points in each box, if the axes are independent, as the game's are.

        That is far steadier than a count, for a box that holds few points.
        """
        below = self._below[np.array(FLAT_AXES)[:, None], boxes[:, FLAT_AXES] + REACH]
        return np.asarray((below[..., 1] - below[..., 0]).prod(axis=1))

    def middles(self, boxes: Integers) -> Integers:
        """For each box, a tiny one at its median climate."""
        found = boxes.copy()
        for axis in FLAT_AXES:
            ranks = np.searchsorted(self._sorted[axis], boxes[:, axis]).sum(axis=1) // 2
            found[:, axis] = self._sorted[axis, ranks.clip(max=len(self) - 1), None] + [0, 1]
        return found

    @cached_property
    def _below(self) -> NDArray[np.float64]:
        """[axis, value + REACH]: the share of the points that lie below the value."""
        values = np.arange(-REACH, REACH + 1)
        return np.array([np.searchsorted(each, values) for each in self._sorted]) / max(1, len(self))
