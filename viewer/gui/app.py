"""Starting the window."""

import signal
import sys

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from viewer.gui.theme import apply_theme
from viewer.gui.window import MainWindow
from viewer.scene.settings import load_settings
from viewer.sources.source import Source

# The GUI thread needs the GIL back after every call into Qt. By default it would wait 5 ms each time.
GIL_TURN = 0.0003


def run(source: Source) -> None:
    """A source without locations means the last world."""
    sys.setswitchinterval(GIL_TURN)
    app = QApplication(["seamscope"])
    app.setApplicationName("Seamscope")
    app.setDesktopFileName("seamscope")
    settings = load_settings()
    apply_theme(app, settings.theme)
    window = MainWindow(settings)
    window.show()
    window.opening.open(source)

    for request in (signal.SIGINT, signal.SIGTERM):
        signal.signal(request, lambda *_: window.close())
    heartbeat = QTimer(interval=200)  # Python notices a signal only while it runs
    heartbeat.timeout.connect(lambda: None)
    heartbeat.start()
    app.exec()
