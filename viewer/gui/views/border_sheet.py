"""The border sheet in the window: its button, and opening a close-up on the map."""

from dataclasses import replace

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QMouseEvent

from viewer.gui.shell import Shell
from viewer.gui.views.pane_controls import PaneControls
from viewer.render.border_sheet import plan_sheet
from viewer.render.view_kinds import ViewKind

_IGNORED = (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick, QEvent.Type.Wheel)


class BorderSheet(QObject):
    """Switches to the sheet, and takes over the mouse while it is shown."""

    def __init__(self, shell: Shell, panes: PaneControls) -> None:
        super().__init__(shell)
        self._shell, self._session, self._panes = shell, shell.session, panes
        tip = "Show close-ups of the places where borders cross, near and far"
        action = shell.add_action(
            "Grids", "Border sheet", "Shift+B", tip, self._toggle, checked=self._is_shown
        )
        shell.add_button(action, "Borders", "mdi6.view-comfy", "measure")
        shell.enable_when(lambda: self._session.is_open, action)
        shell.canvas.installEventFilter(self)
        self._camera, self._was_shown = self._session.state.camera, False
        self._session.watch(lambda: (self._session.state.camera, self._is_shown()), self._follow)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not self._is_shown():
            return False
        if isinstance(event, QMouseEvent) and event.type() == QEvent.Type.MouseButtonRelease:
            own = self._session.view.panes[self._shell.canvas.pane_at(event.position())].state
            self._session.update(kind=ViewKind.MAP, camera=own.camera, grids=own.grids, ticks_only=True)
            self._shell.say("Back returns to the sheet.")
            return True
        return event.type() in _IGNORED

    def _is_shown(self) -> bool:
        return self._session.state.kind is ViewKind.BORDERS and bool(self._session.view.panes)

    def _toggle(self) -> None:
        if self._is_shown():
            self._session.update(kind=ViewKind.MAP)
        elif plan_sheet(self._session.world, self._session.state):
            self._panes.leave_for(ViewKind.BORDERS)
            self._shell.say(
                "Click a close-up to open it on the map. Switch grids on to see only their borders."
            )
        else:
            self._shell.say("No border of a grid lies within this world. Grids > Add a grid makes one.")

    def _follow(self) -> None:
        """Go back to the map when something else moves the camera, which the sheet would not show."""
        state, was_shown = self._session.state, self._was_shown
        has_moved, self._camera, self._was_shown = (
            state.camera != self._camera,
            state.camera,
            self._is_shown(),
        )
        if self._was_shown:
            self._shell.canvas.setCursor(Qt.CursorShape.PointingHandCursor)
        elif was_shown:
            self._shell.canvas.unsetCursor()
        if was_shown and self._was_shown and has_moved:
            self._session.adopt(replace(state, kind=ViewKind.MAP))
