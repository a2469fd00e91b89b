"""The remedies side by side: one place under each, and their figures."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QImage, QPixmap
from PySide6.QtWidgets import QDialog

from viewer.core.grid import Area
from viewer.core.progress import Progress
from viewer.engines.minecraft.climate.model import AXES, BIOME
from viewer.engines.minecraft.mods.comparison import (
    SHOWN_SIDE,
    RemedyResult,
    busiest_place,
    compare,
    comparison_tables,
    is_comparable,
)
from viewer.engines.minecraft.mods.export import NEEDS_A_MOD
from viewer.engines.minecraft.mods.options import ModOptions, Remedy
from viewer.engines.minecraft.mods.report_entries import comparison_entry
from viewer.engines.minecraft.world import MinecraftWorld
from viewer.gui.engines.minecraft.page import minecraft_world
from viewer.gui.shell import Shell
from viewer.gui.tables import TablesView
from viewer.gui.widgets import ElidedLabel, column, report_button, row, small_button
from viewer.render.camera import Camera
from viewer.render.colormaps import category_palette
from viewer.report.engine_entries import draw_entry

_SIZE = QSize(210, 180)
_SAMPLES_IN_A_PIXEL = 2


@dataclass(frozen=True)
class _Compared:
    outcomes: list[RemedyResult]
    area: Area
    maps: list[NDArray[np.uint8]]


class RemediesPanel(QDialog):
    """A dialog that compares the remedies by a map and by figures."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.setWindowTitle("Remedies for mod biomes")
        self._shell, self._session, self._comparer = shell, shell.session, shell.runner()
        self.compared: _Compared | None = None
        self.maps = {
            remedy: small_button(remedy.label, "Show this on the map", partial(self._choose, remedy))
            for remedy in Remedy
        }
        for button in self.maps.values():
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
            button.setIconSize(_SIZE)
            button.setCheckable(True)
            button.setMinimumSize(_SIZE + QSize(8, 30))
        self.figures, note = TablesView(), ElidedLabel("faint")
        note.setText("Regions need a mod in the game. Allocation needs only a data pack.")
        note.setToolTip(NEEDS_A_MOD)
        self.report = report_button("the maps and figures", self._report)
        below = row(note, self.report)
        below.setStretchFactor(note, 1)
        layout = column(row(*self.maps.values()), self.figures, below, margin=8)
        layout.setStretchFactor(self.figures, 1)
        self.setLayout(layout)
        self.resize(QSize(900, 640).boundedTo(shell.size() * 0.95))
        self._session.watch(self.applies, self.hide)
        shell.watch_while_shown(self, self._subject, self._compare)
        self._session.watch(lambda: self._session.state.source.options(ModOptions).remedy, self._mark)

    def applies(self) -> bool:
        return bool((world := minecraft_world(self._shell)) and is_comparable(world))

    def _subject(self) -> object:
        """What the comparison depends on, which is all but the remedy that the map shows."""
        source, world = self._session.state.source, self._session.world
        if not isinstance(world, MinecraftWorld):
            return None
        setup = world.modding
        claims = [
            (mod.region_weight, [(claim.key, claim.color) for claim in mod.claims]) for mod in setup.mods
        ]
        climate = [world.layers[axis].digest for axis in AXES]
        return replace(source.options(ModOptions), remedy=Remedy.NAIVE), claims, setup.base.digest, climate

    def _compare(self) -> None:
        if (world := minecraft_world(self._shell)) and self.applies():
            self.figures.outdate()
            self.report.setEnabled(False)
            self._comparer.start(partial(_compared, world), self._show)

    def _show(self, compared: _Compared) -> None:
        self.compared = compared
        self.figures.show_tables(comparison_tables(compared.outcomes))
        self.report.setEnabled(True)
        for button, colors in zip(self.maps.values(), compared.maps, strict=True):
            height, width, _ = colors.shape
            image = QImage(colors.tobytes(), width, height, 4 * width, QImage.Format.Format_RGBX8888)
            button.setIcon(QIcon(QPixmap.fromImage(image.copy())))

    def _choose(self, remedy: Remedy) -> None:
        source = self._session.state.source
        if self.compared:
            self._session.update(camera=Camera.showing(self.compared.area, *self._session.map_size))
        self._session.document.reload(source.with_options(remedy=remedy))
        self._mark()

    def _mark(self) -> None:
        for remedy, button in self.maps.items():
            button.setChecked(remedy is self._session.state.source.options(ModOptions).remedy)

    def _report(self) -> None:
        if compared := self.compared:
            self._shell.entry_reported.emit(
                lambda renderer, request, progress: draw_entry(
                    renderer, request, comparison_entry(compared.outcomes), progress
                )
            )


def _compared(world: MinecraftWorld, progress: Progress) -> _Compared:
    outcomes = compare(world, progress)
    (x, z), width, height = busiest_place(world), *(_SIZE * _SAMPLES_IN_A_PIXEL).toTuple()
    step = SHOWN_SIDE // width
    area, maps = Area(x - width * step // 2, z - height * step // 2, width * step, height * step), []
    for each in outcomes:
        layer = each.world.layer(BIOME)
        biomes = each.world.sample([layer.name], area.x, area.z, width, height, step)[layer.name]
        maps.append(category_palette(layer, ())[biomes])
    return _Compared(outcomes, area, maps)
