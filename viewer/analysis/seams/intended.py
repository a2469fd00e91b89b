"""Seams that are there on purpose, kept in a small file beside the world so that checks pass.

A mark still covers its seam if a later scan names it more exactly, such as a wall that proves to be a flipped
tile. A mark that names nothing in the world, or just misses a seam, gets a warning that says why.
"""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass, fields, replace
from difflib import SequenceMatcher
from functools import partial
from itertools import chain, repeat
from pathlib import Path
from typing import Annotated, NamedTuple, Self

import tomlkit
from pydantic import ConfigDict, Field, ValidationError, with_config
from tomlkit.exceptions import ParseError, TOMLKitError

from viewer.analysis.seams.finding import Finding, Scan, worst_first
from viewer.analysis.seams.kinds import SeamKind
from viewer.analysis.seams.levels import found_level
from viewer.analysis.seams.plan import padded
from viewer.core.files import read_text, write_atomically
from viewer.core.formatting import block_text, counted
from viewer.core.grid import Area, GridLevel
from viewer.core.layer import DIFFERENCE_PREFIX, EXPORT_PREFIX
from viewer.core.parsing import parse_grid
from viewer.core.problems import InputError, Problem, Severity, did_you_mean
from viewer.core.stored import ExactInteger, Finite, as_plain, as_text, parse_plain
from viewer.core.world import World

_VERSION = 1
_NEW_FILE = f"# Seams that are there on purpose. They are listed, but fail no check.\nversion = {_VERSION}\n"
_MOST_BYTES = 1 << 20
_GROWTH = 3  # a mark covers a seam up to this many times its size
_DRIFT = 16  # blocks by which a seam's ends may differ from one scan to the next
_WORLDWIDE = (SeamKind.SIGN_BREAK, SeamKind.PRECISION_LOSS)
_UNNAMED = (SeamKind.WALL, SeamKind.CLIPPED_FEATURE, SeamKind.EDGE_MISMATCH, SeamKind.STEP)
_ONE_FILE = (SeamKind.STEP, SeamKind.MIRROR, SeamKind.TRANSPOSED, SeamKind.FLIPPED_CHANNEL)
_LOCAL = (
    SeamKind.WALL,
    SeamKind.CLIPPED_FEATURE,
    SeamKind.WRAPPED_EDGE,
    SeamKind.SIGN_BREAK,
    SeamKind.DIAGONAL,
)
_HALOS = (SeamKind.MISSING_HALO, SeamKind.MISSING_HALO_IN_NORMALS)
# By a mark's kind, the more exact names that the same seam may get with more in view, or in a later release.
_ALSO_COVERED = {
    SeamKind.WALL: (*_LOCAL, *_HALOS),
    SeamKind.CLIPPED_FEATURE: _LOCAL,
    SeamKind.SIGN_BREAK: (SeamKind.MIRROR,),
    SeamKind.STEP: (*_HALOS, SeamKind.CRACK, SeamKind.CLIPPED_FEATURE, SeamKind.EDGE_MISMATCH, SeamKind.LOD),
    SeamKind.EDGE_MISMATCH: (*_ONE_FILE, *_HALOS, SeamKind.LOD),
    SeamKind.DUPLICATED_EDGE: (SeamKind.MISSING_HALO_IN_NORMALS, SeamKind.CRACK),
    SeamKind.MISSING_HALO: _HALOS,
}


def _shape(level: GridLevel) -> str:
    """A level's name may differ between scans, as when it is given in one and discovered in the next."""
    return found_level(level.pitch_x, level.pitch_z, level.offset_x, level.offset_z).name


def _own_name(layer: str) -> str:
    """A raster has one file of marks, whether it is opened alone or laid over its pack."""
    return layer.removeprefix(EXPORT_PREFIX)


@with_config(ConfigDict(extra="forbid"))
@dataclass(frozen=True)
class IntendedSeam:
    """One intended seam: of a whole `grid`, or in an `area`, or with neither, wherever it shows."""

    layer: str
    kind: SeamKind
    size: Annotated[Finite, Field(ge=0)]
    grid: Annotated[str, as_text(lambda text: _shape(parse_grid(text, ())))] | None = None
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
        if not self.is_in_layer_of(finding) or not self.is_kind_of(finding):
            return False
        if self.grid is not None:
            return finding.whole_grid and self._is_on_grid_of(finding)
        if self.area is None:
            return True
        shared = padded(Area(*self.area), _DRIFT).intersection(finding.extent)
        # A seam that was only partly in view when it was marked may prove longer.
        return shared == finding.extent or (self.cut_off and shared is not None)

    def is_in_layer_of(self, finding: Finding) -> bool:
        """Whether it names the finding's layer, another channel that shows it, or their picture."""
        names = (finding.layer, *finding.also_in, re.sub(r"\.[rgba]$", "", finding.layer))
        return _own_name(self.layer) in map(_own_name, names)

    def is_kind_of(self, finding: Finding) -> bool:
        if finding.kind is SeamKind.UNKNOWN:
            return self.kind is not SeamKind.CREASE
        if finding.blame and finding.kind in _ONE_FILE and self.kind in _LOCAL:
            return True  # the wall around a tile, which is now put down to its file
        return finding.kind in (self.kind, *_ALSO_COVERED.get(self.kind, ()))

    def why_not(self, finding: Finding) -> str:
        """Say why it does not cover a finding that it was probably meant for. Otherwise it says nothing."""
        seam = f"the {finding.kind} at x {block_text(finding.x)}, z {block_text(finding.z)}"
        if self.is_about(finding):
            return f"{seam} has grown to {finding.size:.3g}, more than {_GROWTH} times its size"
        if not (self.is_in_layer_of(finding) and self._is_on_grid_of(finding)):
            return ""
        if finding.whole_grid:
            return f"its kind is {self.kind}, but the seam on that grid is of the kind {finding.kind}"
        edges = counted(finding.edges, "edge")
        return (
            f"`grid` stands for a fault of the whole grid, but {seam} lies on {edges} "
            f"only. Give `area = {json.dumps(list(map(str, astuple(finding.extent))))}` instead"
        )

    def _is_on_grid_of(self, finding: Finding) -> bool:
        return finding.level is not None and _shape(finding.level) == self.grid


def marks_file(world: Path) -> Path:
    """Where the marks of a pack, a tile folder or a lone raster are kept."""
    return world / "seamscope-seams.toml" if world.is_dir() else world.with_name(f"{world.name}.seams.toml")


def load_marks(path: Path, world: World | None = None) -> list[IntendedSeam]:
    """The marks in a file; none if there is no such file. A grid's name needs the world."""
    return list(_read(path, world).marks.values())


def with_marks(found: Scan, world: World) -> Scan:
    """Set `intended` on the seams that the world's owner has marked, and warn of marks that miss their aim.

    A mark that names a missing layer is no error, since the layer may only be missing from this export.
    """
    if not world.path:
        return replace(found, findings=tuple(worst_first(found.findings)))
    contents = _read(path := marks_file(world.path), world)
    findings = apply_marks(found.findings, list(contents.marks.values()))
    problems = list(contents.problems)
    for index, known in contents.marks.items():
        reasons = (known.why_not(each) for each in findings if not each.intended)
        if not any(map(known.covers, findings)) and (cause := next(filter(None, reasons), "")):
            problems.append(_unused(cause, path, contents.lines[index]))
    return replace(found, findings=tuple(findings), problems=tuple(problems))


def apply_marks(findings: Iterable[Finding], marks: Sequence[IntendedSeam]) -> list[Finding]:
    """The findings with `intended` set, and so in a new order."""
    return worst_first(
        replace(found, intended=any(mark.covers(found) for mark in marks)) for found in findings
    )


def mark(path: Path, finding: Finding, note: str = "", world: World | None = None) -> None:
    """Record that the seam is intended. If it has outgrown an earlier mark, that one's size is raised."""
    document, marks, *_ = _read(path, world)
    if any(known.covers(finding) for known in marks.values()):
        return
    entry = as_plain(IntendedSeam.of(finding, note), defaults=False)
    if outgrown := [index for index, known in marks.items() if known.is_about(finding)]:
        entry.pop("grid", None)  # the same grid, which keeps the name that it was given
        document["intended"][outgrown[0]].update(entry)
    else:
        document.setdefault("intended", tomlkit.aot()).append(entry)
    write_atomically(path, tomlkit.dumps(document).encode())


def unmark(path: Path, finding: Finding, world: World | None = None) -> None:
    """Remove every mark that covers the seam. Comments stay, since one may be about the next mark."""
    document, marks, *_ = _read(path, world)
    covering = [index for index, known in marks.items() if known.covers(finding)]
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


class _Contents(NamedTuple):
    document: tomlkit.TOMLDocument
    marks: dict[int, IntendedSeam]
    """By their place among the file's tables."""
    problems: list[Problem]
    lines: dict[int, int | None]


def _read(path: Path, world: World | None) -> _Contents:
    text = read_text(path, _MOST_BYTES) if path.exists() else ""
    text = text if text.strip() else _NEW_FILE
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
        raise InputError(f"may hold only a version and [[intended]] tables, not {stray!r}", str(path))
    headers = [number for number, line in enumerate(text.split("\n"), 1) if re.match(r"\s*\[\[", line)]
    contents = _Contents(document, {}, [], {})
    for index, (entry, line) in enumerate(zip(entries, chain(headers, repeat(None)), strict=False)):
        if world and isinstance(entry, dict) and (cause := _resolve(entry, world)):
            contents.problems.append(_unused(cause, path, line))
        else:
            contents.marks[index], contents.lines[index] = _mark(entry, path, line), line
    return contents


def _unused(cause: str, path: Path, line: int | None) -> Problem:
    return Problem(f"this mark is unused: {cause}", path.name, line, Severity.WARNING)


def _resolve(entry: dict[str, object], world: World) -> str:
    """Put a grid's pitch in place of its name. Returns why the entry fits no seam of this world, if so."""
    names = [_own_name(name) for name in (*world.layers, *world.broken)]
    layer = entry.get("layer")
    if isinstance(layer, str) and _own_name(layer).removeprefix(DIFFERENCE_PREFIX) not in names:
        return f"there is no layer {layer!r}{did_you_mean(layer, names)}"
    if isinstance(grid := entry.get("grid"), str):
        try:
            entry["grid"] = _shape(parse_grid(grid, world.grids))
        except InputError as error:
            return error.problem.cause
    return ""


def _mark(entry: object, path: Path, line: int | None) -> IntendedSeam:
    try:
        return parse_plain(IntendedSeam, entry)
    except ValidationError as error:
        first = error.errors()[0]
        key = first["loc"][0] if first["loc"] else "this mark"
        unknown = first["type"] == "unexpected_keyword_argument"
        cause = "is not a key of a mark" if unknown else first["msg"].removeprefix("Value error, ")
        if key == "kind" and isinstance(kind := first["input"], str) and not unknown:
            hint = did_you_mean(kind, map(str, SeamKind)) or f"; the kinds are {', '.join(SeamKind)}"
            cause = f"there is no kind {kind!r}{hint}"
        elif unknown:
            cause += did_you_mean(str(key), (field.name for field in fields(IntendedSeam)))
        raise InputError(f"{key}: {cause}", str(path), line) from error
