"""Every layer, with its value under the cursor and a box that puts it on the map."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu, QTreeWidgetItem

from viewer.core.formatting import value_text
from viewer.gui.panels.layers.tree import LayerTree
from viewer.gui.session import Session
from viewer.render.style import modes_for

Values = Mapping[str, float | str | None]


class LayerBrowser(LayerTree):
    """The tree of all layers, with their values."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._values: Values = {}
        self.setColumnCount(2)
        self.setColumnWidth(1, 96)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSelectionMode(LayerTree.SelectionMode.NoSelection)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._offer_modes)
        self.itemChanged.connect(self._box_changed)
        self.search.returnPressed.connect(self._toggle_first_match)
        session.watch(lambda: session.world.layers.keys(), self._list)
        session.watch(lambda: session.state.styles, self._check_boxes)

    def show_values(self, values: Values) -> None:
        self._values = values
        self.blockSignals(True)
        for name, item in self.rows.items():
            value, layer = values.get(name), self._session.world.layers[name]
            if layer.category_titles and value in layer.categories:
                value = layer.category_titles[layer.categories.index(value)]
            item.setText(1, value_text(value, 5).replace("no value", "–") if name in values else "")
        self.blockSignals(False)

    def _list(self) -> None:
        self.blockSignals(True)
        self.list_layers(self._session.world.layers)
        for item in self.rows.values():
            item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._check_boxes()

    def _check_boxes(self) -> None:
        self.blockSignals(True)
        for name, item in self.rows.items():
            item.setCheckState(
                0, Qt.CheckState.Checked if self._session.state.shows(name) else Qt.CheckState.Unchecked
            )
        self.blockSignals(False)

    def _box_changed(self, item: QTreeWidgetItem) -> None:
        if name := self.name_of(item):
            self._session.toggle_layer(name)

    def _toggle_first_match(self) -> None:
        if self.search.text().strip() and (name := self.first_match()):
            self._session.toggle_layer(name)

    def _offer_modes(self, place: QPoint) -> None:
        if name := self.name_of(self.itemAt(place)):
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            for mode in modes_for(self._session.world.layers[name]):
                menu.addAction(f"Show its {mode}", partial(self._session.show_layer, name, mode))
            menu.addSeparator()
            menu.addAction("Copy its name", partial(QGuiApplication.clipboard().setText, name))
            menu.addAction(
                "Copy its value", partial(QGuiApplication.clipboard().setText, str(self._values.get(name)))
            )
            menu.popup(self.viewport().mapToGlobal(place))
