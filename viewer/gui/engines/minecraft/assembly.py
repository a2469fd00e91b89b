"""The Minecraft panels' places in the window. The panels themselves are imported when they are needed."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication

from viewer.core.problems import InputError
from viewer.engines.minecraft.climate.model import ClimateReading
from viewer.engines.minecraft.locations import NeedsGameFiles
from viewer.engines.source import Source
from viewer.gui.engines.minecraft.mods.assembly import ModPanels
from viewer.gui.engines.minecraft.page import MinecraftPage, minecraft_world, saved_world
from viewer.gui.engines.minecraft.saves import SaveActions
from viewer.gui.opening import Opening
from viewer.gui.panels.profile import ProfilePanel
from viewer.gui.shell import Shell

if TYPE_CHECKING:
    from viewer.gui.engines.minecraft.biomes_tab import BiomesTab
    from viewer.gui.engines.minecraft.climate_space import ClimateSpace
    from viewer.gui.engines.minecraft.section import SectionPanel


class MinecraftPanels(QObject):
    """Adds the Biomes and Mods tabs, the two plots and their actions to the window."""

    def __init__(self, shell: Shell, opening: Opening, profile: ProfilePanel) -> None:
        super().__init__(shell)
        self._shell, self._session, self._profile = shell, shell.session, profile
        self.biomes = MinecraftPage(self._biomes_tab)
        self.climate_space = MinecraftPage(self._climate_space)
        self.section = MinecraftPage(self._section)
        tip = "Choose Minecraft's packs, version and dimension"
        self._change = shell.add_action("File", "Minecraft packs and version…", "Ctrl+M", tip, self._restack)
        tip = "Copy a command that takes a player to the cursor"
        self._teleport = shell.add_action("Go", "Copy as /tp", "Ctrl+T", tip, self._copy_teleport)
        tip = "Show why a place has its biome, and list all biomes"
        self.biomes.offer(shell, shell.add_tab("Biomes", self.biomes, "Ctrl+5", tip), self._teleport)
        tip = "Plot which climates belong to which biome"
        self.climate_space.offer(shell, shell.add_drawer("Climate space", self.climate_space, "Shift+W", tip))
        tip = "Cut down through the world, to see cave biomes or a save's blocks"
        self.section.offer(shell, shell.add_drawer("Section", self.section, "V", tip), any_save=True)
        self._session.opened.connect(self._come_forward)
        self._session.document.open_failed.connect(shell.queued(self._ask_for_jar))
        self.saves = SaveActions(shell, opening)
        self.mods = ModPanels(shell, opening, self.climate_space)

    def _biomes_tab(self) -> "BiomesTab":
        from viewer.gui.engines.minecraft.biomes_tab import BiomesTab

        return BiomesTab(self._shell, self._change, self._teleport)

    def _climate_space(self) -> "ClimateSpace":
        from viewer.gui.engines.minecraft.climate_space import ClimateSpace

        return ClimateSpace(self._shell)

    def _section(self) -> "SectionPanel":
        from viewer.gui.engines.minecraft.section import SectionPanel

        return SectionPanel(self._shell, self._profile)

    def _come_forward(self) -> None:
        if (
            minecraft_world(self._shell)
            and not saved_world(self._shell)
            and self._shell.tabs.currentIndex() == 0
        ):
            self._shell.tabs.setCurrentWidget(self.biomes)

    def _restack(self) -> None:
        is_minecraft = minecraft_world(self._shell) or saved_world(self._shell)
        self._ask_stack(self._session.state.source if is_minecraft else Source(("minecraft",)))

    def _ask_for_jar(self, source: Source, view: object, error: InputError) -> None:
        if isinstance(error, NeedsGameFiles):
            self._ask_stack(source, str(error))

    def _ask_stack(self, source: Source, question: str = "") -> None:
        from viewer.gui.engines.minecraft.stack_dialog import ask_stack

        answered = ask_stack(self._shell, source, self._session.world, question)
        if answered and self._shell.may_leave():
            self._session.open(answered, self._session.state if minecraft_world(self._shell) else None)

    def _copy_teleport(self) -> None:
        world, block, y = minecraft_world(self._shell), self._shell.pointer.subject, self._session.state.y

        def copy(reading: ClimateReading) -> None:
            QGuiApplication.clipboard().setText(reading.teleport)
            self._shell.say(f"Copied {reading.teleport}")

        if world:
            self._shell.run_once(lambda _: world.reading(*block, y), copy)
