"""All that may be wrong with a world, in one go: what `seamscope check` and a full report say."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from viewer.analysis.coverage import Coverage, Is, Scope, measure_coverage
from viewer.analysis.seams import Scan, scan
from viewer.analysis.seams.intended import apply_marks, load_marks, marks_file
from viewer.analysis.seams.scanning import Grid
from viewer.analysis.targets import Evaluation, bands_of, evaluate_targets, load_targets
from viewer.core.editing import EditableWorld
from viewer.core.grid import Area
from viewer.core.layer import WEIGHT_PREFIX, Role
from viewer.core.problems import Problem, Severity
from viewer.core.progress import Progress, part, silent
from viewer.core.world import World


@dataclass(frozen=True)
class Review:
    problems: tuple[Problem, ...]
    idle: tuple[Problem, ...]
    """What looks active but is not."""
    coverage: Coverage
    targets: Evaluation | None
    scan: Scan

    @property
    def missed(self) -> list[str]:
        return [str(outcome) for outcome in self.targets.missed] if self.targets else []

    @property
    def seams(self) -> list[str]:
        """Without the intended ones."""
        return [finding.summary for finding in self.scan.findings if not finding.intended]


def review(world: World, progress: Progress = silent, targets_file: Path | None = None) -> Review:
    targets = load_targets(world, targets_file)
    coverage = measure_coverage(world, bands=bands_of(targets or ()), progress=part(progress, 0, 0.3))
    return Review(
        tuple(dict.fromkeys([*world.problems, *world.common_faults()])),
        (*(world.idle_parameters() if isinstance(world, EditableWorld) else ()), *_losers(world, coverage)),
        coverage,
        evaluate_targets(world, targets, Scope(), part(progress, 0.3, 0.5)) if targets else None,
        marked_scan(world, progress=part(progress, 0.5, 1)),
    )


def marked_scan(
    world: World,
    grid: Sequence[Grid] | None = None,
    layers: Sequence[str] | None = None,
    area: Area | None = None,
    y: int | None = None,
    progress: Progress = silent,
) -> Scan:
    """A scan in which the seams that the world's owner has marked are `intended`."""
    marks = load_marks(marks_file(world.path)) if world.path else []
    found = scan(world, grid, layers or world.stored_layers, area or world.extent, y, progress)
    return replace(found, findings=tuple(apply_marks(found.findings, marks)))


def _losers(world: World, coverage: Coverage) -> Iterator[Problem]:
    biomes = world.roles.get(Role.BIOMES)
    for share in coverage.shares:
        if isinstance(share.condition, Is) and share.condition.layer == biomes and not share.estimate.value:
            weight = world.layers.get(WEIGHT_PREFIX + share.condition.category)
            if weight and weight.line:  # the implicit fallback has no line
                cause = f"{share.condition.category} never wins, at any of {coverage.samples:,} samples"
                yield Problem(cause, weight.file, weight.line, Severity.WARNING)
