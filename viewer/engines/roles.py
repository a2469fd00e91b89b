"""What a layer is for, where its name makes that obvious."""

import re
from collections.abc import Iterable

from viewer.core.layer import Kind, Layer, Role

# Masks come first: "mountain_height" is about mountains.
_WORDS = {
    Role.DESERT: "desert",
    Role.BADLANDS: "badland|mesa",
    Role.MOUNTAINS: "mountain",
    Role.TEMPERATURE: "temperature|temp|heat",
    Role.RAINFALL: "rainfall|rain|humidity|moisture|precipitation",
    Role.HEIGHT: "height|heightfield|elevation|altitude|dem",
    Role.BIOMES: "biome",
    Role.TOP_BLOCK: "top ?block|surface ?block",
}
_CATEGORICAL = (Role.BIOMES, Role.TOP_BLOCK)


def role_of(layer: Layer) -> Role | None:
    if layer.parent:
        return None
    words = " ".join(re.findall("[A-Z]?[a-z]+|[A-Z]+(?![a-z])", layer.name)).lower()
    for role, pattern in _WORDS.items():
        if (role in _CATEGORICAL) == (layer.kind is Kind.CATEGORY) and re.search(
            rf"\b({pattern})(s|map)?\b", words
        ):
            return role
    return None


def find_roles(layers: Iterable[Layer]) -> dict[Role, str]:
    """Choose a layer for each role. The shortest name wins: "height" over "water_height"."""
    longest_first = sorted(layers, key=lambda layer: -len(layer.name))
    return {role: layer.name for layer in longest_first if (role := role_of(layer))}
