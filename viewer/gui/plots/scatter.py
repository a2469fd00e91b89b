"""Two layers against each other: where the world's samples lie, and where a mask passes."""

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray

from viewer.analysis.coverage import Scatter
from viewer.gui.plots.base import Plot

_BINS = 64
_RESTS, _PASSES = np.array([96, 150, 210]), np.array([255, 170, 30])
Span = tuple[float, float]


def density_image(scatter: Scatter, across: Span, up: Span) -> NDArray[np.uint8]:
    """Return [x, y, RGBA], stronger where more samples lie, and from blue to amber as more of them pass."""
    every, passing = (
        np.histogram2d(scatter.across, scatter.up, _BINS, (across, up), weights=weights)[0]
        for weights in (None, scatter.passes.astype(float))
    )
    share = (passing / np.maximum(every, 1))[..., np.newaxis]
    strength = np.where(every > 0, 0.25 + 0.75 * np.sqrt(every / max(every.max(), 1)), 0)
    return np.dstack([_RESTS + share * (_PASSES - _RESTS), 255 * strength]).astype(np.uint8)


class ScatterPlot(Plot):
    """A density plot of two layers, with a dot at one block's values."""

    def __init__(self) -> None:
        super().__init__()
        self.image = pg.ImageItem()
        self.here = pg.ScatterPlotItem(
            symbol="o", size=10, pen=pg.mkPen("#000000", width=1.5), brush="#ffffff"
        )
        self.addItem(self.image)
        self.addItem(self.here)
        self.setMouseEnabled(False, False)

    def show_density(self, image: NDArray[np.uint8], across: Span, up: Span) -> None:
        self.image.setImage(image, levels=(0, 255))
        self.image.setRect(across[0], up[0], across[1] - across[0], up[1] - up[0])
        self.setRange(xRange=across, yRange=up, padding=0.01)
