"""Works the window as a user would, by keys and mouse."""

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.images import pixels_of
from viewer.app.settings import load_settings
from viewer.engines.source import Source
from viewer.gui.tasks import Runner
from viewer.gui.while_shown import WhileShown
from viewer.gui.window import MainWindow

PATIENCE_MS = 30_000
LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


class Driver:
    def __init__(self, qtbot, *locations):
        self._qtbot = qtbot
        warnings = []
        self.window = MainWindow(load_settings(warnings))
        self.window.warn(*warnings)
        self.session, self.canvas = self.window.session, self.window.canvas
        if not self.window.settings.geometry:
            self.window.resize(1100, 640)
        with qtbot.waitActive(self.window):
            self.window.show()
        self.window.opening.open(Source(tuple(map(str, locations))))
        self.settle()

    @property
    def state(self):
        return self.session.state

    @property
    def banner(self):
        banner = self.window.banner
        return f"{banner.heading.text()}\n{banner.details.toPlainText()}" if banner.isVisible() else ""

    @property
    def notice(self):
        notice = self.window.notice
        return notice.label.text() if notice.isVisible() else ""

    def wait(self, condition):
        self._qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)

    def pause(self, milliseconds):
        self._qtbot.wait(milliseconds)

    def settle(self):
        """Until all work is done and the map is final."""

        def settled():
            if any(runner.busy for runner in self.window.findChildren(Runner)):
                return False
            if any(watch.rest.isActive() for watch in self.window.findChildren(WhileShown)):
                return False
            if self.window.readout.moving.isActive():
                return False
            self.canvas.repaint()
            return not self.session.is_open or self.canvas.frame.done == 1

        self.wait(settled)

    def press(self, *keys):
        for key in keys:
            QTest.keySequence(QApplication.focusWidget() or self.canvas, QKeySequence(key))

    def enter(self, box, text):
        box.setFocus()
        box.setText(text)
        QTest.keyClick(box, Qt.Key.Key_Return)

    def drag(self, start, end, modifier=PLAIN):
        QTest.mousePress(self.canvas, LEFT, modifier, QPoint(*start))
        QTest.mouseMove(self.canvas, QPoint(*end))
        QTest.mouseRelease(self.canvas, LEFT, modifier, QPoint(*end))

    def scroll(self, at, angle=0, pixels=(0, 0), phase=Qt.ScrollPhase.NoScrollPhase):
        place, buttons = QPointF(*at), Qt.MouseButton.NoButton
        event = QWheelEvent(place, place, QPoint(*pixels), QPoint(0, angle), buttons, PLAIN, phase, False)
        QApplication.sendEvent(self.canvas, event)

    def seen(self):
        self.settle()
        return pixels_of(self.canvas.grab().toImage())

    def close(self):
        if self.window:
            self.wait(self.window.close)
            self.window.deleteLater()
            self.window = None
