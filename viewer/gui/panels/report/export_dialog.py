"""Exporting any area, larger than the screen: as a picture, or as a layer's raw values."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QComboBox, QDialog, QDialogButtonBox, QFormLayout, QSpinBox

from viewer.core.formatting import block_text, short_block_text
from viewer.core.parsing import parse_position, parse_scale
from viewer.core.problems import InputError
from viewer.gui.panels.report.saving import ask_path
from viewer.gui.shell import Shell
from viewer.gui.widgets import line_edit, plain_label, row
from viewer.render.camera import Camera, Viewport
from viewer.render.recipe import MAX_SIDE, RenderRequest
from viewer.report.raw_export import RawExport, export_values

_VALUE_FORMATS = {".png": "16-bit PNG", ".tif": "Float TIFF", ".npy": "NumPy array"}


class ExportDialog(QDialog):
    """The form that asks which area to export, and in what format."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.setWindowTitle("Export an area")
        self._request = request = shell.canvas.request()
        camera, world = request.view.state.camera, request.view.world
        self.center = line_edit(tip="x and z, such as 1200 -3000")
        self.center.setText("  ".join(map(block_text, camera.block)))
        self.sides = [
            QSpinBox(minimum=1, maximum=MAX_SIDE, value=side) for side in (request.width, request.height)
        ]
        self.scale = line_edit(tip="Such as 16 or 1/8")
        self.scale.setText(str(camera.scale))
        self.kind, self.layer = QComboBox(), QComboBox()
        self.kind.addItem("A picture, as on the map", "")
        for suffix, name in _VALUE_FORMATS.items():
            self.kind.addItem(f"Raw values: {name}", suffix)
        self.layer.addItems(list(world.layers))
        self.layer.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.layer.setCurrentText(shell.session.spec.top_layer)
        self.overlays, self.cards = QCheckBox("Grids and notes"), QCheckBox("Legend, scale bar and caption")
        self.summary = plain_label(role="faint", wrap=True)
        self.summary.setMinimumSize(340, 36)
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self._accept = self.buttons.addButton("Export…", QDialogButtonBox.ButtonRole.AcceptRole)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        form = QFormLayout(self)
        form.addRow("Centre, x and z", self.center)
        form.addRow("Size in pixels", row(self.sides[0], plain_label("×"), self.sides[1], None))
        form.addRow("Blocks a pixel", self.scale)
        form.addRow("As", self.kind)
        form.addRow("Layer", self.layer)
        for box in (self.overlays, self.cards):
            box.setChecked(True)
            form.addRow("", box)
        form.addRow(self.summary)
        form.addRow(self.buttons)
        edits = (self.center.textChanged, self.scale.textChanged, self.kind.currentIndexChanged)
        for signal in (*edits, *(side.valueChanged for side in self.sides)):
            signal.connect(self._check)
        self._check()

    def request(self) -> RenderRequest:
        view, (x, z, _) = self._request.view, parse_position(self.center.text())
        view.world.require_inside(x, z)
        state = replace(view.state, camera=Camera(Fraction(x), Fraction(z), parse_scale(self.scale.text())))
        state = state if self.overlays.isChecked() else replace(state, grids=(), notes=())
        width, height = (side.value() for side in self.sides)
        request = self._request.showing(state, view.baseline)
        return replace(request, width=width, height=height, captioned=self.cards.isChecked())

    def values(self) -> RawExport | None:
        request, layer = self.request(), self.layer.currentText()
        whole = Viewport(request.view.state.camera, request.width, request.height)  # not that of one pane
        return (
            RawExport(request.view.world, layer, whole, request.view.state.y)
            if self.kind.currentData()
            else None
        )

    def _check(self) -> None:
        is_raw = bool(self.kind.currentData())
        self.layer.setEnabled(is_raw)
        for box in (self.overlays, self.cards):
            box.setEnabled(not is_raw)
        try:
            view = (self.values() or self.request().drawable()).viewport
        except InputError as error:
            self._accept.setEnabled(False)
            self.summary.setText(str(error))
            return
        ends = (view.width * view.scale // 1, view.height * view.scale // 1, *view.block_at(0, 0))
        self._accept.setEnabled(True)
        self.summary.setText("Covers {} × {} blocks from x {}, z {}.".format(*map(short_block_text, ends)))


def ask_to_export(shell: Shell, save_picture: Callable[[RenderRequest, Path], None]) -> None:
    dialog = ExportDialog(shell)
    if not dialog.exec():
        return
    values, suffix = dialog.values(), dialog.kind.currentData()
    path = ask_path(shell, "Export", {suffix: _VALUE_FORMATS[suffix]} if values else {".png": "PNG pictures"})
    if path and values:
        shell.run_once(
            lambda progress: export_values(values, path, progress=progress),
            lambda stored: shell.say(f"Saved {path}. {stored}"),
        )
    elif path:
        save_picture(dialog.request(), path)
