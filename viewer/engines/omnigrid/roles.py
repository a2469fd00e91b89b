"""Finding temperature, rainfall, desert, badlands and mountains under the names that a pack gives them.

The order of preference is the weight of a biome that passes are gated on, a field, a local, and then a looser
match. Constants are passed over.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import lru_cache

from viewer.compute.graph import Node, walk
from viewer.compute.jit.ops import Op
from viewer.core.layer import Kind, Layer, Role
from viewer.engines.omnigrid.definition import Definition
from viewer.engines.omnigrid.names import BIOME, HEIGHT, TOP_BLOCK, field_layers, weight_layer, words

CLIMATE = (Role.TEMPERATURE, Role.RAINFALL)

# For each role its usual words, best first, and then words that only suggest it.
_WORDS = {
    Role.TEMPERATURE: ("temperature temp heat warmth", "thermal warm"),
    Role.RAINFALL: ("rainfall rain precipitation precip humidity moisture wetness wet", "humid moist damp"),
    Role.DESERT: ("desert erg", "dune"),
    Role.BADLANDS: ("badland mesa", "canyon butte"),
    Role.MOUNTAINS: (
        "mountainness mountainousness mountain mountainous uplift relief",
        "peak highland alpine alp ruggedness elevation",
    ),
}
_MEANINGS = {
    word: (role, bool(tier), rank)
    for role, tiers in _WORDS.items()
    for tier, line in enumerate(tiers)
    for rank, word in enumerate(line.split())
}
_FILLERS = {"mask", "field", "noise", "map", "value", "signal", "factor", "base", "climate", "biome", "raw"}
_OTHER_THINGS = {"depth", "thickness", "height", "detail", "offset", "level", "no", "non", "not"}

# What speaks against a candidate. The one with the least wins.
_LOCAL, _COMPOUND, _SUGGESTIVE, _UNGATED_BIOME, _GATED_BIOME = 1, 2, 2, 3, -0.5


def find_roles(pack: Definition, layers: Mapping[str, Layer], nodes: Mapping[str, Node]) -> dict[Role, str]:
    # Masks that cannot read a climate field each repeat it, so the commonest version is the climate itself.
    copies = Counter(layer.digest for layer in layers.values())
    candidates = [found for found in _candidates(pack, layers) if found[-1] in layers]
    candidates.sort(key=lambda found: (*found[:2], -copies[layers[found[-1]].digest]))
    roles: dict[Role, str] = {}
    for _, _, role, name in candidates:
        if role not in roles and any(node.op in (Op.NOISE2, Op.NOISE3) for node in walk([nodes[name]])):
            roles[role] = name
    fixed = {Role.BIOMES: BIOME if pack.biomes else "", Role.HEIGHT: HEIGHT, Role.TOP_BLOCK: TOP_BLOCK}
    roles.update((role, name) for role, name in fixed.items() if name in layers)
    return {role: roles[role] for role in Role if role in roles}


def _candidates(pack: Definition, layers: Mapping[str, Layer]) -> Iterator[tuple[float, int, Role, str]]:
    """Lists the layers that may fill a role, each as penalty, word rank, role and layer."""
    gated = {step.biome for step in pack.passes}
    names = field_layers(pack)
    fields = set(names.values())
    masks = {biome.id: names.get(biome.terrain_mask_field) for biome in pack.biomes}
    users = Counter(masks.values())
    # Passes that follow a biome follow its weight, whatever its mask looks like.
    stand_ins = {masks[biome]: weight_layer(biome) for biome in gated if biome and users[masks[biome]] == 1}
    for name, layer in layers.items():
        if layer.kind is Kind.HEIGHT or layer.uses_y or not (layer.parent or name in fields):
            continue
        if match := _match(name.rpartition(".")[2] if layer.parent else name):
            penalty, rank, role = match
            if not layer.parent:
                yield penalty, rank, role, name if role in CLIMATE else stand_ins.get(name, name)
            elif not penalty:
                yield _LOCAL, rank, role, name
    for biome in pack.biomes:
        if (match := _match(biome.id) or _match(biome.display_name)) and match[2] not in CLIMATE:
            penalty, rank, role = match
            penalty += _GATED_BIOME if biome.id in gated else _UNGATED_BIOME
            yield penalty, rank, role, weight_layer(biome.id)


@lru_cache(maxsize=4096)
def _match(name: str) -> tuple[float, int, Role] | None:
    """The penalty, word rank and role of a name that speaks of exactly one role."""
    telling = [word for word in words(name) if word not in _FILLERS]
    meanings = [_MEANINGS[word] for word in telling if word in _MEANINGS]
    if len({role for role, _, _ in meanings}) != 1 or not _OTHER_THINGS.isdisjoint(telling):
        return None
    role, suggestive, rank = min(meanings)
    compound = len(telling) > len(meanings)
    if compound and role in CLIMATE:  # a rain forest is not rainfall
        return None
    return compound * _COMPOUND + suggestive * _SUGGESTIVE, rank, role
