"""The command palette: every menu entry and layer, found by typing a few letters."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QIcon, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QFrame, QHeaderView, QMenu, QTreeWidget, QTreeWidgetItem

from viewer.core.parsing import parse_position
from viewer.core.problems import InputError
from viewer.gui.icons import icon
from viewer.gui.shell import Shell
from viewer.gui.views.navigation import Navigation
from viewer.gui.widgets import column, line_edit

_MOST_LISTED = 80
_WIDTH, _HEIGHT = 720, 400
_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class Command(NamedTuple):
    """One line of the palette."""

    title: str
    about: str
    run: Callable[[], object]
    key: str = ""
    icon: QIcon | None = None


def matching(commands: Sequence[Command], query: str) -> list[Command]:
    """Keep the commands that have every word of the query. Those with words in their titles come first."""
    words = query.casefold().split()

    def rank(command: Command) -> tuple[int, bool]:
        title = command.title.casefold()
        return sum(word not in title for word in words), not title.startswith(" ".join(words))

    found = (each for each in commands if all(w in f"{each.title} {each.about}".casefold() for w in words))
    return sorted(found, key=rank)


class CommandPalette(QFrame):
    """A pop-up that searches the commands and runs the chosen one."""

    def __init__(self, shell: Shell, navigation: Navigation) -> None:
        super().__init__(shell, Qt.WindowType.Popup)
        self._shell, self._navigation = shell, navigation
        self._commands: list[Command] = []
        self.listed: list[Command] = []
        self.setObjectName("palette")
        self.search = line_edit("Type a command, a layer or a place", picture="mdi6.magnify")
        self.search.textChanged.connect(self._list)
        self.search.returnPressed.connect(self._run)
        self.search.installEventFilter(self)
        self.list = QTreeWidget(columnCount=3)
        self.list.setHeaderHidden(True)
        self.list.setRootIsDecorated(False)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.header().setStretchLastSection(False)
        self.list.header().setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        self.list.header().setSectionResizeMode(2, QHeaderView.ResizeMode.ResizeToContents)
        self.list.setColumnWidth(0, 235)
        self.list.setMinimumHeight(1)
        self.list.itemClicked.connect(self._run)
        self.setLayout(column(self.search, self.list, margin=6))
        tip = "Find any command or layer by its name"
        self._action = shell.add_action(
            "Help", "Search commands…", ("Ctrl+K", "Ctrl+Shift+P"), tip, self.open
        )
        shell.add_button(self._action, "Search", "mdi6.magnify", "search")

    def open(self) -> None:
        shell = self._shell
        menus = (command for title, menu in shell.menus.items() for command in self._of_menu(title, menu))
        self._commands = [*menus, *self._of_layers()]
        self.search.clear()
        self._list()
        self.move(shell.mapToGlobal(QPoint((shell.width() - self.width()) // 2, 60)))
        self.show()
        self.search.setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() in _LIST_KEYS:
            return QApplication.sendEvent(self.list, event) or True
        return False

    def _of_menu(self, title: str, menu: QMenu, prefix: str = "") -> Iterator[Command]:
        for action in menu.actions():
            text = prefix + action.text().replace("&&", "&")
            if action.isSeparator() or not action.isEnabled() or action is self._action:
                continue
            if isinstance(inner := action.menu(), QMenu):
                inner.aboutToShow.emit()  # which is when some menus are filled
                yield from self._of_menu(title, inner, f"{text}: ")
            else:
                key = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
                about = " · ".join(filter(None, (title, action.data())))
                yield Command(text, about, action.trigger, key, action.icon())

    def _of_layers(self) -> Iterator[Command]:
        session = self._shell.session
        for name, layer in session.world.layers.items():
            verb, picture = ("Hide", "mdi6.eye-off") if session.state.shows(name) else ("Show", "mdi6.eye")
            toggle = partial(session.toggle_layer, name)
            yield Command(f"{verb} {layer.label}", f"Layer · {name}", toggle, icon=icon(picture))

    def _of_place(self, text: str) -> list[Command]:
        try:
            parse_position(text)
        except InputError:
            return []
        go = partial(self._navigation.go_to, text)
        return [Command(f"Go to {text}", "Centre the map there", go, icon=icon("mdi6.crosshairs-gps"))]

    def _list(self) -> None:
        text = self.search.text()
        self.listed = [*self._of_place(text), *matching(self._commands, text)][:_MOST_LISTED]
        self.list.clear()
        for command in self.listed:
            item = QTreeWidgetItem(self.list, [command.title, command.about, command.key])
            item.setIcon(0, command.icon or icon("mdi6.circle-small", "faint"))
            item.setForeground(1, self.palette().placeholderText())
            item.setTextAlignment(2, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        if first := self.list.topLevelItem(0):
            self.list.setCurrentItem(first)
        else:
            QTreeWidgetItem(self.list, ["Nothing has that name."]).setDisabled(True)
        needed = (
            self.list.sizeHintForRow(0) * self.list.topLevelItemCount() + self.search.sizeHint().height() + 22
        )
        self.setFixedSize(
            min(_WIDTH, self._shell.width() - 40), min(needed, _HEIGHT, self._shell.height() - 80)
        )

    def _run(self) -> None:
        if self.listed:
            self.hide()
            self._shell.guarded(self.listed[self.list.currentIndex().row()].run)()
