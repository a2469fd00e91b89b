"""A plane of biomes, with box outlines and a ring for the cursor."""

from collections.abc import Sequence
from textwrap import wrap
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, Qt, Signal

from viewer.gui.engines.minecraft.slices import BiomePlane
from viewer.gui.plots.base import Plot, plot_label
from viewer.render.qt.fonts import metrics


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
        self.here.setZValue(1)
        for item in (self.image, self.outlines, self.curve, self.here):
            self.addItem(item)
        self.names: list[pg.TextItem] = []
        self.getViewBox().sigResized.connect(self._name_regions)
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
        self._name_regions()

    def restyle(self) -> None:
        super().restyle()
        for label in self.names:
            self.removeItem(label)
        self.names = []
        self._name_regions()

    def _name_regions(self) -> None:
        """Write each biome's name into its largest box, if it fits there."""
        if not (plane := self.plane):
            return
        (left, bottom, width, height), size, line = plane.box, self.getViewBox().size(), metrics(11)
        fitting = []
        for biome, (across, up, wide, tall) in plane.largest_boxes().items():
            text = plane.layer.category_labels[biome]
            if line.horizontalAdvance(text) > wide * size.width():
                text = "\n".join(wrap(text, len(text) // 2 + 2, break_long_words=False))
            needed = line.size(0, text)
            if needed.width() <= wide * size.width() and needed.height() <= tall * size.height():
                fitting.append((text, left + across * width, bottom + up * height))
        for _ in fitting[len(self.names) :]:
            self.names.append(plot_label("", anchor=(0.5, 0.5)))
            self.addItem(self.names[-1], ignoreBounds=True)
        for label, (text, *place) in zip(self.names, fitting, strict=False):
            label.setText(text)
            label.setPos(*place)
        for number, label in enumerate(self.names):
            label.setVisible(number < len(fitting))

    def show_outlines(self, boxes: NDArray[Any]) -> None:
        self.outlines.setData(*outline_points(boxes))

    def value_at(self, place: QPointF) -> tuple[float, float]:
        value = self.getPlotItem().getViewBox().mapSceneToView(place)
        return value.x(), value.y()


def outline_points(boxes: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """One broken curve around all of the boxes [n, axis, end]."""
    gap = np.full((len(boxes), 1), np.nan)
    across, up = boxes[:, 0, [0, 1, 1, 0, 0]], boxes[:, 1, [0, 0, 1, 1, 0]]
    return np.hstack([across, gap]).ravel(), np.hstack([up, gap]).ravel()
