"""Putting a report together, from collected entries or from a review of a whole world. Slow."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from viewer.analysis.coverage import coverage_caption, coverage_tables
from viewer.analysis.review import Review, review
from viewer.analysis.targets import Target
from viewer.core.progress import Progress, part, silent
from viewer.core.wording import counted
from viewer.report.issues import missed_in, review_issues, seam_issue
from viewer.report.model import Entry, Issue, Report
from viewer.report.studio import Studio
from viewer.scene.recipe import Recipe, Take
from viewer.scene.state import ViewState

MAX_CLOSE_UPS = 8  # the other seams are listed


def collected_report(title: str, entries: Sequence[Entry], take: Take) -> Report:
    """Of these entries alone. It is about the world of `take`, unless the shots show only others."""
    now = subject_of(take)
    own = (entry for entry in entries if is_about(entry, now))
    subject = next((recipe for entry in (*own, *entries) for recipe in entry.recipes), now)
    tables = (table for entry in entries for table in entry.tables)
    missed = {issue.key: issue for table in tables for issue in missed_in(table)}
    return Report(
        title=title,
        made=date.today().isoformat(),
        subject=subject,
        entries=tuple(entries),
        issues=(*pictured_issues(entries), *missed.values()),
    )


def full_report(
    title: str,
    entries: Sequence[Entry],
    take: Take,
    studio: Studio,
    progress: Progress = silent,
    targets: Sequence[Target] | None = None,
) -> Report:
    """These entries, and all that a review finds. The overview has the size of `take`.

    `targets` stand in for those of the world's own file.
    """
    found = review(take.stage.world, part(progress, 0, 0.7), targets)
    overview = studio.overview(take, part(progress, 0.7, 0.9))
    subject = subject_of(take)
    known = [entry.issue for entry in entries if entry.issue and is_about(entry, subject)]
    seams = close_ups(found, known, take, studio, part(progress, 0.9, 1))
    others = [issue for issue in review_issues(found, take) if not any(map(issue.is_like, known))]
    start = collected_report(title, entries, take)
    return reviewed(
        replace(start, entries=(*entries, *overview, *seams), issues=(*pictured_issues(entries), *others)),
        found,
        take,
    )


def reviewed(report: Report, found: Review, take: Take) -> Report:
    """The report with the verdict and the tables of a review, and what that examined."""
    coverage = coverage_tables(found.coverage)
    coverage[:1] = [replace(first, note=coverage_caption(found.coverage)) for first in coverage[:1]]
    tables = [*([found.targets.table()] if found.targets else []), *found.scan.tables(), *coverage]
    return replace(
        report,
        subject=subject_of(take),
        tables=tuple(tables),
        checked=f"{found.scan.verdict} {found.targets_remark}".rstrip(),
        verdict=_verdict(report, found, take),
    )


def _verdict(report: Report, found: Review, take: Take) -> str:
    """The review's verdict. A report with open findings from elsewhere, such as the tray, never passes."""
    own = review_issues(found, take)
    if not (others := sum(issue.is_open and not any(map(issue.is_like, own)) for issue in report.issues)):
        return found.verdict
    if found.passed:
        return f"The check of {found.name} does not cover {counted(others, 'finding')} below."
    return f"{found.verdict} That does not count {counted(others, 'other finding')} below."


def close_ups(
    found: Review, known: Sequence[Issue], take: Take, studio: Studio, progress: Progress
) -> list[Entry]:
    """Of the worst seams that are neither intended nor known."""
    wanted = [
        finding
        for finding in found.scan.findings
        if not finding.intended and not any(map(seam_issue(finding, take.stage.world).is_like, known))
    ][:MAX_CLOSE_UPS]
    return [
        studio.finding(
            take.showing(ViewState()), finding, part(progress, n / len(wanted), (n + 1) / len(wanted))
        )
        for n, finding in enumerate(wanted)
    ]


def pictured_issues(entries: Sequence[Entry]) -> list[Issue]:
    return [entry.issue for entry in entries if entry.issue]


def subject_of(take: Take) -> Recipe:
    return take.showing(ViewState()).recipe()


def is_about(entry: Entry, subject: Recipe) -> bool:
    return all(recipe.view.source.locations == subject.view.source.locations for recipe in entry.recipes)
