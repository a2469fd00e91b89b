"""Setting Python up to share a process with a window."""

import ctypes
import gc
import sys
import time

from PySide6.QtCore import QObject, QTimer

# The GUI thread needs the GIL back after every call into Qt. By default it would wait 5 ms each time.
_GIL_TURN = 0.0003
_BEAT_MS = 200
# A full collection can take several frames, so it waits until the program has been at rest for a while.
_BUSY_SECONDS = 0.02  # of processor time in one beat
_REST_BEATS = 10
_MOST_BUSY_BEATS = 600  # without any rest, memory is still freed this often
_MOST_ARENAS = -8  # a parameter of glibc's mallopt


class GarbageCollector(QTimer):
    """Collects garbage on the GUI thread: a worker that happened to would destroy Qt's objects on its own.

    Its beat also lets Python notice Ctrl+C, which it does only while it runs.
    """

    def __init__(self, parent: QObject) -> None:
        """Start collecting. Call this before any worker starts, and before any world is open."""
        super().__init__(parent, interval=_BEAT_MS)
        self._busy_beats = self._rest_beats = 0
        self._clock = time.process_time()
        sys.setswitchinterval(_GIL_TURN)
        gc.disable()
        gc.freeze()  # the modules stay. Only now, since a frozen world would never be freed
        # glibc would keep what each thread has freed for that thread, and memory would creep up for hours.
        if sys.platform == "linux" and (tune := getattr(ctypes.CDLL(None), "mallopt", None)):
            tune(_MOST_ARENAS, 1)
        self.timeout.connect(self._collect)
        self.start()

    def _collect(self) -> None:
        busy = time.process_time() - self._clock > _BUSY_SECONDS
        self._busy_beats += busy
        self._rest_beats = 0 if busy else self._rest_beats + 1
        if self._rest_beats == _REST_BEATS or self._busy_beats >= _MOST_BUSY_BEATS:
            self._busy_beats = 0
            gc.collect()
        else:
            gc.collect(1)
        self._clock = time.process_time()
