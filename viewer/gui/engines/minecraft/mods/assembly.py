"""The place of mod biomes in the window. Their panels are imported when they are needed."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtGui import QAction

from viewer.engines.minecraft import MODS_EXAMPLE
from viewer.engines.minecraft.locations import is_built_in
from viewer.engines.source import Source
from viewer.gui.engines.minecraft.page import MinecraftPage, minecraft_world
from viewer.gui.opening import Opening
from viewer.gui.shell import Shell

if TYPE_CHECKING:
    from viewer.gui.engines.minecraft.climate_space import ClimateSpace
    from viewer.gui.engines.minecraft.mods.tab import ModsTab


class ModActions(NamedTuple):
    """The menu actions that the Mods tab also has as buttons."""

    add: QAction
    draw: QAction
    derive: QAction
    export: QAction
    compare: QAction


class ModPanels:
    """Adds the Mods tab and its actions to the window."""

    def __init__(self, shell: Shell, opening: Opening, climate_space: "MinecraftPage[ClimateSpace]") -> None:
        self._shell, self._opening, self._climate_space = shell, opening, climate_space
        self.page = MinecraftPage(self._tab)
        shell.menus["Tools"].addSeparator()
        self.actions = ModActions(
            self._action(
                "Add claims files…",
                "Add files that say where a mod wants its biomes",
                lambda tab: tab.files.ask_to_add(),
            ),
            self._action(
                "Draw a claim in the climate plot", "Place a new biome", lambda tab: tab.drawing.begin()
            ),
            self._action(
                "Save the packs' changes as claims…",
                "Write each pack's difference from vanilla as a file to edit",
                lambda tab: tab.files.ask_to_derive(),
            ),
            self._action(
                "Export mod biomes…",
                "Write the allocation as a data pack, or the regions",
                lambda tab: tab.files.ask_to_export(),
            ),
            self._action(
                "Remedies for mod biomes…",
                "Compare naive claiming, allocation and regions side by side",
                lambda tab: tab.remedies.show(),
                "Compare",
            ),
        )
        show = shell.add_tab("Mods", self.page, "Ctrl+6", "Conflicts between the biomes of packs and mods")
        self.page.offer(shell, show, self.actions.add, self.actions.draw, self.actions.derive)
        tip = "Open three made-up mods that fight over the desert"
        shell.add_action("Help", "See mods collide", "", tip, self._open_example)
        shell.session.opened.connect(self._come_forward)

    def _action(
        self, text: str, tip: str, act: Callable[["ModsTab"], object], menu: str = "Tools"
    ) -> QAction:
        def on_tab() -> None:
            self._shell.show_tab(self.page)
            act(self.page.panel)

        action = self._shell.add_action(menu, text, "", tip, on_tab)
        action.setEnabled(False)
        return action

    def _tab(self) -> "ModsTab":
        from viewer.gui.engines.minecraft.mods.tab import ModsTab

        return ModsTab(self._shell, self._climate_space.panel, self.actions)

    def _open_example(self) -> None:
        self._opening.open(Source((MODS_EXAMPLE,)), as_given=True, fresh=True)

    def _come_forward(self) -> None:
        """Comes forward where there can be conflicts."""
        world = minecraft_world(self._shell)
        if world and (
            world.inputs.modding or sum(not is_built_in(pack) for pack in world.inputs.stack.names) > 1
        ):
            self._shell.show_tab(self.page)
