"""What is under the cursor: the block, its address at each level, and the layers' values."""

import math
from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QShowEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from viewer.core.formatting import block_text, measure_text
from viewer.core.grid import Axis, GridLevel, address
from viewer.core.layer import Layer
from viewer.core.world import World
from viewer.gui.panels.layers.layer_list import LayerList
from viewer.gui.shell import Shell
from viewer.gui.tasks import delayed_call
from viewer.gui.widgets import ElidedLabel, column, plain_label, row, small_button

_DIGITS_TIP = "Count each cell inside the next larger one, as the engine does, not from the origin"
_REST_MS = 80
_AXES: tuple[Axis, Axis] = ("x", "z")
_MOST_VALUES = 8
Values = Mapping[str, float | str | None]


class _LabelTable(QGridLayout):
    """Rows of texts: a faint name, and then values to the right. It reuses its labels."""

    def __init__(self, *stretches: int) -> None:
        super().__init__()
        self.setVerticalSpacing(3)
        for number, stretch in enumerate(stretches):
            self.setColumnStretch(number, stretch)
        self._rows: list[list[ElidedLabel]] = []

    @property
    def texts(self) -> list[list[str]]:
        return [[label.text() for label in labels] for labels in self._rows]

    def fill(self, table: Sequence[Sequence[str]]) -> None:
        while len(self._rows) > len(table):
            for label in self._rows.pop():
                label.deleteLater()
        for texts in table[len(self._rows) :]:
            labels = [ElidedLabel("" if number and texts[0] else "faint") for number in range(len(texts))]
            for number, label in enumerate(labels):
                label.setAlignment(Qt.AlignmentFlag.AlignRight if number else Qt.AlignmentFlag.AlignLeft)
                self.addWidget(label, len(self._rows), number)
            self._rows.append(labels)
        for labels, texts in zip(self._rows, table, strict=True):
            for label, text in zip(labels, texts, strict=True):
                if label.text() != text:
                    label.setText(text)


class Readout(QWidget):
    """The page that shows the block under the cursor. It also gives the layer list its values."""

    def __init__(self, shell: Shell, layers: LayerList, placement: QWidget) -> None:
        super().__init__()
        self._shell, self._session, self._layers = shell, shell.session, layers
        self._prober = shell.runner(watched=False)
        self._probed: object = None
        self._camera = self._session.state.camera
        self.moving = delayed_call(self, _REST_MS, self._catch_up)
        self._behind = False
        self._heading = plain_label()
        self._address, self.facts = _LabelTable(1, 2, 2), _LabelTable(1, 1)
        copy = shell.add_action(
            "Go", "Copy coordinates", "Ctrl+C", "Copy the coordinates under the cursor", self._copy
        )
        self.digits = small_button("Digits", _DIGITS_TIP, self._refresh, "mdi6.numeric")
        self.digits.setCheckable(True)
        copying = small_button("Copy", copy.toolTip(), self._copy, "mdi6.content-copy")
        heading, shown = (
            row(self._heading, None, self.digits, copying),
            plain_label("Layers on the map", "heading"),
        )
        advice = plain_label(
            "Click the map to pin a block, so that its values stay in sight.", "heading", wrap=True
        )
        self.setLayout(column(heading, self._address, shown, self.facts, placement, None, advice, margin=8))
        shell.add_tab("Values", self, "Ctrl+1", "The place under the cursor, and its values")
        shell.pointer.moved.connect(self._refresh)
        self._session.changed.connect(self._refresh)
        shell.escaped.connect(lambda: self._session.pin(None))

    @property
    def table(self) -> list[list[str]]:
        return self._address.texts

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        session, pointer = self._session, self._shell.pointer
        state, is_visible = session.state, self.isVisible()
        self._heading.setText(
            "Under the cursor" if pointer.block else "At the pin" if session.pinned else "At the centre"
        )
        gliding = state.camera != self._camera and self.moving.isActive()
        if state.camera != self._camera:
            self._camera = state.camera
            self.moving.start()
        shown = (state.own_grids, self.digits.isChecked(), session.spec.layers, is_visible)
        if (wanted := (session.world, pointer.subject, state.y, shown)) == self._probed:
            return
        self._probed = wanted
        if is_visible:
            self._show_address(state.levels(session.world), pointer.subject)
        # Values that race by cannot be read, and drawing them would cost the map frames.
        if not gliding:
            self._probe()
        elif not self._behind:
            self._behind = True
            self._prober.cancel()
            self._layers.show_values({})
            self.facts.fill([(name, "") for name, _ in self.facts.texts])

    def _catch_up(self) -> None:
        if self._behind:
            self._probe()

    def _probe(self) -> None:
        world, state, (x, z) = self._session.world, self._session.state, self._shell.pointer.subject
        self._behind = False
        names = [name for name, layer in world.layers.items() if not layer.on_demand or state.shows(name)]
        self._prober.start(
            lambda _: (world.probe(x, z, state.y, names), world.details_at(x, z)),
            partial(self._show_values, world),
            interrupt=False,
        )

    def _show_values(self, world: World, found: tuple[Values, Mapping[str, str]]) -> None:
        values, details = found
        self._layers.show_values({name: _text(world.layers[name], values, 5) for name in values})
        names = (style.layer for style in reversed(self._session.state.styles) if style.visible)
        shown = [world.layers[name] for name in dict.fromkeys(names) if name in values][:_MOST_VALUES]
        lines = [(layer.label, _text(layer, values, 9)) for layer in shown]
        hidden = {f"{name} file" for name in world.layers} - {f"{e.parent or e.name} file" for e in shown}
        details = {title: text for title, text in details.items() if title not in hidden}
        self.facts.fill([*lines, *((title.capitalize(), text) for title, text in details.items())])

    def _show_address(self, levels: list[GridLevel], block: tuple[int, int]) -> None:
        titles = ["block", *(f"in {level.name}" for level in levels[:1]), *(level.name for level in levels)]
        columns = [self._column(levels, axis, place) for axis, place in zip(_AXES, block, strict=True)]
        lines = ([name, *map(block_text, numbers)] for name, *numbers in zip(titles, *columns, strict=True))
        self._address.fill([["", *_AXES], *lines])

    def _column(self, levels: list[GridLevel], axis: Axis, block: int) -> list[int]:
        digits = address(levels, axis, block)
        cells = digits[1:] if self.digits.isChecked() else [level.index(axis, block) for level in levels]
        return [block, *digits[:1], *cells]

    def _copy(self) -> None:
        text = " ".join(map(str, self._shell.pointer.subject))
        QGuiApplication.clipboard().setText(text)
        self._shell.say(f"Copied {text}")


def _text(layer: Layer, values: Values, digits: int) -> str:
    """Write a layer's value: a category's title, a number with its unit, or a picture's channels."""
    value = values[layer.name]
    if layer.channels and values.keys() >= set(layer.channels) and not math.isnan(float(value or 0)):
        return "  ".join(measure_text(values[name], "", 3) for name in layer.channels)
    if isinstance(value, str):
        return layer.category_labels[layer.categories.index(value)]
    return "no value" if value is None else measure_text(value, layer.unit, digits)
