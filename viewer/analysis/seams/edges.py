"""Is one edge faulty? Straight runs of jumps on the borders are compared with those off them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from viewer.analysis.seams.plan import other
from viewer.analysis.seams.survey import Lines, Numbers, border_indexes
from viewer.core.grid import Area, GridLevel

Mask = NDArray[np.bool_]

FALSE_ALARMS = 1e-4
"""How many natural runs in one layer may be expected to pass each test."""
_TAIL = 24  # the controls to which the tail is fitted
_MOST_OUTLIERS = 2000
# Each score's tail when a layer has no runs to learn from: where it starts, and how it falls.
_PRIORS = {"height": (4.0, 1.0), "straightness": (8.0, 2.5), "corner": (3.0, 0.5)}


@dataclass(frozen=True)
class Run:
    lines: Lines
    line: int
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
    """All the runs of one layer."""

    def __init__(self, surveyed: Sequence[Lines]) -> None:
        self._surveyed = surveyed
        self._table = np.concatenate([lines.runs for lines in surveyed])
        self._owner = np.repeat(np.arange(len(surveyed)), [len(lines.runs) for lines in surveyed])

    def on_grid(self, level: GridLevel, slack: int = 0) -> Mask:
        return np.concatenate(
            [_near(lines.runs["line"], lines.on(level), len(lines.across), slack) for lines in self._surveyed]
        )

    def striking_on(self, level: GridLevel, ignored: Mask) -> list[Run]:
        """Runs on the level's borders that the runs elsewhere, less the `ignored` ones, do not account for."""
        tested, controls = self.on_grid(level), ~ignored & ~self.on_grid(level, 1)
        share = sum(len(lines.on(level)) for lines in self._surveyed) / sum(
            len(lines.across) for lines in self._surveyed
        )
        odds = max(share / max(1 - 3 * share, 0.1), 1e-3)
        corners = np.maximum(
            *(self._table[f"{end}_corner"] * self._ends_on(level, end) for end in ("start", "stop"))
        )
        chance = np.minimum.reduce(
            [
                odds * self._expected("height", self._scores("height"), controls),
                odds * self._expected("straightness", self._scores("straightness"), controls),
                odds**2 * self._expected("corner", corners, controls),
            ]
        )
        return self._pick(tested & (chance < 1e3 * FALSE_ALARMS), chance)

    def striking_anywhere(self, ignored: Mask) -> list[Run]:
        """Runs that stand far above all lesser ones."""
        chance = np.full(len(self._table), np.inf)
        for name in _PRIORS:
            scores = self._scores(name)
            ranked = np.sort(scores[~ignored])[::-1][: _MOST_OUTLIERS + _TAIL]
            tails = _tails(ranked, name)
            if len(gaps := np.flatnonzero(_beyond(ranked, tails[1:])[:_MOST_OUTLIERS] < FALSE_ALARMS)):
                chance = np.minimum(chance, _beyond(scores, tails[gaps[-1] + 1]))
        return self._pick(~ignored & (chance < 1e3 * FALSE_ALARMS), chance)

    def _scores(self, name: str) -> Numbers:
        if name == "corner":
            return np.asarray(np.maximum(self._table["start_corner"], self._table["stop_corner"]))
        return self._table[name]

    def _expected(self, name: str, scores: Numbers, controls: Mask) -> Numbers:
        ranked = np.sort(self._scores(name)[controls])[::-1][:_TAIL]
        return _beyond(scores, _tails(ranked, name)[0])

    def _ends_on(self, level: GridLevel, end: str) -> Mask:
        return np.concatenate(
            [
                _near(
                    lines.runs[end],
                    border_indexes(level, other(lines.axis), lines.along),
                    len(lines.along),
                    0,
                )
                for lines in self._surveyed
            ]
        )

    def _pick(self, chosen: Mask, chance: Numbers) -> list[Run]:
        rows = zip(self._owner[chosen], self._table[chosen].tolist(), chance[chosen].tolist(), strict=True)
        return [
            Run(self._surveyed[owner], int(line), int(start), int(stop), size, expected)
            for owner, (line, start, stop, size, *_), expected in rows
        ]


def _near(places: Numbers, borders: NDArray[np.int64], count: int, slack: int) -> Mask:
    marked = np.zeros(count + 1, bool)
    for shift in range(-slack, slack + 1):
        marked[np.clip(borders + shift, 0, count)] = True
    return marked[places.astype(np.int64)]


def _tails(ranked: Numbers, name: str) -> Numbers:
    """Row i is the start and the scale of an exponential tail fitted to the scores from the i-th best down."""
    start, scale = _PRIORS[name]
    padded = np.maximum(np.concatenate([ranked, np.zeros(_TAIL)]), start)
    windows = np.lib.stride_tricks.sliding_window_view(padded, _TAIL)
    # Where runs are few, their mean excess says little: the best of them still sets a scale.
    excess = windows - windows[:, -1:]
    return np.stack(
        [windows[:, -1], np.maximum(np.maximum(excess.mean(1), excess[:, 1] / 4), scale)], axis=-1
    )


def _beyond(scores: Numbers, tail: Numbers) -> Numbers:
    """How many controls are expected above each score, allowing for the error of the fitted scale."""
    excess = np.maximum(scores - tail[..., 0], 0) / tail[..., 1]
    return np.asarray(np.where(excess > 0, _TAIL * (1 + excess / _TAIL) ** -_TAIL, np.inf))
