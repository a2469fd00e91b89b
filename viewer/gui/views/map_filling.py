"""The status bar's progress and Cancel button for a map that is slow to fill in."""

from PySide6.QtCore import QObject, Signal

from viewer.render.frames import Frame


class MapFilling(QObject):
    """Reports like a `Runner`. Once cancelled, it holds the map's jobs back until the view changes."""

    progressed = Signal(float, str)
    worked = Signal()
    stopped = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._view: object = None
        self._is_cancelled = False

    def goes_on(self, view: object, frame: Frame, is_slow: bool) -> bool:
        """Report on the latest frame of a view, and return whether its missing tiles are still wanted."""
        self._is_cancelled, self._view = self._is_cancelled and view == self._view, view
        if is_slow and frame.done < 1 and not (frame.failed or self._is_cancelled):
            self.progressed.emit(frame.done, "Filling in the map")
        else:
            self.worked.emit()
        return not self._is_cancelled

    def cancel(self) -> None:
        self._is_cancelled = True
        self.stopped.emit()

    def resume(self) -> None:
        self._is_cancelled = False
