"""Qt without a display."""

from PySide6.QtGui import QGuiApplication


def start_headless() -> None:
    """Start an application without a display, since text cannot be drawn until there is one."""
    if QGuiApplication.instance() is None:
        QGuiApplication(["seamscope", "-platform", "offscreen"])
