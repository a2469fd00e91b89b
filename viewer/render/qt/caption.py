"""The scale bar, and the caption that says which world and place a picture shows."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPen

from viewer.render.qt.cards import FAINT_INK, INK, LINE, MARGIN, draw_card, draw_text, text_width
from viewer.render.scene import Scene

_PADDING = 9
_SEPARATOR = "   ·   "


def draw_caption(painter: QPainter, scene: Scene, room: QRectF) -> QRectF:
    """Draw the caption in the bottom left corner of `room`, and return the card's place."""
    bar = scene.bar_pixels / scene.ratio
    lines = _wrapped(scene.caption, room.width() - 2 * (MARGIN + _PADDING))
    width = max(bar + 8 + text_width(scene.bar_text), *map(text_width, lines))
    card = QRectF(0, 0, width + 2 * _PADDING, LINE * (len(lines) + 1) + 12)
    card.moveBottomLeft(room.bottomLeft() + QPointF(MARGIN, -MARGIN))
    draw_card(painter, card)
    left, top = card.left() + _PADDING, card.top() + 5
    painter.setPen(QPen(INK, 1.5))
    corners = ((left, top + 6), (left, top + 12), (left + bar, top + 12), (left + bar, top + 6))
    painter.drawPolyline([QPointF(*corner) for corner in corners])
    draw_text(painter, left + bar + 8, top, scene.bar_text)
    for number, line in enumerate(lines, 1):
        draw_text(painter, left, top + 2 + number * LINE, line, FAINT_INK)
    return card


def _wrapped(parts: Sequence[str], width: float) -> list[str]:
    """Join parts into lines. One too long is broken, never shortened: a coordinate needs all its digits."""
    lines: list[str] = []
    for part in parts:
        if lines and text_width(lines[-1] + _SEPARATOR + part) <= width:
            lines[-1] += _SEPARATOR + part
            continue
        length = max(8, int(len(part) * width / max(text_width(part), width, 1)))
        lines += [part[start : start + length] for start in range(0, len(part), length)]
    return lines
