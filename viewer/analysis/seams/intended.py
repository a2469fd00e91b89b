"""Seams that are there on purpose, kept in a small file beside the world so that checks pass."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass, replace
from difflib import SequenceMatcher
from functools import partial
from itertools import chain, repeat
from pathlib import Path
from typing import Annotated, Self

import tomlkit
from pydantic_core import ValidationError
from tomlkit.exceptions import ParseError, TOMLKitError

from viewer.analysis.seams.finding import Finding, worst_first
from viewer.analysis.seams.kinds import SeamKind
from viewer.analysis.seams.levels import found_level
from viewer.analysis.seams.plan import padded
from viewer.core.files import write_atomically
from viewer.core.grid import Area, GridLevel
from viewer.core.parsing import parse_grid
from viewer.core.problems import InputError
from viewer.core.stored import AsText, ExactInteger, Finite, Limit, as_plain, parse_plain

_VERSION = 1
_NEW_FILE = f"# Seams that are there on purpose. They are listed, but fail no check.\nversion = {_VERSION}\n"
_MOST_BYTES = 1 << 20
_GROWTH = 3  # a mark covers a seam up to this many times its size
_DRIFT = 16  # blocks by which a seam's ends may differ from one scan to the next
_WORLDWIDE = (SeamKind.SIGN_BREAK, SeamKind.PRECISION_LOSS)
# By a mark's kind: a short piece of a wall is taken for a clipped feature, and the rest are special cases.
_ALSO_COVERED = {
    SeamKind.WALL: (SeamKind.CLIPPED_FEATURE,),
    SeamKind.CLIPPED_FEATURE: (SeamKind.WALL,),
    SeamKind.SIGN_BREAK: (SeamKind.MIRROR,),
    SeamKind.STEP: (SeamKind.MISSING_HALO, SeamKind.CRACK),
}


def _shape(level: GridLevel) -> str:
    """A level's name may differ between scans, as when it is given in one and discovered in the next."""
    return found_level(level.pitch_x, level.pitch_z, level.offset_x, level.offset_z).name


@dataclass(frozen=True)
class Mark:
    """One intended seam: of a whole `grid`, or in an `area`, or with neither, wherever it shows."""

    layer: str
    kind: SeamKind
    size: Annotated[Finite, Limit(ge=0)]
    grid: Annotated[str, AsText(lambda text: _shape(parse_grid(text, ())))] | None = None
    area: tuple[ExactInteger, ExactInteger, ExactInteger, ExactInteger] | None = None
    """x, z, width and height."""
    cut_off: bool = False
    note: str = ""

    def __post_init__(self) -> None:
        if self.grid is None and self.area is None and self.kind not in _WORLDWIDE:
            raise ValueError("needs a grid or an area")

    @classmethod
    def of(cls, finding: Finding, note: str = "") -> Self:
        about = partial(cls, finding.layer, finding.kind, float(f"{finding.size:.3g}"), note=note)
        if finding.whole_grid and finding.level:
            return about(grid=_shape(finding.level))
        if finding.kind in _WORLDWIDE:
            return about()
        x, z, width, height = map(int, astuple(finding.extent))
        return about(area=(x, z, width, height), cut_off=bool(finding.cut_off))

    def covers(self, finding: Finding) -> bool:
        return finding.size <= _GROWTH * self.size and self.is_about(finding)

    def is_about(self, finding: Finding) -> bool:
        """Whether it is the same seam, whatever its size is now."""
        if finding.layer != self.layer or finding.kind not in (self.kind, *_ALSO_COVERED.get(self.kind, ())):
            return False
        if self.grid is not None:
            return finding.whole_grid and finding.level is not None and _shape(finding.level) == self.grid
        if self.area is None:
            return True
        shared = padded(Area(*self.area), _DRIFT).intersection(finding.extent)
        # A seam that was only partly in view when it was marked may prove longer.
        return shared == finding.extent or (self.cut_off and shared is not None)


def marks_file(world: Path) -> Path:
    """Where the marks of a pack, a tile folder or a lone raster are kept."""
    return world / "seamscope-seams.toml" if world.is_dir() else world.with_name(f"{world.name}.seams.toml")


def load_marks(path: Path) -> list[Mark]:
    """Empty if there is no such file."""
    return _read(path)[1]


def apply_marks(findings: Iterable[Finding], marks: Sequence[Mark]) -> list[Finding]:
    """The findings with `intended` set, and so in a new order."""
    return worst_first(
        replace(found, intended=any(mark.covers(found) for mark in marks)) for found in findings
    )


def mark(path: Path, finding: Finding, note: str = "") -> None:
    """Record that the seam is intended. If it has outgrown an earlier mark, that one's size is raised."""
    document, marks = _read(path)
    if any(known.covers(finding) for known in marks):
        return
    entry = as_plain(Mark.of(finding, note), defaults=False)
    if outgrown := [index for index, known in enumerate(marks) if known.is_about(finding)]:
        document["intended"][outgrown[0]].update(entry)
    else:
        document.setdefault("intended", tomlkit.aot()).append(entry)
    write_atomically(path, tomlkit.dumps(document).encode())


def unmark(path: Path, finding: Finding) -> None:
    """Remove every mark that covers the seam. Comments stay, since one may be about the next mark."""
    document, marks = _read(path)
    covering = [index for index, known in enumerate(marks) if known.covers(finding)]
    if not covering:
        return
    before = tomlkit.dumps(document)
    for index in reversed(covering):
        del document["intended"][index]
    write_atomically(path, _with_comments(before, tomlkit.dumps(document)).encode())


def _with_comments(before: str, after: str) -> str:
    """`after`, which is `before` less some lines, with those put back that were comments."""
    old, new = before.splitlines(keepends=True), after.splitlines(keepends=True)
    kept = []
    for change, start, stop, new_start, new_stop in SequenceMatcher(
        None, old, new, autojunk=False
    ).get_opcodes():
        kept += new[new_start:new_stop]
        if change != "equal":
            kept += (line for line in old[start:stop] if line.lstrip().startswith("#"))
    return "".join(kept)


def _read(path: Path) -> tuple[tomlkit.TOMLDocument, list[Mark]]:
    text = _text(path)
    try:
        document = tomlkit.parse(text)
    except TOMLKitError as error:
        line = error.line if isinstance(error, ParseError) else None
        raise InputError(f"is not valid TOML: {error}", str(path), line) from error
    content = document.unwrap()
    if content.pop("version", None) != _VERSION:
        raise InputError(
            f"must start with `version = {_VERSION}`; this Seamscope reads no other", str(path), 1
        )
    entries = content.pop("intended", [])
    if content or not isinstance(entries, list):
        stray = next(iter(content), "[intended]")
        raise InputError(
            f"may hold only a version and [[intended]] tables, not {stray!r}",
            str(path),
        )
    headers = [number for number, line in enumerate(text.split("\n"), 1) if re.match(r"\s*\[\[", line)]
    return document, [
        _mark(entry, path, line) for entry, line in zip(entries, chain(headers, repeat(None)), strict=False)
    ]


def _text(path: Path) -> str:
    try:
        if path.stat().st_size > _MOST_BYTES:
            raise InputError("is larger than 1 MB", str(path))
        if not path.is_file():  # a pipe or a device might never end
            raise InputError("is not a file", str(path))
        text = path.read_bytes().decode("utf-8-sig")
    except FileNotFoundError:
        return _NEW_FILE
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", str(path)) from error
    except UnicodeDecodeError as error:
        raise InputError("is not UTF-8 text; save it again as UTF-8", str(path)) from error
    return text if text.strip() else _NEW_FILE


def _mark(entry: object, path: Path, line: int | None) -> Mark:
    try:
        return parse_plain(Mark, entry)
    except ValidationError as error:
        first = error.errors()[0]
        key = first["loc"][0] if first["loc"] else "this mark"
        unknown = first["type"] == "unexpected_keyword_argument"
        cause = "is not a key of a mark" if unknown else first["msg"].removeprefix("Value error, ")
        raise InputError(f"{key}: {cause}", str(path), line) from error
