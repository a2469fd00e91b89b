"""Pins, lines, arrows, boxes and text."""

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from viewer.paint.cards import draw_card, draw_tag, fitted, tag_box
from viewer.paint.fonts import metrics
from viewer.scene.marks import PlacedMark, Shape

_CLEARANCE = 5  # a box stands off from what it marks, so as not to cover it
_PIN = 7
_BARB, _BARB_ANGLE = 13, 26
_TEXT_ROOM = QRectF(0, 0, 190, 2000)
_WRAPPED = Qt.TextFlag.TextWordWrap


def draw_mark(painter: QPainter, placed: PlacedMark, view: QRectF, ratio: float) -> None:
    mark, start, end = placed.mark, QPointF(*placed.start) / ratio, QPointF(*placed.end) / ratio
    if mark.shape is Shape.TEXT:
        _draw_words(painter, start, mark.label, QColor(mark.color))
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
        box = tag_box(corner.x(), max(corner.y() - 22, 24), label)
        if mark.shape is Shape.ARROW:  # behind the tail, clear of the shaft
            box.moveCenter(start + QPointF(0, 14 if end.y() < start.y() else -14))
        box.moveLeft(max(min(box.left(), view.right() - box.width() - 3), 3))
        draw_tag(painter, box, label, QColor(mark.color))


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


def _draw_words(painter: QPainter, corner: QPointF, text: str, color: QColor) -> None:
    box = metrics().boundingRect(_TEXT_ROOM, _WRAPPED, text).translated(corner + QPointF(6, 4))
    draw_card(painter, box.adjusted(-6, -4, 6, 4), 4)
    painter.setPen(color)
    painter.drawText(box.adjusted(0, 0, 1, 0), _WRAPPED | Qt.TextFlag.TextDontClip, text)
