"""A plane of biomes, with box outlines and a ring for the cursor."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, Qt, Signal

from viewer.gui.engines.minecraft.slices import BiomePlane
from viewer.gui.plots.base import Plot


class PlanePlot(Plot):
    """A picture of biomes on two axes, with outlines, a curve and a marker over it."""

    pointed = Signal(float, float)
    clicked = Signal(float, float)

    def __init__(self) -> None:
        super().__init__()
        self.plane: BiomePlane | None = None
        self.image = pg.ImageItem()
        self.outlines = pg.PlotCurveItem(pen=pg.mkPen(0, 0, 0, 170), connect="finite")
        self.curve = pg.PlotCurveItem(pen=pg.mkPen("#ffffff", width=1.5), connect="finite", antialias=True)
        self.curve.setShadowPen(pg.mkPen(0, 0, 0, 170, width=4))
        self.here = pg.ScatterPlotItem(pen=pg.mkPen("#000000", width=1.5), brush="#ffffff", size=9)
        for item in (self.image, self.outlines, self.curve, self.here):
            self.addItem(item)
        self.setMouseEnabled(False, False)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.scene().sigMouseMoved.connect(lambda place: self.pointed.emit(*self.value_at(place)))
        self.scene().sigMouseClicked.connect(
            lambda event: self.clicked.emit(*self.value_at(event.scenePos()))
        )

    def show_plane(self, plane: BiomePlane, highlighted: Sequence[str]) -> None:
        self.plane, (left, bottom, width, height) = plane, plane.box
        self.image.setImage(plane.colors(highlighted), levels=(0, 255))
        self.image.setRect(*plane.box)
        self.setRange(xRange=(left, left + width), yRange=(bottom, bottom + height), padding=0)

    def value_at(self, place: QPointF) -> tuple[float, float]:
        value = self.getPlotItem().getViewBox().mapSceneToView(place)
        return value.x(), value.y()


def outline_points(boxes: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """One broken curve around all of the boxes [n, axis, end]."""
    gap = np.full((len(boxes), 1), np.nan)
    across, up = boxes[:, 0, [0, 1, 1, 0, 0]], boxes[:, 1, [0, 0, 1, 1, 0]]
    return np.hstack([across, gap]).ravel(), np.hstack([up, gap]).ravel()
