"""Work that a panel does only while it can be seen."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QWidget

from viewer.gui.session import Session
from viewer.gui.tasks import delayed_call


class WhileShown(QObject):
    """Calls `react` when what `select` gives has changed and the panel is visible, once it has rested."""

    def __init__(
        self,
        session: Session,
        panel: QWidget,
        select: Callable[[], object],
        react: Callable[[], object],
        rest_ms: int,
    ) -> None:
        super().__init__(panel)
        self._panel, self._select = panel, select
        self._seen: object = self
        self.rest = delayed_call(self, rest_ms, react)
        session.changed.connect(self._check)
        panel.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show:
            self._check()
        return False

    def _check(self) -> None:
        if self._panel.isVisible() and (now := self._select()) != self._seen:
            self._seen = now
            self.rest.start()
