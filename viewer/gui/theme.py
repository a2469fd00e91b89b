"""The window's colours: quiet in either theme, so that the map is what stands out."""

from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from viewer.app.settings import Theme
from viewer.core.paths import RESOURCES
from viewer.render.qt.fonts import font

# Each colour in the dark theme and in the light one.
_INKS = {
    "bar": ("#1d2128", "#e4e7ed"),
    "window": ("#252a33", "#f1f3f6"),
    "paper": ("#1b1f26", "#ffffff"),
    "stripe": ("#232831", "#f2f4f8"),
    "button": ("#323945", "#fcfdfe"),
    "hover": ("#404958", "#dfe5ee"),
    "chosen": ("#28486f", "#cde1f8"),
    "line": ("#414957", "#c6ccd6"),
    "rule": ("#14171c", "#cdd2db"),
    "handle": ("#dfe4ec", "#ffffff"),
    "icon": ("#cdd4df", "#39424f"),
    "text": ("#e8ebf0", "#1b1f26"),
    "faint": ("#98a2b3", "#586273"),
    "disabled": ("#727c8c", "#7a8494"),
    "accent": ("#2f6fb8", "#2f6fb8"),
    "on_accent": ("#ffffff", "#ffffff"),
    "link": ("#7cc7ff", "#0b5cad"),
    "pink": ("#ff9ccf", "#b0306f"),
    "good": ("#7fe0b0", "#0a7047"),
    "caution": ("#ffc857", "#8f5a00"),
    "bad": ("#ff9aa2", "#b3202f"),
}
_Role = QPalette.ColorRole
_ROLES = {
    "paper": (_Role.Base, _Role.ToolTipBase),
    "stripe": (_Role.AlternateBase,),
    "line": (_Role.Mid,),
    "text": (_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText),
    "faint": (_Role.PlaceholderText,),
    "accent": (_Role.Highlight, _Role.Accent),
    "on_accent": (_Role.HighlightedText,),
    "link": (_Role.Link,),
}


def ink(name: str) -> str:
    """Return a colour of the present theme."""
    return _INKS[name][QApplication.palette().window().color().lightness() > 128]


def legible(color: str) -> QColor:
    """Return a colour that was chosen for the dark map, darkened if the theme's paper is light."""
    return QColor(color).darker(190) if QColor(ink("paper")).lightness() > 128 else QColor(color)


def apply_theme(app: QApplication, theme: Theme = Theme.SYSTEM) -> None:
    system_is_light = app.styleHints().colorScheme() == Qt.ColorScheme.Light
    light = theme is Theme.LIGHT or (theme is Theme.SYSTEM and system_is_light)
    inks = {name: colors[light] for name, colors in _INKS.items()}
    palette = QPalette(QColor(inks["button"]), QColor(inks["window"]))
    for name, roles in _ROLES.items():
        for role in roles:
            palette.setColor(role, QColor(inks[name]))
    for role in _ROLES["text"]:
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(inks["disabled"]))
    if not app.styleSheet():
        app.setFont(font(12))
        app.setWindowIcon(QIcon(str(RESOURCES / "icon.svg")))
    app.setPalette(palette)
    app.setStyleSheet(_style_sheet(inks))


def style_window(window: QWidget) -> None:
    """Style one window to suit the application's palette, and leave the application as it is."""
    lettering = f'* {{ font-family: "{font(12).family()}"; font-size: 12px; }}'
    window.setStyleSheet(lettering + _style_sheet({name: ink(name) for name in _INKS}))
    window.setWindowIcon(QIcon(str(RESOURCES / "icon.svg")))


def _style_sheet(inks: dict[str, str]) -> str:
    template = Template((RESOURCES / "window.qss").read_text(encoding="utf-8"))
    return template.substitute(inks, resources=RESOURCES.as_posix(), family=font(12).family())
