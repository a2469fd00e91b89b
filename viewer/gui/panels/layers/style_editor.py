"""The controls for how one entry of the stack is drawn."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSize, Signal
from PySide6.QtGui import QIcon, QImage, QPixmap
from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QWidget

from viewer.core.formatting import value_text
from viewer.core.layer import Kind, Layer
from viewer.core.parsing import parse_float
from viewer.core.problems import InputError
from viewer.gui.shell import Shell
from viewer.gui.widgets import check_box, combo_box, plain_label, plain_tip, row, slider, small_button
from viewer.render.colormaps import COLORMAPS, ramp
from viewer.render.style import Mode, Style

_RAMP_ICON = QSize(52, 12)


class StyleEditor(QWidget):
    """A form for one style's opacity, colours and range."""

    edited = Signal(object, object)
    """The user has made this new `Style`, in this gesture."""

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._style = Style("")
        self.opacity = slider(0, 100, 10)
        self.colormap = combo_box()
        self.colormap.setIconSize(_RAMP_ICON)
        self.colormap.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.low, self.high, self.interval = QLineEdit(), QLineEdit(), QLineEdit()
        self.fade_in = check_box("Transparent at the low end")
        self.cutoffs = check_box("Outline its passes' cut-offs")
        self.mutes = check_box("Grey the ground beneath")
        self.fit = small_button(
            "", "Fit the range to the values in view (F)", picture="mdi6.arrow-expand-horizontal"
        )
        self._advice = plain_label("Click a layer's eye to put it on the map.", "faint", wrap=True)
        self._range = row(self.low, plain_label("to", "faint"), self.high, self.fit)
        self._form = QFormLayout(self)
        self._form.setContentsMargins(4, 0, 0, 2)
        self._form.setVerticalSpacing(4)
        self._form.addRow("Opacity", self.opacity)
        self._form.addRow("Colours", self.colormap)
        self._form.addRow("Range", self._range)
        self._form.addRow("Every", self.interval)
        self._form.addRow(self.fade_in)
        self._form.addRow(self.mutes)
        self._form.addRow(self.cutoffs)
        self._form.addRow(self._advice)

        self.opacity.valueChanged.connect(lambda value: self._change(self.opacity, opacity=value / 100))
        self.opacity.sliderReleased.connect(lambda: shell.session.document.history.end_gesture())
        self.mutes.clicked.connect(lambda checked: self._change(mutes_ground=checked))
        self.colormap.textActivated.connect(lambda name: self._change(colormap=name))
        self.fade_in.clicked.connect(lambda checked: self._change(fade_in=checked))
        self.cutoffs.clicked.connect(lambda checked: self._change(cutoffs=checked))
        for box in (self.low, self.high, self.interval):
            box.editingFinished.connect(shell.guarded(self._take_numbers))
            box.returnPressed.connect(shell.canvas.setFocus)

    def show_style(self, style: Style | None, layer: Layer | None) -> None:
        """Show the controls that apply to a style, or only advice if there is none."""
        if style and layer:
            self._show(style, layer)
        else:
            for number in range(self._form.rowCount()):
                self._form.setRowVisible(number, False)
        self._form.setRowVisible(self.opacity, bool(style and layer))
        self._form.setRowVisible(self._advice, not (style and layer))

    def _show(self, style: Style, layer: Layer) -> None:
        self._style = style
        numeric = layer.kind is not Kind.CATEGORY
        ranged = numeric and style.mode is Mode.COLOR
        ramped = ranged and not layer.channels
        self._form.setRowVisible(self.colormap, ramped)
        self._form.setRowVisible(self._range, ranged)
        self._form.setRowVisible(self.interval, numeric and style.mode is Mode.CONTOURS)
        self._form.setRowVisible(self.fade_in, ramped)
        self._form.setRowVisible(self.mutes, ramped and style.fade_in)
        self._form.setRowVisible(self.cutoffs, ramped and bool(layer.cutoffs))
        if ramped and not self.colormap.count():
            for name in COLORMAPS:
                self.colormap.addItem(_ramp_icon(name), name)
        self.opacity.blockSignals(True)
        self.opacity.setValue(round(style.opacity * 100))
        self.opacity.blockSignals(False)
        self.colormap.setCurrentText(style.colormap)
        self._show_numbers()
        self.fade_in.setChecked(style.fade_in)
        self.mutes.setChecked(style.mutes_ground)
        self.cutoffs.setChecked(style.cutoffs)
        gates = (
            f"{' to '.join(map(value_text, gate.edges))}: {', '.join(gate.passes)}" for gate in layer.cutoffs
        )
        self.cutoffs.setToolTip(plain_tip("\n".join(gates)))

    def _change(self, gesture: object = None, **changes: Any) -> None:
        self.edited.emit(replace(self._style, **changes), gesture)

    def _show_numbers(self) -> None:
        style = self._style
        for box, value in ((self.low, style.low), (self.high, style.high), (self.interval, style.interval)):
            box.setText(f"{value:.12g}")

    def _take_numbers(self) -> None:
        try:
            self._read_numbers()
        except InputError:
            self._show_numbers()
            raise

    def _read_numbers(self) -> None:
        low, high, interval = (parse_float(box.text()) for box in (self.low, self.high, self.interval))
        if interval <= 0:
            raise InputError("contours must be more than 0 apart")
        if low >= high:
            if self.high.hasFocus():  # on the way from the one end to the other
                return
            raise InputError(f"the range must run upwards, not from {low:g} to {high:g}")
        self._change(low=low, high=high, interval=interval)


def _ramp_icon(name: str) -> QIcon:
    colors = ramp(name)
    return QIcon(
        QPixmap.fromImage(QImage(colors.data, len(colors), 1, QImage.Format.Format_ARGB32).scaled(_RAMP_ICON))
    )
