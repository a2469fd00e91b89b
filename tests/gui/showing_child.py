"""A script that shows two worlds, and prints what that has changed in its process."""

import gc
import locale
import logging
import os
import signal
import sys
import threading

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

import viewer
from tests.engines.python.generators import seamless


def state(app):
    loggers = [logging.root, logging.getLogger("seamscope"), logging.getLogger("seamscope.uncaught")]
    return {
        "signals": [signal.getsignal(each) for each in (signal.SIGINT, signal.SIGTERM)],
        "gc": (gc.isenabled(), gc.get_threshold(), gc.get_freeze_count()),
        "hooks": (sys.excepthook, threading.excepthook, sys.unraisablehook),
        "switch interval": sys.getswitchinterval(),
        "environment": dict(os.environ),
        "locale": locale.setlocale(locale.LC_ALL),
        "logging": [(logger.level, list(logger.handlers)) for logger in loggers],
        "looks": (app.style().name(), app.styleSheet(), app.palette(), app.font(), app.windowIcon().isNull()),
        "application": (app.applicationName(), app.quitOnLastWindowClosed()),
        "windows": [widget for widget in app.topLevelWidgets() if widget.isVisible()],
    }


def close_when_drawn():
    for window in QApplication.topLevelWidgets():
        if window.isVisible() and window.canvas.frame and window.canvas.frame.done == 1:
            print("drew", window.session.world.name)
            window.close()


app = QApplication([])
before = state(app)
timer = QTimer(interval=50, timeout=close_when_drawn)
timer.start()
viewer.show(viewer.from_arrays(seamless(0, 0), name="first"))
viewer.show(viewer.from_arrays(seamless(0, 0), name="second"))
print("changed:", [name for name, value in state(app).items() if value != before[name]])
