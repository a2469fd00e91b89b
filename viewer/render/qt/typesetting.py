"""Plain text broken into lines for a page, and the widths of a table's columns. Sizes are in CSS pixels."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QTextLayout, QTextLine, QTextOption

from viewer.render.qt.fonts import font

UNLIMITED = 1e6


def page_font(pixels: int, fixed: bool = False) -> QFont:
    """Return a font without hinting or special glyphs, which prints evenly and is copied as typed."""
    face = QFont(["DejaVu Sans Mono", "Menlo", "Consolas", "monospace"] if fixed else font().families())
    face.setPixelSize(pixels)
    face.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    for feature in ("calt", "liga"):
        face.setFeature(QFont.Tag(feature), 0)
    return face


class TextBlock:
    """Plain text in one font and colour, broken into lines of at most some width."""

    def __init__(
        self, text: str, face: QFont, color: str, width: float = UNLIMITED, to_right: bool = False
    ) -> None:
        self.leading = round(face.pixelSize() * 1.45)
        self._color = QColor(color)
        # A layout to each paragraph, or right-to-left words would reorder the figures on the next one.
        self._layouts = [QTextLayout(paragraph, face) for paragraph in text.expandtabs(4).splitlines()]
        self._lines = [line for layout in self._layouts for line in _broken(layout, width, to_right)]
        self.lines = len(self._lines)

    @property
    def height(self) -> int:
        return self.lines * self.leading

    @property
    def width(self) -> float:
        return max((line.naturalTextWidth() for line in self._lines), default=0)

    def draw_line(self, painter: QPainter, index: int, x: float, top: float) -> None:
        """Draw one line, on the same baseline whichever fonts its letters come from."""
        for line in self._lines[index : index + 1]:
            painter.setPen(self._color)
            line.draw(painter, QPointF(x, top + 0.75 * self.leading - line.ascent()))


def _broken(layout: QTextLayout, width: float, to_right: bool) -> list[QTextLine]:
    """Break a layout into lines, which last only as long as the layout."""
    side = Qt.AlignmentFlag.AlignRight if to_right else Qt.AlignmentFlag.AlignLeft
    option = QTextOption(side | Qt.AlignmentFlag.AlignAbsolute)
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    option.setUseDesignMetrics(True)
    layout.setTextOption(option)
    layout.beginLayout()
    while (line := layout.createLine()).isValid():
        line.setLineWidth(max(width, 1))
    layout.endLayout()
    return [layout.lineAt(index) for index in range(layout.lineCount())]


def column_widths(natural: Sequence[float], room: float) -> list[float]:
    """Fit a table's columns into the room. If need be the widest are narrowed, and wrap."""
    if sum(natural) <= room:
        return list(natural)
    left, cap = room, room
    for done, width in enumerate(sorted(natural)):
        if width > (cap := left / (len(natural) - done)):
            break
        left -= width
    return [min(width, cap) for width in natural]
