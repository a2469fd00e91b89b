"""Groups of tiles that fit each other, grown outwards from those that fit as they are.

A tile at a group's rim is tried in every turn, with each channel as it is, flipped or rescaled. The
best-supported tile joins first, so that a flat edge, which fits almost anything, decides last.
"""

import heapq
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from viewer.analysis.seams.tile_faults.borders import Borders
from viewer.analysis.seams.tile_faults.correction import SAME, TURNS, Correction, Levels, Turn
from viewer.analysis.seams.tile_faults.edges import Edge, are_unlike, excess, fits, matching_levels, mean
from viewer.analysis.seams.tile_faults.tile_set import Joint
from viewer.core.progress import Progress

Island = dict[int, Correction]
"""Tiles by number, each with what makes it fit the others."""

_FULL_RANGES = np.array([0.0, 1.0, 255.0, 65535.0])  # what a value and its flip add up to
_FEW_TILES = 16  # in so small a set, faulty tiles can part all sound ones from each other


class _Proposal(NamedTuple):
    """A way for a tile to join an island. The least is the best."""

    doubt: tuple[float, ...]
    tile: int
    correction: Correction


def find_islands(borders: Borders, progress: Progress) -> list[Island]:
    """Put every tile into one island. The largest comes first."""
    grower = _Grower(borders, progress)
    islands = grower.islands()
    corrected = [tile for tile, correction in islands[0].items() if correction != grower.plain]
    if len(borders.summaries) <= _FEW_TILES and 2 * len(corrected) >= len(islands[0]):
        return min([islands, *(grower.islands(tile) for tile in corrected)], key=grower.fault_count)
    return islands


def is_related(one: Edge, other: Edge) -> bool:
    """Whether two edges, as stored, have the same shape: each channel fits as it is, flipped or rescaled."""
    return fits(one.corrected(_simplest_levels([one], [other])), other)


def linked_groups(
    borders: Borders, tiles: Collection[int], links: Collection[Joint] | None = None
) -> Iterator[set[int]]:
    """Split tiles into the groups that these joints, or any, connect."""
    seen: set[int] = set()
    for start in sorted(tiles):
        group, rim = set(), {start} - seen
        while rim:
            group |= rim
            joints = (j for tile in rim for j in borders.joints_of(tile) if links is None or j in links)
            rim = {tile for joint in joints for tile in joint.tiles if tile in tiles} - group
        if group:
            seen |= group
            yield group


class _Grower:
    def __init__(self, borders: Borders, progress: Progress) -> None:
        self._borders, self._progress = borders, progress
        self.plain, self._fitting = self._common_turn()
        """The correction of the sound tiles, and the joints that fit with it."""

    def islands(self, first: int | None = None) -> list[Island]:
        groups = sorted(
            linked_groups(self._borders, self._borders.summaries, self._fitting),
            key=lambda group: (first not in group, -len(group)),
        )
        islands, free = [], set(self._borders.summaries)
        for group in groups:
            if seed := self._seed(group & free):
                island = self._grow(seed, free)
                if len(island) > 1:  # a lone tile may yet join a later island
                    islands.append(island)
                    free -= island.keys()
        return sorted([*islands, *({tile: self.plain} for tile in sorted(free))], key=len, reverse=True)

    def fault_count(self, islands: Sequence[Island]) -> int:
        return len(self._borders.summaries) - sum(each == self.plain for each in islands[0].values())

    def _common_turn(self) -> tuple[Correction, set[Joint]]:
        """Find the turn that all tiles need, as when each was written by columns."""
        borders = self._borders
        best = borders.as_stored, set(self._joints_that_fit(borders.as_stored))
        if 2 * len(best[1]) > len(borders.joints) or len(borders.joints) < 3:
            return best
        for turn in TURNS[1:]:
            if all(turn in borders.turns_for(tile) for tile in borders.summaries):
                fitting = set(self._joints_that_fit(correction := replace(borders.as_stored, turn=turn)))
                if len(fitting) > max(len(best[1]), 0.75 * len(borders.joints)):
                    best = correction, fitting
        return best

    def _joints_that_fit(self, correction: Correction) -> Iterator[Joint]:
        for joint in self._borders.joints:
            self._progress(0, "Comparing the tiles' edges")
            if fits(*(self._borders.corrected(tile, joint, correction) for tile in joint.tiles)):
                yield joint

    def _seed(self, group: set[int]) -> list[int]:
        """The tiles that fit all their neighbours in the group. A faulty one may be linked by a flat edge."""
        clean = [
            tile
            for tile in sorted(group)
            if all(j in self._fitting or j.other(tile) not in group for j in self._borders.joints_of(tile))
        ]
        return clean or sorted(sorted(group), key=self._misfit_share)[:1]

    def _misfit_share(self, tile: int) -> float:
        joints = self._borders.joints_of(tile)
        return sum(joint not in self._fitting for joint in joints) / max(len(joints), 1)

    def _grow(self, seed: list[int], free: set[int]) -> Island:
        island = dict.fromkeys(seed, self.plain)
        queue: list[tuple[tuple[float, ...], int]] = []
        latest: dict[int, _Proposal | None] = {}

        def propose_around(tiles: Iterable[int]) -> None:
            around = {joint.other(tile) for tile in tiles for joint in self._borders.joints_of(tile)}
            for tile in sorted(tile for tile in around if tile in free and tile not in island):
                self._progress(len(island) / len(self._borders.summaries), "Comparing the tiles' edges")
                if proposal := self._propose(tile, island):
                    heapq.heappush(queue, (proposal.doubt, tile))
                latest[tile] = proposal

        propose_around(seed)
        while queue:
            doubt, tile = heapq.heappop(queue)
            if tile not in island and (proposal := latest[tile]) and proposal.doubt == doubt:
                island[tile] = proposal.correction
                propose_around([tile])
        return island

    def _propose(self, tile: int, island: Island) -> _Proposal | None:
        """Find the simplest of the corrections that make most of a tile's joints with the island fit."""
        borders = self._borders
        joints = [joint for joint in borders.joints_of(tile) if joint.other(tile) in island]
        others = [borders.corrected(j.other(tile), j, island[j.other(tile)]) for j in joints]
        best: tuple[tuple[float, ...], int, Correction] | None = None
        for correction in self._candidates(tile, joints, others):
            own = [borders.corrected(tile, joint, correction) for joint in joints]
            excesses = [excess(*pair).max() for pair in zip(own, others, strict=True)]
            fitting = [number for number, each in enumerate(excesses) if each <= 1]
            proofs = sum(not (own[number].is_flat or others[number].is_flat) for number in fitting)
            is_plain = correction == self.plain
            is_supported = 2 * len(fitting) >= len(joints) and (proofs or correction.turn == self.plain.turn)
            if fitting and (is_plain or is_supported):
                rank = (-len(fitting), not is_plain, correction.complexity, sum(excesses))
                if not best or rank < best[0]:
                    best = rank, proofs, correction
                if len(fitting) == len(joints) and (
                    is_plain or proofs >= (1 if borders.tile_set.overlap else 2)
                ):
                    break
        if not best:
            return None
        (fitted, is_corrected, *_), proofs, correction = best
        is_proved = proofs and -fitted == len(joints)
        return _Proposal((not is_proved, is_corrected, -proofs, self._misfit_share(tile)), tile, correction)

    def _candidates(self, tile: int, joints: Sequence[Joint], others: Sequence[Edge]) -> Iterator[Correction]:
        yield self.plain
        for turn in self._borders.turns_for(tile):
            own = [self._borders.edge(tile, joint, turn) for joint in joints]
            if 2 * sum(map(are_unlike, own, others)) <= len(joints):
                yield replace(self.plain, turn=turn)
                if not self._borders.tile_set.holds_ids:
                    yield from self._levelled(turn, own, others)

    def _levelled(self, turn: Turn, own: Sequence[Edge], others: Sequence[Edge]) -> Iterator[Correction]:
        """Yield levels from all edges of the right shape, and from all but one, which may be faulty too."""
        related = [pair for pair in zip(own, others, strict=True) if is_related(*pair)]
        if 2 * len(related) >= len(own):
            for count in range(len(related), max(len(related) - 2, 0), -1):
                for pairs in combinations(related, count):
                    yield Correction(turn, tuple(_simplest_levels(*zip(*pairs, strict=True))))


def _simplest_levels(own: Sequence[Edge], others: Sequence[Edge]) -> list[Levels]:
    """By channel: leave it if that fits, or else flip it if that fits, or else rescale it."""

    def fit_with(levels: Sequence[Levels]) -> list[bool]:
        worst = np.max(
            [excess(a.corrected(levels), b) for a, b in zip(own, others, strict=True)], axis=(0, 1)
        )
        return list(worst <= 1)

    sums = mean(np.concatenate([a.values + b.values for a, b in zip(own, others, strict=True)]))
    flips = [Levels(-1.0, float(_FULL_RANGES[np.abs(_FULL_RANGES - total).argmin()])) for total in sums]
    may_flip = len(sums) > 1 or not all(edge.is_flat for edge in own)
    choices = zip(
        fit_with([SAME] * len(sums)), fit_with(flips), flips, matching_levels(own, others), strict=True
    )
    return [
        SAME if same else flip if flipped and may_flip else rescale
        for same, flipped, flip, rescale in choices
    ]
