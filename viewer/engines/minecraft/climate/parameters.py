"""Parameter lists: reading a pack's own, ranking any, and writing one."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from viewer.core.problems import InputError
from viewer.engines.minecraft.climate.leaf_order import leaf_ranks
from viewer.engines.minecraft.climate.model import AXES, ParameterList, quantise, unquantise
from viewer.engines.minecraft.packs.versions import Version
from viewer.engines.minecraft.worldgen.documents import Value

MAX_ENTRIES = 200_000


def ranked(
    boxes: ArrayLike, offsets: ArrayLike, biomes: Sequence[str], version: Version, pack: str, file: str
) -> ParameterList:
    _require_length(len(biomes), file)
    numbers = {biome: number for number, biome in enumerate(sorted(set(biomes)))}
    if len(numbers) > np.iinfo(np.int16).max:
        raise InputError(f"has more than the limit of {np.iinfo(np.int16).max:,} different biomes", file)
    ends = np.array(boxes, np.int64).reshape(len(biomes), len(AXES), 2)
    costs = np.array(offsets, np.int64).reshape(len(biomes))
    ranks = leaf_ranks(ends, costs, 6 if version.since("1.19.4") else 10)
    indexes = np.array([numbers[biome] for biome in biomes], np.int64)
    for array in (ends, costs, ranks, indexes):
        array.flags.writeable = False
    return ParameterList(ends, costs, indexes, tuple(numbers), ranks, pack, file)


def _require_length(count: int, file: str) -> None:
    if not 0 < count <= MAX_ENTRIES:
        raise InputError(f"a biome list must have from 1 to {MAX_ENTRIES:,} entries, not {count:,}", file)


def read_parameters(
    entries: Value,
    version: Version,
    only: list[Value] | None = None,
    key: str = "parameters",
    renamed: Mapping[str, str] = MappingProxyType({}),
) -> ParameterList:
    """Read a list of entries, or `only` some of them. The other arguments are for the libraries' lists."""
    if isinstance(entries.data, list):
        _require_length(len(entries.data), entries.document.file)
    boxes, offsets, biomes = [], [], []
    for entry in only or entries.items():
        parameters = entry.at(key)
        boxes.append([_interval(parameters.at(axis)) for axis in AXES])
        offsets.append(parameters.at("offset").number(0, 1))
        biomes.append(renamed.get(biome := entry.at("biome").id(), biome))
    return ranked(
        quantise(boxes), quantise(offsets), biomes, version, entries.document.pack, entries.document.file
    )


def _interval(value: Value) -> tuple[float, float]:
    if isinstance(value.data, dict):
        ends = [value.at("min"), value.at("max")]
    else:
        ends = value.items() if isinstance(value.data, list) else [value, value]
    if len(ends) != 2:
        raise value.error(f"{value.path[-1]} must be a number or [min, max], not a list of {len(ends)}")
    low, high = ends[0].number(-2, 2), ends[1].number(-2, 2)
    if low > high and quantise(low) > quantise(high):
        raise value.error(f"the min of {value.path[-1]}, {low:g}, is above its max, {high:g}")
    return low, high


def as_json(parameters: ParameterList) -> list[dict[str, Any]]:
    numbers = {
        int(value): unquantise(int(value)) for value in np.union1d(parameters.boxes, parameters.offsets)
    }
    return [
        {
            "biome": parameters.biome(entry),
            "parameters": {
                **{axis: [numbers[low], numbers[high]] for axis, (low, high) in zip(AXES, box, strict=True)},
                "offset": numbers[int(parameters.offsets[entry])],
            },
        }
        for entry, box in enumerate(parameters.boxes.tolist())
    ]
