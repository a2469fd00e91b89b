"""The status bar's buttons for the file that was last saved."""

from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from viewer.gui.tasks import delayed_call
from viewer.gui.widgets import STATUS_BUTTON_HEIGHT, row, small_button

_SHOWN_MS = 60_000


class SavedFile(QWidget):
    """Offers for a while to open a file that was just saved, or its folder, so that it can be sent on."""

    def __init__(self) -> None:
        super().__init__(visible=False)
        self._path = Path()
        self.open = small_button(
            "Open it", "Open the file that was saved", lambda: _open(self._path), "mdi6.open-in-new"
        )
        folder = small_button(
            "Its folder", "Open its folder", lambda: _open(self._path.parent), "mdi6.folder-outline"
        )
        for button in (self.open, folder):
            button.setFixedHeight(STATUS_BUTTON_HEIGHT)
        self.setLayout(row(self.open, folder))
        self._withdraw = delayed_call(self, _SHOWN_MS, self.hide)

    def offer(self, path: Path) -> None:
        self._path = path.absolute()
        self.show()
        self._withdraw.start()


def _open(path: Path) -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(path))
