"""The parameter boxes on two axes, sliced at the cursor's other values."""

from collections.abc import Sequence
from typing import Any

from numpy.typing import NDArray
from PySide6.QtCore import Signal

from viewer.engines.minecraft.climate.model import AXES, SCALE
from viewer.engines.minecraft.world import MinecraftWorld
from viewer.gui.engines.minecraft.plane_panel import PlanePanel
from viewer.gui.engines.minecraft.slices import BiomePlane, climate_slice, most_similar_place
from viewer.gui.shell import Shell
from viewer.gui.widgets import combo_box


class ClimateSpace(PlanePanel):
    """Plots the winning biomes on two climate axes, through the cursor's point."""

    sliced = Signal()
    """The plot shows a new plane."""

    def __init__(self, shell: Shell) -> None:
        across, up = combo_box("Across"), combo_box("Up")
        super().__init__(shell, across, up)
        self._boxes = (across, up)
        self._finder = shell.runner(watched=False)
        self.point: Sequence[int] = (0,) * len(AXES)
        """The quantised climate that the plane passes through."""
        for number, box in enumerate(self._boxes):
            box.addItems(AXES)
            box.setCurrentIndex(number)
            box.activated.connect(self._session.announce)
        session = self._session
        shell.watch_while_shown(
            self, lambda: (session.world, session.state.y, shell.pointer.subject, self.axes), self._slice
        )
        shell.pointer.moved.connect(self._slice)

    @property
    def axes(self) -> tuple[int, int]:
        across, up = (box.currentIndex() for box in self._boxes)
        return across, up if up != across else (up + 1) % len(AXES)

    def set_axes(self, across: int, up: int) -> None:
        for box, axis in zip(self._boxes, (across, up), strict=True):
            box.setCurrentIndex(axis)
        self._session.announce()

    def _slice(self) -> None:
        block, y, axes = self._shell.pointer.subject, self._session.state.y, self.axes

        def cut(world: MinecraftWorld) -> tuple[Sequence[int], BiomePlane, NDArray[Any]]:
            reading = world.reading(*block, y)
            return reading.point, *climate_slice(world, reading.parameters, reading.point, axes)

        if self.isVisible() and self._session.world.bounds.contains(*block):
            self._sample(cut, lambda found: self._show(block, axes, *found))
        elif self.isVisible() and self.plot:
            self._sampler.cancel()
            self.plot.here.setData(pos=[])
            self.note.setText(f"{block[0]} {block[1]}: outside the world")

    def _show(
        self,
        block: tuple[int, int],
        axes: tuple[int, int],
        point: Sequence[int],
        plane: BiomePlane,
        boxes: NDArray[Any],
    ) -> None:
        self.point, plot = point, self._show_plane(plane)
        plot.show_outlines(boxes)
        plot.here.setData(pos=[[point[axis] / SCALE for axis in axes]])
        plot.name_axes(*(AXES[axis] for axis in axes))
        others = (f"{name} {point[axis] / SCALE:.2f}" for axis, name in enumerate(AXES) if axis not in axes)
        self.note.setText(f"{block[0]} {block[1]}: at {', '.join(others)}")
        self.sliced.emit()

    def _click(self, across: float, up: float) -> None:
        """Highlights the biome, and pins the place in view whose climate is most like the clicked one."""
        super()._click(across, up)
        world, area, y = self._session.world, self._shell.canvas.viewport.area, self._session.state.y
        point = [value / SCALE for value in self.point]
        point[self.axes[0]], point[self.axes[1]] = across, up
        if isinstance(world, MinecraftWorld) and self._session.state.highlighted:
            biome = self._session.state.highlighted[0]
            self._finder.start(lambda _: most_similar_place(world, area, biome, point, y), self._pin)

    def _pin(self, block: tuple[int, int] | None) -> None:
        if block:
            self._session.pin(block)
        else:
            self._shell.say("There is none in view. Double click it in the Biomes tab to go to the nearest.")
