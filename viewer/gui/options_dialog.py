"""The dialog in which a raster is placed, and in which what its files leave open is asked."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QComboBox, QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QWidget

from viewer.core.parsing import parse_block, parse_float, parse_position
from viewer.core.problems import InputError
from viewer.engines.raster.formats.raw import TYPES_BY_SUFFIX
from viewer.engines.raster.names import find_sets
from viewer.engines.raster.options import BYTE_ORDERS, RAW_TYPES, TILE_ORDERS, NeedsOption, RasterOptions
from viewer.engines.source import Pairing, Source
from viewer.gui.widgets import column, line_edit, plain_label

_UNSET = "work it out"
_YES_NO = {True: "yes", False: "no"}


def _size(text: str) -> tuple[int, int]:
    return parse_position(re.sub("[x×]", " ", text))[:2]


def _pairs(text: str) -> tuple[tuple[str, str], ...]:
    sides = [[side.strip() for side in pair.split("=")] for pair in text.split(",")]
    if any(len(pair) != 2 for pair in sides):
        raise InputError(f"write pairs as export=layer, with commas between them, not {text!r}")
    return tuple((export, layer) for export, layer in sides)


# Each option with its label, and either its choices or its placeholder and the reader of its text.
_Row = tuple[str, Sequence[object]] | tuple[str, str, Callable[[str], object]]
_RASTER: dict[str, _Row] = {
    "origin": ("North-west block (x z)", "0 0", lambda text: parse_position(text)[:2]),
    "blocks_per_pixel": ("Blocks per pixel", "1", parse_block),
    "flip_x": ("Flip east and west", (False, True)),
    "flip_z": ("Flip north and south", (False, True)),
    "no_data": ("Value that means none", "none", parse_float),
    "categorical": ("Values are ids", (None, True, False)),
}
_TILES: dict[str, _Row] = {
    "tile_order": ("Tile indexes grow", (None, *TILE_ORDERS)),
    "shared_edges": ("Tiles share their edges", (None, True, False)),
}
_RAW: dict[str, _Row] = {
    "raw_size": ("Raw width and height", _UNSET, _size),
    "raw_type": ("Raw sample type", (None, *RAW_TYPES)),
    "byte_order": ("Raw byte order", (None, *BYTE_ORDERS)),
}
_PAIRING: dict[str, _Row] = {
    "pairs": ("Subtract (export=layer)", "by their names", _pairs),
    "gain": ("Multiply the export by", "1", parse_float),
    "offset": ("Then add", "0", parse_float),
}


class RasterDialog(QDialog):
    def __init__(self, parent: QWidget, source: Source, question: NeedsOption | None) -> None:
        super().__init__(parent)
        self.source = source
        self.controls: dict[str, QComboBox | QLineEdit] = {}
        self.setWindowTitle(f"Open {Path(source.locations[-1]).name}")
        self.setMinimumWidth(440)
        self.message = plain_label(
            "Leave alone what you do not know. If it matters, you will be asked.", wrap=True
        )
        form, values = QFormLayout(), vars(source.raster) | vars(source.pairing)
        if question:
            values[question.option] = next(iter(question.choices), None)
            others = " or ".join(map(_text, question.choices[1:]))
            hint = "The likeliest answer is filled in." + (f" It may also be {others}." if others else "")
            self.message.setText(
                f"{Path(question.problem.file).name}: {question.reason}.\n{hint if question.choices else ''}"
            )
        for option, row in _rows_for(source).items():
            self.controls[option] = _control(row, values[option])
            form.addRow(row[0], self.controls[option])
        buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Open | QDialogButtonBox.StandardButton.Cancel
        )
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.setLayout(column(self.message, form, buttons, margin=12))
        if question:
            self.controls[question.option].setFocus()
            form.labelForField(self.controls[question.option]).setStyleSheet("color: palette(link)")

    def accept(self) -> None:
        try:
            raster, pairing = (
                RasterOptions(**self._read(_RASTER | _TILES | _RAW)),
                Pairing(**self._read(_PAIRING)),
            )
        except InputError as error:
            self.message.setText(str(error))
        else:
            self.source = replace(self.source, raster=raster, pairing=pairing)
            super().accept()

    def _read(self, rows: dict[str, _Row]) -> dict[str, Any]:
        values = {}
        for option, row in rows.items():
            control = self.controls.get(option)
            if isinstance(control, QComboBox):
                values[option] = row[1][control.currentIndex()]
            elif control and control.text().strip() and len(row) == 3:
                values[option] = row[2](control.text())
        return values


def ask_raster_options(parent: QWidget, source: Source, question: NeedsOption | None = None) -> Source | None:
    dialog = RasterDialog(parent, source, question)
    answered = dialog.source if dialog.exec() else None
    dialog.deleteLater()
    return answered


def _rows_for(source: Source) -> dict[str, _Row]:
    """Those that bear on its files."""
    sets = [found for path in source.rasters for found in find_sets(path)]
    is_raw = any(found.first.suffix.lower() in TYPES_BY_SUFFIX for found in sets)
    return (
        _RASTER
        | (_TILES if any(found.tiled for found in sets) else {})
        | (_RAW if is_raw else {})
        | (_PAIRING if len(source.locations) > 1 else {})
    )


def _control(row: _Row, value: object) -> QComboBox | QLineEdit:
    if len(row) == 3:
        box = line_edit(row[1])
        box.setText("" if value is None else _text(value))
        return box
    choices = QComboBox()
    choices.addItems([_text(choice) for choice in row[1]])
    choices.setCurrentText(_text(value))
    return choices


def _text(value: object) -> str:
    if isinstance(value, tuple):
        pairs = all(isinstance(part, tuple) for part in value)
        return ", ".join(map("=".join, value)) if pairs else " ".join(map(str, value))
    return _UNSET if value is None else _YES_NO[value] if isinstance(value, bool) else str(value)
