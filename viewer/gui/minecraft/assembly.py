"""The Minecraft panels, put together."""

from viewer.gui.minecraft.biomes_tab import BiomesTab
from viewer.gui.minecraft.climate_space import ClimateSpace
from viewer.gui.minecraft.section import Section
from viewer.gui.profile_panel import ProfilePanel
from viewer.gui.shell import Shell


class MinecraftPanels:
    def __init__(self, shell: Shell, profile: ProfilePanel) -> None:
        self.biomes = BiomesTab(shell)
        self.climate_space = ClimateSpace(shell)
        self.section = Section(shell, profile)
