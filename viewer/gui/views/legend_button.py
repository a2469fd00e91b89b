"""The button in the map's corner that folds the legend away."""

from PySide6.QtCore import QEvent, QObject, QPoint, Qt

from viewer.gui.icons import icon
from viewer.gui.shell import Shell
from viewer.gui.widgets import small_button

_INSET = 4


class LegendButton(QObject):
    """Keeps a small button on the legend's corner. It lies over the map, and so is in no picture of it."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._canvas, session = shell.canvas, shell.session
        self._session = session
        tip = "Fold the legend away, or unfold it"
        action = shell.add_action(
            "View", "Legend", "Shift+L", tip, self._toggle, checked=lambda: session.state.legend
        )
        self.button = small_button("Legend", action.toolTip(), self._toggle)
        self.button.setObjectName("on_map")
        self.button.setParent(self._canvas.parentWidget())
        self._canvas.installEventFilter(self)
        session.watch(lambda: (session.state.legend, session.is_open), self._place)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Move):
            self._place()
        return False

    def _toggle(self) -> None:
        self._session.update(legend=not self._session.state.legend)

    def _place(self) -> None:
        button, styles, shown = self.button, Qt.ToolButtonStyle, self._session.state.legend
        button.setIcon(icon("mdi6.chevron-down" if shown else "mdi6.chevron-up", "on_accent"))
        button.setToolButtonStyle(styles.ToolButtonIconOnly if shown else styles.ToolButtonTextBesideIcon)
        button.resize(*((18, 18) if shown else (button.sizeHint().width() + 6, 22)))
        button.move(
            self._canvas.geometry().bottomRight() - QPoint(button.width() + _INSET, button.height() + _INSET)
        )
        button.setVisible(self._session.is_open)
