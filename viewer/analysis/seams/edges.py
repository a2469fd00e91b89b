"""Is one edge faulty? Straight runs of jumps on the borders are compared with those off them.

A cliff or a biome boundary can follow a border for a while, but then it moves to the next line, as high as
before. A seam stops, or turns a right angle. So each run is scored for its height over what carries on from
its ends, for its straightness and for its corners. A tail fitted to the runs off the grid gives the number of
natural runs expected to score as high in the whole scan, and a seam is reported below 0.0001. With no grid
given, a numeric raster's runs are also tried on every 8th line, where they must be 30 times less likely.

Categories are traced at two samples a cell, so that no boundary hides the one beside it. A polygon's side is
straight too, so what counts most there is a right angle at both ends.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from viewer.analysis.seams.kernels.layout import CLIFF_POWER, END_WEIGHT
from viewer.analysis.seams.levels import found_level
from viewer.analysis.seams.lines import (
    CLIFF_BULK,
    CLIFFS,
    Indexes,
    Lines,
    LineSurvey,
    Mask,
    Numbers,
    border_indexes,
)
from viewer.analysis.seams.plan import other
from viewer.analysis.seams.tails import Tail, expected, expected_of_outliers
from viewer.core.grid import Area, GridLevel

FALSE_ALARMS = 1e-4
"""How many natural runs of one layer may be expected to be reported."""
_SUPPORTING = 0.01
_NOTABLE = 0.1  # a run this unlikely adds to the evidence of another beside it
# The shortest tails that are believed: in a layer without cliffs, and in one with many. With no grid to lie
# on, a run has only its own looks against it, and cliffs that meet can look odd.
_HEIGHTS = Tail(3, 0.45), Tail(3, 2.1)
_STRAIGHTS = Tail(3, 0.12), Tail(3, 0.6)  # of the straightness's root
_CORNERS = Tail(3, 0.4), Tail(3, 1.2)
_LONE_HEIGHTS = Tail(3, 0.7), Tail(3, 3.6)
_LONE_CORNERS = Tail(4, 0.6), Tail(4, 1.8)
_FAR_HIGHER = 2
_MANY_CLIFFS = 100
_BEYOND_DOUBT = 30  # a height
_HIGH, _CORNERED = 8, 7  # the scores of a run that may suggest a grid
_PITCHES = np.arange(8, 513)  # in samples, that a few runs may suggest


@dataclass(frozen=True)
class Run:
    """A straight row of jumps along one line."""

    lines: Lines
    line: int
    index: int
    """The line's index in the whole survey."""
    start: int
    stop: int
    size: float
    chance: float
    """How many natural runs as striking as this one are expected in the whole scan."""

    @property
    def border(self) -> int:
        return self.lines.across[self.line]

    @property
    def length(self) -> int:
        """In blocks."""
        return (self.stop - self.start) * self.lines.along.step

    @property
    def area(self) -> Area:
        return self.lines.area(self.line, self.line, self.start, self.stop)


class Runs:
    """All the runs of one layer. Masks have an entry for each."""

    def __init__(self, survey: LineSurvey) -> None:
        self._survey = survey
        self._table = np.concatenate([part.runs for part in survey.parts])
        self._part = np.repeat(np.arange(len(survey.parts)), [len(part.runs) for part in survey.parts])
        self._index = np.array(survey.starts)[self._part] + self._table["line"].astype(np.int64)
        self._corners = np.maximum(self._table["start_corner"], self._table["stop_corner"])

    def near(self, levels: Sequence[GridLevel], slack: int) -> Mask:
        marked = np.zeros(len(self._table), bool)
        for level in levels:
            marked |= self._survey.near(level, slack)[self._index]
        return marked

    def beside(self, lines: Sequence[int]) -> Mask:
        return np.isin(self._index, np.add.outer(np.array(lines, np.int64), np.arange(-2, 3)))

    def beside_runs(self, runs: Sequence[Run]) -> Mask:
        """The runs themselves, and those on the next lines that are part of the same faults."""
        near = np.flatnonzero(self.beside([run.index for run in runs]))
        marked = np.zeros(len(self._table), bool)
        index, start, stop = self._index[near], self._table["start"][near], self._table["stop"][near]
        for run in runs:
            marked[near[(np.abs(index - run.index) <= 2) & (start < run.stop) & (run.start < stop)]] = True
        return marked

    def above_the_rest(self, levels: Sequence[GridLevel], among: Mask) -> Mask:
        """The runs on these levels' borders that are far higher than all the others among some."""
        own, sizes = self.near(levels, 0), self._table["size"]
        return np.asarray(own & (sizes > _FAR_HIGHER * sizes[among & ~self.near(levels, 2)].max(initial=0)))

    def striking_on(self, level: GridLevel, controls: Mask, doubt: float = 0) -> Numbers:
        """Each run's chance as a fault of this level. `doubt` is the chance that the level is a fluke."""
        tested, chances = self.near([level], 0), np.full(len(self._table), np.inf)
        if not tested.any():
            return chances
        runs, others = self._table[tested], self._table[controls]
        share = len(self._survey.on(level)) / self._survey.count
        odds = max(share / max(1 - 3 * share, 0.1), 1e-2)  # of a natural run lying on a border
        on_border, at_corner = max(odds, doubt), max(odds**2, doubt)
        count, bulk = self._survey.profile[[CLIFFS, CLIFF_BULK]][:, ~self._survey.near(level, 1)].sum(1)
        cliffs = np.minimum(count, bulk / runs["size"] ** CLIFF_POWER)  # far lower ones account for nothing
        starts_on, stops_on = (self._ends_on(level, tested, end) for end in ("start", "stop"))

        # Among cliffs like itself, a run is odd for its ends, and not for its length.
        discount = np.minimum(END_WEIGHT / (runs["stop"] - runs["start"]), 1) ** _share(cliffs)
        high = expected(runs["height"] * discount, others["height"], _least(_HEIGHTS, cliffs))
        # A polygon's side is straight too. Unless it ends short or at a corner, it only supports others.
        at_end = starts_on | stops_on
        straight = expected(_straightness(runs), _straightness(others), _least(_STRAIGHTS, cliffs))
        straight *= np.where(at_end, at_corner, on_border)
        straight = np.where(at_end | (runs["height"] > 0), straight, np.maximum(straight, _SUPPORTING))
        corners = np.maximum(runs["start_corner"] * starts_on, runs["stop_corner"] * stops_on)
        cornered = expected(corners, self._corners[controls], _least(_CORNERS, cliffs))
        chances[tested] = np.minimum.reduce([on_border * high, straight, at_corner * cornered])
        return chances

    def striking_anywhere(self, limit: float) -> Numbers:
        """Each run's chance, if it stands above all lesser ones by a gap as unlikely as `limit`."""
        cliffs = self._survey.profile[CLIFFS].sum() - 4  # a stale chunk has four of its own
        return np.minimum(
            expected_of_outliers(self._table["height"], _least(_LONE_HEIGHTS, cliffs), limit),
            expected_of_outliers(self._corners, _least(_LONE_CORNERS, cliffs), limit),
        )

    def suggested_level(self, among: Mask) -> tuple[GridLevel, float] | None:
        """The square grid that one site's best runs lie on, and the chance of so good a fit."""
        odd = among & ((self._table["height"] >= _HIGH) | (self._corners >= _CORNERED))
        counts = np.bincount(self._part[odd], minlength=len(self._survey.parts))
        pair = max(self._survey.pairs, key=lambda pair: counts[pair : pair + 2].sum())
        among = among & np.isin(self._part, (pair, pair + 1))
        best: tuple[float, int, int, int] = (_NOTABLE, 0, 0, 0)
        for scores, least in ((self._table["height"], _HIGH), (self._corners, _CORNERED)):
            chosen = np.flatnonzero(among & (scores >= least))
            ranked = dict.fromkeys(self._index[chosen[np.argsort(-scores[chosen])][:400]].tolist())
            for count in {min(count, len(ranked)) for count in (4, 6, 10, 16, 32)} - {0, 1, 2, 3}:
                best = min(best, self._fit_grid(np.array(list(ranked)[:count]), pair))
        chance, pitch, phase_x, phase_z = best
        xs, zs = (part.across for part in self._survey.parts[pair : pair + 2])
        pitch, x, z = pitch * xs.step, xs.start + phase_x * xs.step, zs.start + phase_z * zs.step
        return (found_level(pitch, pitch, x, z), chance) if pitch else None

    def notable(self, chances: Numbers, among: Mask | bool = True) -> list[Run]:
        chosen = among & (chances < _NOTABLE)
        columns = (each[chosen].tolist() for each in (self._index, self._table, chances))
        return [
            Run(*self._survey.locate(index), index, int(start), int(stop), size, chance)
            for index, (_, start, stop, size, *_), chance in zip(*columns, strict=True)
        ]

    def highest(self, among: Mask, count: int) -> list[Run]:
        """The highest of the runs that are beyond doubt."""
        sure = np.flatnonzero(among & (self._table["height"] > _BEYOND_DOUBT))
        chances = np.full(len(self._table), np.inf)
        chances[sure[np.argsort(-self._table["size"][sure])[:count]]] = FALSE_ALARMS / 10
        return self.notable(chances)

    def _ends_on(self, level: GridLevel, tested: Mask, end: str) -> Mask:
        """For the tested runs, whether this end is at a corner of the grid."""
        places, parts = self._table[end][tested], self._part[tested]
        on = np.zeros(len(places), bool)
        for number in np.unique(parts):
            lines = self._survey.parts[number]
            on |= (parts == number) & np.isin(places, border_indexes(level, other(lines.axis), lines.along))
        return on

    def _fit_grid(self, indexes: Indexes, pair: int) -> tuple[float, int, int, int]:
        """The chance, pitch and phases of the grid that holds most of these lines. Any grid holds two."""
        held, phases = np.zeros(len(_PITCHES), np.int64), []
        for lines, start in zip(self._survey.by_axis(indexes), self._survey.starts[pair:], strict=False):
            if not len(lines):
                return 1.0, 0, 0, 0
            turns = (lines - start) % _PITCHES[:, None]
            alike = (turns[:, :, None] == turns[:, None, :]).sum(2)
            held += alike.max(1)
            phases.append(turns[np.arange(len(_PITCHES)), alike.argmax(1)])
        ways = np.array([math.comb(len(indexes), count) for count in range(len(indexes) + 1)], float)
        chances = ways[held] * _PITCHES ** (3.0 - held)
        best = int(chances.argmin())
        return float(chances[best]), int(_PITCHES[best]), int(phases[0][best]), int(phases[1][best])


def _straightness(runs: NDArray[Any]) -> Numbers:
    return np.asarray(np.sqrt(np.maximum(runs["straightness"], 0)))


def _least(tails: tuple[Tail, Tail], cliffs: Numbers) -> Tail:
    """The more cliffs a layer has, the likelier it is that one of them looks odd by chance."""
    few, many = tails
    return Tail(few.start, few.scale + _share(cliffs) * (many.scale - few.scale))


def _share(cliffs: Numbers) -> Numbers:
    """0 with no cliffs, and 1 with many."""
    return np.asarray(np.minimum(np.log1p(np.maximum(cliffs, 0)) / math.log1p(_MANY_CLIFFS), 1) ** 1.6)
