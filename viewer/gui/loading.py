"""The slow half of a session: opening worlds and applying edits. These run on a worker."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from viewer.core.editing import EditableWorld
from viewer.core.progress import Progress
from viewer.core.world import World
from viewer.scene.state import Ranges
from viewer.scene.survey import value_ranges
from viewer.scene.warm_up import warm_up
from viewer.sources.source import Source


@dataclass(frozen=True)
class Loaded:
    source: Source
    """Without knobs: they are among the edits."""
    saved: World
    """As its files are."""
    world: World
    """With the edits."""
    edits: Mapping[str, str] = field(default_factory=dict)
    """Unsaved texts, by file."""
    ranges: Ranges = field(default_factory=dict)


def load(source: Source, progress: Progress) -> Loaded:
    plain = replace(source, knobs=())
    saved = _read(plain, progress)
    edits = saved.turned(dict(source.knobs)) if source.knobs and isinstance(saved, EditableWorld) else {}
    return with_edits(Loaded(plain, saved, saved), edits)


def reload(earlier: Loaded, source: Source, edits: Mapping[str, str], progress: Progress) -> Loaded:
    return with_edits(replace(earlier, source=source, saved=_read(source, progress)), edits)


def with_edits(earlier: Loaded, edits: Mapping[str, str]) -> Loaded:
    """Ranges that are known stay, so that a change of values shows as a change of colour."""
    saved = earlier.saved
    world = saved.edited(edits) if edits and isinstance(saved, EditableWorld) else saved
    new = [name for name, layer in world.layers.items() if name not in earlier.ranges and not layer.on_demand]
    return replace(earlier, world=world, edits=edits, ranges=earlier.ranges | value_ranges(world, new))


def _read(source: Source, progress: Progress) -> World:
    progress(0.0, "Reading the world")
    world = source.open(progress)
    warm_up(progress)
    return world
