"""A page of the window that is built when a Minecraft world is first opened."""

from typing import TYPE_CHECKING, cast

from PySide6.QtGui import QAction

from viewer.engines.minecraft.locations import BUILT_IN
from viewer.gui.page import Page, Panel
from viewer.gui.shell import Shell

if TYPE_CHECKING:  # a window that shows no Minecraft world never loads the engine
    from viewer.engines.minecraft.world import MinecraftWorld


def minecraft_world(shell: Shell) -> "MinecraftWorld | None":
    return cast("MinecraftWorld", shell.session.world) if shell.session.world.engine == BUILT_IN else None


class MinecraftPage(Page[Panel]):
    """A page that is offered only for Minecraft worlds."""

    def offer(self, shell: Shell, *actions: QAction) -> None:
        """From now on the page, and these actions, are there whenever a Minecraft world is."""

        def applies() -> bool:
            return minecraft_world(shell) is not None

        shell.session.watch(applies, lambda: applies() and self.panel)
        shell.offer_when(applies, self, *actions)
