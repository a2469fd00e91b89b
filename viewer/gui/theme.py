"""The window's colours: dark and quiet, so that the map is the brightest thing on the screen."""

from PySide6.QtCore import QDir
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from viewer.core.paths import RESOURCES
from viewer.paint.fonts import font

_Role = QPalette.ColorRole
_DARK = {
    (_Role.Window,): "#252a33",
    (_Role.Base, _Role.ToolTipBase): "#1b1f26",
    (_Role.AlternateBase,): "#20252d",
    (_Role.Button,): "#343b47",
    (_Role.Mid,): "#414957",
    (_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText, _Role.HighlightedText): "#e8ebf0",
    (_Role.PlaceholderText,): "#98a2b3",
    (_Role.Highlight, _Role.Accent): "#2f6fb8",
    (_Role.Link,): "#7cc7ff",
}


def apply_theme(app: QApplication) -> None:
    palette = QPalette(QColor(_DARK[(_Role.Button,)]), QColor(_DARK[(_Role.Window,)]))
    for roles, color in _DARK.items():
        for role in roles:
            palette.setColor(role, QColor(color))
    for role in (_Role.WindowText, _Role.Text, _Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor("#727c8c"))
    app.setStyle("Fusion")
    app.setPalette(palette)
    app.setFont(font(12))
    QDir.setSearchPaths("resources", [str(RESOURCES)])
    app.setStyleSheet((RESOURCES / "window.qss").read_text(encoding="utf-8"))
    app.setWindowIcon(QIcon(str(RESOURCES / "icon.svg")))
