"""What a report says, in order and in plain text. Each writer only gives it a form."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from viewer.core.formatting import block_text, counted, in_words, listed, scale_text, value_text
from viewer.core.table import Bars, Table
from viewer.render.recipe import EDITS_LEFT_OUT, Recipe
from viewer.render.state import CompareMode, ViewState
from viewer.render.view_kinds import ViewKind
from viewer.report.command import render_command
from viewer.report.model import Entry, Figure, Issue, Report, Seam, Status, Topic

_ON_FIRST_PAGE = 10
_TEASER = 240
_MOST_FILES = 4
_WIDEST_PAIRED = 800  # pixels; a wider shot has a row to itself
_FIGURE = re.compile(r"[-+<]?\d[\d,.]*(e[-+]\d+)?%?|")
REOPENING = (
    "To reopen a shot, drop this file or the picture on the Seamscope window. "
    "Each command draws one again, pixel for pixel. Run it in a folder that holds this file and the world, "
    "in sh, PowerShell or cmd. A name in single quotes is written for sh."
)

_NOT_CHECKED = "The world as a whole was not checked for this report."
PLOT_KEY = "Short bars are drawn taller (by a square root), so that they show. Dashed lines are cut-offs."

Facts = list[tuple[str, str]]


class SummaryLine(NamedTuple):
    """A line of the first page."""

    badge: str
    tone: str
    """"bad", "warn", "good" or "plain"."""
    text: str
    detail: str
    section: int | None
    """The number of the section that shows it."""


class ReportFigure(NamedTuple):
    """A picture with its caption."""

    picture: str
    caption: str


class ShotCommand(NamedTuple):
    """A line of the appendix."""

    title: str
    command: str


@dataclass(frozen=True)
class ReportSection:
    """A numbered section of a report, in plain text."""

    number: int
    title: str
    point: SummaryLine | None = None
    note: str = ""
    remark: str = ""
    rows: Sequence[Sequence[ReportFigure]] = ()
    facts: Sequence[tuple[str, str]] = ()
    tables: Sequence[Table] = ()
    locator: ReportFigure | None = None
    """It stands beside the words and the facts."""


@dataclass(frozen=True)
class Outline:
    """All that a report says, in order and in plain text."""

    title: str
    byline: str
    verdict: str
    tone: str
    since: str
    overview: ReportFigure | None
    points: Sequence[SummaryLine]
    scope: str
    """What was examined. It follows the points."""
    sections: Sequence[ReportSection]
    commands: Sequence[ShotCommand]
    """The appendix."""

    @property
    def other_sections(self) -> list[ReportSection]:
        """The sections that no point leads to."""
        reached = {point.section for point in self.points}
        return [section for section in self.sections if section.number not in reached]


def outline(report: Report, file: str, brief_commands: bool = False) -> Outline:
    """Put a report into words. `file` is the report's own name, for its commands.

    `brief_commands` take their views from the report, and so fit on a line of a page.
    """
    sections = [_section(number, entry) for number, entry in enumerate(report.entries, 1)]
    pictured = {entry.issue: number for number, entry in enumerate(report.entries, 1)}
    points = [
        _led_to(report, _point(issue, with_files=True), pictured.get(issue))
        for issue in sorted(report.issues, key=_urgency)
    ]
    context = [report.checked or _NOT_CHECKED]
    if report.overview and report.overview.raster:
        context.append(f"The raster: {report.overview.raster}.")
    overview = next(map(_shown, report.overview.figures), None) if report.overview else None
    if len(points) > _ON_FIRST_PAGE:
        rows = tuple((point.badge, f"{point.text}. {point.detail}".strip()) for point in points)
        sections.append(
            ReportSection(len(sections) + 1, "All findings", tables=[Table("", ("", "Finding"), rows)])
        )
        context.insert(
            0,
            f"These are the first {_ON_FIRST_PAGE} findings; section {len(sections)} has all {len(points)}.",
        )
    if report.reading:
        table = Table("", ("Note",), tuple((note,) for note in report.reading))
        sections.append(ReportSection(len(sections) + 1, "How the files were read", tables=[table]))
    if report.tables:
        sections.append(ReportSection(len(sections) + 1, "Measurements", tables=report.tables))
    source = report.subject.view.source
    if report.checked and (source.knobs or report.subject.edits_left_out):
        context.append(f"It was measured with unsaved changes: {_knobs(report.subject) or 'script edits'}.")
    notes = [
        _led_to(report, SummaryLine("note", "plain", entry.title, "", None), number)
        for number, entry in _own_words(report)
    ]
    return Outline(
        report.heading,
        " · ".join([*_worlds(report), report.made]),
        *_verdict(report),
        report.since,
        overview,
        [*points[:_ON_FIRST_PAGE], *notes],
        " ".join(filter(None, context)),
        sections,
        list(_commands(report, file, brief_commands)),
    )


def _commands(report: Report, file: str, brief: bool) -> Iterator[ShotCommand]:
    numbered = enumerate(report.all_entries, 0 if report.overview else 1)
    shots = (
        (at, entry, each, each.recipe) for at, entry in numbered for each in entry.figures if each.recipe
    )
    for shot, (section, entry, figure, recipe) in enumerate(shots, 1):
        if command := render_command(() if brief else figure.arguments, recipe, file, shot):
            what = "Locator" if figure.is_locator else figure.caption or entry.title
            yield ShotCommand(f"Section {section} · {what}" if section else entry.title, command)


def split_plots(table: Table) -> tuple[Table, list[tuple[str, Bars]]]:
    """Split a table into its text and its named plots, for a format that can draw."""
    if not table.bars:
        return table, []
    plots = [(row[0], bars) for row, bars in zip(table.rows, table.bars, strict=False) if row]
    return replace(table, headings=table.headings[:-1], rows=tuple(row[:-1] for row in table.rows)), plots


def figure_columns(table: Table) -> list[bool]:
    """Which columns hold only figures, and so are set to the right."""
    return [
        all(_FIGURE.fullmatch(cell) for row in table.rows for cell in row[index : index + 1])
        for index in range(len(table.headings))
    ]


def _worlds(report: Report) -> list[str]:
    """Name every world that is shown, with its seeds."""
    seeds: dict[str, dict[str | None, None]] = {}
    for recipe in report.recipes:
        seeds.setdefault(str(recipe.world), {})[recipe.view.source.seed] = None
        if (
            recipe.baseline
            and (before := recipe.view.comparison)
            and recipe.baseline.name != recipe.world.name
        ):
            seeds.setdefault(str(recipe.baseline), {})[before.source.seed] = None
    return [
        f"{world}, seed {in_words(known)}" if (known := list(filter(None, own))) else world
        for world, own in seeds.items()
    ]


def _verdict(report: Report) -> tuple[str, str]:
    topics = Counter(issue.topic for issue in report.issues if issue.is_open)
    tone = "bad" if topics.keys() - {Topic.WARNING} else "warn" if topics else "good"
    if report.since and report.issues:
        statuses = Counter(issue.status for issue in report.issues)
        parts = [f"{statuses[status]:,} {status}" for status in reversed(Status) if statuses[status]]
        return f"The findings now: {in_words(parts)}. {report.verdict}".strip(), tone
    notes = len(_own_words(report))
    if report.verdict and notes:
        asked = f"{counted(notes, 'note')} from the author need{'s' * (notes == 1)} a look."
        return f"{report.verdict} {asked}", tone if topics else "plain"
    if report.verdict:
        return report.verdict + " Nothing wrong was found." * (not topics), tone
    if topics or notes:
        parts = [counted(topics[topic], topic) for topic in Topic if topics[topic]]
        parts += [f"{counted(notes, 'note')} from the author"] if notes else []
        return (
            f"{in_words(parts)} need{'s' * (topics.total() + notes == 1)} a look.",
            tone if topics else "plain",
        )
    return "The author asks for a look at the following.", "plain"


def _urgency(issue: Issue) -> tuple[bool, bool, int]:
    """Rank an issue. Warnings come last even if open, or they would push fixes off the first page."""
    return issue.topic is Topic.WARNING, not issue.is_open, list(Topic).index(issue.topic)


def _own_words(report: Report) -> list[tuple[int, Entry]]:
    """The entries in which the author has written what is wrong, with their numbers."""
    return [
        (number, entry) for number, entry in enumerate(report.entries, 1) if not entry.issue and entry.words
    ]


def _led_to(report: Report, point: SummaryLine, section: int | None) -> SummaryLine:
    """Link a line to its section, with the author's words and, if there are several, its world."""
    if section is None:
        return point
    entry = report.entries[section - 1]
    several = len({recipe.world.name for recipe in report.recipes}) > 1
    where = f"In {entry.recipes[0].world}." if several and entry.recipes else ""
    words = (text[:_TEASER] + "…" * (len(text) > _TEASER) for text in entry.words)
    if (issue := entry.issue) and issue.seam:  # the cause is left to the section
        point = point._replace(detail=" ".join(filter(None, (_files_line(issue), issue.remark))))
    lines = (point.detail, *words, where)
    return point._replace(detail="\n".join(filter(None, lines)), section=section)


def _point(issue: Issue, with_files: bool = False) -> SummaryLine:
    mild = issue.topic is Topic.WARNING or issue.status is Status.UNCHECKED
    tone = "good" if not issue.is_open else "warn" if mild else "bad"
    kind = f"{issue.severity * issue.is_open} {issue.topic}".strip()
    text = f"{kind.capitalize()} – {issue.text}" if issue.status else issue.text
    detail = (_files_line(issue) * with_files, issue.cause * issue.is_open, issue.remark)
    return SummaryLine(issue.status or kind, tone, text, " ".join(filter(None, detail)), None)


def _files_line(issue: Issue) -> str:
    """Name a seam's files, unless its sentence does."""
    is_named = not issue.files or issue.files[0] in issue.text
    return "" if is_named else f"In {listed(issue.files, _MOST_FILES)}."


def _section(number: int, entry: Entry) -> ReportSection:
    rows: list[list[ReportFigure]] = []
    has_room = False
    for index, figure in enumerate(entry.figures):
        if figure.is_locator:
            continue
        is_small = figure.recipe is not None and figure.recipe.width <= _WIDEST_PAIRED
        if earlier := entry.before[index : index + 1]:
            same = " (unchanged)" * (earlier[0].picture == figure.picture)
            pair = [_shown(earlier[0], "Before"), _shown(figure, f"After{same}")]
            rows += [pair] if figure.recipe else [pair[:1], pair[1:]]
        elif has_room and is_small:
            rows[-1].append(_shown(figure))
            has_room = False
        else:
            rows.append([_shown(figure)])
            has_room = is_small
    left_out = any(each.edits_left_out for each in entry.recipes)
    remarks = [entry.remark, *map(_comparison_key, entry.recipes), EDITS_LEFT_OUT * left_out]
    return ReportSection(
        number,
        entry.title or "Untitled",
        _point(entry.issue) if entry.issue else None,
        entry.note,
        " ".join(dict.fromkeys(filter(None, remarks))),
        rows,
        _facts(entry) if entry.recipes else (),
        [replace(table, title="") if table.title == entry.title else table for table in entry.tables],
        next((_shown(figure) for figure in entry.figures if figure.is_locator), None),
    )


def _shown(figure: Figure, when: str = "") -> ReportFigure:
    caption = figure.caption[:1].upper() + figure.caption[1:] if figure.line else figure.caption
    return ReportFigure(figure.picture, ": ".join(filter(None, (when, caption))))


def _comparison_key(recipe: Recipe) -> str:
    if not (comparison := recipe.view.comparison) or not recipe.baseline:
        return ""
    if recipe.view.kind is not ViewKind.MAP:  # each pane, and a terrain, has its own title
        return ""
    before, after = f"{recipe.baseline} “{comparison.title}”", f"{recipe.world} “now”"
    if comparison.mode is CompareMode.DIFFERENCE:
        return f"The colours show the change from {before} to {after}."
    if not 0 < comparison.split < 1:
        return f"One side of a comparison: {before if comparison.split else after}."
    return f"The white line with the round handle divides a comparison: left is {before}, right is {after}."


def _facts(entry: Entry) -> Facts:
    """List an entry's world and place, which all its shots share."""
    first, views = entry.recipes[0], [recipe.view for recipe in entry.recipes]
    view, (x, z) = first.view, first.view.camera.block
    height = "" if view.y is None else f", y {block_text(view.y)}"
    issue, is_sheet = entry.issue, view.kind is ViewKind.BORDERS
    seam, files = (issue.seam, issue.files) if issue else (None, ())
    place = f"x {block_text(x)}, z {block_text(z)}{height}"
    picture = [
        ("Centre", place * (not is_sheet)),
        ("Scale", scale_text(view.camera.scale) * (not is_sheet)),
        ("View", _view_text(view)),
        ("Layers", ", ".join(dict.fromkeys(s.title for each in views for s in each.styles if s.visible))),
        ("Grids", ", ".join(dict.fromkeys(name for each in views for name in each.grids))),
    ]
    facts = [
        ("File" + "s" * (len(files) > 1), listed(files, _MOST_FILES) if files else ""),
        *([("Worst at", place), ("Extent", _extent(seam))] if seam else picture),
        ("World", f"{first.world}, content {first.world.digest[:8]}"),
        ("Seed", view.source.seed or ""),
        ("Raster", entry.raster),
        ("Knobs", _knobs(first)),
        ("Against", f"{view.comparison.title} ({view.comparison.mode})" if view.comparison else ""),
        *(
            (n.shape.capitalize(), f"{n.label} (x {block_text(n.x)}, z {block_text(n.z)})")
            for n in entry.marks
        ),
    ]
    return [fact for fact in facts if fact[1]]


def _view_text(view: ViewState) -> str:
    """Describe a view that is not the plain map."""
    parts = [f"panes of {view.panes.content}"] if view.kind is ViewKind.PANES else []
    if view.kind is ViewKind.TERRAIN:
        parts.append(f"3D, looking towards {view.orbit.turn:.0f}° and {view.orbit.tilt:.0f}° down")
    if light := view.light:
        parts.append(f"{'clay, ' * light.clay}light from {light.azimuth:.0f}°, {light.elevation:.0f}° high")
    return "; ".join(parts)


def _extent(seam: Seam) -> str:
    if not seam.extent:
        return ""
    x, z, width, height = seam.extent
    return "x {} to {}, z {} to {}".format(*map(block_text, (x, x + width - 1, z, z + height - 1)))


def _knobs(recipe: Recipe) -> str:
    return ", ".join(f"{name} = {value_text(value, 6)}" for name, value in recipe.view.source.knobs)
