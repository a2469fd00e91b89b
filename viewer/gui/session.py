"""The open world and the view of it: the one place that every panel reads and changes."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from viewer.app.warm_up import open_baseline
from viewer.app.watching import Snapshot, Watcher
from viewer.core.grid import Area
from viewer.core.layer import Layer
from viewer.core.problems import InputError, Problem, Severity
from viewer.core.progress import Progress
from viewer.core.world import Samples, World
from viewer.engines.options import NeedsOption
from viewer.engines.source import Source
from viewer.gui.loading import Loaded, load, reload, with_edits
from viewer.gui.tasks import Runner
from viewer.render.camera import Camera, Viewport
from viewer.render.frames import TileRenderer
from viewer.render.layer_statistics import value_ranges
from viewer.render.loaded_view import LoadedView
from viewer.render.marks import Mark
from viewer.render.spec import RenderSpec
from viewer.render.state import Comparison, Ranges, ViewState, first_layers
from viewer.render.style import Mode

_HEAD_START = 0.2  # seconds for a new world's sketch, so that it does not come in as an empty map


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
    open_failed = Signal(object, object, object)
    """With the source, the view and the `InputError` of a world that did not open."""
    reload_requested = Signal()
    """Every call of `reload`, whether or not the world turns out to have changed."""
    _files_changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.state = ViewState()
        self.loaded = Loaded(self.state.source, _NO_WORLD, _NO_WORLD)
        self.edits: Mapping[str, str] = {}
        """The unsaved texts as last given. The map catches up with them, unless they are broken."""
        self.baseline: World | None = None
        """The world of the state's comparison."""
        self.spec = RenderSpec(self.world, self.state)
        self.marks: dict[object, tuple[Mark, ...]] = {}
        self.pinned: tuple[int, int] | None = None
        """The block that was last clicked or gone to."""
        self.refusal: tuple[Problem, ...] = ()
        """Why the last opening, reloading or edit did not take effect."""
        self.remarks: tuple[Problem, ...] = ()
        """Problems with the unsaved edits."""
        self.opening = False
        """Whether the last thing tried was to open another world, and it is not open yet."""
        self.map_size = (1000, 700)
        self.tile_renderer = TileRenderer()
        self.loader = Runner(self)
        self.surveyor = Runner(self)
        self.loader.failed.connect(self._fail)
        self._attempt: tuple[Source, ViewState | None] = (self.state.source, None)
        self._to_read: Source | None = None  # set until the files have been read as this source
        self._snapshot: Snapshot | None = None  # of the files that the loader's latest job has read
        self._put_off = False  # whether a reload or an edit came while another world was opening
        self.loader.idle.connect(self._catch_up)
        self._watches: list[_Watch] = []
        self._watcher = Watcher(self._files_changed.emit)
        self._files_changed.connect(self.reload)

    @property
    def world(self) -> World:
        return self.loaded.world

    @property
    def view(self) -> LoadedView:
        return LoadedView(self.world, self.state, self.baseline)

    @property
    def is_open(self) -> bool:
        return self.world is not _NO_WORLD

    def watch(self, select: Callable[[], object], react: Callable[[], object]) -> None:
        """Call `react` now, and whenever what `select` gives has changed."""
        self._watches.append(_Watch(select, react, select()))
        react()

    def set_state(self, state: ViewState) -> None:
        self.spec = RenderSpec(self.world, state)
        self.state = replace(state, camera=state.camera.within(self.world.bounds))
        self.announce()

    def update(self, **changes: Any) -> None:
        self.set_state(replace(self.state, **changes))

    def show_layer(self, name: str, mode: Mode = Mode.COLOR) -> None:
        world = self.world

        def show(ranges: Ranges) -> None:
            if world is self.world:
                self.loaded = replace(self.loaded, ranges=self.loaded.ranges | ranges)
                self.set_state(self.state.with_layer(world, self.loaded.ranges, name, mode))

        if world.layer(name).on_demand and name not in self.loaded.ranges:
            self.surveyor.start(lambda _: value_ranges(world, [name]), show)
        else:
            show({})

    def toggle_layer(self, name: str) -> None:
        if self.state.shows(name):
            self.set_state(self.state.without_layer(name))
        else:
            self.show_layer(name)

    def set_marks(self, owner: object, marks: Iterable[Mark]) -> None:
        self.marks[owner] = tuple(marks)
        self.announce()

    def pin(self, block: tuple[int, int] | None) -> None:
        self.pinned = block
        self.announce()

    def compare(self, comparison: Comparison | None, baseline: World | None) -> None:
        self.baseline = baseline
        self.update(comparison=comparison)

    def open(self, source: Source, view: ViewState | None = None) -> None:
        """Go to another world, with an earlier view of it or else a fresh one."""
        self.opening, self._attempt = True, (source, view)

        def prepare(progress: Progress) -> tuple[Loaded, World | None]:
            self._snapshot = snapshot = Snapshot(source.locations)
            loaded, baseline = load(source, progress), open_baseline(view, progress)
            snapshot.opened(loaded.files)
            first = self._first_view(view, loaded)
            self.tile_renderer.prepare(
                RenderSpec(loaded.world, first), Viewport(first.camera, *self.map_size), _HEAD_START
            )
            return loaded, baseline

        self.loader.start(prepare, lambda worlds: self._enter(view, *worlds))

    def reload(self, source: Source | None = None, edits: Mapping[str, str] | None = None) -> None:
        """Read the same world again, perhaps with another seed, and keep the view and the edits."""
        self.reload_requested.emit()
        if self.opening and not self.is_open:  # the first world failed, or was cancelled
            self.open(*self._attempt)
            return
        self._to_read = source or self._to_read or self.state.source
        self.edit(self.edits if edits is None else edits)

    def edit(self, edits: Mapping[str, str]) -> None:
        """Show the world with these texts in place of its files'."""
        self.edits = edits
        self._renew()
        self.announce()

    def close(self) -> None:
        self._watcher.close()

    def _first_view(self, view: ViewState | None, loaded: Loaded) -> ViewState:
        world = loaded.world
        view = view or ViewState(camera=Camera.over(world, *self.map_size))
        if any(style.layer in world.layers for style in view.styles):
            return view
        return replace(view, styles=()).with_layers(world, loaded.ranges, first_layers(world))

    def _enter(self, view: ViewState | None, loaded: Loaded, baseline: World | None) -> None:
        if self.is_open:
            self.about_to_leave.emit()
        self.marks, self.pinned, self.baseline, self.edits = {}, None, baseline, loaded.edits
        self.opening, self._to_read, self._put_off = False, None, False
        self._watch_files()
        self._adopt(loaded, self._first_view(view, loaded))
        self.opened.emit()

    def _renew(self) -> None:
        self._put_off = self.is_open and self.opening and self.loader.busy
        if not self.is_open or self._put_off:
            return
        self.opening = False
        earlier, source, edits = self.loaded, self._to_read, self.edits

        def renew(progress: Progress) -> Loaded:
            self._snapshot = snapshot = Snapshot(source.locations, earlier.files) if source else None
            if not (source and snapshot):
                return with_edits(earlier, edits)
            loaded = reload(earlier, source, edits, progress)
            snapshot.opened(loaded.files)
            return loaded

        self.loader.start(renew, partial(self._weigh, source), interrupt=False)

    def _catch_up(self) -> None:
        if self._put_off:
            self._renew()

    def _watch_files(self) -> None:
        if self._snapshot:
            self._watcher.watch(self._snapshot)

    def _weigh(self, read: Source | None, loaded: Loaded) -> None:
        """A world that has lost layers, or has begun to fail in places, is not taken."""
        self._watch_files()
        newly_faulty = loaded.faults and not self.loaded.faults and loaded.source == self.loaded.source
        errors = [problem for problem in loaded.world.problems if problem.severity is Severity.ERROR]
        if newly_faulty or (errors and loaded.world.broken.keys() - self.world.broken.keys()):
            self._refuse([*errors, *loaded.faults])
            return
        if read is self._to_read:
            self._to_read = None
        self._adopt(loaded, self.state)

    def _adopt(self, loaded: Loaded, state: ViewState) -> None:
        self.loaded, self.refusal = loaded, ()
        self.set_state(replace(state, source=loaded.source))

    def _fail(self, error: InputError) -> None:
        self._to_read = self._to_read and self.state.source  # a bad seed is not tried again
        # Mending the files tries again, unless another world is on the map or a dialog asks for an option.
        if not (self.opening and (self.is_open or isinstance(error, NeedsOption))):
            self._watch_files()
        self._refuse([error.problem])
        if self.opening:
            self.open_failed.emit(*self._attempt, error)

    def _refuse(self, problems: Iterable[Problem]) -> None:
        self.refusal = ()
        self.announce()  # so that the same refusal, dismissed once, shows again
        self.refusal = tuple(problems)
        self.announce()

    def announce(self) -> None:
        """Let every watch look again."""
        for watch in self._watches:
            if (now := watch.select()) != watch.seen:
                watch.seen = now
                watch.react()
        self.changed.emit()
