"""A page of the window that stays empty until a Minecraft world is opened, so that others start sooner."""

from collections.abc import Callable
from typing import Generic, TypeVar

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from viewer.core.climate import ClimateWorld
from viewer.gui.shell import Shell
from viewer.gui.widgets import column

Panel = TypeVar("Panel", bound=QWidget)


def climate_world(shell: Shell) -> ClimateWorld | None:
    return world if isinstance(world := shell.session.world, ClimateWorld) else None


class Page(QWidget, Generic[Panel]):
    panel: Panel

    def __init__(self, shell: Shell, build: Callable[[], Panel]) -> None:
        super().__init__()
        self._shell, self._build = shell, build

    def offer(self, *actions: QAction) -> None:
        """From now on the page, and these actions, are there whenever a Minecraft world is."""
        self._shell.session.watch(self._applies, self._fill)
        self._shell.offer_when(self._applies, self, *actions)

    def _applies(self) -> bool:
        return climate_world(self._shell) is not None

    def _fill(self) -> None:
        if self._applies() and not self.layout():
            self.panel = self._build()
            self.setLayout(column(self.panel))
