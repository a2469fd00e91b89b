"""Finding a small change of the knobs that brings the scores between their aims.

Each step takes the scores as linear in the knobs and solves a linear programme within a trust region.
Its cost is the sum of the distances moved, which of itself leaves most knobs where they were.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np

from viewer.analysis.tuning.objective import Objective, Vector
from viewer.core.editing import Knob

_MOST_SCREENED, _MOST_FITTED = 100, 16
_PROBE = 0.015
_FIRST_RADIUS, _LEAST_RADIUS = 0.1, 0.004
_JUMPS = (0.2, -0.2, 0.5, -0.5)
_MISS_COST = 20.0
"""Of a unit of shortfall, against moving one knob over its whole range."""
_WORTHWHILE = 0.01
_NEGLIGIBLE = 1e-6
_ROUNDING_REACH = 0.02
_TOLERANCE, _PRUNING_DETOUR = 1.05, 1.3
_MOST_DIGITS = 5
_REFINEMENT = 0.08
# The share of the budget at which each stage gives way to the next.
_SEARCH_UNTIL, _CONCEDE_UNTIL, _PRUNE_UNTIL = 0.6, 0.8, 0.95


@dataclass(frozen=True, eq=False)
class Trial:
    """One setting of the knobs, with the scores that it gets."""

    shifts: Vector
    """How far each knob is from its own value, in units of its range."""
    scores: Vector


class Fit:
    """The search for the smallest change of the knobs that meets an objective."""

    def __init__(self, objective: Objective, knobs: Sequence[Knob]) -> None:
        self._objective = objective
        self._knobs = [knob for knob in knobs if knob.low < knob.high][:_MOST_SCREENED]
        self._least = np.array([min(0, _shift(knob, knob.low)) for knob in self._knobs])
        self._most = np.array([max(0, _shift(knob, knob.high)) for knob in self._knobs])

    def search(self) -> Trial:
        point = self._at(np.zeros(len(self._knobs)))
        point = self._descend(point, self._screen(point), _SEARCH_UNTIL)
        while self._falls_short(point) and (jump := self._jump(point)):
            point = self._descend(jump, self._screen(jump), _SEARCH_UNTIL)
        while self._objective.concede(point.scores):
            point = self._descend(point, _moved(point), _CONCEDE_UNTIL)
        return self._prune(point)

    def refine(self, point: Trial) -> Trial:
        """Improve a point after the objective was recalibrated. Knobs that have moved are tried first."""
        point = self._descend(self._at(point.shifts), _moved(point), self._objective.spent + _REFINEMENT)
        if self._falls_short(point) and self._objective.spent < _PRUNE_UNTIL:
            point = self._descend(point, self._screen(point), self._objective.spent + _REFINEMENT)
        return point

    def rounded(self, point: Trial) -> dict[str, float]:
        """The values with the fewest digits that do about as well."""
        fitted = point
        for index in _moved(point):
            trials = (
                self._with(point, index, shift) for shift in self._round_shifts(index, point.shifts[index])
            )
            point = next((each for each in trials if self._is_as_good(each, fitted)), point)
        return self._values(point.shifts)

    def _screen(self, point: Trial) -> list[int]:
        """The knobs that have moved, and those with the most effect on each target in turn."""
        effects = abs(self._slopes(point, range(len(self._knobs))))
        ranks = [[index for index in np.argsort(-row, kind="stable") if row[index]] for row in effects]
        in_turn = (int(index) for places in zip_longest(*ranks) for index in places if index is not None)
        return sorted(list(dict.fromkeys([*_moved(point), *in_turn]))[:_MOST_FITTED])

    def _descend(self, point: Trial, free: Sequence[int], until: float) -> Trial:
        radius = _FIRST_RADIUS
        while free and self._objective.spent < until:
            slopes, cost = self._slopes(point, free), self._cost(point)
            while (trial := self._step(point, free, slopes, radius)) and self._cost(trial) >= cost:
                radius = min(radius, abs(trial.shifts - point.shifts).max()) / 2.5
                if radius < _LEAST_RADIUS:
                    return point
            point, radius = trial or point, min(1.5 * radius, 2 * _FIRST_RADIUS)
            if cost - self._cost(point) < _WORTHWHILE * (1 + cost / 10):
                break
        return point

    def _step(self, point: Trial, free: Sequence[int], slopes: Vector, radius: float) -> Trial | None:
        """Solve one linear programme. Its unknowns are each knob's rise and fall, then each target's miss."""
        from scipy.optimize import linprog

        objective, now = self._objective, point.shifts[free]
        least, most = np.maximum(self._least[free], now - radius), np.minimum(self._most[free], now + radius)
        at_zero, misses = point.scores - slopes @ now, -np.eye(len(point.scores))
        rows = np.block([[slopes, -slopes, misses], [-slopes, slopes, misses]])
        limits = np.concatenate([objective.high - at_zero, at_zero - objective.low])
        bounds = [
            *zip(least.clip(0), most.clip(0), strict=True),
            *zip((-most).clip(0), (-least).clip(0), strict=True),
        ]
        solved = linprog(
            np.concatenate([np.ones(2 * len(free)), _MISS_COST * objective.weights]),
            rows[np.isfinite(limits)],
            limits[np.isfinite(limits)],
            bounds=bounds + [(0, None)] * len(misses),
        )
        if not solved.success:
            return None
        shifts = point.shifts.copy()
        shifts[free] = solved.x[: len(free)] - solved.x[len(free) : 2 * len(free)]
        return self._at(shifts)

    def _slopes(self, point: Trial, free: Sequence[int]) -> Vector:
        """Estimate the slopes [target, knob], stepping the way that a knob has moved if there is room."""
        slopes = np.zeros((len(point.scores), len(free)))
        for column, index in enumerate(free):
            now = point.shifts[index]
            probe = math.copysign(_PROBE, now)
            if not self._least[index] <= now + probe <= self._most[index]:
                probe = -probe
            slopes[:, column] = (
                np.nan_to_num(self._with(point, index, now + probe).scores - point.scores) / probe
            )
        return slopes

    def _jump(self, point: Trial) -> Trial | None:
        """A long move of one knob, to leave a plateau on which no small one shows any gain."""
        best, cost = None, 0.95 * self._cost(point)
        for jump in _JUMPS:
            for index, now in enumerate(point.shifts):
                shift = np.clip(now + jump, self._least[index], self._most[index])
                if shift != now and self._objective.spent < _SEARCH_UNTIL:
                    trial = self._with(point, index, shift)
                    best, cost = (trial, self._cost(trial)) if self._cost(trial) < cost else (best, cost)
            if best:
                break
        return best

    def _prune(self, point: Trial) -> Trial:
        """Put back each knob whose work the others can take over without going much further."""
        reach = _PRUNING_DETOUR * abs(point.shifts).sum() + _PROBE
        for index in sorted(_moved(point), key=lambda index: abs(point.shifts[index])):
            trial = self._with(point, index, 0.0)
            if not self._is_as_good(trial, point):
                trial = self._descend(trial, _moved(trial), _PRUNE_UNTIL)
            if self._is_as_good(trial, point) and abs(trial.shifts).sum() <= reach:
                point = trial
        return point

    def _round_shifts(self, index: int, shift: float) -> Iterator[float]:
        knob = self._knobs[index]
        exact = _value(knob, shift)
        power = math.floor(math.log10(max(abs(exact), abs(knob.value), _NEGLIGIBLE)))
        for unit in (10.0 ** (power - digits) for digits in range(_MOST_DIGITS)):
            for value in sorted(
                {math.floor(exact / unit) * unit, math.ceil(exact / unit) * unit},
                key=lambda v: abs(v - exact),
            ):
                if knob.low <= value <= knob.high and abs(_shift(knob, value) - shift) <= _ROUNDING_REACH:
                    yield _shift(knob, value)

    def _falls_short(self, point: Trial) -> bool:
        return bool((self._objective.loose_misses(point.scores) > _NEGLIGIBLE).any())

    def _is_as_good(self, trial: Trial, point: Trial) -> bool:
        """Compare target by target, so that one which is far off cannot excuse losing another."""
        new, old = (self._objective.loose_misses(each.scores) for each in (trial, point))
        return bool((new <= _TOLERANCE * old + _NEGLIGIBLE).all())

    def _cost(self, point: Trial) -> float:
        return float(_MISS_COST * self._objective.shortfall(point.scores) + abs(point.shifts).sum())

    def _with(self, point: Trial, index: int, shift: float) -> Trial:
        shifts = point.shifts.copy()
        shifts[index] = shift
        return self._at(shifts)

    def _at(self, shifts: Vector) -> Trial:
        return Trial(shifts, self._objective.read(self._values(shifts)))

    def _values(self, shifts: Vector) -> dict[str, float]:
        values = (
            (knob, _value(knob, shift))
            for knob, shift in zip(self._knobs, shifts, strict=True)
            if abs(shift) > _NEGLIGIBLE
        )
        return {knob.id: value for knob, value in values if value != knob.value}


def _moved(point: Trial) -> list[int]:
    return [index for index, shift in enumerate(point.shifts) if abs(shift) > _NEGLIGIBLE]


def _value(knob: Knob, shift: float) -> float:
    if knob.logarithmic:
        value = knob.value * (knob.high / knob.low) ** shift
    else:
        value = knob.value + shift * (knob.high - knob.low)
    return float(f"{round(value, 12):.6g}")  # as it will be written


def _shift(knob: Knob, value: float) -> float:
    if knob.logarithmic:
        return math.log(value / knob.value) / math.log(knob.high / knob.low)
    return (value - knob.value) / (knob.high - knob.low)
