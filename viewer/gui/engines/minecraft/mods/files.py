"""Adding claims to the open world, and writing what comes of them."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtWidgets import QFileDialog

from viewer.core.progress import Progress
from viewer.core.saving import check_new_pack, require_unbundled, save_new, save_pack
from viewer.engines.minecraft.mods.claims import Claim
from viewer.engines.minecraft.mods.claims_file import add_claim
from viewer.engines.minecraft.mods.export import advice, derived_files, exported_files
from viewer.engines.minecraft.mods.formatting import some
from viewer.engines.minecraft.mods.locations import claims_among, claims_files
from viewer.engines.minecraft.mods.options import ModOptions, Remedy
from viewer.engines.minecraft.mods.remedies import known_lists, with_options
from viewer.engines.minecraft.mods.shares import measure_shares
from viewer.engines.minecraft.world import MinecraftWorld
from viewer.engines.source import locate
from viewer.gui.engines.minecraft.page import minecraft_world
from viewer.gui.shell import Shell

CLAIMS_FILTER = "Claims (*.toml)"
_ZIP, _FOLDER = "Zip (*.zip)", "Folder (*)"
T = TypeVar("T")


class ModFiles:
    """Asks for claims files to add, and for places to export to."""

    def __init__(self, shell: Shell, tell: Callable[[str], object]) -> None:
        """`tell` shows what was written, in a place with more room and time than the status bar."""
        self._shell, self._session, self._tell = shell, shell.session, tell

    def ask_to_add(self) -> None:
        if files := QFileDialog.getOpenFileNames(self._shell, "Add claims", "", CLAIMS_FILTER)[0]:
            self.add(map(Path, files))

    def add(self, files: Iterable[Path]) -> None:
        source = self._session.state.source
        known = {
            file.resolve()
            for place in claims_among(map(locate, source.locations))
            for file in claims_files(place)
        }
        new = [str(file) for file in files if file.resolve() not in known]
        self._session.document.reload(replace(source, locations=(*source.locations, *new)))

    def save_claim(self, claim: Claim, path: Path, done: Callable[[], object]) -> None:
        def save(world: MinecraftWorld, _: Progress) -> None:
            require_unbundled(path)
            add_claim(path, claim, known_lists(world))

        def show(_: None) -> None:
            self._shell.say(f"Added {claim.biome} to {path.name}.")
            self.add([path])
            done()

        self._write(save, show)

    def ask_to_export(self) -> None:
        if self._session.state.source.options(ModOptions).remedy.has_regions:
            path = self._ask_new("Export regions, for a mod to read", "regions.zip", _ZIP, _FOLDER)
        else:
            path = self._ask_new("Export a data pack", "biomes.zip", _ZIP, _FOLDER)
        if path:
            self.export(path)

    def export(self, path: Path) -> None:
        """Writes the allocation or the regions. Naive claims are allocated first, as they conflict."""

        def write(world: MinecraftWorld, progress: Progress) -> str:
            check_new_pack(path)
            if (options := world.modding.options).remedy is Remedy.NAIVE:
                world = with_options(world, replace(options, remedy=Remedy.ALLOCATE), progress)
            save_pack(exported_files(world), path)
            what = "regions" if world.modding.regions else "allocation"
            missed = [share.claim.biome for share in measure_shares(world, progress).impossible]
            warning = f" Not met: {some(missed)}." * bool(missed)
            return f"Wrote the {what} to {path.name}.{warning} {advice(world)}"

        self._write(write, self._tell)

    def ask_to_derive(self) -> None:
        if path := self._ask_new("A new folder for the packs' claims", "claims", _FOLDER):
            self.derive(path)

    def derive(self, folder: Path) -> None:
        def write(world: MinecraftWorld, _: Progress) -> str:
            save_new(files := derived_files(world), folder)
            return f"Wrote {', '.join(files)} to {folder.name}."

        self._write(write, self._tell)

    def _ask_new(self, title: str, name: str, *kinds: str) -> Path | None:
        never_replaces = QFileDialog.Option.DontConfirmOverwrite
        path, kind = QFileDialog.getSaveFileName(
            self._shell, title, str(Path.home() / name), ";;".join(kinds), options=never_replaces
        )
        if path and kind == _ZIP and not path.lower().endswith(".zip"):
            path += ".zip"
        return Path(path) if path else None

    def _write(self, work: Callable[[MinecraftWorld, Progress], T], done: Callable[[T], object]) -> None:
        if world := minecraft_world(self._shell):
            self._shell.run_once(partial(work, world), done)
