"""Biome weights, the dominant biome and the adjusted height, as graphs."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce
from typing import NamedTuple

from viewer.compute.graph import (
    ONE,
    Node,
    Seeds,
    apply,
    both,
    constant,
    integer,
    maximum,
    minimum,
    noise2,
    select,
)
from viewer.compute.jit.ops import Op
from viewer.engines.omnigrid.arithmetic import at_most, less, needing, power, product, saturate, total
from viewer.engines.omnigrid.definition import Definition
from viewer.engines.omnigrid.fields import Fields
from viewer.engines.omnigrid.schema import Biome, Rule
from viewer.engines.omnigrid.seeds import biome_salt, terrain_seeds

_NO_SCORE = 1e-12
_DETAIL_SALT, _RIDGE_SALT, _ISLAND_SALT = 0xD37A11A5, 0xA17E9D63, 0x15A1A6D5


@dataclass(frozen=True)
class Blend:
    """The weights of the biomes, and the dominant one."""

    weights: dict[str, Node]
    """By biome id, in biome order. They sum to 1."""
    dominant: Node
    """The index of the largest weight; of equal ones, the first."""


def blend(pack: Definition, fields: Fields) -> Blend:
    """Blends the biomes of a pack that has some."""
    return (_competition if pack.competition else _legacy)(pack.biomes, fields)


def adjusted_height(pack: Definition, raw: Node, weights: Mapping[str, Node], seed: int) -> Node:
    if not pack.biomes:
        return raw
    terms = []
    for biome in pack.biomes:
        weight, shape = weights[biome.id], biome.terrain
        level = total([shape.height_offset, product([raw, shape.height_multiplier])])
        if relief := _relief(biome, terrain_seeds(seed)):
            level = select(less(0, weight), total([level, *relief]), 0)
        terms.append(weight * level)
    return total(terms)


def _legacy(biomes: Sequence[Biome], fields: Fields) -> Blend:
    masks = {biome.id: _mask(biome, fields) for biome in biomes if biome.terrain_mask_field}
    claimed = total(masks.values())
    scores = {biome.id: masks.get(biome.id) or maximum(1 - claimed, 0) for biome in biomes}
    whole = maximum(claimed, 1)
    weights = {name: score / whole for name, score in scores.items()}
    ranked = list(scores.values())
    return Blend(weights, needing(_first_to_reach(reduce(maximum, ranked), ranked), [claimed]))


class _Score(NamedTuple):
    value: Node
    weight: float
    ceiling: Node | None = None
    """For a score that takes much work: a cheap value that is above it by _NO_SCORE or more."""


def _competition(biomes: Sequence[Biome], fields: Fields) -> Blend:
    readers = Counter(name for biome in biomes for name in _inputs(biome))
    private = {name for name, count in readers.items() if count == 1}
    scores = [_score(biome, fields, private) for biome in biomes]
    whole = total(score.value for score in scores)
    best, contending = _contest(scores)
    fallback = next(index for index, biome in enumerate(biomes) if not biome.terrain_mask_field)
    always_claimed = not biomes[fallback].selection.fields and biomes[fallback].weight > _NO_SCORE

    def if_claimed(claims: Node, value: Node, otherwise: float) -> Node:
        return value if always_claimed else select(at_most(claims, _NO_SCORE), otherwise, value)

    weights = {
        biome.id: if_claimed(whole, scores[index].value / whole, float(index == fallback))
        for index, biome in enumerate(biomes)
    }
    winner = if_claimed(total(contending), _first_to_reach(best, contending), fallback)
    return Blend(weights, needing(winner, fields.fallible(readers)))


def _inputs(biome: Biome) -> list[str]:
    names = [biome.terrain_mask_field, *(rule.field for rule in biome.selection.fields)]
    return [name for name in dict.fromkeys(names) if name]


def _contest(scores: Sequence[_Score]) -> tuple[Node, list[Node]]:
    """The best score; and every score, but 0 in place of a costly one that cannot catch a heavier biome."""
    values = [score.value for score in scores]
    heaviest, *others = sorted(range(len(scores)), key=lambda index: -scores[index].weight)
    best = values[heaviest]
    for index in others:
        if ceiling := scores[index].ceiling:
            values[index] = select(less(ceiling, best), 0, values[index])
        best = maximum(best, values[index])
    return best, values


def _mask(biome: Biome, fields: Fields) -> Node:
    return saturate(fields.value(biome.terrain_mask_field)) if biome.terrain_mask_field else ONE


def _score(biome: Biome, fields: Fields, private: set[str]) -> _Score:
    """Returns a biome's score. `private` holds the fields that only one biome reads."""
    mask, rules, inputs = _mask(biome, fields), biome.selection.fields, _inputs(biome)
    suitability = memberships = product(_membership(rule, fields) for rule in rules)
    if rules:
        # The geometric mean's root and the sharpness make one power.
        suitability = power(memberships, biome.selection.sharpness / len(rules))
    score, ceiling = product([mask, suitability, biome.weight]), None
    if suitability.op is Op.POW or not private.isdisjoint(inputs):
        if rules:
            score = select(at_most(memberships, 0), 0, score)  # most places suit few biomes
        if mask == ONE or biome.terrain_mask_field in private:
            ceiling = constant(biome.weight + _NO_SCORE)
        else:
            ceiling = mask * biome.weight + _NO_SCORE
    return _Score(needing(score, fields.fallible(inputs)), biome.weight, ceiling)


def _membership(rule: Rule, fields: Fields) -> Node:
    value = fields.value(rule.field)
    if rule.fade:
        return _faded(rule, value)
    return both(at_most(rule.min, value), at_most(value, rule.max))


@lru_cache(maxsize=256)  # biomes share rules, and an edit leaves most of them as they were
def _faded(rule: Rule, value: Node) -> Node:
    # Both slopes share one curve. Inside the range t is 0 on the falling slope, which gives exactly 1.
    rising = less(value, rule.min)
    t = saturate((value - select(rising, rule.min - rule.fade, rule.max)) / rule.fade)
    smooth = t * t * (3 - 2 * t)
    return select(rising, smooth, 1 - smooth)


def _first_to_reach(best: Node, scores: Sequence[Node]) -> Node:
    last = len(scores) - 1
    places = (select(less(score, best), last, index) for index, score in enumerate(scores))
    return reduce(minimum, places)


def _relief(biome: Biome, seeds: Seeds) -> list[Node]:
    """The biome's detail, ridges and islands, as far as it has them."""
    shape, salt = biome.terrain, biome_salt(biome.id)

    def noise(scale: float, kind: int) -> Node:
        return noise2(seeds, constant(scale), integer(salt ^ kind))

    terms = []
    if shape.detail_amplitude and shape.detail_multiplier:
        detail = noise(shape.detail_scale, _DETAIL_SALT)
        terms.append(product([detail, shape.detail_amplitude, shape.detail_multiplier]))
    if shape.ridge_amplitude:
        crest = maximum(1 - apply(Op.ABS, noise(shape.ridge_scale, _RIDGE_SALT)), 0)
        terms.append(power(crest, shape.ridge_sharpness) * shape.ridge_amplitude)
    if shape.island_amplitude:
        excess = 0.5 + 0.5 * noise(shape.island_scale, _ISLAND_SALT) - shape.island_threshold
        rise = saturate(excess / max(1e-9, 1 - shape.island_threshold))
        terms.append(power(rise, shape.island_sharpness) * shape.island_amplitude)
    return terms
