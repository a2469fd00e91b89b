"""The dial on which the sun is dragged."""

import math
from dataclasses import replace

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QRadialGradient
from PySide6.QtWidgets import QWidget

from viewer.gui.keys import hint
from viewer.gui.theme import ink
from viewer.render.view_kinds import ELEVATIONS, Light, clamped

_SIDE, _RIM, _SUN = 104, 8, 6  # logical pixels
_SUN_COLOR = QColor("#ffc857")
_SPREAD = 1.5  # gives low lights most of the dial, since a few degrees matter there


def light_at(light: Light, offset: QPointF, radius: float, north: float = 0) -> Light:
    """Move a light to a place in a sky seen from above, whose rim is the horizon.

    `north` is how many degrees anticlockwise from the top north lies.
    """
    azimuth = round(math.degrees(math.atan2(offset.x(), -offset.y())) + north) % 360
    elevation = 90 * max(1 - math.hypot(offset.x(), offset.y()) / radius, 0) ** _SPREAD
    return replace(light, azimuth=float(azimuth), elevation=clamped(float(round(elevation)), ELEVATIONS))


class LightDial(QWidget):
    """A ball that is lit as the map is. Dragging the sun towards its rim lowers the light."""

    moved = Signal(object)
    """The user has dragged the sun to this `Light`."""

    def __init__(self) -> None:
        super().__init__()
        self._light, self._north = Light(), 0.0
        self.setFixedSize(_SIDE, _SIDE)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setToolTip(
            hint("Drag the sun. The nearer the rim, the lower it stands. Ctrl+drag does this on the map.")
        )

    def show_light(self, light: Light, north: float) -> None:
        self._light, self._north = light, north
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        offset = event.position() - QRectF(self.rect()).center()
        if (light := light_at(self._light, offset, _SIDE / 2 - _RIM, self._north)) != self._light:
            self.moved.emit(light)

    def paintEvent(self, event: QPaintEvent) -> None:
        centre, radius = QRectF(self.rect()).center(), _SIDE / 2 - _RIM
        bearing, out = (
            math.radians(self._light.azimuth - self._north),
            1 - (self._light.elevation / 90) ** (1 / _SPREAD),
        )
        sun = centre + QPointF(math.sin(bearing), -math.cos(bearing)) * radius * out
        shading = QRadialGradient(sun, radius * (1.1 + 0.6 * out))
        for place, color in ((0, "#ece6da"), (0.45, "#8f8d8b"), (1, "#20242e")):
            shading.setColorAt(place, QColor(color))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(ink("line")), 1))
            painter.setBrush(shading)
            painter.drawEllipse(centre, radius, radius)
            painter.setPen(QPen(QColor(ink("faint")), 1.5))
            for quarter in range(4):
                angle = math.radians(90 * quarter - self._north)
                way = QPointF(math.sin(angle), -math.cos(angle))
                painter.drawLine(centre + way * (radius + 2), centre + way * (radius + 6))
            painter.setPen(QPen(QColor(0, 0, 0, 170), 1.5))
            painter.setBrush(_SUN_COLOR)
            painter.drawEllipse(sun, _SUN, _SUN)
