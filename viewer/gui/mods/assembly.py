"""The panels for mod biomes, put together."""

from viewer.gui.minecraft.climate_space import ClimateSpace
from viewer.gui.mods.drawing import Drawing
from viewer.gui.mods.files import ModFiles
from viewer.gui.mods.remedies_panel import RemediesPanel
from viewer.gui.mods.tab import ModsTab
from viewer.gui.opening import Opening
from viewer.gui.shell import Shell
from viewer.sources.source import MODS_EXAMPLE, Source


class ModPanels:
    def __init__(self, shell: Shell, opening: Opening, climate_space: ClimateSpace) -> None:
        self.files = ModFiles(shell)
        self.drawing = Drawing(shell, climate_space, self.files)
        self.remedies = RemediesPanel(shell)
        self.tab = ModsTab(shell, climate_space, self.files, self.drawing, self.remedies)
        self._shell, self._opening = shell, opening
        tip = "Open three made-up mods that fight over the desert"
        shell.add_action("Help", "See mods collide", "", tip, self._open_example)
        shell.session.opened.connect(self._greet)

    def _open_example(self) -> None:
        self._opening.open(Source((MODS_EXAMPLE,)), as_given=True, fresh=True)

    def _greet(self) -> None:
        if self._shell.session.state.source.claims:
            self._shell.show_tab(self.tab)
