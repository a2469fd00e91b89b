"""The main window: every feature in its place, and what is kept when it closes."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QByteArray, QEvent, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QKeyEvent

from viewer.gui.grid_controls import GridControls
from viewer.gui.layers.panel import LayerPanel
from viewer.gui.navigation import Navigation
from viewer.gui.opening import Opening
from viewer.gui.problems import Problems
from viewer.gui.profile_panel import ProfilePanel
from viewer.gui.readout import Readout
from viewer.gui.screenshots import Screenshots
from viewer.gui.shell import Shell
from viewer.gui.shortcuts import show_shortcuts
from viewer.gui.tasks import Runner
from viewer.scene.settings import Settings, save_settings

_REMEMBER_AFTER_MS = 3000  # so that even a crash loses little


class MainWindow(Shell):
    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        # The order here is the order in the menus and the toolbar.
        self.opening = Opening(self)
        self.grids = GridControls(self)
        self.navigation = Navigation(self)
        self.layers = LayerPanel(self)
        self.readout = Readout(self)
        self.profile = ProfilePanel(self)
        self.screenshots = Screenshots(self)
        self.problems = Problems(self)
        self.menus["File"].addSeparator()
        self.add_action("File", "Quit", "Ctrl+Q", "Close Seamscope", self.close)
        self.add_action(
            "Help", "Keys and mouse", ("F1", "?"), "List every shortcut", partial(show_shortcuts, self)
        )

        self._saver = self.runner(watched=False)
        self._pause = QTimer(self, singleShot=True, interval=_REMEMBER_AFTER_MS)
        self._pause.timeout.connect(self._save_soon)
        self.session.watch(lambda: self.session.state, self._pause.start)
        self.session.about_to_leave.connect(self._remember)
        self.session.opened.connect(self._remember)
        self._restore_layout()
        self.canvas.setFocus()
        self.say("Drag to pan, scroll to zoom, 1 to 8 for layers, G for a grid. F1 lists every key.")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_H:
            self.canvas.hide_overlays(True)
        elif event.key() == Qt.Key.Key_Escape:
            self._escape()
        else:
            super().keyPressEvent(event)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_H and not event.isAutoRepeat():
            self.canvas.hide_overlays(False)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange:  # the release of a held key may go to another window
            self.canvas.hide_overlays(False)
        super().changeEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.may_leave():
            event.ignore()
            return
        if self.unfinished:
            next(iter(self.unfinished)).idle.connect(self.close)
            event.ignore()
            return
        self._pause.stop()
        for runner in self.findChildren(Runner):
            runner.close()
        self.canvas.stop()
        self.session.close()
        self._remember()
        save_settings(self.settings)

    def _escape(self) -> None:
        if self.banner.isVisible():
            self.banner.hide()
        elif self.pointer.tool:
            self.pointer.use(None)
        elif self.canvas.hasFocus():
            self.escaped.emit()
        self.canvas.setFocus()

    def _restore_layout(self) -> None:
        if not self.restoreGeometry(QByteArray.fromBase64(self.settings.geometry.encode())):
            self.resize(self.screen().availableSize() * 0.92)
        self.restoreState(QByteArray.fromBase64(self.settings.panels.encode()))
        self.profile.dock.hide()

    def _remember(self) -> None:
        geometry, panels = (
            saved.toBase64().toStdString() for saved in (self.saveGeometry(), self.saveState())
        )
        self.settings = replace(self.settings, geometry=geometry, panels=panels)
        if self.session.is_open:
            self.settings = self.settings.remembering(self.session.state)

    def _save_soon(self) -> None:
        self._remember()
        settings = self.settings
        self._saver.start(lambda _: save_settings(settings), lambda _: None)
