"""What is under the cursor: the block, its address at each level, and every layer's value."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QShowEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from viewer.core.formatting import block_text
from viewer.core.grid import Axis, GridLevel, address
from viewer.gui.panels.layers.browser import LayerBrowser
from viewer.gui.shell import Shell
from viewer.gui.tasks import delayed_call
from viewer.gui.widgets import ElidedLabel, column, plain_label, row, small_button

_DIGITS_TIP = "Count each cell inside the next larger one, as the engine does, not from the origin"
_REST_MS = 80
_AXES: tuple[Axis, Axis] = ("x", "z")


class Readout(QWidget):
    """The page that shows the block under the cursor and its values."""

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell, self._session = shell, shell.session
        self._prober = shell.runner(watched=False)
        self._probed: object = None
        self._camera = self._session.state.camera
        self.moving = delayed_call(self, _REST_MS, self._catch_up)
        self._behind = False
        self._heading = plain_label(role="heading")
        self._grid = QGridLayout()
        self._grid.setVerticalSpacing(2)
        for number, stretch in enumerate((1, 2, 2)):
            self._grid.setColumnStretch(number, stretch)
        self._rows: list[list[ElidedLabel]] = []
        self.browser = LayerBrowser(self._session)
        copy = shell.add_action(
            "Go", "Copy coordinates", "Ctrl+C", "Copy the block under the cursor", self._copy
        )
        shell.add_action(
            "Layers", "Search layers", ("Ctrl+F", "/"), "Search all layers by name", self._search
        )
        self.digits = small_button("Digits", _DIGITS_TIP, self._refresh)
        self.digits.setCheckable(True)
        heading = row(self._heading, None, self.digits, small_button("Copy", copy.toolTip(), self._copy))
        every = plain_label("ALL LAYERS", "heading")
        self.setLayout(column(heading, self._grid, every, self.browser.search, self.browser, margin=8))
        shell.add_tab("Values", self, "Ctrl+1", "Every layer, and its value under the cursor")
        shell.pointer.moved.connect(self._refresh)
        self._session.changed.connect(self._refresh)
        shell.escaped.connect(lambda: self._session.pin(None))

    @property
    def table(self) -> list[list[str]]:
        return [[label.text() for label in labels] for labels in self._rows]

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        world, state, (x, z) = self._session.world, self._session.state, self._shell.pointer.subject
        where = (
            "UNDER THE CURSOR"
            if self._shell.pointer.block
            else "AT THE PIN"
            if self._session.pinned
            else "AT THE CENTRE"
        )
        self._heading.setText(where)
        gliding = state.camera != self._camera and self.moving.isActive()
        if state.camera != self._camera:
            self._camera = state.camera
            self.moving.start()
        wanted = (world, x, z, state.y, state.own_grids, self.digits.isChecked(), self._session.spec.layers)
        if wanted == self._probed or not self.isVisible():
            return
        self._probed = wanted
        levels = state.levels(world)
        titles = ["block", *(f"in {level.name}" for level in levels[:1]), *(level.name for level in levels)]
        columns = [self._column(levels, axis, block) for axis, block in zip(_AXES, (x, z), strict=True)]
        lines = ([name, *map(block_text, numbers)] for name, *numbers in zip(titles, *columns, strict=True))
        self._fill([["", *_AXES], *lines])
        # Values that race by cannot be read, and drawing them would cost the map frames.
        if not gliding:
            self._probe()
        elif not self._behind:
            self._behind = True
            self._prober.cancel()
            self.browser.show_values({})

    def _catch_up(self) -> None:
        if self._behind:
            self._probe()

    def _probe(self) -> None:
        world, state, (x, z) = self._session.world, self._session.state, self._shell.pointer.subject
        self._behind = False
        names = [name for name, layer in world.layers.items() if not layer.on_demand or state.shows(name)]
        self._prober.start(
            lambda _: world.probe(x, z, state.y, names), self.browser.show_values, interrupt=False
        )

    def _column(self, levels: list[GridLevel], axis: Axis, block: int) -> list[int]:
        digits = address(levels, axis, block)
        cells = digits[1:] if self.digits.isChecked() else [level.index(axis, block) for level in levels]
        return [block, *digits[:1], *cells]

    def _fill(self, table: list[list[str]]) -> None:
        while len(self._rows) > len(table):
            for label in self._rows.pop():
                label.deleteLater()
        while len(self._rows) < len(table):
            labels = [ElidedLabel("" if number and self._rows else "faint") for number in range(3)]
            for number, label in enumerate(labels):
                label.setAlignment(Qt.AlignmentFlag.AlignRight if number else Qt.AlignmentFlag.AlignLeft)
                self._grid.addWidget(label, len(self._rows), number)
            self._rows.append(labels)
        for labels, texts in zip(self._rows, table, strict=True):
            for label, text in zip(labels, texts, strict=True):
                if label.text() != text:
                    label.setText(text)

    def _copy(self) -> None:
        text = " ".join(map(str, self._shell.pointer.subject))
        QGuiApplication.clipboard().setText(text)
        self._shell.say(f"Copied {text}")

    def _search(self) -> None:
        self._shell.show_tab(self)
        self.browser.search.setFocus()
        self.browser.search.selectAll()
