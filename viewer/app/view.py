"""One view of a document: a camera and a stack of layers."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, replace
from typing import Any

from viewer.app.document import Document, Worker
from viewer.app.events import Event
from viewer.app.history import ViewEdit
from viewer.app.places import PlaceHistory, changed_fields
from viewer.core.world import World
from viewer.engines.source import Source
from viewer.render.layer_statistics import value_ranges
from viewer.render.loaded_view import LoadedView
from viewer.render.marks import Mark
from viewer.render.spec import RenderSpec
from viewer.render.state import Comparison, Ranges, ViewState
from viewer.render.style import Mode

_UNDOABLE = {"styles", "bindings", "grids", "own_grids", "ticks_only", "notes"}


@dataclass
class _Watch:
    """A listener that reacts when the value that it selects differs from the one last seen."""

    select: Callable[[], object]
    react: Callable[[], object]
    seen: object


class View:
    """One map of a document, which holds the current `ViewState`. It is used on the document's thread.

    It follows the document's world through every edit and reload. `surveyor` measures the value ranges of
    layers that are computed on demand.
    """

    def __init__(self, document: Document, surveyor: Worker, state: ViewState | None = None) -> None:
        self.changed = Event[[]]()
        """Something in the view or in its document may have changed."""
        self.opened = Event[[]]()
        """The view shows another world, as opposed to a new state of the same one."""
        self.document = document
        self.state = state or ViewState(document.loaded.source)
        self.spec = RenderSpec(self.world, self.state)
        self.baseline: World | None = None
        """The world of the state's comparison."""
        self.marks: dict[object, tuple[Mark, ...]] = {}
        """What panels have drawn on the map, by owner."""
        self.pinned: tuple[int, int] | None = None
        """The block that was last clicked or gone to."""
        self.map_size = (1000, 700)
        self.places = PlaceHistory()
        self._surveyor = surveyor
        self._watches: list[_Watch] = []
        document.changed.connect(self.announce)
        document.entered.connect(self._enter)
        document.renewed.connect(lambda: self.update(source=document.loaded.source))

    @property
    def world(self) -> World:
        return self.document.world

    @property
    def view(self) -> LoadedView:
        return LoadedView(self.world, self.state, self.baseline)

    @property
    def is_open(self) -> bool:
        return self.document.is_open

    def watch(self, select: Callable[[], object], react: Callable[[], object]) -> None:
        """Call `react` now, and whenever what `select` gives has changed."""
        self._watches.append(_Watch(select, react, select()))
        react()

    def announce(self) -> None:
        """Let every watch look again."""
        for watch in self._watches:
            if (now := watch.select()) != watch.seen:
                watch.seen = now
                watch.react()
        self.changed.emit()

    def open(self, source: Source, state: ViewState | None = None, is_copy: bool = False) -> None:
        """Have the document go to another world, with an earlier view of it or else a fresh one."""
        self.document.open(source, state, self.map_size, is_copy)

    def set_state(self, state: ViewState, gesture: Hashable = None) -> None:
        """Change the view. A move can be taken back with `go`; a change of notes, layers or grids is undone.

        Changes that follow each other in the same `gesture` are undone together.
        """
        before, after = self.state, replace(state, camera=state.camera.within(self.world.bounds))
        if after.camera != before.camera:
            self.places.record(before, after, self.baseline, self.map_size)
        elif changed_fields(before, after) & _UNDOABLE:
            self.document.history.record_view(ViewEdit(before, after, self._apply), gesture)
        self.adopt(after)

    def adopt(self, state: ViewState) -> None:
        """Change the view without leaving a step to undo or to go back to."""
        self.spec = RenderSpec(self.world, state)
        self.state = replace(state, camera=state.camera.within(self.world.bounds))
        self.announce()

    def go(self, back: bool) -> None:
        """Go back to the place before this one, or forward again."""
        if visit := self.places.step(back, self.state, self.baseline):
            if "comparison" in visit.restores:
                self.baseline = visit.baseline
            self.adopt(visit.applied_to(self.state))

    def update(self, **changes: Any) -> None:
        self.set_state(replace(self.state, **changes))

    def show_layer(self, name: str, mode: Mode = Mode.COLOR, alone: bool = False) -> None:
        document, world = self.document, self.world

        def show(ranges: Ranges) -> None:
            if world is self.world:
                document.loaded = replace(document.loaded, ranges=document.loaded.ranges | ranges)
                state = self.state.with_layer(world, document.loaded.ranges, name, mode)
                self.set_state(_with_only(state, self.state, name, mode) if alone else state)

        if world.layer(name).on_demand and name not in document.loaded.ranges:
            self._surveyor.start(lambda _: value_ranges(world, [name]), show)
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

    def _enter(self, state: ViewState, baseline: World | None) -> None:
        self.marks, self.pinned, self.baseline = {}, None, baseline
        self.places = PlaceHistory()
        self.adopt(state)
        self.opened.emit()

    def _apply(self, old: ViewState, new: ViewState) -> None:
        """Undo or redo the change from one state to another. Notes from other windows are left alone."""
        names, notes = changed_fields(old, new) - {"source", "comparison"}, self.state.notes
        kept = (note for note in new.notes if note in notes or note not in old.notes)
        merged = tuple(dict.fromkeys((*kept, *(note for note in notes if note not in old.notes))))
        state = replace(self.state, **{name: getattr(new, name) for name in names})
        self.adopt(replace(state, notes=merged))


def _with_only(state: ViewState, earlier: ViewState, name: str, mode: Mode) -> ViewState:
    """Hide all entries but one. If the earlier stack had it, that stack's order stays."""
    styles = earlier.styles if len(earlier.styles) == len(state.styles) else state.styles
    return replace(
        state, styles=tuple(replace(each, visible=(each.layer, each.mode) == (name, mode)) for each in styles)
    )
