"""The scene of one map as an image."""

import numpy as np
from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from viewer.render.qt.caption import draw_caption
from viewer.render.qt.cards import AMBER, LINE, MARGIN, draw_tag, fitted, tag_box
from viewer.render.qt.comparison import draw_sides
from viewer.render.qt.fonts import font
from viewer.render.qt.grids import copy_under_lines, draw_labels, draw_ticks
from viewer.render.qt.legend import draw_legend
from viewer.render.qt.marks import draw_marks
from viewer.render.scene import Scene

_CAPTION_ROOM = 300


def scene_image(scene: Scene, captioned: bool = True, top: int = 0, height: int = 0) -> QImage:
    """Paint a scene, in device pixels. Without `captioned` there is no legend, scale bar or caption.

    The scene's pixels may be only a band, from the row `top`, of a picture of some `height`.
    """
    image = QImage(scene.pixels.shape[1], scene.pixels.shape[0], QImage.Format.Format_RGB32)
    pixels = np.frombuffer(image.bits(), np.uint32).reshape(scene.pixels.shape)
    copy_under_lines(pixels, scene.pixels, () if scene.ticks_only else scene.grids, top)
    draw_overlays(image, scene, captioned, top, height)
    return image


def draw_overlays(image: QImage, scene: Scene, captioned: bool, top: int = 0, height: int = 0) -> None:
    """Paint a scene's ticks, marks and text over an image."""
    whole = QRect(0, 0, image.width(), height or image.height())
    view = QRectF(0, 0, whole.width() / scene.ratio, whole.height() / scene.ratio)
    with QPainter(image) as painter:
        painter.translate(0, -top)
        if scene.ticks_only:
            draw_ticks(painter, scene.grids, whole, scene.ratio)
        painter.scale(scene.ratio, scene.ratio)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(font())
        draw_marks(painter, scene.marks, view, scene.ratio)
        draw_sides(painter, scene.sides, view, scene.ratio)
        cards = _draw_cards(painter, scene, view.adjusted(0, top / scene.ratio, 0, 0)) if captioned else []
        draw_labels(painter, scene.grids, view, scene.ratio, cards)
        if scene.notice:
            _draw_notice(painter, scene.notice, view, cards)


def _draw_notice(painter: QPainter, notice: str, view: QRectF, cards: list[QRectF]) -> None:
    """Draws a tag above the caption. At the top of the map, the window's banners would hide it."""
    text = fitted(notice, view.width() - 3 * MARGIN)
    box = tag_box(MARGIN, 0, text)
    beneath = [card.top() for card in cards if not card.isEmpty() and card.left() < box.right()]
    box.moveTop(min(beneath, default=view.bottom()) - LINE - MARGIN)
    draw_tag(painter, box, text, QColor(AMBER))


def _draw_cards(painter: QPainter, scene: Scene, view: QRectF) -> list[QRectF]:
    """Draw the legend and the caption: side by side, or in a narrow picture one above the other."""
    if not scene.caption:
        return [draw_legend(painter, scene.legend, view, scene.ratio)]
    if view.width() >= 2.1 * _CAPTION_ROOM:
        legend = draw_legend(painter, scene.legend, view, scene.ratio)
        return [legend, draw_caption(painter, scene, view.adjusted(0, 0, -legend.width() - 10, 0))]
    caption = draw_caption(painter, scene, view)
    return [
        caption,
        draw_legend(painter, scene.legend, view.adjusted(0, 0, 0, -caption.height() - 6), scene.ratio),
    ]
