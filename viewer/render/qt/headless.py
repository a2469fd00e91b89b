"""Qt without a display."""

import sys

from PySide6.QtGui import QGuiApplication

# On Windows, "offscreen" finds none of the system's fonts, which supply the letters that the bundled one
# lacks. Windows' own platform needs no display, and FreeType draws letters as it does elsewhere.
_PLATFORM = "windows:fontengine=freetype" if sys.platform == "win32" else "offscreen"


def start_headless() -> None:
    """Start an application without a display, since text cannot be drawn until there is one."""
    if QGuiApplication.instance() is None:
        QGuiApplication(["seamscope", "-platform", _PLATFORM])
