"""Which mask belongs to which biome. A world does not say, so it is read off the values.

A biome is paired with the mask that its weight follows most closely, among those without which it has no
weight. A biome that is chosen by selection rules alone has no mask.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from viewer.analysis.coverage.conditions import Is
from viewer.analysis.coverage.scope import QUICK, Scope
from viewer.analysis.coverage.survey import take_survey
from viewer.core.layer import WEIGHT_PREFIX, Kind, Role
from viewer.core.world import World

_LEAST_CORRELATION = 0.4
_MOST_WEIGHT_OUTSIDE = 0.02


def biomes_of_masks(world: World, masks: Sequence[str], y: int | None) -> dict[str, Is]:
    """Match masks to biomes: a biome's weight follows its mask, and is zero wherever the mask is.

    Unlike dominance, the weight also shows a biome that never wins.
    """
    layer = world.roles.get(Role.BIOMES, "")
    biomes = {WEIGHT_PREFIX + each: each for each in world.layers[layer].categories} if layer else {}
    weights = [name for name in biomes if name in world.layers]
    if not (weights and masks):
        return {}
    fields = [name for name, each in world.layers.items() if each.kind is Kind.MASK and name not in biomes]
    survey = take_survey(world, [*fields, *weights], Scope(seeds=1, y=y, samples=QUICK.samples // 2))
    values = {name: np.nan_to_num(each[0].clip(0, 1)).astype(float) for name, each in survey.samples.items()}
    owners = {name: (1.0, biomes[name]) for name in weights}
    for weight in weights:
        likeness, mask = max(
            ((_likeness(values[each], values[weight]), each) for each in fields), default=(0, "")
        )
        if likeness > owners.get(mask, (_LEAST_CORRELATION,))[0]:
            owners[mask] = likeness, biomes[weight]
    return {mask: Is(layer, owners[mask][1]) for mask in masks if mask in owners}


def _likeness(mask: NDArray[Any], weight: NDArray[Any]) -> float:
    if weight[mask == 0].sum() > _MOST_WEIGHT_OUTSIDE * weight.sum() or not (
        spread := mask.std() * weight.std()
    ):
        return 0.0
    return float(((mask * weight).mean() - mask.mean() * weight.mean()) / spread)
