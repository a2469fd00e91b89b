"""One layer's profile as a picture, in the window's colours. Any thread may draw it, unlike a widget."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from viewer.core.formatting import round_step, value_text, with_unit
from viewer.core.layer import Kind, Layer
from viewer.render.profile import Profile
from viewer.render.qt.cards import BLUE, FAINT_INK, TILE_COLORS, draw_text, fitted, text_width
from viewer.render.qt.fonts import font
from viewer.render.spec import BACKGROUND
from viewer.render.tile_curves import Floats, TileCurve

_WIDTH, _HEIGHT, _RATIO = 860, 214, 2
_TILES_HEIGHT, _TITLE, _TICK_ROOM = 160, 26, 40
_PLOT = QRectF(84, 32, _WIDTH - 104, _HEIGHT - 78)
_CURVE, RULE = QColor(BLUE), QColor("#343b47")

Scale = Callable[[float], float]


def profile_image(profile: Profile) -> QImage:
    """Draw a profile. One across a border between files has their two curves beneath it."""
    image = _blank_image(_WIDTH, _HEIGHT + _TILES_HEIGHT * bool(profile.tile_curves))
    layer, first, last = profile.layers[0], float(profile.distances[0]), float(profile.distances[-1])
    x_of = _across(_PLOT, first, last)
    with _painting(image) as painter:
        draw_text(
            painter,
            _PLOT.left(),
            7,
            fitted(with_unit(layer.title or layer.name, layer.unit), _PLOT.width() / 2),
            _CURVE,
        )
        if layer.kind is Kind.CATEGORY:
            _draw_strip(painter, profile, layer, x_of)
        else:
            values = profile.values[layer.name].astype(float)
            _draw_curve(painter, profile.distances, values, x_of, _draw_scale(painter, _PLOT, values), _CURVE)
        _draw_borders(painter, profile, x_of)
        size = profile.block_metres or 1
        for distance in round_ticks(first * size, last * size, 6):
            _draw_centred(painter, x_of(distance / size), _PLOT.bottom() + 4, profile.distance_text(distance))
        _draw_centred(painter, _PLOT.center().x(), _PLOT.bottom() + 23, profile.caption)
        if curves := profile.tile_curves:
            plot = QRectF(_PLOT.left(), _HEIGHT + _TITLE, _PLOT.width(), _TILES_HEIGHT - 2 * _TITLE)
            _draw_tile_curves(painter, plot, curves, x_of, np.concatenate([each.values for each in curves]))
    return image


def tile_curves_image(curves: Sequence[TileCurve], width: int, height: int, scaled_for: Floats) -> QImage:
    """Draw two tiles' curves alone, on a scale that holds the values `scaled_for`."""
    image, plot = _blank_image(width, height), QRectF(64, _TITLE, width - 74, height - 2 * _TITLE)
    with _painting(image) as painter:
        _draw_tile_curves(
            painter, plot, curves, _across(plot, curves[0].distances[0], curves[-1].distances[-1]), scaled_for
        )
    return image


def _blank_image(width: int, height: int) -> QImage:
    image = QImage(width * _RATIO, height * _RATIO, QImage.Format.Format_RGB32)
    image.fill(BACKGROUND)
    return image


@contextmanager
def _painting(image: QImage) -> Iterator[QPainter]:
    with QPainter(image) as painter:
        painter.scale(_RATIO, _RATIO)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(font())
        yield painter


def _across(plot: QRectF, first: float, last: float) -> Scale:
    return lambda distance: plot.left() + (0.01 + 0.98 * (distance - first) / (last - first)) * plot.width()


def _draw_tile_curves(
    painter: QPainter, plot: QRectF, curves: Sequence[TileCurve], x_of: Scale, scaled_for: Floats
) -> None:
    y_of = _draw_scale(painter, plot, scaled_for)
    for number, (curve, color) in enumerate(zip(curves, map(QColor, TILE_COLORS), strict=True)):
        name = fitted(curve.file, plot.width() / 2 - 6)
        draw_text(
            painter, plot.right() - text_width(name) if number else plot.left(), plot.top() - 22, name, color
        )
        _draw_curve(painter, curve.distances, curve.values, x_of, y_of, color)
    _draw_centred(painter, plot.center().x(), plot.bottom() + 4, "Each file's own values, without the slope")


def _draw_scale(painter: QPainter, plot: QRectF, values: Floats) -> Scale:
    """Draw the rules and numbers of an upright axis that holds these values, and return its scale."""
    finite = values[np.isfinite(values)]
    low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 1.0)
    slack = (high - low) * 0.08 if high - low > 1e-12 * abs(low) else max(abs(low) / 10, 1)
    low, high = low - slack, high + slack

    def y_of(value: float) -> float:
        return plot.bottom() - (value - low) / (high - low) * plot.height()

    digits = min(3 + math.ceil(math.log10(max(abs(low), abs(high)) / (high - low))), 9)
    for tick in round_ticks(low, high, int(plot.height()) // _TICK_ROOM):
        painter.setPen(QPen(RULE, 1))
        painter.drawLine(QLineF(plot.left(), y_of(tick), plot.right(), y_of(tick)))
        text = value_text(tick, digits)
        draw_text(painter, plot.left() - 7 - text_width(text), y_of(tick) - 9, text, FAINT_INK)
    return y_of


def _draw_curve(
    painter: QPainter, distances: Floats, values: Floats, x_of: Scale, y_of: Scale, color: QColor
) -> None:
    painter.setPen(QPen(color, 1.3))
    painter.setBrush(color)
    for known, run in groupby(zip(distances, values, strict=True), lambda pair: math.isfinite(pair[1])):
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
