"""What all plots have in common. They are dark in either theme, like the map's own cards."""

from html import escape

import pyqtgraph as pg

from viewer.render.qt.cards import FAINT_INK, PLOT_PAPER
from viewer.render.qt.fonts import font


def style_axes(plot: pg.PlotItem) -> None:
    plot.setMenuEnabled(False)
    plot.hideButtons()
    for side in ("left", "bottom"):
        axis = plot.getAxis(side)
        axis.setTickFont(font(11))
        axis.setTextPen(FAINT_INK)
        axis.enableAutoSIPrefix(False)
        axis.label.setFont(font(11))
        axis.setStyle(maxTickLevel=1, hideOverlappingLabels=True)


class Plot(pg.PlotWidget):  # type: ignore[misc]
    """A single plot in the window's style."""

    def __init__(self) -> None:
        super().__init__(background=PLOT_PAPER)
        style_axes(self.getPlotItem())
        self.getPlotItem().setContentsMargins(2, 8, 10, 2)

    def name_axes(self, across: str, up: str) -> None:
        self.setLabel("bottom", escape(across), color=FAINT_INK.name())
        self.setLabel("left", escape(up), color=FAINT_INK.name())
