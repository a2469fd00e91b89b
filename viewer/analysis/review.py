"""The check of a whole world, and the one verdict that the window, `seamscope check` and reports give."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from viewer.analysis.coverage import Coverage, Is, Scope, measure_coverage
from viewer.analysis.seams import Scan, scan
from viewer.analysis.targets import Evaluation, Target, bands_of, evaluate_targets, load_targets
from viewer.core.editing import EditableWorld
from viewer.core.formatting import counted, listed
from viewer.core.layer import WEIGHT_PREFIX, Role
from viewer.core.problems import InputError, Problem, Severity
from viewer.core.progress import Progress, part, silent
from viewer.core.world import World

_UNMEASURED = "the targets could not be measured"


@dataclass(frozen=True)
class Review:
    """What a check of a world found, and what it could not examine."""

    name: str
    problems: tuple[Problem, ...]
    """The problems of the world and of its marks of intended seams, without those in `unread`."""
    idle: tuple[Problem, ...]
    """What looks active but is not."""
    unread: tuple[Problem, ...]
    omissions: tuple[str, ...]
    """A short phrase for each part that was not examined, the unread ones included."""
    coverage: Coverage
    targets: Evaluation | None
    scan: Scan
    allow_idle: bool = False
    """Whether the world may pass with unused settings."""
    notes: tuple[Problem, ...] = ()
    """How the world was read, where that is not plain. They fail nothing."""

    @property
    def faults(self) -> dict[str, list[str]]:
        """The findings that make the world fail, by the noun for their kind."""
        found = {
            "problem": self.problems,
            "unused setting": () if self.allow_idle else self.idle,
            "missed target": self.targets.missed if self.targets else (),
            "seam": [finding.lead for finding in self.scan.findings if not finding.intended],
        }
        return {noun: list(map(str, each)) for noun, each in found.items() if each}

    @property
    def other_omissions(self) -> list[str]:
        """The omissions that `unread` does not explain, such as blank layers."""
        files = [problem.file for problem in self.unread if problem.file]
        return [phrase for phrase in self.omissions if not any(file in phrase for file in files)]

    @property
    def targets_remark(self) -> str:
        """A sentence that says why no targets were measured, or nothing if some were."""
        if self.targets:
            return ""
        return f"{_UNMEASURED.capitalize()}." if _UNMEASURED in self.omissions else "There are no targets."

    @property
    def passed(self) -> bool:
        return not (self.faults or self.omissions)

    @property
    def verdict(self) -> str:
        """The result in one line. It says "passes" only if nothing was found or left out."""
        failures = ", ".join(counted(len(each), noun) for noun, each in self.faults.items())
        if failures:
            line = f"{self.name} fails: {failures}."
            line += f" Not everything was examined: {listed(self.omissions)}." * bool(self.omissions)
        elif self.omissions:
            line = f"{self.name} was not fully examined: {listed(self.omissions)}."
        else:
            line = f"{self.name} passes."
        return line + f" One value throughout: {listed(self.scan.uniform)}." * bool(self.scan.uniform)


def review(world: World, progress: Progress = silent, targets: Sequence[Target] | None = None) -> Review:
    """Check a whole world against these targets, or else against those in its own file."""
    unmeasured: tuple[str, ...] = ()
    try:
        targets = (load_targets(world) or ()) if targets is None else targets
    except InputError:
        if not world.broken:
            raise
        # Targets cannot be read without their layers, but the rest of the world can still be checked.
        targets, unmeasured = (), (_UNMEASURED,)
    coverage = measure_coverage(world, bands=bands_of(targets), progress=part(progress, 0, 0.3))
    evaluation = evaluate_targets(world, targets, Scope(), part(progress, 0.3, 0.5)) if targets else None
    seams = scan(world, progress=part(progress, 0.5, 1))
    problems = dict.fromkeys([*world.problems, *world.common_faults(), *seams.problems])
    idle = world.idle_parameters() if isinstance(world, EditableWorld) else ()
    return Review(
        name=world.name,
        problems=tuple(
            problem
            for problem in problems
            if problem not in world.unread and problem.severity is not Severity.NOTE
        ),
        idle=(*idle, *_biomes_that_never_win(world, coverage)),
        unread=world.unread,
        omissions=(*unmeasured, *seams.omissions),
        coverage=coverage,
        targets=evaluation,
        scan=seams,
        notes=tuple(problem for problem in problems if problem.severity is Severity.NOTE),
    )


def _biomes_that_never_win(world: World, coverage: Coverage) -> Iterator[Problem]:
    biomes = world.roles.get(Role.BIOMES)
    for share in coverage.shares:
        if isinstance(share.condition, Is) and share.condition.layer == biomes and not share.estimate.value:
            weight = world.layers.get(WEIGHT_PREFIX + share.condition.category)
            if weight and weight.line:  # the implicit fallback has no line
                cause = f"{share.condition.category} never wins, at any of {coverage.samples:,} samples"
                yield Problem(cause, weight.file, weight.line, Severity.WARNING)
