"""Starting the window as a program of its own, which owns the process."""

import signal
from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from viewer.app.settings import load_settings
from viewer.engines.source import Source
from viewer.gui.garbage_collection import GarbageCollector
from viewer.gui.theme import apply_theme
from viewer.gui.window import MainWindow

_END_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP")


class Application(QApplication):
    """The application, which also takes the files that the Finder sends as events and not as arguments."""

    def __init__(self) -> None:
        super().__init__(["seamscope", "-style", "Fusion"])
        self.setApplicationName("Seamscope")
        self.setDesktopFileName("seamscope")
        self.open_file: Callable[[str], object] = lambda path: None

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self.open_file(event.file())
            return True
        return super().event(event)


def run(source: Source) -> None:
    """Show the window until it is closed. A source without locations means the last world."""
    app = Application()
    GarbageCollector(app)
    warnings: list[str] = []
    settings = load_settings(warnings)
    apply_theme(app, settings.theme)
    window = MainWindow(settings)
    app.open_file = window.opening.receive
    open_window(window, source, warnings)

    for request in signal.Signals:
        if request.name in _END_SIGNALS and signal.getsignal(request) is not signal.SIG_IGN:  # as under nohup
            signal.signal(request, lambda *_: QTimer.singleShot(0, app.exit))  # which also ends any dialog
    app.exec()
    window.shut_down()


def open_window(window: MainWindow, source: Source, warnings: list[str]) -> None:
    """Put a new window on the screen, and begin to open its world."""
    if window.size() == window.screen().availableSize():  # or its frame would reach past the screen
        window.setWindowState(Qt.WindowState.WindowMaximized)
    window.show()
    window.warn(*warnings)
    window.opening.open(source)
