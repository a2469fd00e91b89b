"""How biomes are shown and grouped, known ones and those of mods alike."""

import re
import tomllib
import zlib
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from viewer.core.layer import Rgb
from viewer.core.paths import DATA

_GRID = np.indices((8, 8, 8)).reshape(3, -1).T * 33 + 24
_PALETTE = _GRID[(_GRID.max(axis=1) > 140) & (np.ptp(_GRID, axis=1) > 50)]  # neither dark nor grey
_SENSITIVITY = np.array([0.3, 0.5, 0.2])  # of the eye, to red, green and blue
_APART = 64
_SHADES = np.array(
    sorted(product((0, -24, 24, -48, 48), repeat=3), key=lambda shift: np.ptp(shift) * 2 + abs(sum(shift)))
)
"""Changes to a colour, the least striking first."""
_SHADES_APART = 22


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads((DATA / "minecraft" / "biomes.toml").read_text("utf-8"))


def title_of(biome: str) -> str:
    namespace, _, path = biome.rpartition(":")
    title = " ".join(re.split("[_/]", path)).title()
    return title if namespace in ("", "minecraft") else f"{title} ({namespace})"


def colors_for(names: Sequence[str], chosen: Mapping[str, Rgb]) -> tuple[Rgb, ...]:
    """The colour of each biome: the chosen one, the usual one, or else one drawn by the name's hash."""
    usual, room = _usual_colors()
    known = {**usual, **chosen}
    for color in chosen.values():
        room = np.minimum(room, _distances(color))
    for name in sorted({*names} - known.keys()):
        start = zlib.crc32(name.encode()) % len(_PALETTE)
        is_free = np.roll(room >= min(_APART, room.max()), -start)
        red, green, blue = _PALETTE[(start + is_free.argmax()) % len(_PALETTE)].tolist()
        known[name] = red, green, blue
        room = np.minimum(room, _distances(known[name]))
    return tuple(known[name] for name in names)


def colors_by_words(names: Sequence[str]) -> dict[str, Rgb]:
    """Colours that suit the words in modded biomes' names, each shaded to stand apart from the others."""
    found: dict[str, Rgb] = {}
    for name in sorted(name for name in names if not name.startswith("minecraft:")):
        words = set(re.split("[_/.-]", name.rpartition(":")[2]))
        digits = next((color for color, listed in _table()["words"].items() if words & {*listed}), None)
        if digits:
            shades = (np.array(parse_color(digits)) + _SHADES).clip(0, 255)
            taken = np.array([*found.values(), (-999, -999, -999)])
            room = np.sqrt((shades[:, None] - taken) ** 2 @ _SENSITIVITY).min(axis=1)
            red, green, blue = shades[np.minimum(room, _SHADES_APART).argmax()].tolist()
            found[name] = red, green, blue
    return found


def parse_color(digits: str) -> Rgb:
    red, green, blue = bytes.fromhex(digits)
    return red, green, blue


@cache
def _usual_colors() -> tuple[dict[str, Rgb], NDArray[np.float64]]:
    """The game's biomes' colours, and how far each colour of the palette is from the nearest of them."""
    usual, later = (
        {f"minecraft:{name}": parse_color(digits) for name, digits in _table()[key].items()}
        for key in ("colors", "later_colors")
    )
    return usual | later, 1.5 * np.min([_distances(color) for color in usual.values()], axis=0)


def _distances(color: Rgb) -> NDArray[np.float64]:
    return np.asarray(np.sqrt((_PALETTE - color) ** 2 @ _SENSITIVITY))


def is_in_group(biome: str, group: str) -> bool:
    words = re.split("[_/.-]", biome.rpartition(":")[2])
    if "cave" in words or "caves" in words:
        return False
    return biome in _table()["members"].get(group, ()) or not set(words).isdisjoint(_table()["groups"][group])
