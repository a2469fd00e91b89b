"""Colours for blocks that have none, and for biomes, which never do."""

import colorsys
import zlib
from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from viewer.core.layer import Rgb
from viewer.engines.omnigrid.names import words
from viewer.engines.omnigrid.schema import Biome, BlockDef

_PALETTE: dict[str, Rgb] = {
    "ocean sea water": (52, 104, 164),
    "lake river": (84, 148, 196),
    "ice glacier": (184, 220, 236),
    "snow firn arctic polar": (240, 244, 248),
    "tundra": (176, 190, 178),
    "taiga pine conifer spruce boreal": (58, 110, 100),
    "forest wood woodland leave leaf moss grove": (62, 124, 66),
    "jungle rainforest": (36, 140, 76),
    "swamp bog marsh wetland fen": (96, 112, 72),
    "plain meadow grass grassland turf prairie default": (146, 184, 98),
    "savanna savannah steppe scrub": (190, 184, 100),
    "desert erg dune sand": (232, 204, 132),
    "sandstone": (208, 176, 116),
    "beach shore coast silt salt": (226, 218, 184),
    "badland mesa canyon terracotta ochre clay": (192, 104, 62),
    "dirt soil loam mud earth log peat": (122, 90, 60),
    "hill highland upland": (138, 150, 98),
    "mountain peak alpine alp fell stone rock granite scree gravel cobblestone": (142, 138, 136),
    "basalt obsidian bedrock coal ash volcano volcanic": (70, 66, 72),
    "lava magma": (226, 92, 36),
}
_THINGS = {word: color for line, color in _PALETTE.items() for word in line.split()}
_TINTS: dict[str, Rgb] = {
    "red": (176, 48, 16),
    "orange": (226, 120, 30),
    "yellow": (236, 208, 60),
    "green": (60, 150, 60),
    "blue": (50, 90, 200),
    "brown": (104, 66, 40),
    **dict.fromkeys(["white", "snowy", "frozen", "pale", "light", "shallow"], (244, 248, 252)),
    **dict.fromkeys(["black", "dark", "deep"], (16, 24, 40)),
    **dict.fromkeys(["dry", "dead"], (200, 176, 96)),
}

_DISTINCT = 0.1
"""The Oklab distance at which two areas of a map are told apart at a glance."""
# Oklab, by Björn Ottosson: linear RGB to cone responses, and their cube roots to lightness, a and b.
_TO_CONES = np.array([[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.6300]])
_TO_LAB = np.array([[0.2105, 0.7936, -0.0041], [1.9780, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]])


def block_color(block: BlockDef) -> Rgb:
    if block.color:
        return block.color
    own = _hashed(block.id)
    named = _named(block.id) or _named(block.display_name)
    return _mixed(named, own, 0.1) if named else own  # the tinge tells stone from gravel


def biome_colors(biomes: Sequence[Biome], blocks: Mapping[str, BlockDef]) -> tuple[Rgb, ...]:
    """Picks a colour for each biome: near what its name or surface suggests, but unlike the others."""
    preferred = []
    for biome in biomes:
        ground = block_color(blocks[biome.surface_block]) if biome.surface_block in blocks else None
        preferred.append(_named(biome.id) or _named(biome.display_name) or ground or _hashed(biome.id))
    return _spread(tuple(preferred))


def oklab(colors: Sequence[Rgb] | NDArray[np.int_]) -> NDArray[np.float64]:
    """Converts colours to Oklab, one to a row. Distances between rows follow perceived difference."""
    return np.asarray(np.cbrt((np.array(colors) / 255) ** 2.2 @ _TO_CONES.T) @ _TO_LAB.T)


@lru_cache(maxsize=1024)
def _named(name: str) -> Rgb | None:
    """Returns the colour that a name suggests.

    The last thing named sets it, and other words tint it, as in "red_sand".
    """
    things = [_THINGS[word] for word in words(name) if word in _THINGS]
    tints = [_TINTS[word] for word in words(name) if word in _TINTS]
    if not things:
        return _mixed(tints[-1], (150, 150, 150), 0.3) if tints else None
    color = things.pop()
    for tint in things + tints:
        color = _mixed(color, tint, 0.45)
    return color


def _hashed(name: str) -> Rgb:
    hue, light, *_ = zlib.crc32(name.encode()).to_bytes(4)
    red, green, blue = colorsys.hls_to_rgb(hue / 256, 0.4 + light / 1024, 0.35)
    return round(red * 255), round(green * 255), round(blue * 255)


def _mixed(color: Rgb, other: Rgb, share: float) -> Rgb:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(color, other, strict=True))
    return red, green, blue


@lru_cache(maxsize=8)
def _spread(preferred: tuple[Rgb, ...]) -> tuple[Rgb, ...]:
    levels = np.arange(40, 250, 13)
    lattice = np.stack(np.meshgrid(levels, levels, levels), axis=-1).reshape(-1, 3)
    muted = np.hypot(*oklab(lattice)[:, 1:].T) < 0.14
    choices = np.vstack([preferred, lattice[muted]])
    places = oklab(choices)
    room = np.full(len(choices), _DISTINCT)
    chosen = []
    for ideal in places[: len(preferred)]:
        best = np.argmax(10 * room - np.linalg.norm(places - ideal, axis=1))
        room = np.minimum(room, np.linalg.norm(places - places[best], axis=1))
        red, green, blue = choices[best].tolist()
        chosen.append((red, green, blue))
    return tuple(chosen)
