"""The open world and the view of it: the one place that every panel reads and changes."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from viewer.core.grid import Area
from viewer.core.layer import Layer
from viewer.core.problems import Problem, Severity
from viewer.core.progress import Progress
from viewer.core.world import Samples, World
from viewer.gui.tasks import Runner
from viewer.scene.camera import Camera
from viewer.scene.look import Look
from viewer.scene.marks import Mark
from viewer.scene.state import Ranges, ViewState, first_layers
from viewer.scene.style import Mode
from viewer.scene.survey import value_ranges
from viewer.scene.warm_up import warm_up
from viewer.scene.watching import Watcher
from viewer.sources.source import Source


class _NoWorld(World):
    """Stands in until one is open, so that no panel has to ask."""

    def _sample_grid(
        self, layers: Sequence[Layer], xs: range, zs: range, y: int | None, precise: bool
    ) -> Samples:
        return {}

    def _sample_points(
        self, layers: Sequence[Layer], xs: Sequence[int], zs: Sequence[int], y: int | None
    ) -> Samples:
        return {}


_NO_WORLD = _NoWorld(name="", digest="", layers={}, bounds=Area(0, 0, 1, 1))


@dataclass
class _Watch:
    select: Callable[[], object]
    react: Callable[[], object]
    seen: object


class Session(QObject):
    """GUI thread only."""

    changed = Signal()
    opened = Signal()
    """Another world, as opposed to a new state of the same one."""
    about_to_leave = Signal()
    _saved = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.world: World = _NO_WORLD
        self.state = ViewState()
        self.look = Look(self.world, self.state)
        self.ranges: Ranges = {}
        self.marks: dict[object, tuple[Mark, ...]] = {}
        self.pinned: tuple[int, int] | None = None
        """The block that was last clicked or gone to."""
        self.refusal: tuple[Problem, ...] = ()
        """Why the last opening or reloading did not take effect."""
        self.stale = False
        """Whether the files are broken now, so that the map is the last good one."""
        self.map_size = (1000, 700)
        self.loader = Runner(self)
        self.loader.failed.connect(lambda problem: self._refuse([problem]))
        self._opening = False
        self._wanted = self.state.source  # ahead of the state's own while a reload is under way
        self._watches: list[_Watch] = []
        self._watcher = Watcher(self._saved.emit)
        self._saved.connect(self.reload)

    @property
    def is_open(self) -> bool:
        return self.world is not _NO_WORLD

    def watch(self, select: Callable[[], object], react: Callable[[], object]) -> None:
        """Call `react` now, and whenever what `select` gives has changed."""
        self._watches.append(_Watch(select, react, select()))
        react()

    def set_state(self, state: ViewState) -> None:
        if (state.styles, state.y) != (self.state.styles, self.state.y) or self.look.world is not self.world:
            self.look = Look(self.world, state)
        self.state = replace(state, camera=state.camera.within(self.world.bounds))
        self._announce()

    def update(self, **changes: Any) -> None:
        self.set_state(replace(self.state, **changes))

    def show_layer(self, name: str, mode: Mode = Mode.COLOR) -> None:
        self.set_state(self.state.with_layer(self.world, self.ranges, name, mode))

    def toggle_layer(self, name: str) -> None:
        if self.state.shows(name):
            self.set_state(self.state.without_layer(name))
        else:
            self.show_layer(name)

    def set_marks(self, owner: object, marks: Iterable[Mark]) -> None:
        self.marks[owner] = tuple(marks)
        self._announce()

    def pin(self, block: tuple[int, int] | None) -> None:
        self.pinned = block
        self._announce()

    def open(self, source: Source, view: ViewState | None = None) -> None:
        """Go to another world, with an earlier view of it or else a fresh one."""
        self._opening = True
        self.loader.start(partial(_load, source, {}), lambda loaded: self._enter(source, view, *loaded))

    def reload(self, source: Source | None = None) -> None:
        """Read the same world again, perhaps with another seed, and keep the view."""
        if not self.is_open or (self._opening and self.loader.busy):
            return
        self._opening = False
        self._wanted = wanted = source or self._wanted
        self.loader.start(
            partial(_load, wanted, self.ranges), lambda loaded: self._renew(wanted, *loaded), interrupt=False
        )

    def close(self) -> None:
        self._watcher.close()

    def _enter(self, source: Source, view: ViewState | None, world: World, ranges: Ranges) -> None:
        if self.is_open:
            self.about_to_leave.emit()
        view = view or ViewState(camera=Camera.over(world, *self.map_size))
        if not any(style.layer in world.layers for style in view.styles):
            view = replace(view, styles=()).with_layers(world, ranges, first_layers(world))
        self.marks, self.pinned, self._wanted, self._opening = {}, None, source, False
        self._adopt(world, ranges, replace(view, source=source))
        self.opened.emit()

    def _renew(self, source: Source, world: World, ranges: Ranges) -> None:
        errors = [problem for problem in world.problems if problem.severity is Severity.ERROR]
        if world.broken.keys() - self.world.broken.keys():
            self._watcher.watch({*self.world.files, *world.files})
            self._refuse(errors)
        else:
            self._adopt(world, ranges, replace(self.state, source=source))

    def _adopt(self, world: World, ranges: Ranges, state: ViewState) -> None:
        self.world, self.ranges, self.refusal, self.stale = world, ranges, (), False
        self._watcher.watch(world.files)
        self.set_state(state)

    def _refuse(self, problems: Iterable[Problem]) -> None:
        self.refusal, self.stale = (), self.stale or not self._opening
        self._announce()  # so that the same refusal, dismissed once, shows again
        self.refusal = tuple(problems)
        self._announce()

    def _announce(self) -> None:
        for watch in self._watches:
            if (now := watch.select()) != watch.seen:
                watch.seen = now
                watch.react()
        self.changed.emit()


def _load(source: Source, known: Ranges, progress: Progress) -> tuple[World, Ranges]:
    """Ranges that are known stay, so that an edit shows as a change of colour."""
    progress(0.0, "Reading the world")
    world = source.open(progress)
    warm_up(progress)
    return world, known | value_ranges(world, world.layers.keys() - known.keys())
