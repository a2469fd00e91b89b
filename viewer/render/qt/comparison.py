"""The divider and the titles of a comparison."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from viewer.render.qt.cards import INK, draw_tag, fitted, tag_box
from viewer.render.scene import ComparisonSide

_TOP = 28
_HANDLE = 11


def draw_sides(painter: QPainter, sides: Sequence[ComparisonSide], view: QRectF, ratio: float) -> None:
    for number, side in enumerate(sides):
        left, right = side.left / ratio, side.right / ratio
        title = fitted(side.title, right - left - 30)
        box = tag_box(left + 8, _TOP, title)
        if side.in_corner:
            box = tag_box(3, 3, title := fitted(side.title, right - left - 16))
        elif len(sides) == 1:
            box.moveLeft(view.center().x() - box.width() / 2)
        elif number == 0:
            box.moveRight(right - 8)
        else:
            _draw_divider(painter, left, view)
        draw_tag(painter, box, title, INK)


def _draw_divider(painter: QPainter, x: float, view: QRectF) -> None:
    middle = view.center().y()
    painter.fillRect(QRectF(x - 2, 0, 4, view.height()), QColor(0, 0, 0, 120))
    painter.fillRect(QRectF(x - 1, 0, 2, view.height()), INK)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(INK)
    painter.drawEllipse(QPointF(x, middle), _HANDLE, _HANDLE)
    painter.setPen(QPen(QColor("#1b1f26"), 1.5))
    for way in (-1, 1):
        painter.drawPolyline(
            [QPointF(x + way * out, middle + down) for out, down in ((3, -4), (7, 0), (3, 4))]
        )
