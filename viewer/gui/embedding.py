"""Opening the window inside another program. Unlike `gui.app`, this leaves the process as it finds it."""

import locale
import sys
import threading
from collections.abc import Callable

from PySide6.QtCore import QEvent, QEventLoop, Qt, QThread, QTimer
from PySide6.QtWidgets import QApplication

from viewer.app.settings import load_settings
from viewer.core.problems import InputError
from viewer.engines.source import Source
from viewer.gui.app import open_window
from viewer.gui.window import MainWindow

_INTERRUPT_CHECK_MS = 100  # Python notices Ctrl+C only while it runs
_windows: set[MainWindow] = set()
"""The open windows, which nothing else may refer to."""


def show_window(source: Source, block: bool | None, on_close: Callable[[], object]) -> None:
    """Open a window. With `block`, or by default if no event loop is running, wait until it is closed."""
    try:
        app = _application()
    except InputError:
        on_close()
        raise
    warnings: list[str] = []
    window = MainWindow(load_settings(warnings), embedded=True)
    window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    window.closing.connect(on_close)
    app.aboutToQuit.connect(window.shut_down)
    _windows.add(window)
    window.destroyed.connect(lambda: _windows.discard(window))
    open_window(window, source, warnings)
    if not _has_event_loop() if block is None else block:
        _wait_for(window)


def _application() -> QApplication:
    if threading.current_thread() is not threading.main_thread():
        raise InputError("Qt can only open a window from the main thread")
    if (app := QApplication.instance()) is None:
        own = locale.setlocale(locale.LC_ALL)  # Qt takes on the user's
        app = QApplication(["seamscope"])
        locale.setlocale(locale.LC_ALL, own)
    if not isinstance(app, QApplication):
        raise InputError(f"a window needs a QApplication, but this program has made a {type(app).__name__}")
    return app


def _has_event_loop() -> bool:
    """Whether Qt's events are handled after this call returns. IPython does that between cells."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return QThread.currentThread().loopLevel() > 0 or str(getattr(shell, "active_eventloop", "")).startswith(
        "qt"
    )


def _wait_for(window: MainWindow) -> None:
    window.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
    loop, timer = QEventLoop(), QTimer(interval=_INTERRUPT_CHECK_MS)
    timer.timeout.connect(loop.quit)
    timer.start()
    try:
        while window in _windows and window.isVisible():
            loop.exec()
    finally:
        timer.stop()
        if window in _windows:
            window.shut_down()
            window.deleteLater()
            QApplication.sendPostedEvents(window, QEvent.Type.DeferredDelete)
