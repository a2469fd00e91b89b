"""Arithmetic on arrays of boxes [n, axis, (least, greatest)] in quantised climate."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from viewer.engines.minecraft.climate.model import AXES, DEPTH, SCALE, Integers

Flags = NDArray[np.bool_]
TEMPERATURE, HUMIDITY, CONTINENTALNESS, EROSION, _, WEIRDNESS = range(len(AXES))
FLAT_AXES = [axis for axis in range(len(AXES)) if axis != DEPTH]
"""Those that vary over a map."""
REACH = 2 * SCALE
"""The game takes no box that goes farther. An end at this distance is an open one."""
_BATCH = 128


def box(**spans: tuple[int, int]) -> Integers:
    """A box with these spans, open on the axes that are not named."""
    return np.array([spans.get(axis, (-REACH, REACH)) for axis in AXES], np.int64)


USUAL = box().clip(-SCALE, SCALE)
"""What the game's own list spans."""
USUAL[CONTINENTALNESS, 0], USUAL[DEPTH, 0] = -12_000, 0


def no_boxes() -> Integers:
    return np.zeros((0, len(AXES), 2), np.int64)


def hull(boxes: Integers) -> Integers:
    return np.stack([boxes[..., 0].min(axis=0), boxes[..., 1].max(axis=0)], axis=-1)


def common(a: Integers, b: Integers) -> Integers:
    """The part that two boxes share; arrays broadcast. Where they are apart, its ends are crossed."""
    return np.stack([np.maximum(a[..., 0], b[..., 0]), np.minimum(a[..., 1], b[..., 1])], axis=-1)


def has_room(boxes: Integers) -> Flags:
    """Whether a box is thick on every axis but depth."""
    return np.asarray((boxes[..., 0] < boxes[..., 1])[..., FLAT_AXES].all(axis=-1))


def at_depth(boxes: Integers, low: int, high: int) -> Integers:
    moved = boxes.copy()
    moved[..., DEPTH, :] = low, high
    return moved


def is_on_surface(boxes: Integers) -> Flags:
    """Which boxes are on the surface. The game lists such a box twice, at depths 0 and 1, and both count."""
    low, high = boxes[:, DEPTH].T
    return np.asarray(((low <= 0) & (high >= 0)) | (high < 0) | ((low == SCALE) & (high == SCALE)))


def overlapping(a: Integers, b: Integers) -> Iterator[tuple[Integers, Integers, Flags]]:
    """Finds overlaps in batches: indexes into `a`, rising indexes into `b`, and which overlap which."""
    (a_low, a_high), (b_low, b_high) = _insides(a), _insides(b)
    for start in range(0, len(a), _BATCH):
        low, high = a_low[:, start : start + _BATCH], a_high[:, start : start + _BATCH]
        near = np.flatnonzero(((b_low <= high.max(1)[:, None]) & (b_high >= low.min(1)[:, None])).all(axis=0))
        meets = np.ones((low.shape[1], len(near)), bool)
        for axis in range(len(AXES)):
            meets &= (low[axis, :, None] <= b_high[axis, near]) & (high[axis, :, None] >= b_low[axis, near])
        if meets.any():
            yield np.arange(start, start + len(meets)), near, meets


def _insides(boxes: Integers) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """[axis, n] in quarter units: thick spans shrink by one, and flat ones grow by one."""
    inset = np.where(boxes[..., 0] < boxes[..., 1], 1, -1)
    low, high = 4 * boxes[..., 0] + inset, 4 * boxes[..., 1] - inset
    return np.ascontiguousarray(low.T, np.int32), np.ascontiguousarray(high.T, np.int32)


def intersections(a: Integers, b: Integers) -> tuple[Integers, Integers, Integers]:
    """The common part of each pair that overlaps, with its index in `a` and in `b`."""
    pairs = [np.zeros((2, 0), np.int64)]
    for rows, near, meets in overlapping(a, b):
        row, column = np.nonzero(meets)
        pairs.append(np.stack([rows[row], near[column]]))
    first, second = np.hstack(pairs)
    return common(a[first], b[second]), first, second


def meets_any(a: Integers, b: Integers) -> Flags:
    found = np.zeros(len(a), bool)
    for rows, _, meets in overlapping(a, b):
        found[rows] = meets.any(axis=1)
    return found


def covered(boxes: Integers, others: Integers) -> NDArray[np.float64]:
    """The share of each box's volume that lies in the `others`, if those do not overlap."""
    parts, own, _ = intersections(boxes, others)
    whole = np.ptp(boxes[own], axis=2)
    shares = np.where(whole, np.ptp(parts, axis=2) / whole.clip(1), 1).prod(axis=1)
    return np.bincount(own, shares, len(boxes)).astype(np.float64)


def merged(boxes: Integers, labels: Integers) -> tuple[Integers, Integers]:
    """Joins boxes of one label wherever two make a box. The result does not depend on their order."""
    count = None
    while len(boxes) and count != len(boxes):
        count = len(boxes)
        for axis in reversed(FLAT_AXES):
            boxes, labels = _joined_along(axis, boxes, labels)
    return boxes, labels


def united(boxes: Integers) -> Integers:
    return merged(boxes, np.zeros(len(boxes), np.int64))[0]


def _joined_along(axis: int, boxes: Integers, labels: Integers) -> tuple[Integers, Integers]:
    ends = np.delete(boxes, axis, axis=1).reshape(len(boxes), -1)
    words = np.column_stack([ends, np.zeros((len(boxes), 2), np.int64)]).astype(np.int16).view(np.int64)
    order = np.lexsort([boxes[:, axis, 1], boxes[:, axis, 0], *words.T, labels])
    boxes, labels, words = boxes[order], labels[order], words[order]
    is_in_line = (words[1:] == words[:-1]).all(axis=1) & (labels[1:] == labels[:-1])
    starts = np.flatnonzero(np.r_[True, ~(is_in_line & (boxes[1:, axis, 0] <= boxes[:-1, axis, 1]))])
    joined = boxes[starts]
    joined[:, axis, 1] = np.maximum.reduceat(boxes[:, axis, 1], starts)
    return joined, labels[starts]


def cells(boxes: Integers, labels: Integers) -> Iterator[tuple[Integers, list[int]]]:
    """Divides all of climate space into boxes, each with the rising labels of those that cover it."""
    inward = np.array([1, -1])
    pending: list[tuple[Integers, Integers, list[int]]] = [(box(), np.arange(len(boxes)), [])]
    while pending:
        cell, near, inside = pending.pop()
        cutting = (boxes[near] - cell) * inward > 0
        if found := labels[near[~cutting.any(axis=(1, 2))]].tolist():
            inside = sorted({*inside, *found})
            is_open = (labels[near, None] != found).all(axis=1)
            near, cutting = near[is_open], cutting[is_open]
        if not len(near):
            yield cell, inside
            continue
        spans = boxes[near]
        votes = (spans == spans[0]).sum(axis=0) * cutting[0]  # the first box's face that most others share
        axis, end = divmod(int(votes.argmax()), 2)
        edge, below, above = spans[0, axis, end], cell.copy(), cell.copy()
        below[axis, 1] = above[axis, 0] = edge
        pending += [
            (above, near[spans[:, axis, 1] > edge], inside),
            (below, near[spans[:, axis, 0] < edge], inside),
        ]


def stacked(groups: Sequence[Integers]) -> tuple[Integers, Integers]:
    """All their boxes, each with the index of its group."""
    return np.concatenate(groups), np.repeat(np.arange(len(groups)), [len(group) for group in groups])


def without(boxes: Integers, hole: Integers) -> Integers:
    """What is left of the boxes, without one other."""
    is_hit = ((boxes[..., 0] < hole[:, 1]) & (boxes[..., 1] > hole[:, 0])).all(axis=1)
    return np.concatenate([boxes[~is_hit], _around(boxes[is_hit], hole)[0]])


def subtracted(
    boxes: Integers, kinds: Integers, holes: Integers, hole_kinds: Integers
) -> tuple[Integers, Integers]:
    """What is left of the boxes without the holes of their own kind, and the box that each part comes from.

    Parts share their faces with a hole. Beside a hole that is flat, they end one unit short of it.
    """
    shared, own, hole = intersections(boxes, holes)
    is_hole = kinds[own] == hole_kinds[hole]
    order = np.argsort(-np.log1p(np.ptp(shared[is_hole], axis=2)).sum(axis=1), kind="stable")  # largest first
    own, hole, origins = own[is_hole][order], hole[is_hole][order], np.arange(len(boxes))
    done = []
    while len(own):
        hit, first, which = np.unique(own, return_index=True, return_inverse=True)
        is_clear = ~np.isin(np.arange(len(boxes)), hit)
        done.append((boxes[is_clear], origins[is_clear]))
        parts, parents = _around(boxes[hit], holes[hole[first]])
        # Each hole of a box is tried again on each of its parts.
        counts = np.bincount(parents, minlength=len(hit))[which]
        starts = np.searchsorted(parents, which) - np.cumsum(counts) + counts
        own, hole = np.repeat(starts, counts) + np.arange(counts.sum()), np.repeat(hole, counts)
        (low, high), (hole_low, hole_high) = _insides(parts), _insides(holes)
        meets = ((low[:, own] <= hole_high[:, hole]) & (high[:, own] >= hole_low[:, hole])).all(axis=0)
        boxes, origins, own, hole = parts, origins[hit][parents], own[meets], hole[meets]
    return np.concatenate([each for each, _ in done] + [boxes]), np.concatenate(
        [e for _, e in done] + [origins]
    )


def _around(boxes: Integers, holes: Integers) -> tuple[Integers, Integers]:
    """The parts of each box that lie around its own hole, with the rising index of their box."""
    rest, inside = boxes.copy(), common(boxes, holes)
    parts = np.empty((len(boxes), len(AXES), 2, len(AXES), 2), np.int64)
    for axis in range(len(AXES)):
        is_flat = inside[:, axis, 0] == inside[:, axis, 1]
        for end in (0, 1):
            parts[:, axis, end] = rest
            parts[:, axis, end, axis, 1 - end] = inside[:, axis, end] + is_flat * (2 * end - 1)
        rest[:, axis] = inside[:, axis]
    exists = boxes != inside
    return parts[exists], np.nonzero(exists)[0]


def box_text(spans: Integers, usual: Integers) -> str:
    """A box in words, with only the axes on which it is narrower than the `usual` one."""
    parts = [
        f"{axis} {low / SCALE:g}" + (f" to {high / SCALE:g}" if high > low else "")
        for axis, (low, high), (least, most) in zip(AXES, spans.tolist(), usual.tolist(), strict=True)
        if low > least or high < most
    ]
    return ", ".join(parts) or "every climate"
