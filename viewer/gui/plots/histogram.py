"""A layer's histogram, with its cut-offs."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from viewer.analysis.coverage import Histogram
from viewer.core.layer import Layer
from viewer.gui.plots.base import Plot
from viewer.gui.theme import ink


class HistogramPlot(Plot):
    """A plot of how often a layer has each value."""

    _shown: tuple[Histogram, Layer] | None = None

    def restyle(self) -> None:
        super().restyle()
        if self._shown:
            self.show_histogram(*self._shown)

    def show_histogram(self, histogram: Histogram, layer: Layer) -> None:
        """Draw the bars as square roots, since a mask's bar at 0 would flatten the others."""
        self._shown = histogram, layer
        self.clear()
        self.setMouseEnabled(False, False)
        edges, heights = np.array(histogram.edges), np.sqrt(histogram.shares)
        self.addItem(
            pg.BarGraphItem(
                x0=edges[:-1], x1=edges[1:], height=heights, brush=ink("accent"), pen=ink("paper")
            )
        )
        for edge in histogram.cutoffs:
            self.addItem(pg.InfiniteLine(edge, pen=pg.mkPen(ink("caution"), style=Qt.PenStyle.DashLine)))
        self.getAxis("left").setTicks([[(share**0.5, f"{share:.0%}") for share in (0.01, 0.1, 0.25, 0.5, 1)]])
        self.name_axes(layer.label, "")
        self.setRange(xRange=(edges[0], edges[-1]), yRange=(0, heights.max()))
