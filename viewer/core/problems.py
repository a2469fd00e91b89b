"""What is wrong with an input, where, and how badly."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from difflib import get_close_matches
from enum import StrEnum

SCRIPT_ERROR = "the script raises an error"
"""The cause that stands for a script's own message, where that is empty or may name a folder."""

CALLER_FAULT = "Raised by your function"
"""How the note begins that is added to an exception from a program's own code."""


class Severity(StrEnum):
    """How badly a problem affects its world."""

    ERROR = "error"  # some or all values cannot be computed
    REFUSED = "refused"  # the meaning is plain and the map is shown, but the engine will not load it
    WARNING = "warning"
    NOTE = "note"  # nothing is wrong, so it fails no check


@dataclass(frozen=True)
class Problem:
    """One fault of an input. Its `str` is for the user's own screen; files for others take `shared()`."""

    cause: str
    """Never names a folder outside the world. Text that may do so belongs in `detail`."""
    file: str = ""
    """Relative to the world's folder wherever the world has one."""
    line: int | None = None
    severity: Severity = Severity.ERROR
    detail: str = ""
    """What only the user may see: a path as it was written, a piece of a script, or a library's message."""

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file

    def shared(self) -> "Problem":
        """The problem as others may see it, without the user's folders."""
        return replace(self, file=shared_path(self.file), detail="")

    def __str__(self) -> str:
        text = f"{self.cause} ({self.detail})" if self.detail else self.cause
        return f"{self.place}: {text}" if self.place else text


class InputError(ValueError):
    """Bad input. Its text is complete as it stands, so it is shown without a traceback."""

    def __init__(self, cause: str, file: str = "", line: int | None = None, *, detail: str = "") -> None:
        super().__init__(cause, file, line)
        self.problem = Problem(cause, file, line, detail=detail)

    def __str__(self) -> str:
        return str(self.problem)


def warning(cause: str, file: str = "", detail: str = "") -> Problem:
    return Problem(cause, file, None, Severity.WARNING, detail)


def note(cause: str, file: str = "") -> Problem:
    return Problem(cause, file, None, Severity.NOTE)


def file_name(path: str) -> str:
    """The last part of a path that was written on any system."""
    return path.replace("\\", "/").rpartition("/")[2]


def has_folders(text: str) -> bool:
    """Whether a path, or free text that may quote one, has a folder separator of any system."""
    return file_name(text) != text


def pack_file_name(path: str) -> str:
    """The name of a script or JSON file, or "…" if the path's last part may be one of the user's folders."""
    is_file = path.lower().endswith((".lua", ".json")) or not has_folders(path)
    return file_name(path) if is_file else "…"


def shared_path(path: str) -> str:
    """A plain relative path or id as it is, and of any other path only the file's name."""
    is_rooted = path.startswith(("/", "~", "$", "%")) or ":/" in path
    return file_name(path) if is_rooted or "\\" in path or ".." in path.split("/") else path


def did_you_mean(typed: str, known: Iterable[str]) -> str:
    """A hint to append to a message: "; did you mean 'x'?", or nothing."""
    by_lower_case = {name.lower(): name for name in known}
    close = get_close_matches(typed.lower(), by_lower_case, n=3)
    return f"; did you mean {' or '.join(repr(by_lower_case[name]) for name in close)}?" if close else ""
