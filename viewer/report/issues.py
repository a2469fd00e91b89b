"""What the analyses found, as the issues of a report."""

import re
from collections.abc import Iterable
from dataclasses import replace

from viewer.analysis.review import Review
from viewer.analysis.seams import Finding
from viewer.core.problems import Problem, Severity
from viewer.core.table import Table
from viewer.core.world import World
from viewer.render.recipe import RenderRequest
from viewer.report.model import Issue, Seam, Status, Topic

_FIGURES = re.compile(r"(?<![\w.])-?\d[\d,.]*|(?<= is ignored )\(.*\)")


def layer_title(world: World, name: str) -> str:
    title = world.layers[name].title if name in world.layers else ""
    return f"{title} ({name})" if title and title != name else name


def seam_issue(finding: Finding, world: World) -> Issue:
    level, area = finding.level, finding.extent
    seam = Seam(
        finding.layer,
        finding.crease,
        f"{level.pitch_x}x{level.pitch_z}{level.offset_x:+},{level.offset_z}" if level else "",
        finding.place,
        None if finding.whole_grid else (area.x, area.z, area.width, area.height),
    )
    summary = layer_title(world, finding.layer) + finding.summary.removeprefix(finding.layer)
    return Issue(
        Topic.SEAM,
        finding.lead if finding.blame else summary,
        seam=seam,
        cause=f"{summary}. " * bool(finding.blame) + finding.advice,
        status=Status.INTENDED if finding.intended else None,
        severity=str(finding.severity),
        files=finding.files,
    )


def problem_issue(problem: Problem) -> Issue:
    """Make an issue of a problem. Its key leaves out lines and figures, which any edit may change."""
    shared = problem.shared()
    topic = Topic.WARNING if problem.severity is Severity.WARNING else Topic.ERROR
    text = f"{shared.cause} ({shared.place})" if shared.place else shared.cause
    return Issue(topic, text, f"{shared.file}: {_FIGURES.sub('#', shared.cause)}")


def reading_notes(problems: Iterable[Problem]) -> tuple[str, ...]:
    """Word the notes on how a world's files were read, without the user's folders."""
    return tuple(str(problem.shared()) for problem in problems if problem.severity is Severity.NOTE)


def review_issues(found: Review, request: RenderRequest) -> list[Issue]:
    missed = found.targets.missed if found.targets else ()
    return [
        *(problem_issue(problem) for problem in (*found.problems, *found.idle)),
        *(replace(problem_issue(problem), topic=Topic.UNEXAMINED) for problem in found.unread),
        *(Issue(Topic.UNEXAMINED, phrase, _FIGURES.sub("#", phrase)) for phrase in found.other_omissions),
        *(seam_issue(finding, request.view.world) for finding in found.scan.findings),
        *(_missed(each.target.name, each.measured_text, each.target.goal_text) for each in missed),
    ]


def missed_in(table: Table) -> list[Issue]:
    return [
        _missed(row["Target"], row["Measured"], row["Wanted"])
        for row in targets_in(table)
        if row["Result"].startswith("missed")
    ]


def targets_in(table: Table) -> list[dict[str, str]]:
    """The rows of a table that `Evaluation.table` made, by heading. Any other table has none."""
    rows = (dict(zip(table.headings, row, strict=False)) for row in table.rows)
    return [row for row in rows if row.keys() >= {"Target", "Measured", "Wanted", "Result"}]


def _missed(name: str, measured: str, wanted: str) -> Issue:
    return Issue(Topic.TARGET, f"{name} is {measured}, but should be {wanted}", name)
