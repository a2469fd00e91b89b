"""The slow half of a document: opening worlds and applying edits. These run on a worker."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from viewer.analysis.targets.reading import FILE_NAME, own_targets_text, targets_path
from viewer.app.home import home_camera
from viewer.app.warm_up import open_ready
from viewer.core.editing import EditableWorld
from viewer.core.grid import Area
from viewer.core.layer import Layer
from viewer.core.problems import InputError, Problem, Severity
from viewer.core.progress import Progress
from viewer.core.world import Samples, World
from viewer.engines.source import Source
from viewer.render.layer_statistics import value_ranges
from viewer.render.state import Ranges, ViewState, first_layers


@dataclass(frozen=True)
class Loaded:
    """The result of loading a world: the world as its files are, and the same with the unsaved edits."""

    source: Source
    """Where the world comes from. Its knobs are left out, since they are among the edits."""
    saved: World
    """The world as its files are."""
    world: World
    """The world with the edits."""
    edits: Mapping[str, str] = field(default_factory=dict)
    """Unsaved texts, by file."""
    ranges: Ranges = field(default_factory=dict)
    faults: tuple[Problem, ...] = ()
    """Errors that the engine would meet at some places."""
    side_texts: Mapping[str, str] = field(default_factory=dict)
    """The files in its folder that are ours, not the engine's."""
    side_problems: tuple[Problem, ...] = ()

    @property
    def files(self) -> tuple[Path, ...]:
        return (*self.saved.files, *filter(None, [targets_path(self.saved)]))


class _NoWorld(World):
    """Stands in until a world is open, so that no panel has to ask."""

    def _sample_grid(
        self, layers: Sequence[Layer], xs: range, zs: range, y: int | None, precise: bool
    ) -> Samples:
        return {}

    def _sample_points(
        self, layers: Sequence[Layer], xs: Sequence[int], zs: Sequence[int], y: int | None
    ) -> Samples:
        return {}


_NO_WORLD = _NoWorld(name="", digest="", layers={}, bounds=Area(0, 0, 1, 1))
NOTHING_LOADED = Loaded(Source(), _NO_WORLD, _NO_WORLD)


def first_state(earlier: ViewState | None, loaded: Loaded, size: tuple[int, int]) -> ViewState:
    """The view that a world opens with: the earlier one, as far as it still fits, or else a fresh one."""
    world = loaded.world
    state = earlier or ViewState(camera=home_camera(world, *size))
    if any(style.layer in world.layers for style in state.styles):
        return state
    return replace(state, styles=()).with_layers(world, loaded.ranges, first_layers(world))


def load(source: Source, progress: Progress) -> Loaded:
    plain = replace(source.without_idle_fields(), knobs=())
    saved = open_ready(plain, progress)
    edits = saved.turned(dict(source.knobs)) if source.knobs and isinstance(saved, EditableWorld) else {}
    return with_edits(_with_targets(Loaded(plain, saved, saved)), edits)


def reload(earlier: Loaded, source: Source, edits: Mapping[str, str], progress: Progress) -> Loaded:
    return with_edits(
        _with_targets(replace(earlier, source=source, saved=open_ready(source, progress))), edits
    )


def with_edits(earlier: Loaded, edits: Mapping[str, str]) -> Loaded:
    """Apply the edits. Known ranges stay, so that a change of values shows as a change of colour."""
    saved = earlier.saved
    own = {file: text for file, text in edits.items() if file != FILE_NAME}
    world = saved.edited(own) if own and isinstance(saved, EditableWorld) else saved
    new = [name for name, layer in world.layers.items() if name not in earlier.ranges and not layer.on_demand]
    ranges = earlier.ranges | value_ranges(world, new)
    return replace(earlier, world=world, edits=edits, ranges=ranges, faults=tuple(world.common_faults()))


def _with_targets(loaded: Loaded) -> Loaded:
    try:
        text = own_targets_text(loaded.saved)
    except InputError as error:
        return replace(
            loaded, side_texts={}, side_problems=(replace(error.problem, severity=Severity.WARNING),)
        )
    return replace(loaded, side_texts={} if text is None else {FILE_NAME: text}, side_problems=())
