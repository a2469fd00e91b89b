"""A profile, plotted: one row to a layer, with the borders marked."""

from html import escape

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, Qt, QTimer, Signal

from viewer.core.formatting import with_unit
from viewer.core.layer import Kind, Layer
from viewer.gui.plots.base import plot_label, style_axes
from viewer.gui.theme import ink, legible
from viewer.render.colormaps import category_palette
from viewer.render.profile import Profile
from viewer.render.qt.cards import TILE_COLORS

_CURVES = ("link", "caution", "pink", "good")
_DOTS_UP_TO = 130
_AXIS_WIDTH = 62
_STRIP_HEIGHT = 24  # above curves, which need the room
_NAMED_SHARE = 1 / 10  # of the line; a narrower band has no room for its name


class ProfilePlot(pg.GraphicsLayoutWidget):  # type: ignore[misc]
    """A stack of plots along one line of the map."""

    _profile: Profile | None = None
    _paper = ""
    pointed = Signal(object)
    """The index of the sample under the mouse."""

    def __init__(self) -> None:
        super().__init__()
        self.ci.setContentsMargins(2, 6, 10, 0)
        self.ci.setSpacing(4)
        self.rows: list[pg.PlotItem] = []
        self.scene().sigMouseMoved.connect(self._point)

    def show_profile(self, profile: Profile) -> None:
        self._profile, self._paper = profile, ink("paper")
        self.setBackground(self._paper)
        self.clear()
        layers = sorted(profile.layers, key=lambda layer: layer.kind is not Kind.CATEGORY)
        self.rows = [self._add_row(profile, layer, number) for number, layer in enumerate(layers)]
        if profile.tile_curves:
            self.rows.append(self._add_tile_row(profile))
        for row in self.rows[:-1]:
            row.setXLink(self.rows[-1])
            row.hideAxis("bottom")
        if self.rows:
            self.rows[-1].setXRange(profile.distances[0], profile.distances[-1], padding=0.01)

    def _new_row(self, profile: Profile, number: int) -> pg.PlotItem:
        row = self.addPlot(row=number, col=0)
        style_axes(row)
        row.setMouseEnabled(y=False)
        row.getAxis("left").setWidth(_AXIS_WIDTH)
        row.getAxis("left").setStyle(maxTickLevel=0)
        start = "border" if profile.seam else "0 m" if profile.block_metres else "0 blocks"
        row.getAxis("bottom").setScale(profile.block_metres or 1)
        row.getAxis("bottom").tickStrings = lambda values, scale, _: [
            profile.distance_text(value * scale) if value else start for value in values
        ]
        return row

    def _add_tile_row(self, profile: Profile) -> pg.PlotItem:
        row = self._new_row(profile, len(self.rows))
        names = []
        for curve, bright in zip(profile.tile_curves, TILE_COLORS, strict=True):
            color = legible(bright).name()
            known = np.isfinite(curve.values)
            dots = {"symbol": "o", "symbolSize": 4, "symbolPen": None, "symbolBrush": color}
            row.plot(curve.distances[known], curve.values[known], pen=color, antialias=True, **dots)
            names.append(f"<span style='color: {color}'>{escape(curve.file)}</span>")
        _draw_borders(row, profile)
        (label := plot_label("")).setHtml(
            f"<span style='color: {ink('text')}'>{' and '.join(names)}, without the slope</span>"
        )
        label.setParentItem(row.getViewBox())
        return row

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange:
            QTimer.singleShot(0, self, self._restyle)  # Qt is still going through its widgets

    def _restyle(self) -> None:
        if self._profile and self._paper != ink("paper"):
            self.show_profile(self._profile)

    def _add_row(self, profile: Profile, layer: Layer, number: int) -> pg.PlotItem:
        row = self._new_row(profile, number)
        color = ink(tone := _CURVES[number % len(_CURVES)])
        if layer.kind is Kind.CATEGORY:
            _draw_strip(row, profile, layer)
            if all(each.kind is Kind.CATEGORY for each in profile.layers):
                _name_bands(row, profile, layer)
            else:
                row.setMaximumHeight(_STRIP_HEIGHT)
        else:
            dots = {"symbol": "o", "symbolSize": 4, "symbolPen": None, "symbolBrush": color}
            is_sparse = len(profile.blocks) <= _DOTS_UP_TO and np.isfinite(profile.values[layer.name]).all()
            style = dots if is_sparse else {}
            row.plot(
                profile.distances,
                profile.values[layer.name],
                pen=color,
                connect="finite",
                antialias=True,
                **style,
            )
            row.setAutoVisible(y=True)
        _draw_borders(row, profile)
        plot_label(with_unit(layer.label, layer.unit), tone).setParentItem(row.getViewBox())
        return row

    def _point(self, place: QPointF) -> None:
        if self._profile and self.rows:
            distance = self.rows[-1].getViewBox().mapSceneToView(place).x()
            self.pointed.emit(int(np.abs(self._profile.distances - distance).argmin()))


def _draw_strip(row: pg.PlotItem, profile: Profile, layer: Layer) -> None:
    palette = category_palette(layer, ())
    strip = pg.ImageItem(palette[profile.values[layer.name]][:, np.newaxis], levels=(0, 255))
    strip.setRect(profile.distances[0] - profile.spacing / 2, 0, len(profile.blocks) * profile.spacing, 1)
    row.addItem(strip)
    row.setYRange(0, 1, padding=0)
    row.getAxis("left").setTicks([])


def _name_bands(row: pg.PlotItem, profile: Profile, layer: Layer) -> None:
    for band in profile.bands(layer):
        if band.stop - band.start >= _NAMED_SHARE * np.ptp(profile.distances):
            label = plot_label(band.title, anchor=(0.5, 0.5))
            label.setPos((band.start + band.stop) / 2, 0.5)
            row.addItem(label, ignoreBounds=True)


def _draw_borders(row: pg.PlotItem, profile: Profile) -> None:
    for borders in profile.borders:
        color = legible(borders.color)
        color.setAlpha(150)
        for distance in borders.distances:
            row.addItem(
                pg.InfiniteLine(distance, pen=pg.mkPen(color, style=Qt.PenStyle.DashLine)), ignoreBounds=True
            )
