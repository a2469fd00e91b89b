"""The parts of climate space that no box covers, found exactly.

The search has a limit. If it stops there, the verdict says so and the diagnosis does not pass.
"""

import math
from dataclasses import dataclass

import numpy as np

from viewer.core.progress import Progress, silent
from viewer.engines.minecraft.climate.model import Integers
from viewer.engines.minecraft.mods.boxes import common, no_boxes, overlapping, united

_MOST_CELLS = 200_000  # of a grid that is filled in one go
_MOST_STEPS, _MOST_GAPS = 4000, 15_000


@dataclass(frozen=True)
class Gaps:
    """The parts of climate space that no box covers."""

    boxes: Integers
    share: float
    """Of the volume."""
    is_whole: bool
    """False if the list is too intricate to be searched to the end, so that there may be more."""


def find_gaps(boxes: Integers, space: Integers, progress: Progress = silent) -> Gaps:
    """Finds the parts of `space` that no box covers.

    Where `space` is flat, the boxes that touch it count. Elsewhere only those with a thickness do.
    """
    is_flat = space[:, 0] == space[:, 1]
    boxes = common(boxes, space)
    boxes = boxes[(boxes[..., 1] - boxes[..., 0] + is_flat > 0).all(axis=1)]
    thick = space.copy()
    thick[is_flat, 1] += 2
    boxes[:, is_flat] = thick[is_flat]
    boxes = united(boxes)
    if _volume(boxes) == _volume(thick[None]) and _are_apart(boxes):
        return Gaps(no_boxes(), 0.0, True)
    found, pending, count = [no_boxes()], [(thick, boxes)], 0
    for step in range(_MOST_STEPS):
        progress(step / _MOST_STEPS, "Looking for gaps")
        if not pending or count > _MOST_GAPS:
            break
        cell, inside = pending.pop()
        if (inside == cell).all(axis=(1, 2)).any():
            continue
        edges = [np.unique(np.append(inside[:, axis], ends)) for axis, ends in enumerate(cell)]
        if math.prod(len(each) - 1 for each in edges) > _MOST_CELLS:
            pending += _halves(cell, inside)
        else:
            found.append(_uncovered(inside, edges))
            count += len(found[-1])
    gaps = united(np.concatenate(found))
    gaps = gaps[(gaps[..., 1] - gaps[..., 0] > 1).all(axis=1)]  # no whole number lies in a thinner one
    share = _volume(gaps) / _volume(thick[None])
    gaps[:, is_flat] = space[is_flat]
    return Gaps(gaps, share, not pending)


def _volume(boxes: Integers) -> int:
    return sum(map(math.prod, (boxes[..., 1] - boxes[..., 0]).tolist()))


def _are_apart(boxes: Integers) -> bool:
    return all(meets.sum() == len(rows) for rows, _, meets in overlapping(boxes, boxes))


def _halves(cell: Integers, boxes: Integers) -> list[tuple[Integers, Integers]]:
    """Cuts a space in two, at a face that leaves few boxes on either side."""
    options = []
    for axis, (low, high) in enumerate(cell):
        lows, highs = np.sort(boxes[:, axis], axis=0).T
        if len(edges := np.r_[lows[lows > low], highs[highs < high]]):
            below, above = np.searchsorted(lows, edges), len(boxes) - np.searchsorted(highs, edges, "right")
            costs = below**2 + above**2
            options.append((costs.min(), axis, edges[costs.argmin()]))
    _, axis, edge = min(options)
    halves = []
    for end, is_inside in enumerate((boxes[:, axis, 1] > edge, boxes[:, axis, 0] < edge)):
        half = cell.copy()
        half[axis, end] = edge
        halves.append((half, common(boxes[is_inside], half)))
    return halves


def _uncovered(boxes: Integers, edges: list[Integers]) -> Integers:
    """The bare cells of the grid that these edges make, joined along the last axis."""
    is_bare = np.ones([len(each) - 1 for each in edges], np.int8)
    spans = np.stack([np.searchsorted(each, boxes[:, axis]) for axis, each in enumerate(edges)], axis=1)
    for ends in spans.tolist():
        is_bare[tuple(slice(*each) for each in ends)] = 0
    if not is_bare.any():
        return no_boxes()
    steps = np.diff(is_bare, prepend=np.int8(0), append=np.int8(0))
    first, last = np.argwhere(steps > 0), np.argwhere(steps < 0)
    last[:, :-1] += 1
    ends = [each[np.column_stack([first[:, axis], last[:, axis]])] for axis, each in enumerate(edges)]
    return united(np.stack(ends, axis=1))
