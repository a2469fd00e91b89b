"""What the climate-space and section panels share: a plane of biomes that names and highlights them."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, TypeVar, cast

from PySide6.QtWidgets import QWidget

from viewer.core.progress import Progress
from viewer.engines.minecraft.world import MinecraftWorld
from viewer.gui.engines.minecraft.page import minecraft_world
from viewer.gui.engines.minecraft.slices import BiomePlane
from viewer.gui.shell import Shell
from viewer.gui.widgets import ElidedLabel, column, plain_label, row

if TYPE_CHECKING:
    from viewer.gui.engines.minecraft.plane_plot import PlanePlot

T = TypeVar("T")


class PlanePanel(QWidget):
    """The base of a panel that plots a plane of biomes."""

    def __init__(self, shell: Shell, *controls: QWidget) -> None:
        super().__init__()
        self._shell, self._session = shell, shell.session
        self._sampler = shell.runner(watched=False)
        self.plot: PlanePlot | None = None
        self.note, self._pointed = ElidedLabel("faint"), plain_label()
        heading = row(*controls, self.note, self._pointed)
        heading.setStretchFactor(self.note, 1)
        self._layout = column(heading, margin=4)
        self.setLayout(self._layout)
        self._session.watch(lambda: self._session.state.highlighted, self._recolor)

    def come_forward(self) -> None:
        self._shell.show_drawer(cast(QWidget, self.parentWidget()))

    def add_bar(self, bar: QWidget) -> None:
        self._layout.insertWidget(1, bar)

    def _sample(self, work: Callable[[MinecraftWorld], T], show: Callable[[T], object]) -> None:
        if world := minecraft_world(self._shell):
            self._start(partial(work, world), show)

    def _start(self, work: Callable[[], T], show: Callable[[T], object]) -> None:
        def sample(_: Progress) -> T:
            import_module(f"{__package__}.plane_plot")  # pyqtgraph is too slow to load on the GUI thread
            return work()

        self._sampler.start(sample, show, interrupt=False)

    def _show_plane(self, plane: BiomePlane) -> "PlanePlot":
        from viewer.gui.engines.minecraft.plane_plot import PlanePlot

        if self.plot is None:
            self.plot = PlanePlot()
            self.plot.pointed.connect(self._name)
            self.plot.clicked.connect(self._click)
            self._layout.addWidget(self.plot, 1)
        self.plot.show_plane(plane, self._session.state.highlighted)
        return self.plot

    def _biome_at(self, across: float, up: float) -> str:
        plane = self.plot.plane if self.plot else None
        index = plane.biome_at(across, up) if plane else None
        return plane.layer.categories[index] if plane and index is not None else ""

    def _name(self, across: float, up: float) -> None:
        self._pointed.setText(self._biome_at(across, up))

    def _click(self, across: float, up: float) -> None:
        biome = self._biome_at(across, up)
        self._session.update(
            highlighted=(biome,) if biome and (biome,) != self._session.state.highlighted else ()
        )

    def _recolor(self) -> None:
        if self.plot and self.plot.plane:
            self._show_plane(self.plot.plane)
