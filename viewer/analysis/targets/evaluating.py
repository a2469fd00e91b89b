"""Measuring a world against its targets."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from viewer.analysis.coverage import Estimate, SampleDomain, Scope, as_json, percent
from viewer.analysis.coverage.conditions import Flags
from viewer.analysis.coverage.patches import measure_patches
from viewer.analysis.coverage.scope import choose_domain
from viewer.analysis.coverage.survey import CoverageSamples, sample_domain
from viewer.analysis.coverage.tables import without_empty_columns
from viewer.analysis.targets.target import Target, layers_of
from viewer.core.progress import Progress, part, shared_among, silent
from viewer.core.table import Table
from viewer.core.world import World


@dataclass(frozen=True)
class TargetResult:
    """One target with its measured value."""

    target: Target
    estimate: Estimate
    example: tuple[int, int] | None = None
    """For a target that forbids something, a block of the first seed where it happens."""

    @property
    def met(self) -> bool:
        """Whether the value is within bounds. With nothing to measure, only a `none` target is met."""
        value, target = self.estimate.value, self.target
        if math.isnan(value):
            return target.forbids or not target.is_bounded
        return (target.low or 0) <= value <= (math.inf if target.high is None else target.high)

    @property
    def is_close(self) -> bool:
        """Whether other seeds or places could well give the other verdict."""
        bounds = [bound for bound in (self.target.low, self.target.high) if bound and bound != 1]
        return any(abs(self.estimate.value - bound) < self.estimate.error for bound in bounds)

    @property
    def verdict(self) -> str:
        if not self.target.is_bounded:
            return "measured"
        return ("met" if self.met else "missed") + ", narrowly" * self.is_close

    @property
    def measured_text(self) -> str:
        if math.isnan(self.estimate.value):
            return "nothing to measure"
        if self.estimate.value == 0 and self.estimate.error:
            return f"none (under {percent(self.estimate.error)})"
        return str(self.estimate)

    def __str__(self) -> str:
        wanted = f", wanted {self.target.goal_text}" * self.target.is_bounded
        return f"{self.target.name}: {self.measured_text}{wanted}"


@dataclass(frozen=True)
class Evaluation:
    """The results of a world's targets, and where they were measured."""

    domain: SampleDomain
    outcomes: tuple[TargetResult, ...]

    @property
    def missed(self) -> tuple[TargetResult, ...]:
        return tuple(outcome for outcome in self.outcomes if not outcome.met)

    def table(self) -> Table:
        rows = [
            (
                o.target.name,
                o.verdict,
                o.measured_text,
                o.target.goal_text,
                o.estimate.spread_text,
                o.target.measure_text,
            )
            for o in self.outcomes
        ]
        headings = ("Target", "Result", "Measured", "Wanted", "Between seeds", "Measure")
        return without_empty_columns("Targets", headings, rows, f"{self.domain}.")


def evaluate_targets(
    world: World,
    targets: Sequence[Target],
    scope: Scope = Scope(),  # noqa: B008 - frozen
    progress: Progress = silent,
) -> Evaluation:
    layers = layers_of(targets)
    domain = choose_domain(world, layers, scope)
    survey = sample_domain(world, layers, domain, scope.samples, part(progress, 0, 0.5))
    outcomes = []
    for target, stage in shared_among(part(progress, 0.5, 1), targets):
        examples = survey.places(counted_places(survey, target)[0], 1) if target.forbids else []
        outcomes.append(TargetResult(target, measure(survey, target, scope.patch_side, stage), *examples))
    return Evaluation(domain, tuple(outcomes))


def measure(survey: CoverageSamples, target: Target, patch_side: int, progress: Progress) -> Estimate:
    if side := target.smaller_than:
        (patches,) = measure_patches(
            survey.world, [target.condition], survey.domain, side, patch_side, progress
        )
        return patches.small
    return survey.ratio(*counted_places(survey, target))


def counted_places(survey: CoverageSamples, target: Target) -> tuple[Flags, Flags]:
    """The samples above and below the line of the target's fraction."""
    above, below = survey.holds(target.condition), survey.counted(target.condition)
    if target.within:
        below = below & survey.holds(target.within)
        return above & below, below
    if target.against:
        return above & survey.counted(target.against), below & survey.holds(target.against)
    return above, below


def evaluation_json(evaluation: Evaluation) -> dict[str, object]:
    outcomes = [
        {
            **as_json(outcome.target),
            **as_json(outcome.estimate),
            "met": outcome.met,
            "example": outcome.example and list(map(str, outcome.example)),
        }
        for outcome in evaluation.outcomes
    ]
    return {"ground": as_json(evaluation.domain), "met": not evaluation.missed, "targets": outcomes}
