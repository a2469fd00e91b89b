"""The order of the leaves in the game's search tree, which settles ties between boxes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from viewer.engines.minecraft.climate.model import Integers


def leaf_ranks(boxes: Integers, offsets: Integers, fan_out: int) -> Integers:
    """Each entry's place among the leaves of a tree whose nodes have up to `fan_out` children."""
    lows, highs = (np.column_stack([boxes[..., end], offsets]) for end in (0, 1))
    middles = _middles(lows, highs)
    axes = range(lows.shape[1])
    # The game sorts again in every node. Its sorts are stable, so one for each first axis serves them all.
    keys = np.array([np.argsort(_sorted_from(axis, middles)) for axis in axes])
    sums = np.abs(middles).sum(axis=1)

    def leaves(entries: Integers) -> Integers:
        if len(entries) <= fan_out:
            return entries[np.argsort(sums[entries], kind="stable")]
        size = fan_out
        while size * fan_out < len(entries):
            size *= fan_out
        orders = entries[np.argsort(keys[:, entries], axis=1)]
        starts = np.arange(0, len(entries), size)
        low, high = (
            np.minimum.reduceat(lows[orders], starts, 1),
            np.maximum.reduceat(highs[orders], starts, 1),
        )
        axis = int((high - low).sum(axis=(1, 2)).argmin())
        groups = starts[_sorted_from(axis, np.abs(_middles(low[axis], high[axis])))]
        return np.concatenate([leaves(orders[axis, start : start + size]) for start in groups])

    return np.argsort(leaves(np.arange(len(boxes))))


def _middles(lows: Integers, highs: Integers) -> Integers:
    return ((lows + highs) / 2).astype(np.int64)


def _sorted_from(axis: int, rows: Integers) -> NDArray[Any]:
    count = rows.shape[1]
    return np.asarray(np.lexsort([rows[:, (axis + step) % count] for step in reversed(range(count))]))
