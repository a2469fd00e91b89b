"""Any kind of view as an image. The window and every file get theirs from here, so they cannot differ."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QRegion

from viewer.render.kernels import Pixels
from viewer.render.marks import PlacedMark, Shape
from viewer.render.panes import PaneLayout
from viewer.render.qt.cards import FAINT_INK, INK, MARGIN, draw_card, draw_text, text_width
from viewer.render.qt.fonts import font
from viewer.render.qt.map import draw_overlays, scene_image
from viewer.render.relief.terrain import Projection
from viewer.render.scene import Scene

_GUTTER_COLOR = QColor("#0e1014")
_UPRIGHT = (Shape.PIN, Shape.TEXT)  # the other shapes are draped
_COMPASS = 25  # its radius, in logical pixels
_NORTH = QColor("#ff6b6b")


def view_image(
    scenes: Sequence[Scene], size: tuple[int, int], captioned: bool = True, draft: bool = False
) -> QImage:
    """Paint the scenes of a view, in device pixels. A `draft` of a terrain is quick, and has rough edges."""
    if projection := scenes[0].projection:
        return _terrain_image(scenes[0], projection, captioned, draft)
    if len(scenes) == 1:
        return scene_image(scenes[0], captioned)
    image = QImage(*size, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        draw_panes(painter, scenes, size, captioned)
    return image


def draw_panes(
    painter: QPainter, scenes: Sequence[Scene], size: tuple[int, int], captioned: bool = True
) -> None:
    """Paint panes and the gutters between them, with a painter that counts in device pixels."""
    layout, gutters = PaneLayout.fitting(len(scenes), *size), QRegion(0, 0, *size)
    for number, scene in enumerate(scenes):
        painter.drawImage(*layout.corner(number), scene_image(scene, captioned))
        gutters -= QRegion(*layout.corner(number), layout.width, layout.height)
    painter.setClipRegion(gutters)
    painter.fillRect(0, 0, *size, _GUTTER_COLOR)
    painter.setClipping(False)


def _terrain_image(scene: Scene, projection: Projection, captioned: bool, draft: bool) -> QImage:
    """Paint the map with its grids and shapes, drape that on the terrain, and put the text over it."""
    grids = tuple(replace(grid, labels=()) for grid in scene.grids)
    shapes = (each for each in scene.marks if each.mark.shape not in _UPRIGHT)
    draped = tuple(each._replace(mark=replace(each.mark, label="")) for each in shapes)
    flat = None
    if grids or draped:
        flat = scene_image(replace(scene, grids=grids, marks=draped, sides=(), notice=""), captioned=False)
    image = QImage(*projection.size, QImage.Format.Format_RGB32)
    projection.draw(_pixels(image), _pixels(flat) if flat else scene.pixels, draft)
    marks, bar = tuple(_upright_marks(scene.marks, projection)), scene.bar_pixels * projection.zoom
    draw_overlays(image, replace(scene, grids=(), marks=marks, bar_pixels=bar), captioned)
    if captioned:
        with QPainter(image) as painter:
            painter.scale(scene.ratio, scene.ratio)
            _draw_compass(painter, projection.orbit.turn)
    return image


def _pixels(image: QImage) -> Pixels:
    """Return an image's own memory, which lasts only as long as the image."""
    return np.frombuffer(image.bits(), np.uint32).reshape(image.height(), image.width())


def _upright_marks(marks: Sequence[PlacedMark], projection: Projection) -> Iterator[PlacedMark]:
    """Yield the pins and texts, and the labels of draped shapes, where their blocks are drawn."""
    for mark, start, _ in marks:
        if (mark.shape in _UPRIGHT or mark.label) and (place := projection.to_picture(*start)):
            yield PlacedMark(
                mark if mark.shape in _UPRIGHT else replace(mark, shape=Shape.TEXT), place, place
            )


def _draw_compass(painter: QPainter, turn: float) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setFont(font())
    dial = QRectF(MARGIN, MARGIN, 2 * _COMPASS, 2 * _COMPASS)
    draw_card(painter, dial, _COMPASS)
    north = QPointF(-math.sin(math.radians(turn)), -math.cos(math.radians(turn)))
    aside, centre = QPointF(-north.y(), north.x()) * 4, dial.center() - north * 6
    painter.setPen(Qt.PenStyle.NoPen)
    for color, tip in ((_NORTH, north * 13), (FAINT_INK, north * -13)):
        painter.setBrush(color)
        painter.drawPolygon([centre + tip, centre + aside, centre - aside])
    letter = dial.center() + north * 15
    draw_text(painter, letter.x() - text_width("N") / 2, letter.y() - 8.5, "N", INK)
