"""All of a world's layers, in a tree that can be searched."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem

from viewer.core.layer import WEIGHT_PREFIX, Layer
from viewer.gui.widgets import plain_tip

_HEADING = QColor("#7f8a9c")  # readable in either theme


class LayerTree(QTreeWidget):
    """A tree of layers by group. Its `search` box is for the owner to place."""

    def __init__(self) -> None:
        super().__init__()
        self.setHeaderHidden(True)
        self.setIndentation(10)
        self.setUniformRowHeights(True)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.rows: dict[str, QTreeWidgetItem] = {}
        self.search = QLineEdit(placeholderText="Search layers", clearButtonEnabled=True)
        self.search.textChanged.connect(self._filter)

    def list_layers(self, layers: Mapping[str, Layer]) -> None:
        unfolded = {name for name, item in self.rows.items() if item.isExpanded()}
        self.clear()
        self.rows = {}
        groups: dict[str, QTreeWidgetItem] = {}
        for layer in sorted(layers.values(), key=lambda layer: bool(layer.parent)):
            parent = self.rows.get(layer.parent) or groups.get(layer.group)
            if parent is None:
                parent = groups[layer.group] = QTreeWidgetItem(self, [layer.group or "Layers"])
                parent.setFlags(Qt.ItemFlag.ItemIsEnabled)
                parent.setForeground(0, _HEADING)
                parent.setExpanded(True)
            text = layer.name.removeprefix(f"{layer.parent}.") if layer.parent else _short_name(layer)
            item = self.rows[layer.name] = QTreeWidgetItem(parent, [text])
            item.setData(0, Qt.ItemDataRole.UserRole, layer.name)
            item.setData(0, Qt.ItemDataRole.UserRole + 1, f"{layer.name} {layer.title}".casefold())
            source = f"{layer.file}:{layer.line}" if layer.line else layer.file
            item.setToolTip(0, plain_tip("\n".join(filter(None, (layer.name, layer.title, source)))))
            item.setExpanded(layer.name in unfolded)
        if self.search.text():
            self._filter()

    def name_of(self, item: QTreeWidgetItem | None) -> str:
        """Return the name of an item's layer, or "" for a heading."""
        return (item and item.data(0, Qt.ItemDataRole.UserRole)) or ""

    def first_match(self) -> str:
        return next((name for name, item in self.rows.items() if self._matches(item)), "")

    def _matches(self, item: QTreeWidgetItem) -> bool:
        text = item.data(0, Qt.ItemDataRole.UserRole + 1) or ""
        return all(word in text for word in self.search.text().casefold().split())

    def _filter(self) -> None:
        self._show_matches(self.invisibleRootItem())

    def _show_matches(self, parent: QTreeWidgetItem) -> bool:
        """Returns whether any descendant matches."""
        found, searching = False, bool(self.search.text().strip())
        for item in map(parent.child, range(parent.childCount())):
            assert item is not None
            below, itself = self._show_matches(item), self._matches(item)
            item.setHidden(not (below or itself))
            item.setExpanded(not self.name_of(item) or (searching and not itself))
            found |= below or itself
        return found


def _short_name(layer: Layer) -> str:
    """Under their heading, names such as weight:core:desert differ only in their last part."""
    if layer.name.startswith(WEIGHT_PREFIX):
        return layer.name.rpartition(":")[2]
    return layer.short_name or layer.name
