"""Building a report, from collected entries or from a review of a whole world. It is slow."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from viewer.analysis.coverage import coverage_caption, coverage_tables
from viewer.analysis.review import Review, review
from viewer.analysis.targets import Target
from viewer.core.formatting import counted
from viewer.core.progress import Progress, part, silent
from viewer.core.table import Table
from viewer.render.recipe import Recipe, RenderRequest
from viewer.render.state import ViewState
from viewer.report.figures import FigureRenderer
from viewer.report.issues import missed_in, reading_notes, review_issues, seam_issue
from viewer.report.model import Entry, Issue, Report
from viewer.report.overview import border_sheet, pointers_of, with_overview, world_maps

MAX_CLOSE_UPS = 8  # the other seams are listed


def collected_report(title: str, entries: Sequence[Entry], request: RenderRequest) -> Report:
    """Build a report of these entries alone, about the world of `request` unless they show only others."""
    now = subject_of(request)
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
        reading=reading_notes(request.view.world.problems) if subject.world == now.world else (),
    )


def tray_report(
    title: str, entries: Sequence[Entry], request: RenderRequest, renderer: FigureRenderer, progress: Progress
) -> Report:
    """Build a report of the tray. It has an overview if there are seams, or several notes, to point at."""
    report = collected_report(title, entries, request)
    pointers = pointers_of(report) if report.subject.view.source == subject_of(request).view.source else []
    if len(pointers) > 1 or (pointers and any(issue.seam for issue in report.issues)):
        return with_overview(report, request, renderer, progress)
    return report


def full_report(
    title: str,
    entries: Sequence[Entry],
    request: RenderRequest,
    renderer: FigureRenderer,
    progress: Progress = silent,
    targets: Sequence[Target] | None = None,
) -> Report:
    """Build a report of these entries and all that a review finds. The overview has the size of `request`.

    `targets` stand in for those of the world's own file.
    """
    found = review(request.view.world, part(progress, 0, 0.7), targets)
    subject = subject_of(request)
    known = [entry.issue for entry in entries if entry.issue and is_about(entry, subject)]
    seams = close_ups(found, known, request, renderer, part(progress, 0.7, 0.8))
    maps = world_maps(request, renderer, part(progress, 0.8, 0.86))
    sheet = border_sheet(request, renderer, part(progress, 0.86, 0.92))
    others = [issue for issue in review_issues(found, request) if not any(map(issue.is_like, known))]
    start = collected_report(title, entries, request)
    whole = replace(
        start, entries=(*entries, *seams, *maps, *sheet), issues=(*pictured_issues(entries), *others)
    )
    return with_overview(reviewed(whole, found, request), request, renderer, part(progress, 0.92, 1))


def reviewed(report: Report, found: Review, request: RenderRequest) -> Report:
    """The report with the verdict and the tables of a review, and what that examined."""
    coverage = coverage_tables(found.coverage)
    coverage[:1] = [replace(first, note=coverage_caption(found.coverage)) for first in coverage[:1]]
    seams = [  # without the scan's numbers, which are not those of the sections
        replace(table, headings=table.headings[1:], rows=tuple(row[1:] for row in table.rows))
        for table in found.scan.tables()
    ]
    if notes := found.scan.notes:
        seams.append(Table("Not seams", ("What the scan also saw",), tuple((note,) for note in notes)))
    tables = [*([found.targets.table()] if found.targets else []), *seams, *coverage]
    return replace(
        report,
        subject=subject_of(request),
        tables=tuple(tables),
        reading=reading_notes(found.notes),
        checked=f"{found.scan.verdict} {found.targets_remark}".rstrip(),
        verdict=_verdict(report, found, request),
    )


def _verdict(report: Report, found: Review, request: RenderRequest) -> str:
    """The review's verdict. A report with open findings from elsewhere, such as the tray, never passes."""
    own = review_issues(found, request)
    if not (others := sum(issue.is_open and not any(map(issue.is_like, own)) for issue in report.issues)):
        return found.verdict
    if found.passed:
        return f"The check of {found.name} does not cover {counted(others, 'finding')} below."
    return f"{found.verdict} That does not count {counted(others, 'other finding')} below."


def close_ups(
    found: Review,
    known: Sequence[Issue],
    request: RenderRequest,
    renderer: FigureRenderer,
    progress: Progress,
) -> list[Entry]:
    """Draw close-ups of the worst seams that are neither intended nor known."""
    wanted = [
        finding
        for finding in found.scan.findings
        if not finding.intended and not any(map(seam_issue(finding, request.view.world).is_like, known))
    ][:MAX_CLOSE_UPS]
    return [
        renderer.finding(
            request.showing(ViewState()), finding, part(progress, n / len(wanted), (n + 1) / len(wanted))
        )
        for n, finding in enumerate(wanted)
    ]


def pictured_issues(entries: Sequence[Entry]) -> list[Issue]:
    return [entry.issue for entry in entries if entry.issue]


def subject_of(request: RenderRequest) -> Recipe:
    return request.showing(ViewState()).recipe()


def is_about(entry: Entry, subject: Recipe) -> bool:
    return all(recipe.view.source.locations == subject.view.source.locations for recipe in entry.recipes)
