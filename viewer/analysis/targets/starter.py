"""A first targets file for a world that has none."""

import json
from collections.abc import Iterator

from viewer.analysis.coverage import QUICK, Condition, Is, passing, usual_layers
from viewer.analysis.coverage.conditions import spelled
from viewer.analysis.coverage.survey import take_survey
from viewer.analysis.targets.reading import VERSION
from viewer.core.editing import EditableWorld
from viewer.core.layer import Kind, Layer, Role
from viewer.core.world import World

INTRODUCTION = f"""\
# What this world should be like. `seamscope check` tests it and `seamscope tune` fits knobs to it.
# The engine does not read this file.
#
# A target measures one of these, and bounds it with `min` and `max` ("5%", "1/3" or 0.05):
#   share = CONDITION      of the world; add `within` for a share of some places, or `against` for a ratio
#   patches = CONDITION    the share of its area in patches below `smaller_than` blocks square
#   none = CONDITION       it must hold nowhere
# Conditions compare layers, and join with and, or, not: "0.1 < a_mask <= 0.5 and biome == some:id"

version = {VERSION}
"""
_CORE, _USUAL_CUTOFF = 0.5, 0.1
_UNFIT_FOR_DESERT = {Role.RAINFALL: "> 0.6", Role.TEMPERATURE: "< 0.4", Role.MOUNTAINS: "> 0.76"}


def starter_text(world: World, layer: str | None = None) -> str:
    """Write a first targets file: for broad deserts if the pack has any, or else to keep a layer as it is."""
    desert = world.roles.get(Role.DESERT)
    if desert and layer in (None, desert) and isinstance(world, EditableWorld):
        return "\n".join([INTRODUCTION, *_desert_targets(world, world.layer(desert))])
    usual = sorted(map(world.layer, usual_layers(world)), key=lambda each: not each.cutoffs)
    chosen = [world.layer(layer)] if layer else usual[:1]
    return "\n".join([INTRODUCTION, *(_present_share(world, each) for each in chosen)])


def _desert_targets(world: World, layer: Layer) -> Iterator[str]:
    name, cutoff = spelled(layer.name), _cutoff(layer)
    desert = f"{name} > {cutoff:g}"
    core = _CORE if cutoff < _CORE else (1 + cutoff) / 2
    yield entry_text(name="Desert core", share=f"{name} > {core:g}", min="5%", max="10%")
    yield entry_text(name="Desert transition", share=f"{cutoff:g} < {name} <= {core:g}", min="10%", max="20%")
    if badlands := world.roles.get(Role.BADLANDS):
        passes = f"{spelled(badlands)} > {_cutoff(world.layer(badlands)):g}"
        yield entry_text(name="Badlands against desert", share=passes, against=desert, max="1/3")
    yield entry_text(name="Desert in small patches", patches=desert, smaller_than=512, max="7%")
    unfit = [
        f"{spelled(world.roles[role])} {test}"
        for role, test in _UNFIT_FOR_DESERT.items()
        if role in world.roles
    ]
    if unfit:
        yield entry_text(name="Desert in wet, cool or high land", none=f"{desert} and ({' or '.join(unfit)})")


def _cutoff(layer: Layer) -> float:
    return next((cutoff.low for cutoff in layer.cutoffs if cutoff.edges == (cutoff.low,)), _USUAL_CUTOFF)


def _present_share(world: World, layer: Layer) -> str:
    is_category = layer.kind is Kind.CATEGORY and layer.categories
    condition: Condition = Is(layer.name, layer.categories[0]) if is_category else passing(layer)[0]
    share = take_survey(world, [layer.name], QUICK).share(condition)
    value = share.value if share.value > 0 else 0.0
    low, high = max(0, 0.8 * value - share.error), min(1, 1.2 * value + share.error + 0.001)
    entry = entry_text(
        name=layer.title or layer.name, share=str(condition), min=f"{low:.2%}", max=f"{high:.2%}"
    )
    return f"# This is {share} now. Set the bounds to what you want.\n{entry}"


def entry_text(**keys: str | int) -> str:
    return "[[target]]\n" + "".join(
        f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in keys.items()
    )
