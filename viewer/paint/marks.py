"""Pins, lines and boxes."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from viewer.paint.cards import draw_tag, fitted, tag_box
from viewer.scene.marks import PlacedMark, Shape

_CLEARANCE = 5  # a box stands off from what it marks, so as not to cover it
_PIN = 7


def draw_mark(painter: QPainter, placed: PlacedMark, view: QRectF, ratio: float) -> None:
    mark, start, end = placed.mark, QPointF(*placed.start) / ratio, QPointF(*placed.end) / ratio
    path = QPainterPath()
    if mark.shape is Shape.BOX:
        path.addRoundedRect(
            QRectF(start, end).adjusted(-_CLEARANCE, -_CLEARANCE, _CLEARANCE, _CLEARANCE), 3, 3
        )
    elif mark.shape is Shape.PIN:
        path.addEllipse(start, _PIN, _PIN)
    else:
        path.moveTo(start)
        path.lineTo(end)
        path.addEllipse(start, 3, 3)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for color, width in ((QColor(0, 0, 0, 150), 4.0), (QColor(mark.color), 2.0)):
        painter.setPen(QPen(color, width, c=Qt.PenCapStyle.RoundCap))
        painter.drawPath(path)
    seen = path.boundingRect().intersected(view)
    if mark.label and not seen.isEmpty():
        label = fitted(mark.label, view.width() * 0.6)
        corner = seen.topLeft() if mark.shape is Shape.BOX else start + QPointF(_PIN, -_PIN + 4)
        box = tag_box(corner.x(), max(corner.y() - 22, 24), label)
        box.moveLeft(max(min(box.left(), view.right() - box.width() - 3), 3))
        draw_tag(painter, box, label, QColor(mark.color))
