"""Works the window as the reader of a guide does: by the names that it shows."""

from collections import deque

from PySide6.QtCore import QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QFileDialog,
    QLabel,
    QLineEdit,
    QTabBar,
    QWidget,
)

from tests.gui.driver import LEFT, PLAIN, Driver

SIZE = (1366, 768)


def _plain(text):
    return text.replace("&", "").strip()


def _entries(path, menu):
    """Yields every entry of a menu and its submenus, by its path."""
    for action in menu.actions():
        name = f"{path} > {_plain(action.text())}"
        yield name, action
        if submenu := action.menu():
            submenu.aboutToShow.emit()
            yield from _entries(name, submenu)


class Reader(Driver):
    """Remembers in `seen` the name of every control that was in sight and enabled at some step."""

    def __init__(self, qtbot, home):
        self.home, self.seen, self._answers = home, set(), deque()
        super().__init__(qtbot, "broad")
        self.window.resize(*SIZE)
        self.choose("Go > Home")
        self._answering = QTimer(self.window, interval=20, timeout=self._answer)
        self._answering.start()

    def picture(self, name, widget=None):
        """Marks the moment that a guide's picture shows. Only the picture script takes it."""

    def look(self):
        """Waits for the window to rest, and returns the text of the labels and boxes in sight."""
        self.settle()
        self.seen |= {*self._controls(self.window), *self._menu_entries()}
        return "\n".join(
            each.text() for kind in (QLabel, QLineEdit) for each in self._shown(self.window, kind)
        )

    def choose(self, path):
        self._menu_entries()[path].trigger()
        self.look()

    def click(self, name, within=None):
        self._controls(within or self.window)[name]()
        self.look()

    def click_in_tab(self, name):
        self.click(name, self.window.tabs)

    def type(self, text):
        QTest.keyClicks(QApplication.focusWidget(), text)

    def drop(self, *paths):
        files = QMimeData()
        files.setUrls([QUrl.fromLocalFile(path) for path in paths])
        self.window.opening.eventFilter(
            self.window, QDropEvent(QPointF(), Qt.DropAction.CopyAction, files, LEFT, PLAIN)
        )
        self.look()

    def will_answer(self, *answers):
        """Queues an answer for each of the next dialogs: a button's name, a file, or a function of it."""
        self._answers.extend(answers)

    def settle(self):
        super().settle()
        self.wait(lambda: not self._answers or QApplication.activeModalWidget())
        super().settle()

    def _answer(self):
        if not (self._answers and (dialog := QApplication.activeModalWidget())):
            return
        answer, controls = self._answers.popleft(), self._controls(dialog)
        self.seen |= set(controls)
        try:
            if callable(answer):
                answer(dialog, controls)
            elif isinstance(dialog, QFileDialog):
                dialog.findChild(QLineEdit, "fileNameEdit").setText(str(answer))
                dialog.accept()
            else:
                controls[answer]()
        except BaseException:
            dialog.reject()
            raise

    def _menu_entries(self):
        buttons = ((each.text(), getattr(each, "menu", bool)()) for each in self._shown(self.window))
        menus = [*self.window.menus.items(), *((_plain(name), menu) for name, menu in buttons if menu)]
        return {path: entry for each in menus for path, entry in _entries(*each) if entry.isEnabled()}

    def _controls(self, parent):
        """Returns what a click does, for each name in sight."""
        found = {_plain(label.text()): label.setFocus for label in self._shown(parent, QLabel)}
        for box in self._shown(parent, QComboBox):
            found |= {box.itemText(i): lambda box=box, i=i: _pick(box, i) for i in range(box.count())}
        for bar in self._shown(parent, QTabBar):
            tabs = filter(bar.isTabVisible, range(bar.count()))
            found |= {bar.tabText(i): lambda bar=bar, i=i: bar.setCurrentIndex(i) for i in tabs}
        return found | {_plain(button.text()): button.click for button in self._shown(parent)}

    @staticmethod
    def _shown(parent: QWidget, kind=QAbstractButton):
        return [each for each in parent.findChildren(kind) if each.isVisible() and each.isEnabled()]


def _pick(box, index):
    box.setCurrentIndex(index)
    box.activated.emit(index)
