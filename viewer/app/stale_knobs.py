"""Opening a saved view although its pack has lost some of the knobs that it turns."""

from collections.abc import Collection
from dataclasses import replace

from viewer.app.warm_up import open_ready
from viewer.core.editing import EditableWorld
from viewer.core.problems import InputError, Problem, Severity
from viewer.core.progress import Progress
from viewer.core.world import World
from viewer.engines.source import Source
from viewer.render.state import ViewState

_MOST_NAMED = 20


def without_stale_knobs(
    view: ViewState, progress: Progress, asked: Collection[str] = ()
) -> tuple[ViewState, list[Problem]]:
    """Drop the knobs that a view's pack no longer has, with a warning on each. It is slow.

    Knobs that the user has just `asked` for are never dropped.
    """
    source, skipped = _usable(view.source, asked, progress)
    view = replace(view, source=source)
    if view.comparison:
        before, more = _usable(view.comparison.source, (), progress)
        view, skipped = replace(view, comparison=replace(view.comparison, source=before)), skipped + more
    return view, list(dict.fromkeys(skipped))


def _usable(source: Source, asked: Collection[str], progress: Progress) -> tuple[Source, list[Problem]]:
    if not source.knobs:
        return source, []
    exports = set(map(str, source.exports))  # the knobs are those of the pack beneath
    packs = tuple(name for name in source.locations if name not in exports) or source.locations
    world = open_ready(replace(source, locations=packs, knobs=()), progress)
    values = dict(source.knobs)
    kept = {name: value for name, value in values.items() if name in asked or _takes(world, name, value)}
    if not (stale := [f"{name} = {value:g}" for name, value in values.items() if name not in kept]):
        return source, []
    named = ", ".join(stale[:_MOST_NAMED]) + ", …" * (len(stale) > _MOST_NAMED)
    cause = f"Skipped, since {world.name} has changed and no longer has such a knob: {named}."
    return replace(source, knobs=tuple(kept.items())), [Problem(cause, severity=Severity.WARNING)]


def _takes(world: World, name: str, value: float) -> bool:
    if not isinstance(world, EditableWorld) or name not in world.knobs():
        return False
    try:
        world.turned({name: value})
    except InputError:
        return False
    return True
