"""One layer's profile as a picture, in the window's colours. Any thread may draw it, unlike a widget."""

import math
from collections.abc import Callable
from itertools import groupby

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from viewer.core.formatting import round_step, value_text
from viewer.core.layer import Kind, Layer
from viewer.render.profile import Profile
from viewer.render.qt.cards import BLUE, FAINT_INK, draw_text, fitted, text_width
from viewer.render.qt.fonts import font
from viewer.render.spec import BACKGROUND

_WIDTH, _HEIGHT, _RATIO = 860, 214, 2
_PLOT = QRectF(84, 32, _WIDTH - 104, _HEIGHT - 78)
_CURVE, RULE = QColor(BLUE), QColor("#343b47")

Scale = Callable[[float], float]


def profile_image(profile: Profile) -> QImage:
    image = QImage(_WIDTH * _RATIO, _HEIGHT * _RATIO, QImage.Format.Format_RGB32)
    image.fill(BACKGROUND)
    layer, first, last = profile.layers[0], float(profile.distances[0]), float(profile.distances[-1])

    def x_of(distance: float) -> float:
        return _PLOT.left() + (0.01 + 0.98 * (distance - first) / (last - first)) * _PLOT.width()

    with QPainter(image) as painter:
        painter.scale(_RATIO, _RATIO)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(font())
        draw_text(painter, _PLOT.left(), 7, fitted(layer.title or layer.name, _PLOT.width() / 2), _CURVE)
        (_draw_strip if layer.kind is Kind.CATEGORY else _draw_curve)(painter, profile, layer, x_of)
        _draw_borders(painter, profile, x_of)
        for distance in round_ticks(first, last, 6):
            _draw_centred(painter, x_of(distance), _PLOT.bottom() + 4, value_text(distance, 6))
        _draw_centred(painter, _PLOT.center().x(), _PLOT.bottom() + 23, profile.caption)
    return image


def _draw_curve(painter: QPainter, profile: Profile, layer: Layer, x_of: Scale) -> None:
    values = profile.values[layer.name].astype(float)
    finite = values[np.isfinite(values)]
    low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 1.0)
    slack = (high - low) * 0.08 if high - low > 1e-12 * abs(low) else max(abs(low) / 10, 1)
    low, high = low - slack, high + slack

    def y_of(value: float) -> float:
        return _PLOT.bottom() - (value - low) / (high - low) * _PLOT.height()

    digits = min(3 + math.ceil(math.log10(max(abs(low), abs(high)) / (high - low))), 9)
    for tick in round_ticks(low, high, 3):
        painter.setPen(QPen(RULE, 1))
        painter.drawLine(QLineF(_PLOT.left(), y_of(tick), _PLOT.right(), y_of(tick)))
        text = value_text(tick, digits)
        draw_text(painter, _PLOT.left() - 7 - text_width(text), y_of(tick) - 9, text, FAINT_INK)
    painter.setPen(QPen(_CURVE, 1.3))
    painter.setBrush(_CURVE)
    for known, run in groupby(
        zip(profile.distances, values, strict=True), lambda pair: math.isfinite(pair[1])
    ):
        if points := [QPointF(x_of(distance), y_of(value)) for distance, value in run if known]:
            painter.drawPolyline(points)
            for point in points:
                painter.drawEllipse(point, 1.6, 1.6)


def _draw_strip(painter: QPainter, profile: Profile, layer: Layer, x_of: Scale) -> None:
    for band in profile.bands(layer):
        left, right = x_of(band.start), x_of(band.stop)
        painter.fillRect(
            QRectF(left, _PLOT.top() + 22, right - left, _PLOT.height() - 22), QColor(*band.color)
        )
        draw_text(painter, left + 4, _PLOT.top() + 2, fitted(band.title, right - left - 8), FAINT_INK)


def _draw_borders(painter: QPainter, profile: Profile, x_of: Scale) -> None:
    right = _PLOT.right()
    for borders in profile.borders:
        color, key = QColor(borders.color), f"¦ {borders.level}"
        right -= text_width(key)
        draw_text(painter, right, 7, key, color)
        right -= 14
        color.setAlpha(150)
        painter.setPen(QPen(color, 1, Qt.PenStyle.DashLine))
        painter.drawLines([QLineF(x, _PLOT.top(), x, _PLOT.bottom()) for x in map(x_of, borders.distances)])


def round_ticks(low: float, high: float, at_least: int) -> list[float]:
    step = round_step((high - low) / at_least)
    return [index * step for index in range(math.ceil(low / step), math.floor(high / step) + 1)]


def _draw_centred(painter: QPainter, x: float, top: float, text: str) -> None:
    draw_text(painter, x - text_width(text) / 2, top, text, FAINT_INK)
