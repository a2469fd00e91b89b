"""A dialog that asks for one layer."""

from PySide6.QtWidgets import QDialog, QWidget

from viewer.core.world import World
from viewer.gui.panels.layers.tree import LayerTree
from viewer.gui.widgets import column, dialog_buttons


def choose_layer(parent: QWidget, title: str, world: World, current: str = "") -> str:
    """Ask for a layer and return its name, or "" if the user chose none."""
    dialog, tree = QDialog(parent), LayerTree()
    dialog.setWindowTitle(title)
    dialog.resize(380, 480)
    buttons = dialog_buttons(dialog, "OK")
    dialog.setLayout(column(tree.search, tree, buttons, margin=10))

    def point_at(name: str) -> None:
        if name in tree.rows:
            tree.setCurrentItem(tree.rows[name])

    tree.list_layers(world.layers)
    point_at(current)
    tree.search.textChanged.connect(lambda: point_at(tree.first_match()))
    tree.itemDoubleClicked.connect(lambda item: dialog.accept() if tree.name_of(item) else None)
    tree.search.setFocus()
    chosen = tree.name_of(tree.currentItem()) if dialog.exec() else ""
    dialog.deleteLater()
    return chosen
