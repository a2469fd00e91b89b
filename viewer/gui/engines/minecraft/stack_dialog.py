"""The dialog for a Minecraft world: its packs in order, its version, preset and dimension."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QWidget,
)

from viewer.core.world import World
from viewer.engines.minecraft.locations import is_built_in, save_folder
from viewer.engines.minecraft.options import MinecraftOptions
from viewer.engines.minecraft.packs.launcher import game_jars
from viewer.engines.minecraft.packs.mods import NO_INNER_PACK, inner_names
from viewer.engines.minecraft.packs.versions import NEWEST, VERSIONS
from viewer.engines.minecraft.world import MinecraftWorld
from viewer.engines.source import Source
from viewer.gui.widgets import (
    check_box,
    column,
    menu_text,
    plain_label,
    plain_tip,
    push_button,
    row,
    small_button,
)

_LOCATION = Qt.ItemDataRole.UserRole
_OWN, _OWN_TYPE = "that of the lowest pack", "the save's own, or else normal"
_HINT = "A pack replaces the files of those below it. The built-in world always lies at the bottom."


class StackDialog(QDialog):
    """Asks for the packs, version, world type and dimension."""

    def __init__(self, parent: QWidget, source: Source, world: World, question: str = "") -> None:
        super().__init__(parent)
        self._source = source
        self._on_built_in = is_built_in(source.locations[0])
        self.setWindowTitle("Minecraft world")
        self.packs = QListWidget()
        self.packs.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.packs.setTextElideMode(Qt.TextElideMode.ElideLeft)
        self.packs.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for location in source.locations:
            if not is_built_in(location):
                self._insert(location, 0)
        options = source.options(MinecraftOptions)
        known = world.definition if isinstance(world, MinecraftWorld) else None
        named = next((name.partition(":")[2] for name in source.locations if is_built_in(name)), "")
        if not named and options.newest_version != NEWEST.name and isinstance(world, MinecraftWorld):
            named = world.version  # that of an old view, which the user may now change
        self.version = _choices([_OWN, *reversed(VERSIONS)], options.game_version or named or _OWN)
        presets = known.presets if known else ("normal", "large_biomes")
        self.preset = _choices([_OWN_TYPE, *presets], options.preset or _OWN_TYPE)
        shown = options.dimension or (known.id if known else "overworld")
        self.dimension = _choices(known.others if known else ("overworld", "the_nether"), shown)
        self._usual_dimension = "" if options.dimension else self.dimension.currentText()
        self._inner = inner_names(world.inputs.stack.packs) if isinstance(world, MinecraftWorld) else {}
        self.inner_packs = {name: check_box(menu_text(name)) for name in self._inner}
        form = QFormLayout()
        for label, box in (
            ("Version", self.version),
            ("World type", self.preset),
            ("Dimension", self.dimension),
        ):
            form.addRow(label, box)
        for number, (name, tick) in enumerate(self.inner_packs.items()):
            tick.setChecked(self._inner[name])
            form.addRow("" if number else "Packs inside mods", tick)
        jar = push_button(
            "The game's jar…", "For packs that build on more of the game than is built in", lambda: None
        )
        jar.setMenu(self._jar_menu())
        adding = row(
            push_button("Add a zip or jar…", "Add a data pack or a mod", self._ask_files),
            push_button("Add a folder…", "Add a data pack or a save", self._ask_folder),
            jar,
            None,
            small_button("↑", "Raise the selected pack", partial(self._move, -1)),
            small_button("↓", "Lower the selected pack", partial(self._move, 1)),
            small_button(
                "×", "Remove the selected pack", lambda: self.packs.takeItem(self.packs.currentRow())
            ),
        )
        buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Open | QDialogButtonBox.StandardButton.Cancel
        )
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        message = plain_label(question or _HINT, "caution" if question else "faint", wrap=True)
        self.setLayout(column(message, self.packs, adding, form, buttons, margin=12))
        self.resize(560, 400)

    @property
    def source(self) -> Source:
        items = map(self.packs.item, reversed(range(self.packs.count())))
        locations = [item.data(_LOCATION) for item in items]
        version, dimension = self.version.currentText(), self.dimension.currentText()
        ticked = tuple(name for name, tick in self.inner_packs.items() if tick.isChecked())
        keeps_all = all(is_built_in(name) or name in locations for name in self._source.locations)
        # A mod that was just added has no boxes to tick yet, so its packs must not count as off.
        adds_none = all(name in self._source.locations for name in locations)
        others = (NO_INNER_PACK,) * (adds_none and bool(self.inner_packs))
        if not locations or self._on_built_in:
            locations.insert(0, "minecraft")
        return replace(self._source, locations=tuple(locations), knobs=()).with_options(
            newest_version=NEWEST.name,
            game_version=None if version == _OWN else version,
            preset=None if self.preset.currentIndex() == 0 else self.preset.currentText(),
            dimension="" if dimension == self._usual_dimension else dimension,
            inner_pack=(*ticked, *others) if keeps_all else (),
        )

    def add(self, location: str, lowest: bool = False) -> None:
        """Adds a pack. The first brings its version unless one was chosen; a game jar or save always does."""
        is_save = save_folder(Path(location)) is not None
        if lowest or is_save or not self.packs.count():
            self._on_built_in = False
        if lowest or is_save:
            self.version.setCurrentText(_OWN)
        if is_save:
            self._source = replace(self._source, seed=None)
            self.preset.setCurrentText(_OWN_TYPE)
        self._insert(location, self.packs.count() if lowest else 0)

    def _insert(self, location: str, place: int) -> None:
        item = QListWidgetItem(Path(location).name)
        item.setData(_LOCATION, location)
        item.setToolTip(plain_tip(location))
        self.packs.insertItem(place, item)

    def _jar_menu(self) -> QMenu:
        menu = QMenu(self)
        for jar in game_jars():
            menu.addAction(menu_text(jar.name), partial(self._add_jar, str(jar)))
        menu.addAction(
            "Choose…",
            lambda: self._add_jar(QFileDialog.getOpenFileName(self, "The game's jar", "", "Jars (*.jar)")[0]),
        )
        return menu

    def _add_jar(self, jar: str) -> None:
        if jar:
            self.add(jar, lowest=True)

    def _ask_files(self) -> None:
        for file in QFileDialog.getOpenFileNames(
            self, "Add packs", "", "Packs, mods and claims (*.zip *.jar *.toml)"
        )[0]:
            self.add(file)

    def _ask_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Add a pack"):
            self.add(folder)

    def _move(self, down: int) -> None:
        index = self.packs.currentRow()
        if index >= 0 and 0 <= index + down < self.packs.count():
            self.packs.insertItem(index + down, self.packs.takeItem(index))
            self.packs.setCurrentRow(index + down)


def ask_stack(parent: QWidget, source: Source, world: World, question: str = "") -> Source | None:
    dialog = StackDialog(parent, source, world, question)
    answered = dialog.source if dialog.exec() else None
    dialog.deleteLater()
    return answered


def _choices(offered: Iterable[str], chosen: str) -> QComboBox:
    box, chosen = QComboBox(), chosen.removeprefix("minecraft:")
    box.addItems(list(dict.fromkeys([*(name.removeprefix("minecraft:") for name in offered), chosen])))
    box.setCurrentText(chosen)
    return box
