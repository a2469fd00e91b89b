"""What all plots have in common: they take their colours from the theme, and follow it when it changes."""

from html import escape

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QColor

from viewer.gui.theme import ink
from viewer.render.qt.fonts import font


def style_axes(plot: pg.PlotItem) -> None:
    plot.setMenuEnabled(False)
    plot.hideButtons()
    for side in ("left", "bottom"):
        axis = plot.getAxis(side)
        axis.setTickFont(font(11))
        axis.setPen(ink("disabled"))
        axis.setTextPen(ink("faint"))
        axis.enableAutoSIPrefix(False)
        axis.label.setFont(font(11))
        axis.setStyle(maxTickLevel=1, hideOverlappingLabels=True)


def plot_label(text: str, color: str = "text", anchor: tuple[float, float] = (0, 0)) -> pg.TextItem:
    """Return a text in one of the theme's inks, on a patch of its paper."""
    paper = QColor(ink("paper"))
    paper.setAlpha(200)
    label = pg.TextItem(text, ink(color), anchor=anchor, fill=paper)
    label.setFont(font(11))
    label.textItem.document().setDocumentMargin(2)
    return label


class Plot(pg.PlotWidget):  # type: ignore[misc]
    """A single plot in the window's style."""

    _paper = ""

    def __init__(self) -> None:
        super().__init__()
        self.getPlotItem().setContentsMargins(2, 8, 10, 2)
        Plot.restyle(self)

    def name_axes(self, across: str, up: str) -> None:
        self.setLabel("bottom", escape(across), color=ink("faint"))
        self.setLabel("left", escape(up), color=ink("faint"))

    def restyle(self) -> None:
        """Take the present theme's colours."""
        self._paper = ink("paper")
        self.setBackground(self._paper)
        style_axes(self.getPlotItem())

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if self._paper and self._paper != ink("paper"):
            QTimer.singleShot(0, self, self.restyle)  # Qt is still going through its widgets
