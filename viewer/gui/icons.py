"""The window's icons: glyphs of the bundled Material Design Icons font, in the theme's colours."""

import json
from functools import cache, lru_cache

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QFont, QFontDatabase, QIcon, QIconEngine, QPainter, QPixmap

from viewer.core.paths import RESOURCES
from viewer.gui.theme import ink

_FOLDER = RESOURCES / "icons"


class _GlyphEngine(QIconEngine):
    """Draws a glyph when it is asked for, so that the icon follows the theme and the screen's density."""

    def __init__(self, glyph: str, color: str) -> None:
        super().__init__()
        self._glyph, self._color = glyph, color

    def clone(self) -> QIconEngine:
        return _GlyphEngine(self._glyph, self._color)

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        color = ink("disabled" if mode is QIcon.Mode.Disabled else self._color)
        return _drawn(self._glyph, color, min(size.width(), size.height()))

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        painter.drawPixmap(rect, self.pixmap(rect.size() * painter.device().devicePixelRatioF(), mode, state))


@cache
def icon(name: str, color: str = "icon") -> QIcon:
    """Return the icon named like "mdi6.eye", in one of the theme's inks. An empty name gives none."""
    return QIcon(_GlyphEngine(chr(int(_codes()[name.removeprefix("mdi6.")], 16)), color)) if name else QIcon()


@cache
def _codes() -> dict[str, str]:
    return dict(json.loads((_FOLDER / "mdi6.json").read_bytes()))


@cache
def _family() -> str:
    return QFontDatabase.applicationFontFamilies(QFontDatabase.addApplicationFont(str(_FOLDER / "mdi6.ttf")))[
        0
    ]


@lru_cache(maxsize=512)
def _drawn(glyph: str, color: str, side: int) -> QPixmap:
    pixmap, face = QPixmap(side, side), QFont(_family())
    pixmap.fill(Qt.GlobalColor.transparent)
    face.setPixelSize(side)
    face.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    face.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    with QPainter(pixmap) as painter:
        painter.setFont(face)
        painter.setPen(color)
        painter.drawText(pixmap.rect(), Qt.AlignmentFlag.AlignCenter, glyph)
    return pixmap
