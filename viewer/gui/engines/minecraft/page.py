"""A page of the window that is built when a Minecraft world is first opened."""

from typing import TYPE_CHECKING, cast

from PySide6.QtGui import QAction

from viewer.engines.minecraft.locations import BUILT_IN
from viewer.gui.page import Page, Panel
from viewer.gui.shell import Shell

if TYPE_CHECKING:  # a window that shows no Minecraft world never loads the engine
    from viewer.engines.minecraft.saves.world import SavedWorld
    from viewer.engines.minecraft.world import MinecraftWorld


def minecraft_world(shell: Shell) -> "MinecraftWorld | None":
    return cast("MinecraftWorld", shell.session.world) if shell.session.world.engine == BUILT_IN else None


def saved_world(shell: Shell) -> "SavedWorld | None":
    world = shell.session.world
    is_save = world.engine.startswith(BUILT_IN) and world.home is not None
    return cast("SavedWorld", world) if is_save else None


class MinecraftPage(Page[Panel]):
    """A page that is offered only for Minecraft worlds."""

    def offer(self, shell: Shell, *actions: QAction, any_save: bool = False) -> None:
        """From now on the page, and these actions, are there whenever a Minecraft world is.

        With `any_save`, that includes a save whose seed cannot be mapped.
        """

        def applies() -> bool:
            return bool(minecraft_world(shell) or (any_save and saved_world(shell)))

        shell.session.watch(applies, lambda: applies() and self.panel)
        shell.offer_when(applies, self, *actions)
