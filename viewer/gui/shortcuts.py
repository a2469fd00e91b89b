"""The shortcut sheet, made from the menus so that it cannot fall behind them."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QTreeWidget, QTreeWidgetItem

from viewer.gui.keys import hint
from viewer.gui.shell import Shell
from viewer.gui.widgets import column

BY_HAND = (
    ("Drag, or two fingers", "Pan"),
    ("Wheel, pinch, double click", "Zoom at the cursor"),
    ("Click", "Pin a block, so that its values stay in sight"),
    ("Ctrl+drag", "Move the light"),
    ("Drag, in 3D", "Orbit. The right or middle button pans"),
    ("Shift+drag", "Draw a profile line"),
    ("Alt+click on an eye", "Show that layer alone"),
    ("H, held", "Hide the grids and marks"),
    ("Z, held", "Show the loupe"),
    ("Esc", "Dismiss a message, put down a tool, or clear the pin and the profile"),
)


def shortcut_sheet(shell: Shell) -> dict[str, list[tuple[str, str, str]]]:
    """List each menu's entries: their keys, their names and what they do."""
    sheet = {"On the map": [(hint(keys), "", what) for keys, what in BY_HAND]}
    for title, menu in shell.menus.items():
        sheet[title] = [_entry(action) for action in menu.actions() if action.data()]
    return sheet


def _entry(action: QAction) -> tuple[str, str, str]:
    keys = (key.toString(QKeySequence.SequenceFormat.NativeText) for key in action.shortcuts())
    return ",  ".join(keys), action.text().replace("&&", "&"), action.data()


def show_shortcuts(shell: Shell) -> None:
    dialog, tree = QDialog(shell), QTreeWidget(columnCount=3)
    tree.setHeaderHidden(True)
    tree.setRootIsDecorated(False)
    for title, entries in shortcut_sheet(shell).items():
        heading = QTreeWidgetItem(tree, [title])
        heading.setForeground(0, tree.palette().link())
        heading.addChildren([QTreeWidgetItem(entry) for entry in entries])
    tree.expandAll()
    tree.resizeColumnToContents(0)
    tree.resizeColumnToContents(1)
    dialog.setWindowTitle("Keys and mouse")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setLayout(column(tree, margin=10))
    dialog.resize(QSize(980, 620).boundedTo(shell.size() * 0.9))
    dialog.show()
