"""The main window: every feature in its place, and what is kept when it closes."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import cast

from PySide6.QtCore import QByteArray, QEvent, Qt
from PySide6.QtGui import QCloseEvent, QKeyEvent
from PySide6.QtWidgets import QApplication

from viewer.app.settings import Settings, Theme, save_settings
from viewer.core.problems import InputError
from viewer.gui.engines import ENGINE_PANELS
from viewer.gui.keys import hint
from viewer.gui.log_viewing import LogViewing
from viewer.gui.manual import Guides
from viewer.gui.opening import Opening
from viewer.gui.palette import CommandPalette
from viewer.gui.panels.check.problems import Problems
from viewer.gui.panels.layers.panel import LayerPanel
from viewer.gui.panels.placement import PlacementView
from viewer.gui.panels.profile import ProfilePanel
from viewer.gui.panels.readout import Readout
from viewer.gui.panels.report.note_sync import NoteSync
from viewer.gui.panels.report.tray import Tray
from viewer.gui.panels.report.views import SavedViews
from viewer.gui.panels.seams.panel import SeamPanel
from viewer.gui.panels.seeds import add_seed_gallery
from viewer.gui.panels.tuning.assembly import TuningPanels
from viewer.gui.panels.tuning.recovery import Recovery
from viewer.gui.screenshots import Screenshots
from viewer.gui.shell import Shell
from viewer.gui.shortcuts import show_shortcuts
from viewer.gui.tasks import Runner, delayed_call
from viewer.gui.theme import apply_theme, style_window
from viewer.gui.undo import Undo
from viewer.gui.views.border_sheet import BorderSheet
from viewer.gui.views.grid_controls import GridControls
from viewer.gui.views.grid_hint import GridHint
from viewer.gui.views.legend_button import LegendButton
from viewer.gui.views.loupe import Loupe
from viewer.gui.views.navigation import Navigation
from viewer.gui.views.switch import ViewSwitch

_SMALL_SCREEN = 1500  # pixels across; there the map needs all of it
_KEY_REPEAT_MS = 60
_REMEMBER_AFTER_MS = 3000  # so that even a crash loses little


class MainWindow(Shell):
    """The shell with every feature added. It stores the layout and the view when it closes."""

    def __init__(self, settings: Settings, *, embedded: bool = False) -> None:
        """An `embedded` window is a guest in another program, whose palette it follows."""
        super().__init__(settings)
        if embedded:
            style_window(self)
        self._inherited = settings.recent
        # The order here is the order in the menus and the toolbar.
        self.guides = Guides(self)
        self.opening = Opening(self)
        self.undo = Undo(self)
        self.grids = GridControls(self)
        self.navigation = Navigation(self)
        self.layers = LayerPanel(self)
        self.placement = PlacementView(self, self.opening.raster_options)
        self.readout = Readout(self, self.layers.list, self.placement)
        self.legend = LegendButton(self)
        self.profile = ProfilePanel(self)
        self.seams = SeamPanel(self, self.opening, self.profile)
        self.add_button(self.seams.find_action, "Find seams", "mdi6.magnify-scan")
        self.view_switch = ViewSwitch(self, lambda: self.seams.selected)
        self.loupe, self.grid_hint = Loupe(self), GridHint(self)
        self.border_sheet = BorderSheet(self, self.view_switch.panes)
        self.tuning = TuningPanels(self, self.undo)
        self.seeds = add_seed_gallery(self)
        self.recovery = Recovery(self, self.tuning.controller)
        self.note_sync = NoteSync(self)
        self.screenshots = Screenshots(self)
        self.views = SavedViews(self, self.opening)
        self.tray = Tray(self, self.views)
        self.engines = {name: add(self, self.opening, self.profile) for name, add in ENGINE_PANELS.items()}
        self.problems = Problems(self)
        if not embedded:
            self._add_themes()
        self.menus["File"].addSeparator()
        self.add_action("File", "Quit", "Ctrl+Q", "Close Seamscope", self.close)
        self.add_action(
            "Help", "Keys and mouse", ("F1", "?"), "List every shortcut", partial(show_shortcuts, self)
        )
        self.command_palette = CommandPalette(self, self.navigation)
        self.log_viewing = LogViewing(self)

        # A held key repeats as releases and presses, which a busy X server does not always flag.
        self._held: dict[int, Callable[[bool], None]] = {
            Qt.Key.Key_H: self.canvas.hide_overlays,
            Qt.Key.Key_Z: self.loupe.hold,
        }
        self._released = {
            key: delayed_call(self, _KEY_REPEAT_MS, partial(hold, False)) for key, hold in self._held.items()
        }
        self._is_shut_down = False
        self._saver = Runner(self)
        self._saver.failed.connect(lambda error: self.warn(f"The view and settings cannot be kept. {error}"))
        self._pause = delayed_call(self, _REMEMBER_AFTER_MS, self._save_soon)
        self.session.watch(lambda: self.session.state, self._pause.start)
        self.session.document.about_to_leave.connect(self._remember)
        self.session.opened.connect(self._remember)
        self._restore_layout()
        self.canvas.setFocus()
        self.say(
            hint("Drag to pan, scroll to zoom, 1 to 8 for layers, F6 to find seams. F1 lists every key.")
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in self._held and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._released[event.key()].stop()
            self._held[event.key()](True)
        elif event.key() == Qt.Key.Key_Escape:
            self._escape()
        else:
            super().keyPressEvent(event)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() in self._held:
            self._released[event.key()].start()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange:  # the release of a held key may go to another window
            for release in self._released.values():
                release.start()
        super().changeEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.may_leave():
            event.ignore()
            return
        if self.unfinished:
            self.statusBar().showMessage("Closing as soon as the file is written. Cancel closes at once.")
            next(iter(self.unfinished)).idle.connect(self.close)
            event.ignore()
            return
        self.shut_down()

    def shut_down(self) -> None:
        """Store everything and stop all work, without a question. Unsaved edits keep their recovery copy."""
        if self._is_shut_down:
            return
        self._is_shut_down, self.may_ask = True, False
        self.may_leave()  # features hand in what is half typed
        self.closing.emit()
        self._pause.stop()
        self._saver.close()
        self._remember()
        with suppress(InputError):  # there is no window left to say it in
            save_settings(self.settings, self._inherited)
        for runner in self.findChildren(Runner):
            runner.close()
        self.session.workers.close()

    def _add_themes(self) -> None:
        self.menus["View"].addSeparator()
        for theme in Theme:
            title, tip = f"{theme.capitalize()} theme", f"Use the {theme} theme"
            choose, chosen = partial(self._choose_theme, theme), partial(self._uses, theme)
            self.add_action("View", title, "", tip, choose, checked=chosen)

    def _uses(self, theme: Theme) -> bool:
        return self.settings.theme is theme

    def _choose_theme(self, theme: Theme) -> None:
        self.settings = replace(self.settings, theme=theme)
        apply_theme(cast(QApplication, QApplication.instance()), theme)
        self.session.announce()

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
            room = self.screen().availableSize()
            self.resize(room if room.width() < _SMALL_SCREEN else room * 0.92)
        self.restoreState(QByteArray.fromBase64(self.settings.panels.encode()))
        self.bottom.hide()
        self.arrange()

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
        self._saver.start(lambda _: save_settings(settings, self._inherited), lambda _: None)
