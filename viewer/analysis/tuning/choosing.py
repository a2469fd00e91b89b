"""Which knobs a fit may turn."""

from collections.abc import Collection, Sequence
from fnmatch import fnmatchcase

from viewer.analysis.targets.target import Target, layers_of
from viewer.core.editing import EditableWorld, Knob, KnobKind
from viewer.core.problems import InputError, did_you_mean
from viewer.core.table import Table

LOCKS = ("climate", "noise", "cut-offs")
"""The kinds of knob that stay fixed until they are freed: turning them would dodge a target, not meet it."""


def lock_of(knob: Knob) -> str | None:
    if knob.shapes_climate:
        return "climate"
    return {KnobKind.NOISE: "noise", KnobKind.CUTOFF: "cut-offs"}.get(knob.kind)


def relevant_knobs(world: EditableWorld, targets: Sequence[Target]) -> list[Knob]:
    """The knobs that may move a layer that the targets speak of, locked or not."""
    layers = layers_of(targets)
    return [knob for knob in world.knobs().values() if not knob.layers.isdisjoint(layers)]


def choose_knobs(
    world: EditableWorld,
    targets: Sequence[Target],
    ids: Sequence[str] | None = None,
    free: Collection[str] = (),
) -> list[Knob]:
    """Choose the knobs to fit. One named in full is free; a pattern such as `desert.*` keeps the locks."""
    for lock in free:
        if lock not in LOCKS:
            raise InputError(f"{lock!r} cannot be freed; give one of {', '.join(LOCKS)}")
    unlocked = [knob for knob in relevant_knobs(world, targets) if lock_of(knob) in (None, *free)]
    if ids is None:
        return unlocked
    known, chosen = world.knobs(), []
    for name in ids:
        if not any(name == each or fnmatchcase(each, name) for each in known):
            raise InputError(f"there is no knob {name!r}{did_you_mean(name, known)}", world.name)
        chosen += (
            [known[name]] if name in known else [knob for knob in unlocked if fnmatchcase(knob.id, name)]
        )
    return list(dict.fromkeys(chosen))


def knob_table(knobs: Sequence[Knob], chosen: Collection[Knob]) -> Table:
    rows = tuple(
        (
            knob.id,
            f"{knob.value:g}",
            f"{knob.low:g} to {knob.high:g}",
            "may turn" if knob in chosen else f"fixed: {lock_of(knob) or 'not chosen'}",
            knob.title,
        )
        for knob in knobs
    )
    return Table("Knobs that affect the targets", ("Knob", "Value", "Range", "In a fit", "Title"), rows)
