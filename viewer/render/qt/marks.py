"""Pins, lines, arrows, boxes and text."""

from collections.abc import Sequence

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from viewer.render.marks import PlacedMark, Shape
from viewer.render.qt.cards import draw_card, draw_tag, fitted, tag_box
from viewer.render.qt.fonts import metrics

_CLEARANCE = 5  # a box stands off from what it marks, so as not to cover it
_PIN = 7
_EDGE, _TOP_EDGE = 3, 24  # the grid's labels run along the top
_BARB, _BARB_ANGLE = 13, 26
_TEXT_ROOM = QRectF(0, 0, 190, 2000)
_WRAPPED = Qt.TextFlag.TextWordWrap


def draw_marks(painter: QPainter, marks: Sequence[PlacedMark], view: QRectF, ratio: float) -> None:
    """Paint the marks without a label first, so that none of them strikes through another's words."""
    for placed in sorted(marks, key=lambda placed: bool(placed.mark.label)):
        _draw_mark(painter, placed, view, ratio)


def _draw_mark(painter: QPainter, placed: PlacedMark, view: QRectF, ratio: float) -> None:
    mark, start, end = placed.mark, QPointF(*placed.start) / ratio, QPointF(*placed.end) / ratio
    if mark.shape is Shape.TEXT:
        _draw_words(painter, start, mark.label, QColor(mark.color), view)
        return
    path = _outline(mark.shape, start, end)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for color, width in ((QColor(0, 0, 0, 150), 4.0), (QColor(mark.color), 2.0)):
        painter.setPen(QPen(color, width, c=Qt.PenCapStyle.RoundCap))
        painter.drawPath(path)
    seen = path.boundingRect().intersected(view)
    if mark.label and not seen.isEmpty():
        label = fitted(mark.label, view.width() * 0.6)
        corner = seen.topLeft() if mark.shape is Shape.BOX else start + QPointF(_PIN, -_PIN + 4)
        box = tag_box(corner.x(), corner.y() - 22, label)
        if mark.shape is Shape.ARROW:  # behind the tail, clear of the shaft
            box.moveCenter(start + QPointF(0, 14 if end.y() < start.y() else -14))
        draw_tag(painter, _inside(box, view), label, QColor(mark.color))


def _inside(box: QRectF, view: QRectF) -> QRectF:
    left = max(min(box.left(), view.right() - box.width() - _EDGE), _EDGE)
    top = max(min(box.top(), view.bottom() - box.height() - _EDGE), _TOP_EDGE)
    return QRectF(left, top, box.width(), box.height())


def _outline(shape: Shape, start: QPointF, end: QPointF) -> QPainterPath:
    path = QPainterPath()
    if shape is Shape.BOX:
        path.addRoundedRect(
            QRectF(start, end).adjusted(-_CLEARANCE, -_CLEARANCE, _CLEARANCE, _CLEARANCE), 3, 3
        )
    elif shape is Shape.PIN:
        path.addEllipse(start, _PIN, _PIN)
    else:
        path.moveTo(start)
        path.lineTo(end)
    if shape is Shape.LINE:
        path.addEllipse(start, 3, 3)
    elif shape is Shape.ARROW:
        for turn in (-_BARB_ANGLE, _BARB_ANGLE):
            path.moveTo(end)
            path.lineTo(end + QLineF.fromPolar(_BARB, QLineF(end, start).angle() + turn).p2())
    return path


def _draw_words(painter: QPainter, corner: QPointF, text: str, color: QColor, view: QRectF) -> None:
    card = QRectF(corner, metrics().boundingRect(_TEXT_ROOM, _WRAPPED, text).adjusted(-6, -4, 6, 4).size())
    if card.intersects(view):
        draw_card(painter, card := _inside(card, view), 4)
        painter.setPen(color)
        painter.drawText(card.adjusted(6, 4, -5, -4), _WRAPPED | Qt.TextFlag.TextDontClip, text)
