"""The menu entries for saved worlds: the game's list of them, their dimensions and affected chunks."""

from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QInputDialog

from viewer.analysis.seams import Finding, scan
from viewer.core.progress import Progress
from viewer.engines.minecraft.packs.launcher import game_saves
from viewer.engines.minecraft.saves.folders import dimension_title
from viewer.engines.source import Source
from viewer.gui.engines.minecraft.page import saved_world
from viewer.gui.opening import Opening
from viewer.gui.panels.report.saving import ask_path
from viewer.gui.shell import Shell
from viewer.gui.widgets import menu_text

_ALL = "All, except intended ones and walls to come"
_MOST_SAVES = 25  # more would not fit on a small screen


class SaveActions(QObject):
    """Adds Open > Minecraft saves, File > Dimension and Tools > Export the affected chunks."""

    def __init__(self, shell: Shell, opening: Opening) -> None:
        super().__init__(shell)
        self._shell, self._session, self._scanner = shell, shell.session, shell.runner()
        self._opening, self.installed = opening, opening.add_list("Minecraft saves")
        self.installed.aboutToShow.connect(self._list_installed)
        self.dimensions = shell.menus["File"].addMenu("Dimension of the save")
        tip = "Save the chunks that a save's findings affect, as CSV for a pruning tool"
        self.export = shell.add_action("Tools", "Export the affected chunks…", "", tip, self._scan)
        shell.enable_when(lambda: saved_world(shell) is not None, self.dimensions.menuAction(), self.export)
        self._session.watch(lambda: (world := saved_world(shell)) and world.save, self._list_dimensions)
        self._session.opened.connect(self._scanner.cancel)

    def _list_installed(self) -> None:
        """List the game's saves, since every system hides the folder that holds them."""
        self.installed.clear()
        for save in game_saves()[:_MOST_SAVES]:
            open_it = self._shell.guarded(partial(self._opening.open, Source((str(save),))))
            self.installed.addAction(menu_text(save.name), open_it)
        if self.installed.isEmpty():
            self.installed.addAction("None in the game's usual folder").setEnabled(False)
        self.installed.addSeparator()
        self.installed.addAction("Choose a save's folder…", self._shell.guarded(self._opening.ask_folder))

    def _list_dimensions(self) -> None:
        self.dimensions.clear()
        if world := saved_world(self._shell):
            for id in world.save.dimensions:
                action = self.dimensions.addAction(menu_text(dimension_title(id)))
                action.setCheckable(True)
                action.setChecked(id == world.save.chunks.dimension.id)
                action.triggered.connect(self._shell.guarded(partial(self._enter, id)))

    def _enter(self, dimension: str) -> None:
        if self._shell.may_leave():
            self._session.open(self._session.state.source.with_options(dimension=dimension))

    def _scan(self) -> None:
        world = self._session.world
        self._scanner.start(lambda progress: scan(world, progress=progress).findings, self._choose)

    def _choose(self, findings: tuple[Finding, ...]) -> None:
        from viewer.engines.minecraft.saves.pruning import ChunkList, is_faulty

        if not (findings and (world := saved_world(self._shell))):
            self._shell.say("The scan finds no affected chunks.")
            return
        choices = {_ALL: list(filter(is_faulty, findings))}
        choices |= {f"{n}. {each.kind} {each.course}".strip(): [each] for n, each in enumerate(findings, 1)}
        choice, agreed = QInputDialog.getItem(
            self._shell, "Export the affected chunks", "Of which findings?", list(choices), editable=False
        )
        if agreed and (path := ask_path(self._shell, "Save the chunks", {".csv": "Chunk lists"})):

            def write(progress: Progress) -> str:
                return ChunkList.of(world.save.chunks, choices[choice]).write(path)

            self._shell.run_once(write, self._shell.notice.tell)
