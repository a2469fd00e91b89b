"""The names of a pack's layers, and the words in the names that authors choose."""

import re
from collections.abc import Mapping
from functools import lru_cache

from viewer.core.layer import WEIGHT_PREFIX
from viewer.engines.omnigrid.definition import Definition
from viewer.engines.omnigrid.schema import PassTest

BIOME = "biome"
HEIGHT = "height"
TOP_BLOCK = "top_block"
TOP_Y = "top_y"


def weight_layer(biome_id: str) -> str:
    return WEIGHT_PREFIX + biome_id


def field_layers(pack: Definition) -> dict[str, str]:
    """Each field's layer name: its id, unless that is a name with a fixed meaning."""
    fixed = {HEIGHT, TOP_BLOCK, TOP_Y, *(weight_layer(biome.id) for biome in pack.biomes)}
    if pack.biomes:
        fixed.add(BIOME)
    names = {}
    for field in pack.fields:
        name = field
        while name in fixed or (name != field and name in pack.fields):
            name = f"field:{name}"
        names[field] = name
    return names


def tested_layer(pack: Definition, test: PassTest, layers: Mapping[str, str]) -> str:
    """Returns the layer that a test reads, among `field_layers`.

    To a pass, the surface field means the blended height.
    """
    if test.biome:
        return weight_layer(test.biome)
    return HEIGHT if test.field == pack.surface_field else layers[test.field]


@lru_cache(maxsize=4096)
def words(name: str) -> tuple[str, ...]:
    """Splits a name into lower-case words.

    The namespace and a plural's s go: "core:highPeaks_2" gives ("high", "peak").
    """
    parts = re.findall(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*", name.rpartition(":")[2])
    return tuple(re.sub("(?<=..[^su])s$", "", part.lower()) for part in parts)
