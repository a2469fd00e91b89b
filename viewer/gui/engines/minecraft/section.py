"""A vertical section, which shows the cave biomes, or the blocks of a save."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from viewer.gui.engines.minecraft.block_section import block_section
from viewer.gui.engines.minecraft.page import minecraft_world, saved_world
from viewer.gui.engines.minecraft.plane_panel import PlanePanel
from viewer.gui.engines.minecraft.slices import BiomePlane, vertical_section
from viewer.gui.keys import hint
from viewer.gui.panels.profile import ProfilePanel
from viewer.gui.shell import Shell
from viewer.gui.widgets import check_box
from viewer.render.marks import Mark, Shape
from viewer.render.profile import Block

_SKY = 30  # blocks above the highest ground


class SectionPanel(PlanePanel):
    """Plots the biomes, or a save's blocks, below a line on the map."""

    def __init__(self, shell: Shell, profile: ProfilePanel) -> None:
        self.of_seed = check_box("The seed's biomes")
        super().__init__(shell, self.of_seed)
        self.of_seed.clicked.connect(self._cut)
        self._profile = profile
        profile.also_shown_in.append(self)
        shell.watch_while_shown(self, lambda: (self._session.world, self._line), self._cut, rest_ms=120)

    @property
    def _line(self) -> tuple[Block, Block]:
        """The line of the section: the profile's, or else one across the middle of the view."""
        area, z = self._shell.canvas.viewport.area, self._session.state.camera.block[1]
        return self._profile.line or ((area.x, z), (area.x + area.width - 1, z))

    def hideEvent(self, event: object) -> None:
        self._session.set_marks(self, ())

    def showEvent(self, event: object) -> None:
        self._mark()

    def _mark(self) -> None:
        start, end = self._line
        self._session.set_marks(
            self, [Mark(Shape.LINE, *start, *end)] if self.isVisible() and not self._profile.line else []
        )

    def _cut(self) -> None:
        line = self._line
        self._mark()
        save, has_seed = saved_world(self._shell), minecraft_world(self._shell) is not None
        self.of_seed.setVisible(bool(save) and has_seed)
        if save and not (has_seed and self.of_seed.isChecked()):
            self._start(lambda: block_section(save, *line), lambda found: self._show_blocks(*found))
            return
        self._sample(lambda world: vertical_section(world, *line), lambda found: self._show(*found))

    def _show_blocks(self, plane: BiomePlane, grid: NDArray[Any]) -> None:
        plot = self._show_plane(plane)
        plot.curve.setData([], [])
        plot.show_outlines(grid)
        plot.name_axes("blocks along the line", "y")
        self.note.setText(
            hint("The saved blocks, in sections of 16. Shift+drag on the map draws another line.")
        )

    def _show(self, plane: BiomePlane, ground: NDArray[Any] | None) -> None:
        plot, length = self._show_plane(plane), plane.box[2]
        level = ground if ground is not None else np.full(2, np.nan)
        plot.outlines.setData([], [])
        plot.curve.setData(np.linspace(0, length, len(level)), level)
        if ground is not None and np.isfinite(ground).any():
            plot.setYRange(plane.box[1], np.nanmax(ground) + _SKY, padding=0)
        plot.name_axes("blocks along the line", "y")
        note = "The white line is the estimated ground." if ground is not None else ""
        self.note.setText(hint(f"{note} Shift+drag on the map draws another line."))
