"""A toolbar with a named place for each group of controls, which drops labels when it runs out of room."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QActionEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QToolBar, QToolButton, QWidget

from viewer.gui.tasks import delayed_call

GAP = ""
"""Among the names of the groups, the place for the spare room."""
_LABELLED, _BARE = Qt.ToolButtonStyle.ToolButtonTextBesideIcon, Qt.ToolButtonStyle.ToolButtonIconOnly


class ToolBar(QToolBar):
    """A row of groups. In a narrow window, labelled buttons shrink to their icons, the last group first."""

    def __init__(self, name: str, groups: Sequence[str]) -> None:
        super().__init__(movable=False, iconSize=QSize(16, 16), toolButtonStyle=_LABELLED)
        self._refit = delayed_call(self, 0, self._fit)
        self.setObjectName(name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.ends: dict[str, QAction] = {}
        """By group, the action before which its controls go."""
        self._labelled: dict[str, list[QToolButton]] = {group: [] for group in groups}
        for group in groups:
            if group == GAP:
                self.addWidget(gap := QWidget())
                gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
            else:
                self.ends[group] = self.addSeparator()
                self.ends[group].setVisible(group != groups[-1])

    def add_control(self, group: str, control: QWidget) -> None:
        self.insertWidget(self.ends[group], control)

    def add_button(self, group: str, action: QAction, labelled: bool) -> QToolButton:
        self.insertAction(self.ends[group], action)
        button = self.widgetForAction(action)
        assert isinstance(button, QToolButton)
        button.setToolButtonStyle(_LABELLED if labelled else _BARE)
        if labelled and not action.icon().isNull():
            self._labelled[group].append(button)
        return button

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.sizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def actionEvent(self, event: QActionEvent) -> None:
        super().actionEvent(event)
        if event.type() != QActionEvent.Type.ActionChanged:
            self._refit.start()

    def _fit(self) -> None:
        groups = list(self._labelled.values())
        for kept in reversed(range(len(groups) + 1)):
            for number, buttons in enumerate(groups):
                for button in buttons:
                    button.setToolButtonStyle(_LABELLED if number < kept else _BARE)
            if layout := self.layout():
                layout.invalidate()
            if self.sizeHint().width() <= self.width():
                return
