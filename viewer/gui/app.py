"""Starting the window as a program of its own, which owns the process."""

import signal

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

from viewer.app.settings import load_settings
from viewer.engines.source import Source
from viewer.gui.garbage_collection import GarbageCollector
from viewer.gui.theme import apply_theme
from viewer.gui.window import MainWindow

_END_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP")


def run(source: Source) -> None:
    """Show the window until it is closed. A source without locations means the last world."""
    app = QApplication(["seamscope", "-style", "Fusion"])
    app.setApplicationName("Seamscope")
    app.setDesktopFileName("seamscope")
    GarbageCollector(app)
    warnings: list[str] = []
    settings = load_settings(warnings)
    apply_theme(app, settings.theme)
    window = MainWindow(settings)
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
