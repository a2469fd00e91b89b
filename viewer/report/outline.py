"""What a report says, in order and in plain text. Each writer only gives it a form."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import NamedTuple

from viewer.core.table import Table
from viewer.core.wording import block_text, counted, scale_text, value_text
from viewer.report.command import render_command
from viewer.report.model import Entry, Figure, Issue, Report, Status, Topic
from viewer.scene.recipe import EDITS_LEFT_OUT, Recipe

_ON_FIRST_PAGE = 10
_TEASER = 240
_FIGURE = re.compile(r"[-+<]?\d[\d,.]*(e[-+]\d+)?%?|")
REOPENING = (
    "To reopen a shot, drop this file or the picture on the Seamscope window. "
    "Run the commands in a folder that holds this file and the world."
)

Facts = list[tuple[str, str]]


class Point(NamedTuple):
    """A line of the first page."""

    badge: str
    tone: str
    """"bad", "warn", "good" or "plain"."""
    text: str
    detail: str
    section: int | None
    """The number of the section that shows it."""


class Shown(NamedTuple):
    picture: str
    caption: str


@dataclass(frozen=True)
class Section:
    number: int
    title: str
    point: Point | None = None
    note: str = ""
    remark: str = ""
    rows: Sequence[Sequence[Shown]] = ()
    facts: Sequence[tuple[str, str]] = ()
    commands: Sequence[str] = ()
    tables: Sequence[Table] = ()


@dataclass(frozen=True)
class Outline:
    title: str
    byline: str
    verdict: str
    tone: str
    context: str
    points: Sequence[Point]
    sections: Sequence[Section]


def outline(report: Report, file: str) -> Outline:
    """`file` is the report's own name, for its commands."""
    shots = count(1)
    sections = [_section(number, entry, shots, file) for number, entry in enumerate(report.entries, 1)]
    pictured = {entry.issue: number for number, entry in enumerate(report.entries, 1)}
    points = [_point(issue, pictured.get(issue)) for issue in sorted(report.issues, key=_urgency)]
    context = [report.since, report.checked]
    if len(points) > _ON_FIRST_PAGE:
        rows = tuple((point.badge, f"{point.text}. {point.detail}".strip()) for point in points)
        sections.append(Section(len(sections) + 1, "All findings", tables=[Table("", ("", "Finding"), rows)]))
        context.append(
            f"The first {_ON_FIRST_PAGE} findings follow; section {len(sections)} has all {len(points)}."
        )
    if report.tables:
        sections.append(Section(len(sections) + 1, "Measurements", tables=report.tables))
    source = report.subject.view.source
    byline = [report.subject.world.name, f"seed {source.seed}" if source.seed else "", report.made]
    if report.checked and (source.knobs or report.subject.edits_left_out):
        context.append(f"It was measured with unsaved changes: {_knobs(report.subject) or 'script edits'}.")
    return Outline(
        report.title,
        " · ".join(filter(None, byline)),
        *_verdict(report),
        " ".join(filter(None, context)),
        [*points[:_ON_FIRST_PAGE], *(_remark(*each) for each in _own_words(report))],
        sections,
    )


def figure_columns(table: Table) -> list[bool]:
    """Which columns hold only figures, and so are set to the right."""
    return [
        all(_FIGURE.fullmatch(cell) for row in table.rows for cell in row[index : index + 1])
        for index in range(len(table.headings))
    ]


def _verdict(report: Report) -> tuple[str, str]:
    topics = Counter(issue.topic for issue in report.issues if issue.is_open)
    tone = "bad" if topics.keys() - {Topic.WARNING} else "warn" if topics else "good"
    if report.since and report.issues:
        statuses = Counter(issue.status for issue in report.issues)
        parts = [f"{statuses[status]:,} {status}" for status in reversed(Status) if statuses[status]]
        return f"The findings now: {_listed(parts)}.", tone
    notes = len(_own_words(report))
    if topics or notes:
        parts = [counted(topics[topic], topic) for topic in Topic if topics[topic]]
        parts += [f"{counted(notes, 'note')} from the author"] if notes else []
        return (
            f"{_listed(parts)} need{'s' * (topics.total() + notes == 1)} a look.",
            tone if topics else "plain",
        )
    if report.checked:
        return "Nothing wrong was found: no errors, no seams and no missed targets.", tone
    return "The author asks for a look at the following.", "plain"


def _listed(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(parts[:-1]), parts[-1])))


def _urgency(issue: Issue) -> tuple[bool, bool, int]:
    """Warnings come last even if open, or they would push what was fixed off the first page."""
    return issue.topic is Topic.WARNING, not issue.is_open, list(Topic).index(issue.topic)


def _own_words(report: Report) -> list[tuple[int, Entry]]:
    """The entries in which the author has written what is wrong, with their numbers."""
    return [
        (number, entry) for number, entry in enumerate(report.entries, 1) if entry.note and not entry.issue
    ]


def _remark(section: int, entry: Entry) -> Point:
    words = " ".join(entry.note.split())
    return Point("note", "plain", entry.title, words[:_TEASER] + "…" * (len(words) > _TEASER), section)


def _point(issue: Issue, section: int | None) -> Point:
    mild = issue.topic is Topic.WARNING or issue.status is Status.UNCHECKED
    tone = "good" if not issue.is_open else "warn" if mild else "bad"
    text = f"{issue.topic.capitalize()} – {issue.text}" if issue.status else issue.text
    detail = " ".join(filter(None, (issue.cause if issue.is_open else "", issue.remark)))
    return Point(issue.status or issue.topic, tone, text, detail, section)


def _section(number: int, entry: Entry, shots: Iterator[int], file: str) -> Section:
    rows: list[list[Shown]] = []
    commands, has_room = [], False
    for index, figure in enumerate(entry.figures):
        name = "Profile"
        if figure.recipe:
            name = f"Shot {(shot := next(shots))}"
            commands.append(render_command(figure, figure.recipe, file, shot))
        if earlier := entry.before[index : index + 1]:
            same = " (unchanged)" * (earlier[0].picture == figure.picture)
            pair = [_shown(earlier[0], "Before"), _shown(figure, f"After{same} · {name}")]
            rows += [pair] if figure.recipe else [pair[:1], pair[1:]]
        elif has_room and figure.recipe:
            rows[-1].append(_shown(figure, name))
            has_room = False
        else:
            rows.append([_shown(figure, name)])
            has_room = figure.recipe is not None
    return Section(
        number,
        entry.title or "Untitled",
        _point(entry.issue, None) if entry.issue else None,
        entry.note,
        " ".join([entry.remark, EDITS_LEFT_OUT * any(each.edits_left_out for each in entry.recipes)]).strip(),
        rows,
        _facts(entry.recipes) if entry.recipes else (),
        commands,
        [replace(table, title="") if table.title == entry.title else table for table in entry.tables],
    )


def _shown(figure: Figure, name: str) -> Shown:
    return Shown(figure.picture, f"{name}: {figure.caption}" if figure.caption else name)


def _facts(recipes: Sequence[Recipe]) -> Facts:
    """The shots of one entry share their world and place."""
    first, views = recipes[0], [recipe.view for recipe in recipes]
    view, (x, z) = first.view, first.view.camera.block
    height = "" if view.y is None else f", y {block_text(view.y)}"
    notes = (note for each in views for note in each.notes if note.label)
    facts = [
        ("World", f"{first.world.name} (content {first.world.digest[:8]})"),
        ("Seed", view.source.seed or ""),
        ("Centre", f"x {block_text(x)}, z {block_text(z)}{height}"),
        ("Scale", f"{scale_text(view.camera.scale)}, {first.width:,} × {first.height:,} pixels"),
        ("Layers", ", ".join(dict.fromkeys(s.title for each in views for s in each.styles if s.visible))),
        ("Grids", ", ".join(dict.fromkeys(name for each in views for name in each.grids))),
        ("Knobs", _knobs(first)),
        ("Against", f"{view.comparison.title} ({view.comparison.mode})" if view.comparison else ""),
        *((n.shape.capitalize(), f"{n.label} (x {block_text(n.x)}, z {block_text(n.z)})") for n in notes),
    ]
    return [fact for fact in facts if fact[1]]


def _knobs(recipe: Recipe) -> str:
    return ", ".join(f"{name} = {value_text(value, 6)}" for name, value in recipe.view.source.knobs)
