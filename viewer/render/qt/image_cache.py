"""Cards that seldom change, kept as images: copying one is many times quicker than setting its text."""

import math
from collections.abc import Callable, Hashable
from threading import Lock

from cachetools import LRUCache, cached
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QImage, QPainter

from viewer.render.qt.fonts import font

_BUDGET = 8 << 20

Drawing = Callable[[QPainter, QRectF], object]


def stamp(painter: QPainter, box: QRectF, ratio: float, content: Hashable, draw: Drawing) -> None:
    """Draw a box from a cached image, at a whole device pixel. What `draw` draws follows from `content`."""
    corner = QPointF(round(box.x() * ratio) / ratio, round(box.y() * ratio) / ratio)
    painter.drawImage(corner, _image(draw, content, box.width(), box.height(), ratio))


@cached(LRUCache(_BUDGET, QImage.sizeInBytes), key=lambda draw, *rest: rest, lock=Lock())
def _image(draw: Drawing, content: Hashable, width: float, height: float, ratio: float) -> QImage:
    image = QImage(
        math.ceil(width * ratio), math.ceil(height * ratio), QImage.Format.Format_ARGB32_Premultiplied
    )
    image.setDevicePixelRatio(ratio)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(font())
        draw(painter, QRectF(QPointF(), QSizeF(width, height)))
    return image
