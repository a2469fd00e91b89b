"""The place of mod biomes in the window. Their panels are imported when they are needed."""

from typing import TYPE_CHECKING

from viewer.gui.minecraft.page import Page
from viewer.gui.opening import Opening
from viewer.gui.shell import Shell
from viewer.sources.source import MODS_EXAMPLE, Source

if TYPE_CHECKING:
    from viewer.gui.minecraft.climate_space import ClimateSpace
    from viewer.gui.mods.tab import ModsTab


class ModPanels:
    def __init__(self, shell: Shell, opening: Opening, climate_space: "Page[ClimateSpace]") -> None:
        self._shell, self._opening, self._climate_space = shell, opening, climate_space
        self.page = Page(shell, self._tab)
        tip = "Compare naive claiming, allocation and regions side by side"
        self._compare = shell.add_action(
            "Compare", "Remedies for mod biomes…", "", tip, lambda: self.page.panel.remedies.show()
        )
        self._compare.setEnabled(False)
        tip = "Conflicts between the biomes of packs and mods"
        self.page.offer(shell.add_tab("Mods", self.page, "Ctrl+6", tip))
        tip = "Open three made-up mods that fight over the desert"
        shell.add_action("Help", "See mods collide", "", tip, self._open_example)
        shell.session.opened.connect(self._greet)

    def _tab(self) -> "ModsTab":
        from viewer.gui.mods.tab import ModsTab

        return ModsTab(self._shell, self._climate_space.panel, self._compare)

    def _open_example(self) -> None:
        self._opening.open(Source((MODS_EXAMPLE,)), as_given=True, fresh=True)

    def _greet(self) -> None:
        if self._shell.session.state.source.claims:
            self._shell.show_tab(self.page)
