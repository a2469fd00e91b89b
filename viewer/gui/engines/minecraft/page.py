"""A page of the window that is built when a Minecraft world is first opened."""

from PySide6.QtGui import QAction

from viewer.engines.minecraft.climate.model import ClimateWorld
from viewer.gui.page import Page, Panel
from viewer.gui.shell import Shell


def climate_world(shell: Shell) -> ClimateWorld | None:
    return world if isinstance(world := shell.session.world, ClimateWorld) else None


class ClimatePage(Page[Panel]):
    def offer(self, shell: Shell, *actions: QAction) -> None:
        """From now on the page, and these actions, are there whenever a Minecraft world is."""

        def applies() -> bool:
            return climate_world(shell) is not None

        shell.session.watch(applies, lambda: applies() and self.panel)
        shell.offer_when(applies, self, *actions)
