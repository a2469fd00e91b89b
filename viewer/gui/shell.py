"""The window's frame: the map in the middle, and the places into which each feature puts its controls."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QDockWidget, QMainWindow, QTabWidget, QToolButton, QWidget

from viewer.analysis.coverage import Search
from viewer.app.settings import Settings
from viewer.core.problems import InputError
from viewer.core.progress import Progress
from viewer.gui.activity import Activity
from viewer.gui.banner import Banner
from viewer.gui.keys import hint, platform_keys
from viewer.gui.notice import Notice
from viewer.gui.saved_file import SavedFile
from viewer.gui.session import Session, Workers
from viewer.gui.tasks import Runner
from viewer.gui.toolbar import GAP, ToolBar
from viewer.gui.views.map_canvas import MapCanvas
from viewer.gui.views.pointer import Pointer
from viewer.gui.while_shown import WhileShown
from viewer.gui.widgets import (
    action_button,
    column,
    flat_button,
    holder,
    plain_tip,
    row,
    set_icon,
    set_role,
)
from viewer.render.camera import Camera

MENUS = ("&File", "&Edit", "&View", "&Layers", "G&rids", "&Go", "&Tools", "&Compare", "&Help")
_TOOL_GROUPS = ("world", "edit", "place", "borders", GAP, "tools", "share", "search")
_MAP_GROUPS = ("views", "grids", GAP, "measure")
_DOCK_ICONS = {
    Qt.DockWidgetArea.LeftDockWidgetArea: "mdi6.dock-left",
    Qt.DockWidgetArea.RightDockWidgetArea: "mdi6.dock-right",
    Qt.DockWidgetArea.BottomDockWidgetArea: "mdi6.dock-bottom",
}
_NARROW = 1560  # pixels; below this the map alone is too narrow for its toolbar
_WHOLE_WIDTH = Qt.AlignmentFlag(0)
_MESSAGE_MS = 8000
T = TypeVar("T")


class _Pages(QTabWidget):
    def __init__(self) -> None:
        super().__init__(documentMode=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.tabBar().setDrawBase(False)
        self.tabBar().setExpanding(False)

    def sizeHint(self) -> QSize:
        return QSize(310, min(280, self.window().height() * 2 // 5))

    def minimumSizeHint(self) -> QSize:
        """Return a fixed minimum, or a wide page that is out of sight would take room from the map."""
        return QSize(300, 140)


def _describe(action: QAction, keys: Sequence[str], tip: str) -> None:
    """Give an action its keys, and a tooltip that names the first."""
    action.setShortcuts([QKeySequence(key) for key in platform_keys(keys)])
    key = next(filter(None, keys), "")
    action.setToolTip(plain_tip(hint(f"{tip} ({key})" if key else tip)))
    action.setData(hint(tip))


class Shell(QMainWindow):
    """The window without its features. Each feature adds its actions and pages through these methods."""

    escaped = Signal()
    """Esc was pressed with no banner or tool to dismiss."""
    closing = Signal()
    """The window is about to go. Whoever has something to store must finish that now."""

    finding_reported = Signal(object)
    tables_reported = Signal(str, object)
    comparison_reported = Signal(object)
    entry_reported = Signal(object)
    """These ask for something to be added to the report. The last carries a function that makes an entry."""

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.settings = settings
        self.before_leaving: list[Callable[[], bool]] = []
        self.may_ask = True
        """False once the system has told the program to end, when no dialog may wait for an answer."""
        self.unfinished: set[Runner] = set()
        self.session = Session(Workers(self))
        self.canvas = MapCanvas(self.session)
        self.pointer = Pointer(self.session, self.canvas)
        self.seam_tools = row()
        """Buttons that engines add to the Seams panel."""
        self.banner = Banner()
        self._over_map = column(self.banner, None, margin=26)
        self.canvas.setLayout(self._over_map)
        self.notice = Notice({"OK": self.canvas.setFocus})
        self._warned: set[str] = set()
        self.add_notice(self.notice)
        self._map_failure = self._prompt = ""
        self.session.workers.tile_failed.connect(self._show_map_failure)
        self.session.document.reload_requested.connect(self._withdraw_map_failure)
        self.session.workers.surveyor.failed.connect(self.show_error)
        self.toolbar, self.map_bar = ToolBar("tools", _TOOL_GROUPS), ToolBar("map_bar", _MAP_GROUPS)
        # Both bars lie in plain layouts: Qt crashes if one leaves the window's own during `restoreState`.
        self._top, frame = column(self.toolbar), self.addToolBar("Tools")
        self._top.setSpacing(0)
        frame.setObjectName("top")
        frame.setMovable(False)
        frame.toggleViewAction().setVisible(False)
        frame.addWidget(holder(self._top))
        self._middle = column(self.map_bar, self.canvas, grow=self.canvas)
        self._middle.setSpacing(0)
        self.setCentralWidget(holder(self._middle))
        self.menus = {title.replace("&", ""): self.menuBar().addMenu(title) for title in MENUS}
        for menu in self.menus.values():
            menu.setToolTipsVisible(True)
        self._activity = Activity()
        self._activity.follow(self.session.workers.loader)
        self._activity.follow(self.canvas.filling)
        self._activity.follow(self.canvas.compiler)
        self.canvas.compiler.failed.connect(self.show_error)
        self.canvas.filling.stopped.connect(
            lambda: self.say(hint("Stopped. Move the map, or press F5, to go on."))
        )
        self.statusBar().addPermanentWidget(self._activity)
        self.saved_file = SavedFile()
        self.statusBar().addPermanentWidget(self.saved_file)
        self.statusBar().setSizeGripEnabled(False)
        self._panel_buttons, buttons = row(), QWidget()
        self._panel_buttons.setSpacing(0)
        buttons.setLayout(self._panel_buttons)
        self.statusBar().addPermanentWidget(buttons)
        self.pointer.tool_changed.connect(self._end_prompt)
        self.tabs, self.drawers = _Pages(), _Pages()
        self._side = self.add_panel("Side", self.tabs, Qt.DockWidgetArea.RightDockWidgetArea, "F3")
        self.bottom = self.add_panel("Bottom", self.drawers, Qt.DockWidgetArea.BottomDockWidgetArea, "F4")
        self.enlarge = self.add_action(
            "View",
            "Large bottom panel",
            "Shift+Z",
            "Make the bottom panel large, or small again",
            self._enlarge,
        )
        set_role(larger := action_button(self.enlarge, "mdi6.arrow-expand-vertical"), "flat")
        corner = QWidget()
        corner.setLayout(
            row(larger, flat_button("mdi6.close", "Close the bottom panel (F4)", self.bottom.hide))
        )
        self.drawers.setCornerWidget(corner)
        self.setCorner(Qt.Corner.BottomRightCorner, Qt.DockWidgetArea.RightDockWidgetArea)

    @property
    def is_narrow(self) -> bool:
        return self.width() < _NARROW

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.arrange()

    def arrange(self) -> None:
        """In a narrow window, the map's toolbar and the bottom panel also take the room beside the map."""
        narrow, areas = self.is_narrow, Qt.DockWidgetArea
        self.setCorner(
            Qt.Corner.BottomLeftCorner, areas.BottomDockWidgetArea if narrow else areas.LeftDockWidgetArea
        )
        if narrow != (self._top.indexOf(self.map_bar) >= 0):
            (self._top if narrow else self._middle).insertWidget(int(narrow), self.map_bar)

    def add_action(
        self,
        menu: str,
        text: str,
        keys: str | Sequence[str],
        tip: str,
        act: Callable[[], object],
        *,
        checked: Callable[[], bool] | None = None,
    ) -> QAction:
        """Add a menu entry with its keys and tooltip. Bad input that `act` raises is shown to the user."""
        action = QAction(text, self, checkable=checked is not None)
        _describe(action, [keys] if isinstance(keys, str) else keys, tip)
        action.triggered.connect(self.guarded(act))
        if checked:
            self.session.watch(checked, lambda: action.setChecked(checked()))
            action.triggered.connect(lambda: action.setChecked(checked()))
        self.menus[menu].addAction(action)
        return action

    def enable_when(self, condition: Callable[[], bool], *controls: QAction | QWidget) -> None:
        def refresh() -> None:
            for control in controls:
                control.setEnabled(condition())

        self.session.watch(condition, refresh)

    def add_button(self, action: QAction, text: str, picture: str = "", group: str = "tools") -> QToolButton:
        """Put an action into a group of either toolbar, with a text, the icon `picture` or both."""
        set_icon(action, picture, text)
        return self._bar_with(group).add_button(group, action, bool(text))

    def add_control(self, control: QWidget, group: str) -> None:
        """Put any widget into a group of either toolbar."""
        self._bar_with(group).add_control(group, control)

    def add_panel(self, title: str, panel: QWidget, side: Qt.DockWidgetArea, key: str) -> QDockWidget:
        dock = QDockWidget(title, self)
        dock.setObjectName(title)
        dock.setTitleBarWidget(QWidget())
        dock.setWidget(panel)
        self.addDockWidget(side, dock)
        toggle = dock.toggleViewAction()
        toggle.setText(f"{title} panel")
        _describe(toggle, [key], f"Show or hide the {title.lower()} panel")
        self.menus["View"].addAction(toggle)
        set_role(button := action_button(toggle, _DOCK_ICONS[side]), "flat")
        self._panel_buttons.insertWidget(0, button)
        return dock

    def add_notice(self, notice: QWidget, side: Qt.AlignmentFlag = _WHOLE_WIDTH) -> None:
        self._over_map.insertWidget(self._over_map.count() - 1, notice, 0, side)

    def add_tab(self, title: str, panel: QWidget, key: str, tip: str) -> QAction:
        """Add a page to the side panel, and return the action that brings it to the front."""
        self.tabs.setTabToolTip(self.tabs.addTab(panel, title), hint(f"{tip} ({key})"))
        return self.add_action("View", title, key, tip, partial(self.show_tab, panel))

    def show_tab(self, panel: QWidget) -> None:
        self._side.show()
        self.tabs.setCurrentWidget(panel)

    def add_drawer(self, title: str, panel: QWidget, key: str, tip: str, menu: str = "Tools") -> QAction:
        """Add a page to the panel beneath the map, and return the action that opens and closes it."""
        self.drawers.setTabToolTip(self.drawers.addTab(panel, title), hint(f"{tip} ({key})") if key else tip)

        def toggle() -> None:
            (self.hide_drawer if panel.isVisible() else self.show_drawer)(panel)

        return self.add_action(menu, title, key, tip, toggle)

    def show_drawer(self, panel: QWidget) -> None:
        self.drawers.setCurrentWidget(panel)
        self.bottom.show()

    def hide_drawer(self, panel: QWidget) -> None:
        if self.drawers.currentWidget() is panel:
            self.bottom.hide()
            for layout in filter(None, (self.layout(), self._middle)):
                layout.activate()  # at once, since the next world is fitted to the map's size
            self.canvas.setFocus()

    def offer_when(self, condition: Callable[[], bool], panel: QWidget, *actions: QAction) -> None:
        """Offer a page, and the actions that lead to it, only for the worlds that they apply to."""
        pages = self.tabs if self.tabs.indexOf(panel) >= 0 else self.drawers

        def refresh() -> None:
            if not condition() and pages.currentWidget() is panel:  # or Qt shows two pages at once
                self.hide_drawer(panel)
                pages.setCurrentIndex(0)
            pages.setTabVisible(pages.indexOf(panel), condition())

        self.session.watch(condition, refresh)
        self.enable_when(condition, *actions)

    def watch_while_shown(
        self, panel: QWidget, select: Callable[[], object], react: Callable[[], object], rest_ms: int = 0
    ) -> None:
        WhileShown(self.session, panel, select, self.guarded(react), rest_ms)

    def runner(self, *, watched: bool = True) -> Runner:
        """Return a runner for slow work. If it is `watched`, it shows progress and can be cancelled."""
        runner = Runner(self)
        runner.failed.connect(self.show_error)
        if watched:
            self._activity.follow(runner)
        return runner

    def run_once(self, work: Callable[[Progress], T], done: Callable[[T], object]) -> None:
        """Run work that a later request must not replace, such as saving a file. Closing waits for it."""
        runner = self.runner()
        self.unfinished.add(runner)
        runner.idle.connect(lambda: self.unfinished.discard(runner))
        runner.idle.connect(runner.close)
        runner.idle.connect(runner.deleteLater)
        runner.start(work, done)

    def may_leave(self) -> bool:
        """Whether the world may be closed. Features with unsaved work ask the user."""
        return all(ask() for ask in self.before_leaving)

    def guarded(self, act: Callable[[], object]) -> Callable[[], None]:
        """Return a slot that shows the bad input that `act` raises."""

        def slot() -> None:
            try:
                act()
            except InputError as error:
                self.show_error(error)

        return slot

    def queued(self, listener: Callable[..., object]) -> Callable[..., None]:
        """Return a listener that runs once the present event is over, as one that opens a dialog must."""
        return lambda *values: QTimer.singleShot(0, self, partial(listener, *values))

    def go_to_patch(self, search: Search) -> None:
        if patch := search.patch:
            width, height = self.session.map_size
            self.session.update(camera=Camera.showing(patch.extent, width * 2 // 3, height * 2 // 3))
            self.session.pin((patch.x, patch.z))
        self.say(str(search))

    def say(self, text: str) -> None:
        self.statusBar().showMessage(text, _MESSAGE_MS)

    def tell_saved(self, path: Path) -> None:
        """Say that a picture, report or table was saved, and offer to open it."""
        self.say(f"Saved {path}")
        self.saved_file.offer(path)

    def prompt(self, text: str) -> None:
        """Say what the pointer's tool expects, until that tool is put down."""
        self._prompt = text
        self.statusBar().showMessage(text if self.pointer.tool else "")

    def warn(self, *texts: str) -> None:
        """Show texts that are not about the world until they are dismissed. Each is shown only once."""
        if new := [text for text in dict.fromkeys(texts) if text not in self._warned]:
            self._warned.update(new)
            shown = [] if self.notice.isHidden() else [self.notice.label.text()]
            self.notice.tell("\n".join([*shown, *new]))

    def show_error(self, error: InputError) -> None:
        self.banner.tell("That did not work.", [error.problem])

    def _bar_with(self, group: str) -> ToolBar:
        return self.map_bar if group in self.map_bar.ends else self.toolbar

    def _end_prompt(self) -> None:
        if not self.pointer.tool and self.statusBar().currentMessage() == self._prompt:
            self.statusBar().clearMessage()

    def _enlarge(self) -> None:
        self.bottom.show()
        room = self.bottom.height() + self.canvas.height() - self.canvas.minimumHeight()
        usual = min(self.drawers.sizeHint().height(), room // 2)
        self.resizeDocks(
            [self.bottom], [usual if self.bottom.height() > room - 20 else room], Qt.Orientation.Vertical
        )

    def _show_map_failure(self, error: InputError) -> None:
        self.show_error(error)
        self._map_failure = self.banner.details.toPlainText()

    def _withdraw_map_failure(self) -> None:
        """Hide the banner about failed tiles, which a reload tries again. Any other banner stays."""
        if self.banner.details.toPlainText() == self._map_failure:
            self.banner.hide()
