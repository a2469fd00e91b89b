"""The log file, which records unexpected exceptions and crashes. Only the program itself starts it."""

import faulthandler
import logging
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from io import TextIOWrapper
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from viewer.core.paths import log_folder
from viewer.core.problems import CALLER_FAULT

MAX_BYTES = 500_000
LOG = logging.getLogger("seamscope")
UNCAUGHT = LOG.getChild("uncaught")
"""Gets the exceptions that nothing caught, so the user has not been told of them."""


def log_file() -> Path:
    return log_folder() / "seamscope.log"


def failure_text(error: BaseException) -> str:
    """Describes an unexpected exception to the user, in one line."""
    notes = (note for note in getattr(error, "__notes__", ()) if note.startswith(CALLER_FAULT))
    return " ".join(f"{next(notes, 'Seamscope itself failed')}: {type(error).__name__}: {error}".split())


class _LogFile(RotatingFileHandler):
    """The rotating log file, which also records crashes unless `faulthandler` is already on."""

    def __init__(self) -> None:
        self._records_crashes = not faulthandler.is_enabled()
        log_folder().mkdir(parents=True, exist_ok=True)
        super().__init__(log_file(), "a", MAX_BYTES, 1, "utf-8", errors="backslashreplace")
        self.setFormatter(logging.Formatter("%(asctime)s [%(process)d] %(levelname)s %(message)s"))

    def _open(self) -> TextIOWrapper:
        stream = super()._open()
        if self._records_crashes:
            faulthandler.enable(stream)
        return stream

    def close(self) -> None:
        if self._records_crashes:
            faulthandler.disable()
        with suppress(OSError):
            super().close()

    def handleError(self, record: logging.LogRecord) -> None:
        """Drops the record, since a full disk must not disturb the work."""


@contextmanager
def logging_to_file(command: str) -> Iterator[None]:
    """Logs to the file if it can be written. Errors also go to stderr, if there is one."""
    with ExitStack() as undo:
        terminal = logging.StreamHandler() if sys.stderr else logging.NullHandler()
        terminal.setLevel(logging.ERROR)
        handlers: list[logging.Handler] = [terminal]
        with suppress(OSError):
            handlers.append(_LogFile())
        for handler in handlers:
            LOG.addHandler(handler)
            undo.callback(handler.close)
            undo.callback(LOG.removeHandler, handler)
        for module, name, hook in (
            (sys, "excepthook", _log_uncaught),
            (threading, "excepthook", _log_in_thread),
            (sys, "unraisablehook", _log_unraisable),
        ):
            undo.callback(setattr, module, name, getattr(module, name))
            setattr(module, name, hook)
        LOG.setLevel(logging.INFO)
        LOG.info("Started %s, with Python %s on %s", command, sys.version.split()[0], sys.platform)
        yield


def _log_uncaught(kind: type[BaseException], error: BaseException | None, _: TracebackType | None) -> None:
    if issubclass(kind, Exception):
        UNCAUGHT.error("Uncaught exception", exc_info=error)


def _log_in_thread(failure: threading.ExceptHookArgs) -> None:
    _log_uncaught(failure.exc_type, failure.exc_value, failure.exc_traceback)


def _log_unraisable(failure: "sys.UnraisableHookArgs") -> None:
    if issubclass(failure.exc_type, Exception):
        LOG.error(failure.err_msg or "Ignored exception", exc_info=failure.exc_value)
