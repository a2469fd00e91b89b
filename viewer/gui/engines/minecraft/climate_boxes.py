"""Boxes over the climate plot: one that marks a finding, and one that the user drags into a claim."""

from collections.abc import Sequence

import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtWidgets import QGraphicsRectItem

from viewer.gui.engines.minecraft.slices import REACH
from viewer.render.qt.cards import AMBER

Spans = Sequence[Sequence[float]]
"""[across and up, (least, greatest)]"""
_BOUNDS = QRectF(-REACH, -REACH, 2 * REACH, 2 * REACH)


def _rectangle(spans: Spans) -> QRectF:
    (left, right), (bottom, top) = spans
    return QRectF(left, bottom, max(right - left, 0.005), max(top - bottom, 0.005)).intersected(_BOUNDS)


class MarkedBox(QGraphicsRectItem):
    """The outline of a conflict in the climate plot."""

    def __init__(self) -> None:
        super().__init__()
        self.setPen(pg.mkPen(AMBER, width=3))

    def place(self, spans: Spans) -> None:
        self.setRect(_rectangle(spans))


class DrawnBox(pg.ROI):  # type: ignore[misc]
    """The box of a new claim, which the user drags and resizes."""

    def __init__(self) -> None:
        pen = pg.mkPen("#ffffff", width=2)
        super().__init__((0, 0), pen=pen, handlePen=pen, maxBounds=_BOUNDS, rotatable=False)
        self.handleSize = 7
        for across in (0, 1):
            for up in (0, 1):
                self.addScaleHandle((across, up), (1 - across, 1 - up))

    def place(self, spans: Spans) -> None:
        rectangle = _rectangle(spans)
        self.setPos(rectangle.topLeft(), finish=False)
        self.setSize((rectangle.width(), rectangle.height()), finish=False)

    @property
    def spans(self) -> Spans:
        return [(start, start + size) for start, size in zip(self.pos(), self.size(), strict=True)]
