"""Qt without a display."""

from PySide6.QtGui import QGuiApplication


def start_headless() -> None:
    """Text cannot be drawn until there is an application."""
    if QGuiApplication.instance() is None:
        QGuiApplication(["seamscope", "-platform", "offscreen"])
