"""Starting the window."""

import signal

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from viewer.gui.housekeeping import Housekeeping
from viewer.gui.theme import apply_theme
from viewer.gui.window import MainWindow
from viewer.scene.settings import load_settings
from viewer.sources.source import Source


def run(source: Source) -> None:
    """A source without locations means the last world."""
    app = QApplication(["seamscope", "-style", "Fusion"])
    app.setApplicationName("Seamscope")
    app.setDesktopFileName("seamscope")
    Housekeeping(app)
    settings = load_settings()
    apply_theme(app, settings.theme)
    window = MainWindow(settings)
    if window.size() == window.screen().availableSize():  # or its frame would reach past the screen
        window.setWindowState(Qt.WindowState.WindowMaximized)
    window.show()
    window.opening.open(source)

    for request in (signal.SIGINT, signal.SIGTERM):
        signal.signal(request, lambda *_: window.close())
    app.exec()
