"""The layers that are on the map, top first."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QMenu, QWidget

from viewer.gui.panels.layers.chooser import choose_layer
from viewer.gui.panels.layers.style_editor import StyleEditor
from viewer.gui.shell import Shell
from viewer.gui.widgets import column, menu_button, menu_text, plain_label, plain_tip, row, small_button
from viewer.render.style import Mode, Style, modes_for

_INDEX = Qt.ItemDataRole.UserRole


class _DraggableList(QListWidget):
    dropped = Signal()

    def dropEvent(self, event: QDropEvent) -> None:
        super().dropEvent(event)
        self.dropped.emit()


class LayerStack(QWidget):
    """The list of the view's styles, which can be reordered and edited."""

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._session = shell.session
        self._listed: list[Style] = []
        self.list = _DraggableList()
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.list.setMinimumHeight(52)
        self.list.setMaximumHeight(150)
        self.list.currentRowChanged.connect(self._edit_selected)
        self.list.itemChanged.connect(self._read_list)
        self.list.dropped.connect(self._read_list, Qt.ConnectionType.QueuedConnection)
        self.editor = StyleEditor(shell)
        self.editor.edited.connect(self._replace_selected)

        shell.menus["Layers"].addSeparator()
        self._any = shell.add_action(
            "Layers", "Add a layer…", "A", "Choose any layer to show", self._ask_layer
        )
        add = menu_button("Add…", "Add a layer, or the shading or contours of the selected one")
        add.menu().aboutToShow.connect(partial(self._offer, add.menu()))
        buttons = []
        for sign, text, key, tip, act in (
            ("↑", "Raise", "]", "Draw the selected layer over the next", partial(self._move, -1)),
            ("↓", "Lower", "[", "Draw the selected layer under the next", partial(self._move, 1)),
            ("×", "Remove", "Del", "Take the selected layer off the map", self._remove),
        ):
            buttons.append(small_button(sign, shell.add_action("Layers", text, key, tip, act).toolTip(), act))
        for mode, key in (
            (Mode.SHADE, "Shift+S"),
            (Mode.CONTOURS, "Shift+C"),
            (Mode.GRADIENT, "D"),
            (Mode.CURVATURE, "U"),
        ):
            tip = f"Show or hide the {mode} of the selected layer"
            shell.add_action(
                "Layers", f"{mode.capitalize()} of the selected", key, tip, partial(self._toggle_mode, mode)
            )
        self.setLayout(
            column(row(plain_label("ON THE MAP", "heading"), None, add, *buttons), self.list, self.editor)
        )
        self._session.watch(lambda: (self._session.state.styles, self._session.world), self._refresh)

    @property
    def selected(self) -> Style | None:
        item = self.list.currentItem()
        return self._listed[item.data(_INDEX)] if item else None

    def _refresh(self) -> None:
        before, selected = self._listed, self.selected
        self._listed = list(reversed(self._session.state.styles))
        self.list.blockSignals(True)
        while self.list.count() > len(self._listed):
            self.list.takeItem(0)
        for index, style in enumerate(self._listed):
            self._describe(self.list.item(index) or QListWidgetItem(self.list), index, style)
        # What has just been switched on is what the artist will want to adjust.
        was_shown = [style.title for style in before if style.visible]
        wanted = [style.title for style in self._listed if style.visible and style.title not in was_shown]
        titles = [style.title for style in self._listed]
        choice = next((title for title in (*wanted, selected and selected.title) if title in titles), None)
        self.list.setCurrentRow(titles.index(choice) if choice else 0)
        self.list.blockSignals(False)
        self._edit_selected()

    def _describe(self, item: QListWidgetItem, index: int, style: Style) -> None:
        text = style.title if style.layer in self._session.world.layers else f"{style.title} (missing)"
        item.setText(text)
        item.setToolTip(plain_tip(text))
        item.setData(_INDEX, index)
        item.setCheckState(Qt.CheckState.Checked if style.visible else Qt.CheckState.Unchecked)

    def _edit_selected(self) -> None:
        style = self.selected
        layer = self._session.world.layers.get(style.layer) if style else None
        self.editor.setVisible(layer is not None)
        if style and layer:
            self.editor.show_style(style, layer)

    def _set(self, top_first: list[Style]) -> None:
        self._session.update(styles=tuple(reversed(top_first)))

    def _read_list(self) -> None:
        items = map(self.list.item, range(self.list.count()))
        checked = Qt.CheckState.Checked
        self._set(
            [replace(self._listed[item.data(_INDEX)], visible=item.checkState() == checked) for item in items]
        )

    def _replace_selected(self, style: Style) -> None:
        self._set([style if old == self.selected else old for old in self._listed])

    def _move(self, down: int) -> None:
        styles, index = list(self._listed), self.list.currentRow()
        if self.selected and 0 <= index + down < len(styles):
            styles.insert(index + down, styles.pop(index))
            self._set(styles)

    def _remove(self) -> None:
        self._set([style for style in self._listed if style != self.selected])

    def _toggle_mode(self, mode: Mode) -> None:
        if not self.selected:
            return
        name = self.selected.layer
        shown = [
            style for style in self._listed if (style.layer, style.mode, style.visible) == (name, mode, True)
        ]
        if shown:
            self._set([replace(style, visible=False) if style in shown else style for style in self._listed])
        else:
            self._session.show_layer(name, mode)

    def _ask_layer(self) -> None:
        if name := choose_layer(self, "Add a layer", self._session.world):
            self._session.show_layer(name)

    def _offer(self, menu: QMenu) -> None:
        menu.clear()
        menu.addAction(self._any)
        if self.selected and (layer := self._session.world.layers.get(self.selected.layer)):
            menu.addSeparator()
            for mode in modes_for(layer):
                text = menu_text(f"{mode.capitalize()} of {layer.name}")
                menu.addAction(text, partial(self._session.show_layer, layer.name, mode))
