"""A report as Markdown for an issue tracker, with its pictures and its recipe in a folder beside it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote, unquote

from viewer.core.files import write_atomically, writing
from viewer.core.listing import entries, matching
from viewer.core.problems import InputError
from viewer.core.table import Table
from viewer.render.recipe import to_json
from viewer.report.model import MAX_MANIFEST_BYTES, MAX_REPORT_BYTES, ImageStore, Report, picture_name
from viewer.report.outline import (
    REOPENING,
    Outline,
    ReportFigure,
    ReportSection,
    SummaryLine,
    figure_columns,
    outline,
)

_MARKUP = re.compile(r"[\\`*_\[\]<>|&~$#]|^[-+=]")
_LIST_NUMBER = re.compile(r"^\d+(?=[.)](?: |$))")
_NAME = re.compile(r"[0-9a-f]{16}\.(?:png|json)")
_LINK = re.compile(rf"\]\(([\w%.~-]+-files)/({_NAME.pattern})\)")


def write(report: Report, images: ImageStore, path: Path) -> None:
    """Write the report. The text goes last and replaces the first file, so a failure loses nothing."""
    folder, manifest = path.with_name(f"{path.stem}-files"), to_json(report).encode()
    recipe = _name_for(manifest, ".json")
    files = {folder / name: images[name] for name in report.pictures} | {folder / recipe: manifest}
    new = [file for file in files if not file.is_file()]
    link = quote(folder.name, errors="replace")
    blocks = [*_blocks(outline(report, path.name), link), f"[Recipe]({link}/{recipe})\n"]
    try:
        with writing(folder):
            folder.mkdir(exist_ok=True)
        for file, content in files.items():
            write_atomically(file, content)
        write_atomically(path, "\n\n".join(filter(None, blocks)).encode(errors="replace"))
    except BaseException:
        with suppress(OSError):
            for file in new:
                file.unlink(missing_ok=True)
            folder.rmdir()
        raise
    _remove_unused(folder, {file.name for file in files} | _linked_from_others(path))


def read(path: Path) -> tuple[bytes | None, list[bytes]]:
    """Reads only files that are named as `write` names them, in a folder right beside it."""
    links = _LINK.findall(path.read_text(encoding="utf-8", errors="replace"))
    files = [path.with_name(unquote(folder)) / name for folder, name in dict.fromkeys(links)]
    files = [file for file in files if file.is_file() and not file.is_symlink()]
    if sum(file.stat().st_size for file in files) > MAX_REPORT_BYTES:
        raise InputError(f"its pictures are larger than the limit of {MAX_REPORT_BYTES >> 20} MB", str(path))
    manifest = next((file.read_bytes() for file in files if file.suffix == ".json"), None)
    if links and not manifest:
        raise InputError(
            f"its recipe is missing from the folder {unquote(links[-1][0])!r} beside it", str(path)
        )
    return manifest, [file.read_bytes() for file in files if file.suffix == ".png"]


def _name_for(content: bytes, suffix: str) -> str:
    return picture_name(content).removesuffix(".png") + suffix


def _linked_from_others(report: Path) -> set[str]:
    """The pictures and recipes that other Markdown files beside the report use, as a renamed one does."""
    names: set[str] = set()
    for file in matching(report.parent, "*.[mM][dD]"):
        with suppress(OSError):
            if file.is_file() and not file.samefile(report) and file.stat().st_size <= MAX_MANIFEST_BYTES:
                names.update(_NAME.findall(file.read_text(encoding="utf-8", errors="replace")))
    return names


def _remove_unused(folder: Path, used: set[str]) -> None:
    """Removes what earlier reports left. A file is ours only if its name is the hash of its content."""
    try:
        for file in entries(folder):
            if file.name not in used and _is_ours(file):
                file.unlink(missing_ok=True)
    except OSError as error:
        cause = f"the report is written, but the earlier one's files cannot be removed: {error.strerror}"
        raise InputError(cause, str(folder)) from error


def _is_ours(file: Path) -> bool:
    if not _NAME.fullmatch(file.name) or file.is_symlink() or not file.is_file():
        return False
    return file.stat().st_size <= MAX_REPORT_BYTES and file.name == _name_for(file.read_bytes(), file.suffix)


def _blocks(outline: Outline, folder: str) -> Iterator[str]:
    yield from (f"# {_text(outline.title)}", _text(outline.byline), f"**{_text(outline.verdict)}**")
    yield _text(outline.since)
    if outline.overview:
        yield _pictures([outline.overview], folder)
    yield "\n".join(f"- {_point(point)}" for point in outline.points)
    yield _text(outline.scope)
    for section in outline.sections:
        yield from _section(section, folder)
    if outline.commands:
        yield from ("## Appendix: commands", REOPENING)
    for title, command in outline.commands:
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", command))])
        yield from (_text(title), f"{fence}\n{command}\n{fence}")


def _section(section: ReportSection, folder: str) -> Iterator[str]:
    yield f"## {section.number}. {_text(section.title)}"
    yield from (_point(section.point) if section.point else "", _text(section.note), _text(section.remark))
    for row in [*section.rows, *([[section.locator]] if section.locator else [])]:
        yield _pictures(row, folder)
    yield "\n".join(f"- **{name}:** {_text(value)}" for name, value in section.facts)
    for table in section.tables:
        yield from (f"### {_text(table.title)}" * bool(table.title), _table(table), _text(table.note))


def _pictures(row: Sequence[ReportFigure], folder: str) -> str:
    pictures = [f"![{_text(shown.caption)}]({folder}/{shown.picture})" for shown in row]
    if not any(shown.caption for shown in row):
        return " ".join(pictures)
    return _grid([[_text(shown.caption) for shown in row], ["---"] * len(row), pictures])


def _point(point: SummaryLine) -> str:
    number, detail = f"{point.section} · " if point.section else "", _text(point.detail)
    return f"**{number}{point.badge.capitalize()}:** {_text(point.text)}{'<br>' * bool(detail)}{detail}"


def _table(table: Table) -> str:
    rule = ["--:" if is_figure else "---" for is_figure in figure_columns(table)]
    headings, *rows = (list(map(_text, row)) for row in (table.headings, *table.rows))
    return _grid([headings, rule, *rows])


def _grid(rows: Sequence[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _text(text: str) -> str:
    """Put text on one line, with nothing in it that Markdown would act on."""
    lines = (_MARKUP.sub(r"\\\g<0>", line.strip()) for line in text.splitlines())
    return "<br>".join(_LIST_NUMBER.sub(r"\g<0>\\", line) for line in lines)
