"""Explains a pack's layers at one block. Those that come from its JSON are told in the JSON's terms."""

import math
from dataclasses import replace
from functools import cached_property
from typing import Any

from viewer.compute.explain import (
    ExplainedBlock,
    excerpt,
    explain,
    gates_clause,
    gates_of,
    number,
    plain_explanation,
)
from viewer.core.explanation import Explanation, Gate, Term
from viewer.core.json_text import JsonPath
from viewer.engines.omnigrid.definition import Definition
from viewer.engines.omnigrid.document import PackDocument
from viewer.engines.omnigrid.names import (
    BIOME,
    HEIGHT,
    TOP_BLOCK,
    TOP_Y,
    field_layers,
    tested_layer,
    weight_layer,
)
from viewer.engines.omnigrid.schema import Biome, FieldCondition, Pass, Rule


def explain_layer(place: ExplainedBlock, pack: Definition, name: str) -> Explanation:
    layer, value = place.world.layer(name), place.probe([name])[name]
    if value is None or value != value:
        return plain_explanation(place, layer, value)
    column = _ColumnExplainer(place, pack)
    if name in (TOP_BLOCK, TOP_Y):
        return column.top(name)
    if name == BIOME and pack.biomes:
        return column.winner(str(value))
    for biome in pack.biomes:
        if name == weight_layer(biome.id):
            return column.share(biome, float(value), gates_of(layer, float(value)))
    return explain(place, name)


class _ColumnExplainer:
    def __init__(self, place: ExplainedBlock, pack: Definition) -> None:
        self._place, self._pack = place, pack
        self._layers = field_layers(pack)
        self._values: dict[str, float] = {}

    def _value(self, layer: str) -> float:
        if layer not in self._values:
            self._values[layer] = float(self._place.probe([layer])[layer] or 0)
        return self._values[layer]

    def _at(self, document: PackDocument[Any], path: JsonPath, term: Term) -> Term:
        """The term, placed in its file. Its source is the entry itself, as a line may hold the whole file."""
        source, span = document.source, document.source.span(path)
        text = excerpt(source.text[span.start : span.stop])
        return replace(term, file=source.file, line=source.line(path), source=text)

    # Biomes

    def winner(self, dominant: str) -> Explanation:
        ranked = sorted(self._pack.biomes, key=lambda biome: (biome.id != dominant, -self._share(biome)))
        terms = tuple(replace(self._scores[biome.id][0], name=biome.title) for biome in ranked)
        sentence = f"{ranked[0].title} wins with {_percent(self._share(ranked[0]))} of the blend"
        if ranked[1:] and self._share(ranked[1]) > 0:
            sentence += f", ahead of {ranked[1].title} with {_percent(self._share(ranked[1]))}"
        return Explanation(Term(BIOME, dominant, "the highest score", terms, BIOME), f"{sentence}.")

    def share(self, biome: Biome, value: float, gates: list[Gate]) -> Explanation:
        own, culprit = self._scores[biome.id]
        others = sorted(
            (other for other in self._pack.biomes if other is not biome), key=self._share, reverse=True
        )
        scores = tuple(self._scores[other.id][0] for other in others if self._share(other) > 0)
        rivals = Term("rivals", sum(float(score.value or 0) for score in scores), terms=scores)
        formula = f"score {number(own.value)} / ({number(own.value)} + rivals {number(rivals.value)})"
        if value and not own.value:
            formula = "the fallback takes all, as no biome scores"
        layer = weight_layer(biome.id)
        sentence = f"{biome.title} has {_percent(value)} of the blend{gates_clause(value, gates)}"
        dominant = self._place.probe([BIOME])[BIOME]
        if dominant == biome.id:
            sentence, culprit = f"{sentence}, and is dominant", None
        else:
            leader = next(other for other in others if other.id == dominant)
            sentence += f", and {leader.title} leads with {_percent(self._share(leader))}"
            if culprit:
                sentence += f"; {culprit.name} ({number(culprit.value)}) holds it down most"
        term = Term(layer, value, formula, (own, rivals), layer, own.file, own.line, own.source)
        return Explanation(term, f"{sentence}.", tuple(gates), culprit)

    def _share(self, biome: Biome) -> float:
        return self._value(weight_layer(biome.id))

    @cached_property
    def _scores(self) -> dict[str, tuple[Term, Term | None]]:
        """Returns each biome's score and the factor that lowers it most, by biome id."""
        return {biome.id: self._score(index, biome) for index, biome in enumerate(self._pack.biomes)}

    def _score(self, index: int, biome: Biome) -> tuple[Term, Term | None]:
        document, at = self._pack.biome_file, ("biomes", index)
        factors = [(self._mask(biome), 1.0)] if biome.terrain_mask_field else []
        for position, rule in enumerate(rules := biome.selection.fields):
            term = self._at(document, (*at, "selection", "fields", position), self._rule(rule))
            factors.append((term, biome.selection.sharpness / len(rules)))
        if not factors and not self._pack.competition:
            factors = [(self._remainder(), 1.0)]
        effects = [float(term.value or 0) ** power for term, power in factors]
        culprit = factors[effects.index(min(effects))][0] if effects and min(effects) < 1 else None
        score = math.prod(effects)
        if self._pack.competition:
            factors.append((self._at(document, (*at, "weight"), Term("weight", biome.weight)), 1.0))
            score *= biome.weight
        formula = " × ".join(
            f"{term.name} {number(term.value)}"
            + ("" if power == 1 or term.value in (0, 1) else f" ^ {power:.3g}")
            for term, power in factors
        )
        total = Term(f"{biome.title} score", score, formula, tuple(term for term, _ in factors))
        return self._at(document, at, total), culprit

    def _mask(self, biome: Biome) -> Term:
        layer = self._layers[biome.terrain_mask_field]
        term = explain(self._place, layer).term
        if (limited := _saturated(self._value(layer))) == term.value:
            return term
        return Term(f"{layer}, limited to 0…1", limited, terms=(term,))

    def _remainder(self) -> Term:
        masks = tuple(self._mask(biome) for biome in self._pack.biomes if biome.terrain_mask_field)
        claimed = sum(float(mask.value or 0) for mask in masks)
        terms = tuple(mask for mask in masks if mask.value)
        return Term("what the masks leave", max(0.0, 1 - claimed), f"1 − {number(claimed)}", terms)

    def _rule(self, rule: Rule) -> Term:
        layer = self._layers[rule.field]
        value = self._value(layer)
        distance = max(rule.min - value, value - rule.max, 0)
        closeness = _saturated(1 - distance / rule.fade) if rule.fade else float(not distance)
        formula = f"{rule.field} {number(value)} against {rule.min:g} to {rule.max:g}, fade {rule.fade:g}"
        return Term(f"the {rule.field} rule", closeness**2 * (3 - 2 * closeness), formula, layer=layer)

    # Passes

    def top(self, name: str) -> Explanation:
        block, y = self._place.probe([TOP_BLOCK, TOP_Y]).values()
        ground = float(math.floor(self._value(HEIGHT)))
        terms = [Term("ground", ground, f"floor(height {number(self._value(HEIGHT))})", layer=HEIGHT)]
        shut: list[Term] = []
        placers = []
        for step in self._pack.passes:
            term, is_enabled = self._pass(step)
            (terms if is_enabled else shut).append(term)
            placers += [step.id] * (is_enabled and step.block == block)
        if shut:
            terms.append(Term("passes that are not enabled", float(len(shut)), terms=tuple(shut)))
        title = self._pack.blocks[str(block)].title
        sentence = (
            f"{title} is on top at y = {y:.0f}, with the ground at y = {ground:.0f}; "
            f"of the passes enabled here, {' or '.join(placers)} places it."
        )
        return Explanation(
            Term(name, block if name == TOP_BLOCK else y, terms=tuple(terms), layer=name), sentence
        )

    def _pass(self, step: Pass) -> tuple[Term, bool]:
        document = self._pack.worldgen
        at = "passes", document.value.passes.index(step)
        gates, is_enabled = [], True
        for test in step.tests:
            if test.key != "condition":  # a volume's own test differs from y to y
                layer = tested_layer(self._pack, test, self._layers)
                met = test.condition.cutoff.admits(value := self._value(layer))
                formula = f"{'is' if met else 'is not'} {_wanted(test.condition)}"
                gates.append(self._at(document, (*at, test.key), Term(layer, value, formula, layer=layer)))
                is_enabled &= met
        if step.biome and step.biome_dominant:
            met = self._value(weight_layer(step.biome)) >= max(map(self._share, self._pack.biomes))
            dominance = Term(f"{step.biome} is dominant", "yes" if met else "no", layer=BIOME)
            gates.append(self._at(document, (*at, "biomeDominant"), dominance))
            is_enabled &= met
        return self._at(document, at, Term(step.id, step.block, step.type, tuple(gates))), is_enabled


def _percent(share: float) -> str:
    return f"{100 * share:.3g}%" if share >= 1e-4 or not share else "under 0.01%"


def _saturated(value: float) -> float:
    return min(max(value, 0.0), 1.0)


def _wanted(condition: FieldCondition) -> str:
    words = {"gt": "above {:g}", "gte": "at least {:g}", "lt": "below {:g}", "lte": "at most {:g}"}
    phrase = {**words, "between": "between {:g} and {:g}", "always": "any value"}[condition.op]
    return phrase.format(condition.value, condition.max)
