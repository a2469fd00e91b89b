"""Slow work, kept off the GUI thread."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from threading import Event
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from viewer.app.log import LOG, failure_text
from viewer.core.problems import InputError
from viewer.core.progress import Cancelled, Progress, cancel_when

T = TypeVar("T")
_REPORT_EVERY = 0.05  # seconds


def as_input_error(error: Exception) -> InputError:
    """Turn an exception into a message for the user. Anything but bad input is our fault, and is logged."""
    if isinstance(error, InputError):
        return error
    LOG.error("A task failed", exc_info=error)
    return InputError(failure_text(error))


def delayed_call(parent: QObject, milliseconds: int, act: Callable[[], object]) -> QTimer:
    """Return a timer that calls `act` once, this long after it was last started."""
    timer = QTimer(parent, singleShot=True, interval=milliseconds)
    timer.timeout.connect(act)
    return timer


@dataclass
class _Job:
    work: Callable[[Progress], Any]
    done: Callable[[Any], object]
    cancelled: Event = field(default_factory=Event)
    reported: float = 0.0
    doing: str = ""


class Runner(QObject):
    """Runs one job at a time, and of those that wait only the latest. Results arrive on the GUI thread."""

    progressed = Signal(float, str)
    failed = Signal(object)
    """A job raised this `InputError`."""
    worked = Signal()
    """A job's work is over; its result comes next."""
    idle = Signal()
    _to_gui = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._running: _Job | None = None
        self._waiting: _Job | None = None
        self._thread = ThreadPoolExecutor(1)  # kept, since starting one waits for a free core
        self._closed = False
        self._to_gui.connect(self._call)

    @property
    def busy(self) -> bool:
        return self._running is not None

    def start(
        self, work: Callable[[Progress], T], done: Callable[[T], object], *, interrupt: bool = True
    ) -> None:
        """Run `work`, then `done`. Without `interrupt` a running job still delivers, as a drag needs."""
        if interrupt:
            self.cancel()
        self._waiting = _Job(work, done)
        if not self._running:
            self._begin()

    def cancel(self) -> None:
        self._waiting = None
        if self._running:
            self._running.cancelled.set()

    def close(self) -> None:
        self.cancel()
        self._closed = True
        self._thread.shutdown()

    def _begin(self) -> None:
        self._running, self._waiting = None if self._closed else self._waiting, None
        if self._running:
            self._thread.submit(self._work, self._running)
        else:
            self.idle.emit()

    def _work(self, job: _Job) -> None:
        deliver: Callable[[], object] | None = None
        cancel_when(job.cancelled.is_set)
        try:
            deliver = partial(job.done, job.work(partial(self._report, job)))
        except Cancelled:
            job.cancelled.set()
        except Exception as error:
            deliver = partial(self.failed.emit, as_input_error(error))
        self._to_gui.emit(partial(self._finish, job, deliver))

    def _report(self, job: _Job, done: float, doing: str) -> None:
        if job.cancelled.is_set():
            raise Cancelled
        if (now := time.monotonic()) - job.reported > _REPORT_EVERY or not (done or doing == job.doing):
            job.reported, job.doing = now, doing
            self.progressed.emit(done, doing)

    def _finish(self, job: _Job, deliver: Callable[[], object] | None) -> None:
        self.worked.emit()
        try:
            if deliver and not job.cancelled.is_set():
                deliver()
        finally:
            self._begin()

    def _call(self, function: Callable[[], object]) -> None:
        function()
