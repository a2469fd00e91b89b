"""Keys that the engine accepts and then ignores."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from pydantic.alias_generators import to_camel

from viewer.core.json_text import JsonPath
from viewer.core.problems import Problem, Severity
from viewer.engines.omnigrid.definition import Definition
from viewer.engines.omnigrid.schema import Biome, Pass

_UNUSED_BIOME_KEYS = {
    "temperature": "only masks and selection rules place a biome",
    "rainfall": "only masks and selection rules place a biome",
    "continentalness": "only masks and selection rules place a biome",
    "resource_id": "generation never reads it",
    "filler_block": "only passes place blocks",
}
_LAYER_KEYS = ("surface_field", "thickness", "thickness_field", "bottom_field", "bottom_offset")
_UNUSED_PASS_KEYS = {
    "fill_below": (*_LAYER_KEYS, "surface_offset", "condition"),
    "surface": (*_LAYER_KEYS, "condition"),
    "surface_layer": ("field", "condition"),
    "volume": (*_LAYER_KEYS, "surface_offset"),
}
_LEGACY = "no biome has a selection rule, so the engine blends in legacy mode"


def idle_parameters(pack: Definition) -> list[Problem]:
    """Returns a warning for each ignored key that does not have its default value."""
    return [*_idle_in_biomes(pack), *_idle_in_passes(pack)]


def ignores_weights(pack: Definition) -> bool:
    return not pack.competition and any(biome.weight != 1 for biome in pack.biomes)


def _idle_in_biomes(pack: Definition) -> Iterator[Problem]:
    if ignores_weights(pack):
        yield from _across_biomes(pack, ("weight",), _LEGACY, lambda biome: _if_set(biome, "weight"))
    reason = "it acts only on a biome's own selection rules" if pack.competition else _LEGACY
    yield from _across_biomes(pack, ("selection", "sharpness"), reason, _idle_sharpness)
    for key, reason in _UNUSED_BIOME_KEYS.items():
        yield from _across_biomes(pack, (to_camel(key),), reason, partial(_if_set, key=key))


def _if_set(entry: Biome | Pass, key: str) -> object:
    """The key's value, or None if that is its default."""
    default = type(entry).model_fields[key].default
    value = getattr(entry, key)
    is_plain = isinstance(entry, Biome) and key == "filler_block" and value == entry.surface_block
    return None if is_plain or value == default else value


def _idle_sharpness(biome: Biome) -> float | None:
    selection = biome.selection
    return None if selection.fields or selection.sharpness == 1 else selection.sharpness


def _across_biomes(
    pack: Definition, key: JsonPath, reason: str, idle_value: Callable[[Biome], object]
) -> Iterator[Problem]:
    """One problem for all the biomes that set the key, at the first of them."""
    biomes, source = pack.biome_file.value.biomes, pack.biome_file.source
    values = {index: value for index, biome in enumerate(biomes) if (value := idle_value(biome)) is not None}
    if values:
        listed = ", ".join(
            f"{biomes[index].title} {str(value).removesuffix('.0')}" for index, value in values.items()
        )
        line = source.line(("biomes", min(values), *key))
        yield Problem(f"{key[-1]!r} is ignored ({listed}): {reason}", source.file, line, Severity.WARNING)


def _idle_in_passes(pack: Definition) -> Iterator[Problem]:
    for index, step in enumerate(pack.worldgen.value.passes):
        for key, reason in _unused_keys(step).items():
            if _if_set(step, key) is not None:
                error = pack.worldgen.error(("passes", index, to_camel(key)), f"is ignored {reason}")
                yield replace(error.problem, severity=Severity.WARNING)


def _unused_keys(step: Pass) -> dict[str, str]:
    reasons = {}
    if not step.mask_field:
        reasons["mask_condition"] = "without a 'maskField'"
    if not step.biome:
        reasons |= dict.fromkeys(["biome_condition", "biome_dominant"], "without a 'biome'")
    if step.bottom_field or step.thickness_field:
        reasons["thickness"] = f"beside {'bottomField' if step.bottom_field else 'thicknessField'!r}"
    return reasons | dict.fromkeys(_UNUSED_PASS_KEYS[step.type], f"by a pass of type {step.type!r}")
