"""The engine's rules that span several keys or files.

A broken rule that leaves the map in doubt is raised. One that does not is yielded, and becomes a refusal.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from typing import Any

from viewer.core.json_text import JsonPath
from viewer.core.problems import InputError, Problem, did_you_mean, shared_path
from viewer.engines.omnigrid.definition import Definition
from viewer.engines.omnigrid.document import MAX_REFUSALS, PackDocument, refusal
from viewer.engines.omnigrid.schema import AIR, Biome, Item, Named, Pass

Refusals = Iterator[InputError]


def check(pack: Definition) -> list[Problem]:
    """Returns what only the engine refuses. Raises `InputError` for what stops the map too."""
    _check_unique(pack.worldgen, "fields", pack.worldgen.value.fields)
    _check_unique(pack.worldgen, "passes", pack.worldgen.value.passes)
    _check_unique(pack.stage_file, "stages", pack.stage_file.value.stages)
    _check_unique(pack.biome_file, "biomes", pack.biome_file.value.biomes)
    _check_unique(pack.block_file, "blocks", pack.block_file.value.blocks)
    _check_field(pack, pack.worldgen, ("surfaceField",), pack.surface_field)
    _check_passes(pack)
    _check_biomes(pack)
    return [refusal(error.problem) for error in islice(_refusals(pack), MAX_REFUSALS)]


def _check_unique(document: PackDocument[Any], array: str, entries: Sequence[Item]) -> None:
    first: dict[str, int] = {}
    for index, entry in enumerate(entries):
        if first.setdefault(entry.id, index) != index:
            line = document.source.line((array, first[entry.id], "id"))
            raise document.error((array, index, "id"), f"is already used on line {line}")


def _unknown(
    document: PackDocument[Any], path: JsonPath, noun: str, name: str, known: Collection[str]
) -> InputError:
    return document.error(
        path, f"names the unknown {noun} {shared_path(name)!r}{did_you_mean(name[:80], islice(known, 500))}"
    )


def _check_field(
    pack: Definition, document: PackDocument[Any], path: JsonPath, name: str, dimension: str = "2d"
) -> None:
    if not name:
        raise document.error(path, f"is missing; it must name a {dimension.upper()} field")
    if name not in pack.fields:
        raise _unknown(document, path, "field", name, pack.fields)
    if (actual := pack.fields[name].dimension) != dimension:
        raise document.error(path, f"must name a {dimension.upper()} field, but {name!r} is {actual.upper()}")


def _check_passes(pack: Definition) -> None:
    stages = [stage.id for stage in pack.stage_file.value.stages]
    biomes = [biome.id for biome in pack.biome_file.value.biomes]
    blocks = dict.fromkeys([*pack.blocks, AIR])
    for index, step in enumerate(pack.worldgen.value.passes):
        references: list[tuple[JsonPath, str, str, Collection[str]]] = [
            (("stage",), "stage", step.stage, stages),
            (("block",), "block", step.block, blocks),
            (("biome",), "biome", step.biome, biomes),
            *((("replaceBlocks", i), "block", name, blocks) for i, name in enumerate(step.replace_blocks)),
        ]
        for key, noun, name, known in references:
            if name and name not in known:
                raise _unknown(pack.worldgen, ("passes", index, *key), noun, name, known)
        _check_pass_fields(pack, ("passes", index), step)


def _check_pass_fields(pack: Definition, at: JsonPath, step: Pass) -> None:
    document, is_layer = pack.worldgen, step.type == "surface_layer"
    dimension = "3d" if step.type == "volume" else "2d"
    _check_field(pack, document, (*at, "surfaceField" if is_layer else "field"), step.source, dimension)
    if step.mask_field:
        _check_field(pack, document, (*at, "maskField"), step.mask_field)
    if not is_layer:
        return
    if step.bottom_offset and not step.bottom_field:
        raise document.error((*at, "bottomOffset"), "needs a 'bottomField'")
    if step.bottom_field and step.thickness_field:
        raise document.error((*at, "thicknessField"), "cannot be used together with 'bottomField'")
    if step.bottom_field:
        _check_field(pack, document, (*at, "bottomField"), step.bottom_field)
    elif step.thickness_field:
        _check_field(pack, document, (*at, "thicknessField"), step.thickness_field)
    elif step.thickness < 1:
        raise document.error((*at, "thickness"), f"must be at least 1, not {step.thickness}")


def _check_biomes(pack: Definition) -> None:
    document, fallback = pack.biome_file, ""
    for index, biome in enumerate(document.value.biomes):
        at = ("biomes", index)
        if biome.terrain_mask_field:
            _check_field(pack, document, (*at, "terrainMaskField"), biome.terrain_mask_field)
        elif fallback:
            cause = f"is missing, but only one biome may go without, and {fallback!r} already does"
            raise document.error((*at, "terrainMaskField"), cause)
        else:
            fallback = biome.id
        for number, rule in enumerate(biome.selection.fields):
            _check_field(pack, document, (*at, "selection", "fields", number, "field"), rule.field)
        if pack.competition and (error := next(_bad_factors(document, at, biome), None)):
            raise error


def _bad_factors(document: PackDocument[Any], at: JsonPath, biome: Biome) -> Refusals:
    for key, factor in (("weight",), biome.weight), (("selection", "sharpness"), biome.selection.sharpness):
        if factor <= 0:
            yield document.error((*at, *key), f"must be greater than 0, not {factor:g}")


def _refusals(pack: Definition) -> Refusals:
    for index, step in enumerate(pack.worldgen.value.passes):
        yield from _bad_names(pack.worldgen, ("passes", index, "replaceBlocks"), step.replace_blocks)
        yield from _bad_names(pack.worldgen, ("passes", index, "replaceTags"), step.replace_tags)
    for index, biome in enumerate(pack.biome_file.value.biomes):
        yield from _biome_refusals(pack, ("biomes", index), biome)
    if AIR not in pack.blocks:
        yield pack.block_file.error(("blocks",), f"has no block {AIR!r}")
    for index, block in enumerate(pack.block_file.value.blocks):
        yield from _bad_identity(pack.block_file, ("blocks", index), block)
        yield from _bad_names(pack.block_file, ("blocks", index, "tags"), block.tags)


def _biome_refusals(pack: Definition, at: JsonPath, biome: Biome) -> Refusals:
    document = pack.biome_file
    yield from _bad_identity(document, at, biome)
    yield from _bad_factors(document, at, biome)
    if not biome.surface_block:
        yield document.error((*at, "surfaceBlock"), "is missing")
    for key, noun, name, known in (
        ("surfaceBlock", "block", biome.surface_block, pack.blocks),
        ("fillerBlock", "block", biome.filler_block, pack.blocks),
        ("resourceId", "resource", biome.resource_id, pack.resource_ids),
    ):
        if name and name not in known:
            yield _unknown(document, (*at, key), noun, name, known)


def _bad_identity(document: PackDocument[Any], at: JsonPath, entry: Named) -> Refusals:
    if not re.fullmatch("[^:]+:[^:]+", entry.id):
        yield document.error((*at, "id"), "must have the form namespace:name")
    if not entry.display_name:
        yield document.error((*at, "displayName"), "is missing")


def _bad_names(document: PackDocument[Any], at: JsonPath, names: Sequence[str]) -> Refusals:
    seen = set()
    for index, name in enumerate(names):
        if not name or name in seen:
            yield document.error(
                (*at, index), f"repeats {shared_path(name)!r}" if name else "must not be empty"
            )
        seen.add(name)
