"""Help > Open the log, and the banner that tells of an unexpected exception."""

import logging
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Qt, QUrl, Signal
from PySide6.QtGui import QDesktopServices

from viewer.app.log import UNCAUGHT, failure_text, log_file
from viewer.core.problems import InputError, Problem
from viewer.gui.shell import Shell

_HEADING = "Something went wrong. Save your work; Help > Open the log has the details."


class _Forwarder(logging.Handler):
    def __init__(self, tell: Callable[[str], object]) -> None:
        super().__init__()
        self._tell = tell

    def emit(self, record: logging.LogRecord) -> None:
        if record.exc_info and (error := record.exc_info[1]):
            self._tell(failure_text(error))


class LogViewing(QObject):
    """Opens the log on request, and shows uncaught exceptions in the banner."""

    _failed = Signal(str)

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shell = shell
        shell.add_action("Help", "Open the log", "", "Show the record of errors and crashes", self._open)
        self._failed.connect(self._tell, Qt.ConnectionType.QueuedConnection)  # any thread may fail
        forwarder = _Forwarder(self._failed.emit)
        UNCAUGHT.addHandler(forwarder)
        self.destroyed.connect(partial(_remove, forwarder))

    def _open(self) -> None:
        if not (file := log_file()).is_file():
            raise InputError("there is no log, since its folder cannot be written", str(file))
        if not QDesktopServices.openUrl(QUrl.fromLocalFile(file.absolute())):
            raise InputError("no program is set up to open it; open it in a text editor", str(file))
        self._shell.say(f"The log is {file}")

    def _tell(self, text: str) -> None:
        banner = self._shell.banner
        # Showing it again would repaint the map, which may be what failed.
        if banner.isHidden() or banner.details.toPlainText() != text:
            banner.tell(_HEADING, [Problem(text)])


def _remove(forwarder: _Forwarder, *_: object) -> None:
    UNCAUGHT.removeHandler(forwarder)
