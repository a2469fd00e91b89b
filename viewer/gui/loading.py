"""The slow half of a session: opening worlds and applying edits. These run on a worker."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from viewer.analysis.targets_file import FILE_NAME, own_targets_text, targets_path
from viewer.app.warm_up import open_ready
from viewer.core.editing import EditableWorld
from viewer.core.problems import InputError, Problem, Severity
from viewer.core.progress import Progress
from viewer.core.world import World
from viewer.engines.source import Source
from viewer.render.layer_statistics import value_ranges
from viewer.render.state import Ranges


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
    faults: tuple[Problem, ...] = ()
    """Errors that the engine would meet at some places."""
    side_texts: Mapping[str, str] = field(default_factory=dict)
    """The files in its folder that are ours, not the engine's."""
    side_problems: tuple[Problem, ...] = ()

    @property
    def files(self) -> tuple[Path, ...]:
        return (*self.saved.files, *filter(None, [targets_path(self.saved)]))


def load(source: Source, progress: Progress) -> Loaded:
    plain = replace(source, knobs=())
    saved = open_ready(plain, progress)
    edits = saved.turned(dict(source.knobs)) if source.knobs and isinstance(saved, EditableWorld) else {}
    return with_edits(_with_targets(Loaded(plain, saved, saved)), edits)


def reload(earlier: Loaded, source: Source, edits: Mapping[str, str], progress: Progress) -> Loaded:
    return with_edits(
        _with_targets(replace(earlier, source=source, saved=open_ready(source, progress))), edits
    )


def with_edits(earlier: Loaded, edits: Mapping[str, str]) -> Loaded:
    """Ranges that are known stay, so that a change of values shows as a change of colour."""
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
