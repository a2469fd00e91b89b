"""Setting Python up to share a process with a window."""

import ctypes
import gc
import sys

from PySide6.QtCore import QObject, QTimer

# The GUI thread needs the GIL back after every call into Qt. By default it would wait 5 ms each time.
_GIL_TURN = 0.0003
_BEAT_MS = 200
_FULL_EVERY = 100  # beats
_MOST_ARENAS = -8  # a parameter of glibc's mallopt


class Housekeeping(QTimer):
    """Collects garbage on the GUI thread: a worker that happened to would destroy Qt's objects on its own.

    Its beat also lets Python notice Ctrl+C, which it does only while it runs.
    """

    def __init__(self, parent: QObject) -> None:
        """Before any worker starts."""
        super().__init__(parent, interval=_BEAT_MS)
        self._beats = self._modules = 0
        sys.setswitchinterval(_GIL_TURN)
        gc.disable()
        # glibc would keep what each thread has freed for that thread, and memory would creep up for hours.
        if sys.platform == "linux" and (tune := getattr(ctypes.CDLL(None), "mallopt", None)):
            tune(_MOST_ARENAS, 1)
        self.timeout.connect(self._collect)
        self.start()

    def _collect(self) -> None:
        self._beats += 1
        if len(sys.modules) > self._modules:
            self._modules = len(sys.modules)
            gc.freeze()  # modules and panels stay, and looking through them would cost several frames
        gc.collect(1 if self._beats % _FULL_EVERY else 2)
