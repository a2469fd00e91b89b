"""What is wrong with an input, where, and how badly."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from enum import StrEnum


class Severity(StrEnum):
    ERROR = "error"  # some or all values cannot be computed
    REFUSED = "refused"  # the meaning is plain and the map is shown, but the engine will not load it
    WARNING = "warning"


@dataclass(frozen=True)
class Problem:
    """`file` is relative to the world's folder wherever the world has one."""

    cause: str
    file: str = ""
    line: int | None = None
    severity: Severity = Severity.ERROR

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}" if self.place else self.cause


class InputError(ValueError):
    """Bad input. Its text is complete as it stands, so it is shown without a traceback."""

    def __init__(self, cause: str, file: str = "", line: int | None = None) -> None:
        super().__init__(cause, file, line)
        self.problem = Problem(cause, file, line)

    def __str__(self) -> str:
        return str(self.problem)


def did_you_mean(typed: str, known: Iterable[str]) -> str:
    """A hint to append to a message: "; did you mean 'x'?", or nothing."""
    by_lower_case = {name.lower(): name for name in known}
    close = get_close_matches(typed.lower(), by_lower_case, n=3)
    return f"; did you mean {' or '.join(repr(by_lower_case[name]) for name in close)}?" if close else ""
