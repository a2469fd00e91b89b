"""A page of the window whose panel is built when it is first shown or used."""

from collections.abc import Callable
from functools import cached_property
from typing import Generic, TypeVar

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from viewer.gui.widgets import column

Panel = TypeVar("Panel", bound=QWidget)


class Page(QWidget, Generic[Panel]):
    """A placeholder that builds its panel on first use."""

    def __init__(self, build: Callable[[], Panel]) -> None:
        super().__init__()
        self._build, self._layout = build, column()
        self.setLayout(self._layout)

    @cached_property
    def panel(self) -> Panel:
        panel = self._build()
        self._layout.addWidget(panel)
        return panel

    def showEvent(self, event: QShowEvent) -> None:
        self.panel.resize(self.size())  # the layout has already run, without it
        self.panel.show()
