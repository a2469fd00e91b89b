"""Drawing pins, arrows, boxes and text on the map, and changing them again."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from viewer.core.formatting import short_block_text
from viewer.core.problems import InputError
from viewer.gui.shell import Shell
from viewer.gui.views.pointer import Block, DragTool
from viewer.gui.widgets import (
    action_button,
    column,
    combo_box,
    line_edit,
    plain_label,
    row,
    small_button,
    swatch_icon,
)
from viewer.render.marks import MAX_LABEL, Mark, Shape

_MAX_NOTES = 500
_COLORS = {"yellow": "#ffe14d", "red": "#ff5c7a", "blue": "#56d4ff", "green": "#7dffb8", "white": "#ffffff"}
_ICONS = {
    Shape.PIN: "mdi6.map-marker-outline",
    Shape.ARROW: "mdi6.arrow-top-right",
    Shape.BOX: "mdi6.square-outline",
    Shape.TEXT: "mdi6.format-text",
}
_TOOLS = {
    Shape.PIN: ("Shift+I", "Click on the map to set a pin"),
    Shape.ARROW: ("Shift+R", "Drag on the map to draw an arrow"),
    Shape.BOX: ("Shift+O", "Drag on the map to draw a box"),
    Shape.TEXT: ("Shift+T", "Click on the map to write on it"),
}


class Notes(QWidget):
    """The note tools, and the list of the notes on the map."""

    def __init__(self, shell: Shell, page: QWidget) -> None:
        """`page` is the tab that holds it."""
        super().__init__()
        self._shell, self._session, self._page = shell, shell.session, page
        self.list = QListWidget()
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setFixedHeight(66)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.currentRowChanged.connect(self._show_chosen)
        self.list.itemDoubleClicked.connect(self._go_there)
        self.label = line_edit("Its text", "The text of the chosen note. Enter returns to the map.")
        self.label.setMaxLength(MAX_LABEL // 2)
        self.label.textEdited.connect(lambda text: self._change(self.label, label=text))
        self.label.editingFinished.connect(lambda: self._session.document.history.end_gesture())
        self.label.returnPressed.connect(shell.canvas.setFocus)
        self.label.editingFinished.connect(shell.statusBar().clearMessage)
        self._color = combo_box("The colour of the chosen note, and of the next")
        for name, color in _COLORS.items():
            self._color.addItem(swatch_icon(color), name, color)
        self._color.activated.connect(lambda: self._change(color=self._color.currentData()))
        self._editor = QWidget()
        move = small_button(
            "",
            "Drag on the map to shift the chosen note",
            lambda: shell.pointer.use(self._move),
            "mdi6.cursor-move",
        )
        self.remove = small_button("", "Remove the chosen note", self._remove, "mdi6.delete-outline")
        self._editor.setLayout(column(self.list, row(self.label, move, self.remove)))
        buttons = [action_button(self._add_tool(shape), _ICONS[shape]) for shape in _TOOLS]
        heading = plain_label("Notes on the map", "heading")
        self.setLayout(column(heading, row(*buttons, None, self._color), self._editor))
        self._session.watch(lambda: self._session.state.notes, self._list_notes)

    def _add_tool(self, shape: Shape) -> QAction:
        (key, tip), pointer = _TOOLS[shape], self._shell.pointer
        tool: DragTool = partial(self._draw, shape)

        def arm() -> None:
            if len(self._session.state.notes) >= _MAX_NOTES:
                raise InputError(f"a world can have {_MAX_NOTES} notes; remove some")
            pointer.use(None if pointer.tool is tool else tool)
            self._shell.prompt(f"{tip}.")

        action = self._shell.add_action("Tools", shape.capitalize(), key, tip, arm)
        action.setCheckable(True)
        pointer.tool_changed.connect(lambda: action.setChecked(pointer.tool is tool))
        self._shell.enable_when(lambda: self._session.is_open, action)
        return action

    def _draw(self, shape: Shape, start: Block, end: Block, finished: bool) -> None:
        start = end if shape in (Shape.PIN, Shape.TEXT) else start
        mark = Mark(shape, *start, *end, "Text" if shape is Shape.TEXT else "", self._color.currentData())
        self._session.set_marks(self, () if finished else [mark])
        if finished and (shape is not Shape.ARROW or start != end):
            state = self._session.state
            self._session.document.history.end_gesture()
            self._session.set_state(replace(state, notes=(*state.notes, mark)), self.label)  # with its text
            self.list.setCurrentRow(self.list.count() - 1)
            self._shell.show_tab(self._page)
            self.label.setFocus()
            self.label.selectAll()
            self._shell.say("Type its text, if any, and press Enter.")

    def _move(self, start: Block, end: Block, finished: bool) -> None:
        if note := self._chosen():
            east, south = end[0] - start[0], end[1] - start[1]
            moved = replace(
                note, x=note.x + east, z=note.z + south, to_x=note.to_x + east, to_z=note.to_z + south
            )
            self._session.set_marks(self, () if finished else [moved])
            if finished:
                self._put(moved)

    def _chosen(self) -> Mark | None:
        notes, index = self._session.state.notes, self.list.currentRow()
        return notes[index] if 0 <= index < len(notes) else None

    def _change(self, gesture: Hashable = None, **fields: Any) -> None:
        if note := self._chosen():
            self._put(replace(note, **fields), gesture=gesture)

    def _remove(self) -> None:
        if self._chosen():
            self._put()

    def _put(self, *instead: Mark, gesture: Hashable = None) -> None:
        notes, index = self._session.state.notes, self.list.currentRow()
        notes = (*notes[:index], *instead, *notes[index + 1 :])
        self._session.set_state(replace(self._session.state, notes=notes), gesture)

    def _go_there(self) -> None:
        if note := self._chosen():
            self._session.update(camera=self._session.state.camera.at(note.to_x, note.to_z))

    def _list_notes(self) -> None:
        notes, index = self._session.state.notes, self.list.currentRow()
        self.list.blockSignals(True)
        self.list.clear()
        for note in notes:
            text = note.label or f"at {short_block_text(note.x)}; {short_block_text(note.z)}"
            self.list.addItem(QListWidgetItem(swatch_icon(note.color), f"{note.shape.capitalize()}: {text}"))
        self.list.setCurrentRow(min(max(index, 0), len(notes) - 1))
        self.list.blockSignals(False)
        self._editor.setVisible(bool(notes))
        self._show_chosen()

    def _show_chosen(self) -> None:
        if (note := self._chosen()) and note.label != self.label.text():
            self.label.setText(note.label)
