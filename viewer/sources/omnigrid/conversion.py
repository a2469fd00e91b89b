"""Switching a legacy pack to competition mode, so that its weights act.

Any rule makes the switch, but the fallback then competes everywhere at full strength and floods the map. So
the fallback gets one rule against each mask. Their product, Π(1 − smooth(mask)), is close to the 1 − Σ mask
that it had.
"""

from itertools import count
from typing import Any

from viewer.core.editing import Conversion
from viewer.sources.omnigrid.definition import Definition
from viewer.sources.omnigrid.idle import ignores_weights
from viewer.sources.omnigrid.json_text import JsonPath
from viewer.sources.omnigrid.knobs.spelling import with_json_values
from viewer.sources.omnigrid.schema import MAX_RULES

_BELOW_ANY_MASK = -1_000_000  # a rule sees the raw field, and a negative mask must count as absent

_EXPLANATION = (
    "The engine uses biome weights only when some biome has a selection rule. This gives {fallback} one rule "
    "for each mask, so that it still gives way where the masks rise, much as it does now. From then on each "
    "weight multiplies its biome's score: a biome with a higher weight than its neighbours spreads, one "
    "with a lower weight shrinks, and heights follow. With equal weights the map would hardly change."
)
_NEW_FALLBACK = (
    " The engine's implicit fallback cannot have rules, so the new biome takes its place. Its id seeds its "
    "detail noise, which changes the ground there by a few blocks."
)


def to_competition(pack: Definition) -> Conversion | None:
    """None unless weights are ignored and there are biomes for them to act between."""
    listed, source = pack.biome_file.value.biomes, pack.biome_file.source
    masks = [biome.terrain_mask_field for biome in listed if biome.terrain_mask_field]
    is_valid = all(biome.weight > 0 and biome.selection.sharpness > 0 for biome in listed)
    if not (ignores_weights(pack) and is_valid and 0 < len(masks) <= MAX_RULES):
        return None
    # A sharpness of n undoes the engine's n-th root.
    selection = {
        "sharpness": len(masks),
        "fields": [{"field": mask, "min": _BELOW_ANY_MASK, "max": 0, "fade": 1} for mask in masks],
    }
    index = next(index for index, biome in enumerate(pack.biomes) if not biome.terrain_mask_field)
    values: dict[JsonPath, Any]
    if index < len(listed):
        values = {("biomes", index, "selection", key): value for key, value in selection.items()}
        explanation = _EXPLANATION.format(fallback=f"the fallback, {listed[index].id},")
    else:
        name = _free_id(pack)
        biome = {"id": name, "displayName": "Default", "surfaceBlock": listed[0].surface_block}
        values = {("biomes", index): {**biome, "selection": selection}}
        explanation = _EXPLANATION.format(fallback=f"a new fallback, {name},") + _NEW_FALLBACK
    return Conversion({source.file: with_json_values(source, values)}, explanation)


def _free_id(pack: Definition) -> str:
    taken = {biome.id for biome in pack.biomes}
    stem = f"{pack.biomes[0].id.partition(':')[0]}:default"
    return next(
        name for number in count(1) if (name := f"{stem}_{number}" if number > 1 else stem) not in taken
    )
