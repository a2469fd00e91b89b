"""Fitting knobs to targets, and confirming the fit on seeds that it has not seen."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from viewer.analysis.coverage import Scope
from viewer.analysis.targets import Evaluation, Target, evaluate_targets
from viewer.analysis.targets.target import layers_of
from viewer.analysis.tuning.choosing import choose_knobs
from viewer.analysis.tuning.fitting import Fit
from viewer.analysis.tuning.objective import Objective, separated
from viewer.analysis.tuning.weights import fit_weights
from viewer.core.editing import EditableWorld, Knob, with_knobs
from viewer.core.formatting import counted
from viewer.core.problems import InputError
from viewer.core.progress import Progress, part, silent
from viewer.core.table import Table
from viewer.core.world import World

_READINGS = 500
_ROUNDS = 3


@dataclass(frozen=True)
class KnobChange:
    """A knob with the value that a fit gave it."""

    knob: Knob
    value: float


@dataclass(frozen=True)
class TuningResult:
    """The knobs that a fit changed, and the targets before and after. `str` gives the verdict."""

    changes: tuple[KnobChange, ...]
    texts: Mapping[str, str]
    """The new texts of the files that change."""
    before: Evaluation
    after: Evaluation
    fresh: Evaluation
    """Like `after`, on seeds that played no part in the fit."""
    free_knobs: int
    depends_on: tuple[str, ...] = ()
    """Names the knobs that were set for the fit alone, if the targets are met with them but not without."""
    converted: bool = False
    """Whether `texts` also make the ignored biome weights act."""

    @property
    def values(self) -> dict[str, float]:
        return {change.knob.id: change.value for change in self.changes}

    @property
    def missed(self) -> list[str]:
        return list(dict.fromkeys(each.target.name for each in (*self.after.missed, *self.fresh.missed)))

    @property
    def met(self) -> bool:
        return not self.missed

    def __str__(self) -> str:
        return self._verdict() + " The biome weights are converted, so that they act." * self.converted

    def _verdict(self) -> str:
        if self.met:
            how = (
                f"by turning {counted(len(self.changes), 'knob')}" if self.changes else "as the world stands"
            )
            return f"Every target is met {how}, on fresh seeds too."
        if self.depends_on:
            return (
                f"The targets are met only with your values for {', '.join(self.depends_on)}, which hold for "
                f"this run and are never saved. Missed without them: {'; '.join(self.missed)}."
            )
        result = "This is the nearest result found." if self.changes else "No change brought them nearer."
        knobs = counted(self.free_knobs, "free knob")
        return f"The targets could not be met with {knobs}. {result} Still missed: {'; '.join(self.missed)}."

    def tables(self) -> list[Table]:
        turned = tuple(
            (each.knob.id, f"{each.knob.value:g}", f"{each.value:g}", each.knob.title)
            for each in self.changes
        )
        results = tuple(
            (
                old.target.name,
                old.target.goal_text,
                *(each.measured_text for each in (old, new, fresh)),
                (fresh if new.met else new).verdict,
            )
            for old, new, fresh in zip(
                self.before.outcomes, self.after.outcomes, self.fresh.outcomes, strict=True
            )
        )
        note = f"{self.after.domain}. Fresh seeds: {', '.join(map(str, self.fresh.domain.seeds))}."
        tables = [
            Table("Knobs", ("Knob", "From", "To", "Title"), turned),
            Table("Targets", ("Target", "Wanted", "Before", "After", "Fresh seeds", "Result"), results, note),
        ]
        return [table for table in tables if table.rows]


def editable(world: World) -> EditableWorld:
    if not isinstance(world, EditableWorld):
        raise InputError("has no knobs to tune; only an OmniGrid pack has", world.name)
    return world


def tune(
    world: World,
    targets: Sequence[Target],
    knobs: Sequence[str] | None = None,
    free: Collection[str] = (),
    scope: Scope = Scope(),  # noqa: B008 - frozen
    progress: Progress = silent,
    start: Mapping[str, float] | None = None,
    convert_weights: bool = False,
) -> TuningResult:
    """Fits knobs to the targets, and writes nothing. `knobs` are ids or patterns; `free` is some of `LOCKS`.

    The fit begins with the knobs at `start`. Those values are no part of the result, whose texts and
    figures are all of `world` with only the fit's own changes.

    With `convert_weights`, ignored biome weights are then made to act, and each biome keeps its share.
    """
    stored = editable(world)
    conversion = stored.weight_conversion() if convert_weights else None
    if conversion and not conversion.possible:
        raise InputError(conversion.explanation, world.name)
    pack = editable(with_knobs(stored, start or {}))
    if not (targets := [target for target in targets if target.is_bounded]):
        raise InputError("there is no target with a 'min' or 'max' to aim for", world.name)
    progress(0, "Finding the knobs")
    chosen = choose_knobs(pack, targets, knobs, free)
    before = evaluate_targets(pack, targets, scope, part(progress, 0, 0.05))
    values: dict[str, float] = {}
    after = before
    if before.missed and chosen:
        # Knobs that bear on a missed target come first, should there be too many to try.
        wanting = layers_of(outcome.target for outcome in before.missed)
        chosen.sort(key=lambda knob: (knob.layers.isdisjoint(wanting), len(knob.layers)))
        values = _fit(pack, chosen, separated(targets), scope, part(progress, 0.05, 0.9))
        after = evaluate_targets(with_knobs(pack, values), targets, scope, part(progress, 0.9, 0.95))
    unseen = _unseen(scope)
    fresh = evaluate_targets(with_knobs(pack, values), targets, unseen, part(progress, 0.95, 1))
    depends_on: tuple[str, ...] = ()
    if start:
        was_met, tuned = not (after.missed or fresh.missed), with_knobs(stored, values)
        before, after, fresh = (
            evaluate_targets(each, targets, where, part(progress, 1, 1))
            for each, where in ((stored, scope), (tuned, scope), (tuned, unseen))
        )
        if was_met and (after.missed or fresh.missed):
            depends_on = tuple(name for name in start if name not in values)
    changes = tuple(
        KnobChange(knob, values[name])
        for name, knob in stored.knobs().items()
        if values.get(name, knob.value) != knob.value
    )
    result = TuningResult(changes, stored.turned(values), before, after, fresh, len(chosen), depends_on)
    return _converted(stored, result, targets, scope, part(progress, 1, 1)) if conversion else result


def _unseen(scope: Scope) -> Scope:
    return replace(scope, skipped_seeds=scope.skipped_seeds + scope.seeds)


def _converted(
    stored: EditableWorld, result: TuningResult, targets: Sequence[Target], scope: Scope, progress: Progress
) -> TuningResult:
    """Add the conversion of weights to a fit. That moves borders a little, so measure the targets again."""
    tuned = stored.edited(result.texts)
    conversion = tuned.weight_conversion()
    assert conversion
    texts = {**result.texts, **conversion.with_weights(fit_weights(tuned, conversion, progress))}
    world = stored.edited(texts)
    after, fresh = (evaluate_targets(world, targets, where, progress) for where in (scope, _unseen(scope)))
    return replace(result, texts=texts, after=after, fresh=fresh, converted=True)


def _fit(
    pack: EditableWorld, knobs: Sequence[Knob], targets: Sequence[Target], scope: Scope, progress: Progress
) -> dict[str, float]:
    """Fit on few samples. Where a full evaluation disagrees, recalibrate the objective and fit again."""
    before = evaluate_targets(pack, targets, scope, part(progress, 0, 0))
    objective = Objective(pack, targets, before, _READINGS, progress)
    fit = Fit(objective, knobs)
    point = fit.search()
    results = []
    while True:
        values = fit.rounded(point)
        done = min(1.0, objective.spent)
        after = evaluate_targets(with_knobs(pack, values), targets, scope, part(progress, done, done))
        results.append((values, after))
        if not (values and _doubts(after)) or len(results) == _ROUNDS:
            break
        objective.calibrate(values, after)
        point = fit.refine(point)
    return min(reversed(results), key=lambda result: (len(result[1].missed), _doubts(result[1])))[0]


def _doubts(evaluation: Evaluation) -> int:
    return sum(outcome.is_close or not outcome.met for outcome in evaluation.outcomes)
