"""The cursor that every pane repeats, with that pane's value beside it."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen

from viewer.core.formatting import measure_text
from viewer.core.layer import NO_CATEGORY
from viewer.render.camera import Viewport
from viewer.render.panes import PaneLayout
from viewer.render.qt.cards import INK, draw_tag, fitted, tag_box
from viewer.render.qt.fonts import font
from viewer.render.spec import RenderSpec
from viewer.render.tiles.values import ValueTiles

_GAP, _ARM = 4, 12  # logical pixels from the centre to each end of an arm


def pane_values(
    specs: Sequence[RenderSpec], values: ValueTiles, viewport: Viewport, pixel: tuple[int, int]
) -> list[str]:
    """Read each pane's top layer at a pixel from the cached tiles. A text is empty if that has no value."""
    texts = []
    for spec in specs:
        layer, place = (
            spec.world.layers.get(spec.top_layer),
            (viewport.left + pixel[0], viewport.top + pixel[1]),
        )
        value = values.value_at(layer, viewport.scale, *place, spec.y) if layer else None
        if layer is None or value is None or math.isnan(value) or layer.channels:
            texts.append("")
        elif layer.categories:
            texts.append("" if value == NO_CATEGORY else layer.category_labels[int(value)])
        else:
            texts.append(measure_text(value, layer.unit, 3))
    return texts


def draw_pane_cursors(
    painter: QPainter, layout: PaneLayout, pixel: tuple[int, int], texts: Sequence[str], ratio: float
) -> None:
    """Draw a cross at the same pixel of each pane. The painter counts in logical pixels."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setFont(font())
    for number, text in enumerate(texts):
        pane = QRectF(*(side / ratio for side in (*layout.corner(number), layout.width, layout.height)))
        centre = pane.topLeft() + QPointF(pixel[0] + 0.5, pixel[1] + 0.5) / ratio
        ways = (QPointF(*way) for way in ((1, 0), (-1, 0), (0, 1), (0, -1)))
        arms = [QLineF(centre + way * _GAP, centre + way * _ARM) for way in ways]
        painter.setClipRect(pane)
        for color, width in ((QColor(0, 0, 0, 190), 3.5), (INK, 1.5)):
            painter.setPen(QPen(color, width))
            painter.drawLines(arms)
        if text := fitted(text, pane.width() / 2):
            box = tag_box(centre.x() + _ARM, max(centre.y() - 2 * _ARM, pane.top()), text)
            if box.right() > pane.right():
                box.moveRight(centre.x() - _ARM)
            draw_tag(painter, box, text, INK)
