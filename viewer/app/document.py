"""The open world, its unsaved edits and their history. Any number of views can show one document."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Protocol, TypeVar

from viewer.app.events import Event
from viewer.app.history import Draft, History
from viewer.app.loading import NOTHING_LOADED, Loaded, first_state, load, reload, with_edits
from viewer.app.warm_up import open_baseline
from viewer.app.watching import FileSnapshot, FileWatcher
from viewer.core.editing import EditableWorld
from viewer.core.problems import InputError, Problem, Severity
from viewer.core.progress import Progress
from viewer.core.world import World
from viewer.engines.options import NeedsOption
from viewer.engines.source import Source
from viewer.render.camera import Viewport
from viewer.render.frames import TileRenderer
from viewer.render.spec import RenderSpec
from viewer.render.state import ViewState

T = TypeVar("T")
_HEAD_START = 0.2  # seconds for a new world's sketch, so that it does not come in as an empty map


class Worker(Protocol):
    """Runs slow work on another thread, and hands the result back on the document's."""

    @property
    def busy(self) -> bool: ...

    def start(
        self, work: Callable[[Progress], T], done: Callable[[T], object], *, interrupt: bool = True
    ) -> None: ...


class Document:
    """The open world with its edits. One thread uses it, and `loader` does its slow work.

    Its owner calls `fail` when a job of the loader fails, and `catch_up` when the loader falls idle.
    `files_changed` is called on another thread, and should have `reload` called on the document's.
    """

    def __init__(self, loader: Worker, files_changed: Callable[[], None]) -> None:
        self.changed = Event[[]]()
        self.about_to_leave = Event[[]]()
        self.entered = Event[[ViewState, World | None]]()
        """Another world is open. It comes with the state that views start from, and that state's baseline."""
        self.renewed = Event[[]]()
        """The same world has been edited or read again."""
        self.open_failed = Event[[Source, ViewState | None, InputError]]()
        self.reload_requested = Event[[]]()
        """`reload` was called, whether or not the world turns out to have changed."""
        self.loaded = NOTHING_LOADED
        self.edits: Mapping[str, str] = {}
        """The unsaved texts as last given. The world catches up with them, unless they are broken."""
        self.history = History()
        self.refusal: tuple[Problem, ...] = ()
        """Why the last opening, reloading or edit did not take effect."""
        self.remarks: tuple[Problem, ...] = ()
        """Problems with the unsaved edits."""
        self.opening = False
        """Whether the last thing tried was to open another world, and it is not open yet."""
        self.tile_renderer = TileRenderer()
        """The tile cache that all views share."""
        self._loader, self._watcher = loader, FileWatcher(files_changed)
        self._open_again: Callable[[], object] = lambda: None
        self._attempt: tuple[Source, ViewState | None] = (self.loaded.source, None)
        self._to_read: Source | None = None  # set until the files have been read as this source
        self._snapshot: FileSnapshot | None = None  # of the files that the loader's latest job has read
        self._put_off = False  # whether a reload or an edit came while another world was opening

    @property
    def world(self) -> World:
        return self.loaded.world

    @property
    def is_open(self) -> bool:
        return self.loaded is not NOTHING_LOADED

    @property
    def saved_texts(self) -> Mapping[str, str]:
        """The editable files as they are on disk."""
        saved = self.loaded.saved
        return {**saved.texts, **self.loaded.side_texts} if isinstance(saved, EditableWorld) else {}

    def open(
        self, source: Source, state: ViewState | None, size: tuple[int, int], is_copy: bool = False
    ) -> None:
        """Go to another world, with an earlier view of it, or else a fresh one that fills `size` pixels.

        A world that `is_copy` of the open one, as just saved, keeps its history.
        """
        self.opening, self._attempt = True, (source, state)
        self._open_again = partial(self.open, source, state, size)

        def prepare(progress: Progress) -> tuple[Loaded, ViewState, World | None]:
            self._snapshot = snapshot = FileSnapshot(source.locations)
            loaded, baseline = load(source, progress), open_baseline(state, progress)
            snapshot.opened(loaded.files)
            first = first_state(state, loaded, size)
            spec, viewport = RenderSpec(loaded.world, first), Viewport(first.camera, *size)
            self.tile_renderer.prepare(spec, viewport, _HEAD_START)
            return loaded, first, baseline

        self._loader.start(prepare, lambda prepared: self._enter(*prepared, is_copy))

    def reload(self, source: Source | None = None, edits: Mapping[str, str] | None = None) -> None:
        """Read the same world again, perhaps with another seed, and keep the views and the edits."""
        self.reload_requested.emit()
        if self.opening and not self.is_open:  # the first world failed, or was cancelled
            self._open_again()
            return
        self._to_read = source or self._to_read or self.loaded.source
        self.edit(self.edits if edits is None else edits)

    def edit(self, edits: Mapping[str, str]) -> None:
        """Show the world with these texts in place of its files'."""
        self.edits = edits
        self._renew()
        self.changed.emit()

    def redraft(self, draft: Draft, gesture: Hashable = None) -> None:
        """Make an edit that can be undone."""
        self.history.record(draft, gesture)
        self.edit(draft.edits)

    def catch_up(self) -> None:
        if self._put_off:
            self._renew()

    def fail(self, error: InputError) -> None:
        self._to_read = self._to_read and self.loaded.source  # a bad seed is not tried again
        # Mending the files tries again, unless another world is on the map or a dialog asks for an option.
        if not (self.opening and (self.is_open or isinstance(error, NeedsOption))):
            self._watch_files()
        self._refuse([error.problem])
        if self.opening:
            self.open_failed.emit(*self._attempt, error)

    def close(self) -> None:
        self._watcher.close()

    def _enter(self, loaded: Loaded, state: ViewState, baseline: World | None, is_copy: bool) -> None:
        if self.is_open:
            self.about_to_leave.emit()
        self.loaded, self.edits, self.refusal = loaded, loaded.edits, ()
        if not is_copy:
            self.history = History()
        self.history.now = Draft().changed(self.edits, self.saved_texts)
        self.opening, self._to_read, self._put_off = False, None, False
        self._watch_files()
        self.entered.emit(replace(state, source=loaded.source), baseline)

    def _renew(self) -> None:
        self._put_off = self.is_open and self.opening and self._loader.busy
        if not self.is_open or self._put_off:
            return
        self.opening = False
        earlier, source, edits = self.loaded, self._to_read, self.edits

        def renew(progress: Progress) -> Loaded:
            self._snapshot = snapshot = FileSnapshot(source.locations, earlier.files) if source else None
            if not (source and snapshot):
                return with_edits(earlier, edits)
            loaded = reload(earlier, source, edits, progress)
            snapshot.opened(loaded.files)
            return loaded

        self._loader.start(renew, partial(self._accept, source), interrupt=False)

    def _watch_files(self) -> None:
        if self._snapshot:
            self._watcher.watch(self._snapshot)

    def _accept(self, read: Source | None, loaded: Loaded) -> None:
        """Take the renewed world, unless it has lost layers or has begun to fail in places."""
        self._watch_files()
        newly_faulty = loaded.faults and not self.loaded.faults and loaded.source == self.loaded.source
        errors = [problem for problem in loaded.world.problems if problem.severity is Severity.ERROR]
        if newly_faulty or (errors and loaded.world.broken.keys() - self.world.broken.keys()):
            self._refuse([*errors, *loaded.faults])
            return
        if read is self._to_read:
            self._to_read = None
        self.loaded, self.refusal = loaded, ()
        self.renewed.emit()

    def _refuse(self, problems: Iterable[Problem]) -> None:
        self.refusal = ()
        self.changed.emit()  # so that the same refusal, dismissed once, shows again
        self.refusal = tuple(problems)
        self.changed.emit()
