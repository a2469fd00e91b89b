"""Plain text broken into lines for a page, and the widths of a table's columns. Sizes are in CSS pixels."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QTextLayout, QTextOption

from viewer.paint.fonts import font

_LINE_BREAK = "\u2028"
_UNLIMITED = 1e6


def page_font(pixels: int, fixed: bool = False) -> QFont:
    """Without hinting or special glyphs, so that it prints evenly and is copied as it was typed."""
    face = QFont(["DejaVu Sans Mono", "Menlo", "Consolas", "monospace"] if fixed else font().families())
    face.setPixelSize(pixels)
    face.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    for feature in ("calt", "liga"):
        face.setFeature(QFont.Tag(feature), 0)
    return face


class Text:
    def __init__(
        self, text: str, face: QFont, color: str, width: float = _UNLIMITED, to_right: bool = False
    ) -> None:
        self.leading = round(face.pixelSize() * 1.45)
        self._color = QColor(color)
        self._layout = QTextLayout(_LINE_BREAK.join(text.expandtabs(4).splitlines()), face)
        side = Qt.AlignmentFlag.AlignRight if to_right else Qt.AlignmentFlag.AlignLeft
        option = QTextOption(side | Qt.AlignmentFlag.AlignAbsolute)
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        option.setUseDesignMetrics(True)
        self._layout.setTextOption(option)
        self._layout.beginLayout()
        while text and (line := self._layout.createLine()).isValid():
            line.setLineWidth(max(width, 1))
        self._layout.endLayout()
        self.lines = self._layout.lineCount()

    @property
    def height(self) -> int:
        return self.lines * self.leading

    @property
    def width(self) -> float:
        return max((self._layout.lineAt(index).naturalTextWidth() for index in range(self.lines)), default=0)

    def draw_line(self, painter: QPainter, index: int, x: float, top: float) -> None:
        """On the same baseline whichever fonts its letters come from."""
        if index < self.lines:
            line = self._layout.lineAt(index)
            painter.setPen(self._color)
            line.draw(painter, QPointF(x, top + 0.75 * self.leading - line.ascent()))


def column_widths(natural: Sequence[float], room: float) -> list[float]:
    """They fill the room. If they do not fit, the widest are narrowed, and wrap."""
    if (total := sum(natural)) <= room:
        return [width + (room - total) / len(natural) for width in natural]
    left, cap = room, room
    for done, width in enumerate(sorted(natural)):
        if width > (cap := left / (len(natural) - done)):
            break
        left -= width
    return [min(width, cap) for width in natural]
