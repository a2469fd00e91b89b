"""Which biomes have boxes that overlap, and on how much of the map."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from viewer.core.progress import Progress, part
from viewer.engines.minecraft.climate.model import DEPTH, Integers, ParameterList
from viewer.engines.minecraft.mods.boxes import FLAT_AXES, Flags, common, intersections, overlapping
from viewer.engines.minecraft.mods.climates import Climates

_MOST_POINTS = 12_000
_MOST_TESTED = 5000  # pairs; any more are taken to show


@dataclass(frozen=True)
class BoxOverlap:
    """Where the boxes of two sides overlap, and how much of the map that holds."""

    entries: tuple[int, int]
    """One for each side, which overlap in `box`."""
    box: Integers
    points: float
    """How many of the contested points lie in it."""
    point: int | None
    """The first of those that either side wins, or else the first."""


class BoxOverlaps:
    """Finds the pairs of sides whose boxes overlap. A side, numbered from 0, may be one biome of one mod."""

    def __init__(self, parameters: ParameterList, sides: Integers, progress: Progress) -> None:
        self._by_side = np.argsort(sides, kind="stable")
        self._parameters, self._sides, self._count = parameters, sides, int(sides.max()) + 1
        self._progress = progress
        by_rank, found = np.argsort(parameters.ranks), [np.zeros(0, np.int64)]
        biomes = np.zeros(self._count, np.int64)
        biomes[sides] = parameters.biomes
        for rows, near, meets in overlapping(parameters.boxes[by_rank], parameters.boxes[self._by_side]):
            progress(0.6 * rows[0] / len(sides), "Looking for overlaps")
            others, met = self._sides_met(near, meets)
            row, column = np.nonzero(met)
            first, second = sides[by_rank[rows[row]]], others[column]
            found.append(np.unique((first * self._count + second)[biomes[first] < biomes[second]]))
        self.pairs = np.column_stack(np.divmod(np.unique(np.concatenate(found)), self._count))
        """[n, 2]: sides of different biomes that overlap."""

    def on_land(self, pairs: Integers, land: Climates) -> Flags:
        """Which pairs do more than touch, in a climate that some of the land has."""
        boxes, found = self._parameters.boxes, np.zeros(len(pairs), bool)
        sides = np.split(self._by_side, np.cumsum(np.bincount(self._sides))[:-1])
        for index, (first, second) in enumerate(pairs[:_MOST_TESTED].tolist()):
            self._progress(0.6, "Measuring overlaps")
            shared, ours, theirs = intersections(boxes[sides[first]], boxes[sides[second]])
            depths = boxes[sides[first]][ours, DEPTH], boxes[sides[second]][theirs, DEPTH]
            shared = shared[~(_touches(*depths) | _touches(*depths[::-1]))]
            found[index] = land.any_within(shared) if len(land) else len(shared) > 0
        found[_MOST_TESTED:] = True
        return found

    def measured(self, pairs: Integers, points: Integers, winners: Integers, most: int) -> list[BoxOverlap]:
        """The `most` pairs that hold most of these contested points, each of which has a winning entry."""
        stride = -(-len(points) // _MOST_POINTS) or 1
        counts, firsts = self._tally(points[::stride], winners[::stride]) if len(pairs) else (Counter(), {})
        keys = self._key(*pairs.T).tolist()
        known = [index for index, key in enumerate(keys) if key in counts]
        ranked = dict.fromkeys(
            [*sorted(known, key=lambda index: -counts[keys[index]]), *range(len(pairs))[:most]]
        )
        found = []
        for index in list(ranked)[:most]:
            point = firsts[keys[index]] * stride if keys[index] in firsts else None
            entries = self._example(pairs[index], None if point is None else points[point])
            shared = common(*self._parameters.boxes[list(entries)])
            found.append(BoxOverlap(entries, shared, counts[keys[index]] * stride, point))
        return found

    def _sides_met(self, near: Integers, meets: Flags) -> tuple[Integers, Flags]:
        sides, starts = np.unique(self._sides[self._by_side[near]], return_index=True)
        return sides, np.logical_or.reduceat(meets, starts, axis=1)

    def _tally(self, points: Integers, winners: Integers) -> tuple[Counter[int], dict[int, int]]:
        """By pair of sides, how many points lie in both, and the one that shows it best."""
        boxes, order = self._parameters.boxes, np.argsort(self._parameters.ranks[winners], kind="stable")
        low, high = np.moveaxis(boxes[winners], -1, 0)
        specks = np.repeat(points.clip(low, high)[..., None], 2, axis=-1)
        specks[:, FLAT_AXES, 0] = points.clip(low, np.maximum(low, high - 1))[:, FLAT_AXES]
        specks[:, FLAT_AXES, 1] = np.minimum(specks[..., 0] + 1, high)[:, FLAT_AXES]
        tallies, wins = [np.zeros((3, 0), np.int64)], [np.zeros((2, 0), np.int64)]
        for rows, near, meets in overlapping(specks[order], boxes[self._by_side]):
            part(self._progress, 0.6, 1)(rows[0] / len(points), "Measuring overlaps")
            own = np.sort(order[rows])
            sides, met = self._sides_met(near, meets[np.argsort(order[rows])])
            both = np.triu(met.T.astype(np.float32) @ met.astype(np.float32), 1).astype(np.int64)
            a, b = np.nonzero(both)
            earliest = own[(met.T[a] & met.T[b]).argmax(axis=1)]
            tallies.append(np.stack([self._key(sides[a], sides[b]), both[a, b], earliest]))
            row, competitor = np.nonzero(met)
            wins.append(np.stack([self._key(self._sides[winners[own[row]]], sides[competitor]), own[row]]))
        keys, counts, firsts = np.hstack(tallies)
        known, pair = np.unique(keys, return_inverse=True)
        totals = np.bincount(pair, counts).astype(np.int64).tolist()
        shown = _least(keys, firsts) | _least(*np.hstack(wins))
        return Counter(dict(zip(known.tolist(), totals, strict=True))), shown

    def _key(self, first: Integers, second: Integers) -> Integers:
        """One number for a pair of sides, in either order."""
        return np.asarray(np.minimum(first, second) * self._count + np.maximum(first, second))

    def _example(self, pair: Integers, point: Integers | None) -> tuple[int, int]:
        """The entries nearest to the point, if there is one."""
        ours, theirs = (np.flatnonzero(self._sides == side) for side in pair)
        boxes = self._parameters.boxes
        if point is not None:
            ours, theirs = (
                each[
                    np.argsort(
                        ((point - point.clip(*np.moveaxis(boxes[each], -1, 0))) ** 2).sum(1), kind="stable"
                    )
                ]
                for each in (ours, theirs)
            )
        rows, near, meets = next(overlapping(boxes[ours], boxes[theirs]))
        row, column = np.argwhere(meets)[0]
        return int(ours[rows[row]]), int(theirs[near[column]])


def _touches(thick: Integers, flat: Integers) -> Flags:
    """Whether a range of depth just ends at a flat box underground, as a cave may at the surface's copy."""
    is_end = (thick == flat[:, :1]).any(axis=1) & (flat[:, 0] > 0)
    return np.asarray(is_end & (flat[:, 0] == flat[:, 1]) & (thick[:, 0] < thick[:, 1]))


def _least(keys: Integers, values: Integers) -> dict[int, int]:
    known, which = np.unique(keys, return_inverse=True)
    np.minimum.at(least := np.full(len(known), values.max(initial=0)), which, values)
    return dict(zip(known.tolist(), least.tolist(), strict=True))
