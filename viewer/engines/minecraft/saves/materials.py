"""The natural colours of a save's map: a material for each block, tinted by biome, and water by depth."""

import re
import tomllib
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from viewer.core.layer import NO_CATEGORY, Rgb
from viewer.core.paths import DATA
from viewer.engines.minecraft.climate.biomes import parse_color
from viewer.engines.minecraft.saves.vocabulary import Vocabulary

_TINTED = ("Grass", "Leaves")
_WATER = 0
_PATTERN_COLUMN = {"materials": 2, "tints": 1}


class MapPalette(NamedTuple):
    """The categories of the map layer: the materials, then their tints, then the depths of water."""

    titles: tuple[str, ...]
    colors: tuple[Rgb, ...]
    tinted: NDArray[np.int16]
    """The category by [material, tint]. The last tint is none, and the last material is no block."""


@cache
def map_palette() -> MapPalette:
    colors, tints = {title: color for title, color, _ in _table()["materials"]}, _table()["tints"]
    tinted = np.tile(np.array([*range(len(colors)), NO_CATEGORY], np.int16)[:, None], len(tints) + 1)
    for tint, (word, _, *own) in enumerate(tints):
        for title, color in zip(_TINTED, own, strict=True):
            tinted[list(colors).index(title), tint] = len(colors)
            colors[f"{title}, {word}"] = color
    for (least, color), (beyond, _) in pairwise([*_table()["depths"], (0, "")]):
        colors[f"Water, {least} {f'to {beyond - 1}' if beyond else 'or more'} deep"] = color
    return MapPalette(tuple(colors), tuple(map(parse_color, colors.values())), tinted)


def block_color(name: str) -> Rgb:
    return map_palette().colors[_first_match("materials", name)]


def map_categories(
    blocks: NDArray[np.int16], biomes: NDArray[np.int16], depths: NDArray[Any], vocabulary: Vocabulary
) -> NDArray[np.int16]:
    """Return the category of each column, given its top block, its biome and its depth to the ground."""
    materials = _matches("materials", tuple(vocabulary.blocks.names)).take(blocks)
    chosen = map_palette().tinted[materials, _matches("tints", tuple(vocabulary.biomes.names)).take(biomes)]
    is_water, steps = chosen == _WATER, [least for least, _ in _table()["depths"]]
    first = len(map_palette().titles) - len(steps)
    chosen[is_water] = first + np.searchsorted(steps[1:], depths[is_water], "right")
    return np.asarray(chosen)


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads((DATA / "minecraft" / "saves" / "materials.toml").read_text("utf-8"))


@lru_cache(maxsize=8)
def _matches(rules: str, names: tuple[str, ...]) -> NDArray[np.intp]:
    return np.array([*(_first_match(rules, name) for name in names), -1])


@cache
def _first_match(rules: str, name: str) -> int:
    """Return the index of the first rule that fits a name, or -1."""
    path, column = name.rpartition(":")[2], _PATTERN_COLUMN[rules]
    return next((index for index, rule in enumerate(_table()[rules]) if re.search(rule[column], path)), -1)
