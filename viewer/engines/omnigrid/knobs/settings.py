"""The knobs in a pack's JSON files: cut-offs, weights, selection rules and terrain."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Any

from viewer.core.editing import Knob, KnobKind
from viewer.core.json_text import JsonPath
from viewer.engines.omnigrid.definition import Definition
from viewer.engines.omnigrid.document import PackDocument
from viewer.engines.omnigrid.knobs.binding import KnobBinding, KnobPlace
from viewer.engines.omnigrid.knobs.reach import Reach
from viewer.engines.omnigrid.knobs.spelling import json_spot
from viewer.engines.omnigrid.schema import Biome, Rule, Terrain

_SIDES = {"gt": "above", "gte": "above", "lt": "below", "lte": "below", "between": "from"}
_CUTOFF_IDS = {"maskCondition": "cutoff", "biomeCondition": "biome_cutoff", "condition": "volume_cutoff"}
_OPEN_END = 1e5  # an end of a rule that is this far out means "no limit"
_TERRAIN_RANGES = {
    "offset": (-64.0, 64.0),
    "multiplier": (0.0, 3.0),
    "amplitude": (0.0, 32.0),
    "threshold": (-1.0, 1.0),
    "sharpness": (0.25, 8.0),
}


def setting(document: PackDocument[Any], path: JsonPath) -> float:
    """The number at the path, or its default."""
    value = document.value
    for key in path:
        value = value[key] if isinstance(key, int) else getattr(value, value.attributes()[key])
    return float(value)


def scale_range(value: float) -> tuple[float, float]:
    return value / 8, min(1.0, value * 8)


def setting_bindings(pack: Definition, reach: Reach) -> Iterator[KnobBinding]:
    yield from _cutoffs(pack, reach)
    for index, biome in enumerate(pack.biome_file.value.biomes):
        yield from _selection(pack, reach, ("biomes", index), biome)
    for index, biome in enumerate(pack.biome_file.value.biomes):
        yield from _terrain(pack, reach, ("biomes", index, "terrain"), biome)


def _binding(
    document: PackDocument[Any], paths: list[JsonPath], span: tuple[float, float], **details: Any
) -> KnobBinding:
    value = setting(document, paths[0])
    spots = tuple(json_spot(document.source, path) for path in paths)
    low, high = min(span[0], value), max(span[1], value)
    knob = Knob(value=value, low=low, high=high, whole=False, spots=spots, **details)
    return KnobBinding(knob, tuple(KnobPlace(document.source.file, path) for path in paths))


def _around(*values: float) -> tuple[float, float]:
    """The unit range, or for values outside it, one with room on both sides."""
    low, high = min(values), max(values)
    if low >= 0 and high <= 1:
        return 0.0, 1.0
    room = max(-low, high, 1.0)
    return low - room, high + room


def _cutoffs(pack: Definition, reach: Reach) -> Iterator[KnobBinding]:
    equals: dict[tuple[str, float], list[tuple[str, str, JsonPath, tuple[float, float]]]] = defaultdict(list)
    for index, step in enumerate(pack.worldgen.value.passes):
        for key, condition, field, biome in step.tests:
            word, subject = _CUTOFF_IDS[key], field or f"{biome} weight"
            if condition.op == "always":
                continue
            at, start = ("passes", index, key), condition.value
            low, high = _around(start)
            if condition.op == "between":
                low, high = _around(start, condition.max)[0], condition.max
            equals[f"{subject} {_SIDES[condition.op]}", start].append(
                (step.id, word, (*at, "value"), (low, high))
            )
            if condition.op == "between":
                span = start, _around(start, condition.max)[1]
                equals[f"{subject} up to", condition.max].append((step.id, f"{word}.max", (*at, "max"), span))
    for (test, _), members in equals.items():
        names, words, paths, spans = zip(*members, strict=True)
        yield _binding(
            pack.worldgen,
            list(paths),
            (max(low for low, _ in spans), min(high for _, high in spans)),
            id=f"{names[0]}.{words[0]}",
            title=f"{', '.join(names[:3])}{', …' if names[3:] else ''}: {test}",
            group="Pass cut-offs",
            kind=KnobKind.CUTOFF,
            layers=reach.of_passes,
        )


def _names(biome: Biome) -> tuple[str, str]:
    """Returns a biome's name for ids, and its name for titles."""
    return biome.id.rpartition(":")[2], biome.title


def _selection(pack: Definition, reach: Reach, at: JsonPath, biome: Biome) -> Iterator[KnobBinding]:
    name, shown = _names(biome)
    yield _binding(
        pack.biome_file,
        [(*at, "weight")],
        (min(0.1, abs(biome.weight) / 4 or 0.1), max(10.0, biome.weight * 4)),
        id=f"{name}.weight",
        title=f"{shown} weight",
        group="Biome weights"
        if pack.competition
        else "Biome weights (the engine ignores them in legacy mode)",
        kind=KnobKind.WEIGHT,
        layers=reach.of_blend if pack.competition else frozenset(),
        logarithmic=biome.weight > 0,
    )
    binding = partial(
        _binding, pack.biome_file, group=f"{shown} rules", kind=KnobKind.RULE, layers=reach.of_blend
    )
    for index, rule in enumerate(biome.selection.fields):
        for key, word, span in _rule_keys(rule):
            path = (*at, "selection", "fields", index, key)
            yield binding(
                [path], span, id=f"{name}.{rule.field}.{key}", title=f"{shown}: {rule.field} {word}"
            )
    if biome.selection.fields:
        span = 0.25, max(8.0, biome.selection.sharpness * 2)
        path = (*at, "selection", "sharpness")
        yield binding([path], span, id=f"{name}.sharpness", title=f"{shown}: sharpness", logarithmic=True)


def _rule_keys(rule: Rule) -> list[tuple[str, str, tuple[float, float]]]:
    low, high = _around(*[end for end in (rule.min, rule.max) if abs(end) < _OPEN_END] or [0.0])
    fade = max((high - low) / 2, rule.fade * 2)
    return [
        ("min", "from", (low, min(rule.max, high))),
        ("max", "up to", (max(rule.min, low), high)),
        ("fade", "fade", (0.0, fade)),
    ]


def _terrain(pack: Definition, reach: Reach, at: JsonPath, biome: Biome) -> Iterator[KnobBinding]:
    name, shown = _names(biome)
    for key, attribute in Terrain.attributes().items():
        value, sort = getattr(biome.terrain, attribute), attribute.rpartition("_")[2]
        low, high = scale_range(value) if sort == "scale" else _TERRAIN_RANGES[sort]
        if sort not in ("scale", "threshold"):
            low, high = min(low, 2 * value), max(high, 2 * value)
        yield _binding(
            pack.biome_file,
            [(*at, key)],
            (low, high),
            id=f"{name}.{key}",
            title=f"{shown}: {attribute.replace('_', ' ')}",
            group=f"{shown} terrain",
            kind=KnobKind.TERRAIN,
            layers=reach.of_height,
            logarithmic=sort in ("scale", "sharpness"),
        )
