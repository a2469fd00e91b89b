"""Switching a legacy pack to competition mode, so that its weights act.

Any rule makes the switch, but the fallback then competes everywhere at full strength and floods the map. So
the fallback gets one rule against each mask. Their product, Π(1 − smooth(mask)), is close to the 1 − Σ mask
that it had.
"""

from collections.abc import Sequence
from itertools import count
from typing import Any

from viewer.core.editing import Conversion
from viewer.core.json_text import JsonPath
from viewer.engines.omnigrid.definition import Definition
from viewer.engines.omnigrid.idle import ignores_weights
from viewer.engines.omnigrid.knobs.spelling import with_json_values
from viewer.engines.omnigrid.schema import MAX_RULES

_BELOW_ANY_MASK = -1_000_000  # a rule sees the raw field, and a negative mask must count as absent

_EXPLANATION = (
    "The engine uses biome weights only when some biome has a selection rule. This gives {fallback} one rule "
    "for each mask, so that it still gives way where the masks rise. From then on a biome spreads when you "
    "raise its weight, and shrinks when you lower it."
)
_NEW_FALLBACK = (
    " The engine's own fallback biome cannot have rules, so the new biome takes its place. A "
    "new biome gets other detail noise, so the ground there changes by a few blocks."
)


def to_competition(pack: Definition) -> Conversion | None:
    """Returns the edit that makes the pack's weights act, or None if none of them is ignored."""
    if not ignores_weights(pack):
        return None
    listed, source = pack.biome_file.value.biomes, pack.biome_file.source
    masks = [biome.terrain_mask_field for biome in listed if biome.terrain_mask_field]
    own_weights = tuple(biome.weight for biome in pack.biomes)
    if obstacle := _obstacle(pack, len(masks)):
        return Conversion(
            own_weights, lambda _: {}, f"This pack cannot be converted: {obstacle}.", possible=False
        )
    # A sharpness of n undoes the engine's n-th root.
    selection = {
        "sharpness": len(masks),
        "fields": [{"field": mask, "min": _BELOW_ANY_MASK, "max": 0, "fade": 1} for mask in masks],
    }
    index = next(index for index, biome in enumerate(pack.biomes) if not biome.terrain_mask_field)
    if index < len(listed):
        explanation = _EXPLANATION.format(fallback=f"the fallback, {listed[index].id},")
    else:
        explanation = _EXPLANATION.format(fallback=f"a new fallback, {_free_id(pack)},") + _NEW_FALLBACK

    def with_weights(weights: Sequence[float]) -> dict[str, str]:
        values: dict[JsonPath, Any] = {
            ("biomes", number, "weight"): float(weights[number])
            for number, biome in enumerate(listed)
            if weights[number] != biome.weight
        }
        if index < len(listed):
            values |= {("biomes", index, "selection", key): value for key, value in selection.items()}
        else:
            values["biomes", index] = {
                "id": _free_id(pack),
                "displayName": "Default",
                "surfaceBlock": listed[0].surface_block,
                "weight": weights[index],
                "selection": selection,
            }
        return {source.file: with_json_values(source, values)}

    return Conversion(own_weights, with_weights, explanation)


def _obstacle(pack: Definition, masks: int) -> str:
    if not all(biome.weight > 0 and biome.selection.sharpness > 0 for biome in pack.biomes):
        return "the engine refuses a weight or a sharpness that is not above 0"
    if masks > MAX_RULES:
        return f"its fallback would need {masks} rules, and the engine allows {MAX_RULES}"
    return "" if masks else "no biome has a mask, so there are no borders for weights to move"


def _free_id(pack: Definition) -> str:
    taken = {biome.id for biome in pack.biomes}
    stem = f"{pack.biomes[0].id.partition(':')[0]}:default"
    return next(
        name for number in count(1) if (name := f"{stem}_{number}" if number > 1 else stem) not in taken
    )
