"""The targets as smooth scores of the knobs, cheap enough to read hundreds of times.

A score is the logarithm of a share, so that a miss by half counts the same for a rare thing as for a common
one. Every reading uses the same points, so two readings differ only by what the knobs did.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product

import numpy as np
from numpy.typing import NDArray

from viewer.analysis.coverage import Condition, SampleDomain
from viewer.analysis.coverage.conditions import Joined
from viewer.analysis.coverage.survey import CoverageSamples, sample_domain
from viewer.analysis.targets.evaluating import Evaluation, TargetResult, measure
from viewer.analysis.targets.target import Target, layers_of
from viewer.core.editing import EditableWorld, with_knobs
from viewer.core.problems import InputError, Severity
from viewer.core.progress import Progress, silent
from viewer.core.world import World, is_missing

Vector = NDArray[np.float64]

_SAMPLES, _PATCH_SIDE = 30_000, 256
_FLOOR = 0.002
"""Added to a share before its logarithm is taken."""
_SLACK_LIMIT, _SLACK_GAIN = 0.5, 10.0
_CLEARANCE = 0.015
"""How far the nearest sample should stay from a forbidden condition, in its layers' own units."""
_MARGIN = 0.1
_MOST_CASES = 8
_UNMEASURABLE = 5.0
_CONCEDED_WEIGHT = 0.1
_KEEP_WEIGHT = 3.0
"""Breaking a target that was met costs this much more than leaving one missed."""


class Objective:
    """Scores knob values against targets. The aim is between `low` and `high`: the bounds less a margin."""

    def __init__(
        self,
        world: EditableWorld,
        targets: Sequence[Target],
        before: Evaluation,
        budget: int,
        progress: Progress,
    ) -> None:
        self._world, self._targets, self._budget, self._progress = world, targets, budget, progress
        self._domain: SampleDomain = replace(before.domain, seeds=before.domain.seeds[:1])
        self._scores: dict[tuple[object, ...], float] = {}
        self._faults: dict[str, float] = {}
        self._readings = 0
        self._bias = np.zeros(len(targets))
        self._start = self.read({})
        self._kept = np.array([outcome.met for outcome in before.outcomes])
        self.weights = np.where(self._kept, _KEEP_WEIGHT, 1.0)
        self.calibrate({}, before)

    @property
    def spent(self) -> float:
        """The share of the budget used. It counts readings, not seconds, so every machine agrees."""
        return self._readings / self._budget

    def read(self, values: Mapping[str, float]) -> Vector:
        """Score each target: NaN if it has nothing to measure, or if the values break the pack."""
        self._progress(min(1.0, self.spent), "Fitting knobs")
        self._readings += 1
        broken = np.full(len(self._targets), np.nan)
        try:
            world = with_knobs(self._world, values)
            keys = [(each, *(world.layer(name).digest for name in each.layers)) for each in self._targets]
        except InputError:
            return broken
        if _refusals(world) > _refusals(self._world):
            return broken
        if unread := {
            key: each for key, each in zip(keys, self._targets, strict=True) if key not in self._scores
        }:
            survey = sample_domain(world, layers_of(unread.values()), self._domain, _SAMPLES)
            if self._has_new_faults(survey):
                return broken
            self._scores.update((key, _read_score(survey, target)) for key, target in unread.items())
        return np.asarray(np.add([self._scores[key] for key in keys], self._bias), float)

    def calibrate(self, values: Mapping[str, float], full: Evaluation) -> None:
        """Shifts the scores so that they agree with a full evaluation at these values, and sets the aims."""
        for index, (score, outcome) in enumerate(zip(self.read(values), full.outcomes, strict=True)):
            if outcome.target.forbids:  # the full evaluation may see what the few points miss
                self._bias[index] += 0 if outcome.met else max(0, np.nan_to_num(-score))
            elif 0 < outcome.estimate.value != 1:
                self._bias[index] += np.nan_to_num(_score(outcome.estimate.value) - score)
        if not values:
            self._start = self.read({})
        self.low, self.high = self._aims(full.outcomes, 1.0)
        self._loose = self._aims(full.outcomes, 0.5)

    def shortfall(self, scores: Vector) -> float:
        return float(self.weights @ _misses(scores, self.low, self.high))

    def loose_misses(self, scores: Vector) -> Vector:
        """The misses against half the margin. The other half may buy fewer knobs and rounder numbers."""
        return _misses(scores, *self._loose)

    def concede(self, scores: Vector) -> bool:
        """If several targets are missed, lets the furthest count for little, so that the rest can be met."""
        misses = self.loose_misses(scores) * (self.weights > _CONCEDED_WEIGHT)
        if np.count_nonzero(misses) < 2:
            return False
        self.weights[np.argmax(misses / self.weights)] = _CONCEDED_WEIGHT
        return True

    def _aims(self, outcomes: Sequence[TargetResult], strength: float) -> tuple[Vector, Vector]:
        low, high = np.array([_aim(outcome, strength) for outcome in outcomes]).T
        # A target that was met is no reason to move, however narrow its margin.
        start = np.where(self._kept, self._start, np.nan)
        return np.fmin(low, start), np.fmax(high, start)

    def _has_new_faults(self, survey: CoverageSamples) -> bool:
        """Whether more values are NaN now. Such a mask passes nowhere, which is no way to shrink it."""
        shares = {
            name: float(is_missing(values).mean())
            for name, values in survey.samples.items()
            if not survey.world.layer(name).has_gaps
        }
        return any(share > 2 * self._faults.setdefault(name, share) for name, share in shares.items())


def separated(targets: Sequence[Target]) -> list[Target]:
    """Splits "no a and (b or c)" into "no a and b" and "no a and c". The worst of two scores has a kink."""
    return [
        replace(target, condition=case)
        for target in targets
        for case in (_cases(target.condition) if target.forbids else [target.condition])
    ]


def _cases(condition: Condition) -> list[Condition]:
    if not isinstance(condition, Joined):
        return [condition]
    choices = [_cases(part) for part in condition.parts]
    if condition.word == "or":
        return [case for cases in choices for case in cases]
    if math.prod(map(len, choices)) > _MOST_CASES:
        return [condition]
    return [Joined("and", parts) for parts in product(*choices)]


def _misses(scores: Vector, low: Vector, high: Vector) -> Vector:
    return np.nan_to_num(np.maximum(0, np.maximum(low - scores, scores - high)), nan=_UNMEASURABLE)


def _refusals(world: World) -> int:
    return sum(problem.severity is not Severity.WARNING for problem in world.problems)


def _score(share: float) -> float:
    return math.log(share + _FLOOR)


def _aim(outcome: TargetResult, strength: float) -> tuple[float, float]:
    target, error = outcome.target, outcome.estimate.error
    if target.forbids:
        return -math.inf, -_CLEARANCE * _SLACK_GAIN * strength
    low, high = target.low or 0.0, math.inf if target.high is None else target.high
    whole = math.inf if target.against else 1.0
    room = (min(high, whole) - low) / 2

    def margin(bound: float) -> float:
        return strength * min(room, max(_MARGIN * min(bound, whole - bound), 3 * error))

    return (
        _score(low + margin(low)) if low else -math.inf,
        _score(high - margin(high)) if high < whole else math.inf,
    )


def _read_score(survey: CoverageSamples, target: Target) -> float:
    """Score one target. Where its share is stuck at 0 or 1, the nearest sample gives the direction."""
    share = measure(survey, target, _PATCH_SIDE, silent).value
    if target.forbids:
        parts = tuple(filter(None, (target.condition, target.within)))
        nearest = _slack(survey, Joined("and", parts)).max()
        return float(_score(share if share > 0 else 0) - _score(0) + _SLACK_GAIN * nearest)
    if target.smaller_than or share not in (0, 1):
        return _score(share)
    slack = _slack(survey, target.condition)
    way = min(0, slack.max()) if share == 0 else max(0, slack.min())
    return float(_score(share) + _SLACK_GAIN * way)


def _slack(survey: CoverageSamples, condition: Condition) -> Vector:
    slack = condition.slack(survey.world, survey.samples)
    return np.asarray(np.fmax(slack, -_SLACK_LIMIT).clip(max=_SLACK_LIMIT), float)
