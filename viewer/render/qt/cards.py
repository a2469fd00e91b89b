"""The dark cards and tags on which all text over the map is written, and the colours that plots share."""

from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from viewer.render.qt.fonts import metrics

INK = QColor("#f2f4f8")
FAINT_INK = QColor("#b4bcc9")
PLOT_PAPER, BLUE, AMBER = "#1b1f26", "#7cc7ff", "#ffc857"
TILE_COLORS = ("#8ee6b8", "#ff9ccf")
"""Of the tiles before and past a border, in a plot."""
MARGIN = 10
LINE = 17
_PAPER = QColor(20, 24, 31, 218)


def draw_card(painter: QPainter, box: QRectF, radius: float = 6) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(_PAPER)
    painter.drawRoundedRect(box, radius, radius)


def draw_text(painter: QPainter, x: float, top: float, text: str, color: QColor = INK) -> None:
    """Draw one line of text, `LINE` high."""
    painter.setPen(color)
    painter.drawText(QPointF(x, top + 13), text)


@lru_cache(maxsize=4096)
def text_width(text: str) -> float:
    return metrics().horizontalAdvance(text)


def fitted(text: str, width: float) -> str:
    return (
        text if text_width(text) <= width else metrics().elidedText(text, Qt.TextElideMode.ElideMiddle, width)
    )


def tag_box(x: float, top: float, text: str) -> QRectF:
    return QRectF(x, top, text_width(text) + 10, LINE + 1)


def draw_tag(painter: QPainter, box: QRectF, text: str, color: QColor) -> None:
    draw_card(painter, box, 4)
    draw_text(painter, box.x() + 5, box.y(), text, color)
