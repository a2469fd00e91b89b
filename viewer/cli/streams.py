"""Stdout and stderr that may be missing, on a full disk, or piped to a program that has ended."""

import errno
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from io import TextIOWrapper
from pathlib import Path
from typing import IO, Any


class OutputError(Exception):
    """Stdout cannot be written. It is no `OSError`, since Typer and Rich turn those into exit status 1."""

    def __init__(self, error: OSError) -> None:
        super().__init__(f"the output cannot be written: {error.strerror or error}")
        self.is_closed_pipe = error.errno in (errno.EPIPE, errno.EINVAL)  # Windows gives the second


class _Guarded:
    """A stream that discards everything after its first failure. If it is `essential`, that one raises."""

    def __init__(self, stream: IO[Any], essential: bool) -> None:
        self._stream, self._essential = stream, essential

    def __getattr__(self, name: str) -> Any:
        found = getattr(self._stream, name)
        return _Guarded(found, self._essential) if name == "buffer" else found

    def write(self, content: Any) -> int:
        if content != "":  # Typer tries a stream with this, and would swallow its one failure
            self._attempt(lambda: self._stream.write(content))
        return len(content)

    def flush(self) -> None:
        self._attempt(self._stream.flush)

    def _attempt(self, act: Callable[[], object]) -> None:
        try:
            act()
        except OSError as error:
            with Path(os.devnull).open("wb") as nowhere:  # or Python's own flush at exit would fail again
                os.dup2(nowhere.fileno(), self._stream.fileno())
            if self._essential:
                raise OutputError(error) from error


@contextmanager
def guarded_streams() -> Iterator[None]:
    """Guard the streams: a failure of stdout raises `OutputError`, and one of stderr is passed over."""
    if isinstance(sys.stdout, TextIOWrapper):  # a pipe on Windows lacks most letters
        sys.stdout.reconfigure(errors="backslashreplace")
    with (
        Path(os.devnull).open("w", encoding="utf-8", errors="replace") as nowhere,
        redirect_stdout(_Guarded(sys.stdout or nowhere, essential=True)),
        redirect_stderr(_Guarded(sys.stderr or nowhere, essential=False)),
    ):
        yield
