"""Setting Python up to share a process with a window."""

import ctypes
import gc
import sys

from PySide6.QtCore import QObject, QTimer

# The GUI thread needs the GIL back after every call into Qt. By default it would wait 5 ms each time.
_GIL_TURN = 0.0003
_BEAT_MS = 200
_FULL_EVERY, _TRIM_EVERY = 100, 20  # beats
# glibc keeps what each thread has freed, which over an hour of work adds up to hundreds of megabytes.
_TRIM = getattr(ctypes.CDLL(None), "malloc_trim", None) if sys.platform == "linux" else None


class Housekeeping(QTimer):
    """Collects garbage on the GUI thread: a worker that happened to would destroy Qt's objects on its own.

    Its beat also lets Python notice Ctrl+C, which it does only while it runs.
    """

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, interval=_BEAT_MS)
        self._beats = 0
        sys.setswitchinterval(_GIL_TURN)
        gc.disable()
        gc.freeze()  # the modules and the window stay, and looking through them would cost several frames
        self.timeout.connect(self._collect)
        self.start()

    def _collect(self) -> None:
        self._beats += 1
        gc.collect(1 if self._beats % _FULL_EVERY else 2)
        if _TRIM and self._beats % _TRIM_EVERY == 1:  # never in the same beat as a full collection
            _TRIM(0)
