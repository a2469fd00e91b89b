"""What the user may say about a Minecraft world, beyond its packs."""

import random
import re
import struct
from dataclasses import dataclass
from types import MappingProxyType

from viewer.engines.minecraft.packs.versions import NEWEST
from viewer.engines.options import Options, option


@dataclass(frozen=True)
class MinecraftOptions(Options):
    """Which version, world type and dimension of a stack is shown."""

    key, title, needs = "minecraft", "Minecraft", "a Minecraft world"
    before_stored = MappingProxyType({"newest_version": "1.21.11"})

    game_version: str | None = option(
        None, "Game version", "The Minecraft version. Default: that of the first world.", "VERSION"
    )
    preset: str | None = option(
        None, "World type", "The world type: normal, large_biomes, amplified or a pack's own.", "ID"
    )
    """None for a save's own, or else normal."""
    dimension: str = option("", "Dimension", "The dimension: overworld, nether or a pack's own.", "ID")
    """Empty for the overworld, unless the one pack that is opened only adds a dimension."""
    inner_pack: tuple[str, ...] = option(
        (),
        "Packs inside a mod",
        "Switch on this pack inside a mod. The name none switches the rest off.",
        "NAME",
    )
    depth: float = option(0.0, "Depth", "How deep to look: 0 is the surface, 1 is 128 blocks down.", "N")
    """0 at the ground, and 1 about 128 blocks below it."""
    newest_version: str = NEWEST.name
    """What "the newest version" means. It has no flag: it is stored so that a view keeps its version."""


def seed_of(text: str) -> int:
    """A whole number that fits 64 bits is itself, other text is hashed, and none at all is a random seed."""
    stripped = text.strip("".join(map(chr, range(0x21))))
    if not stripped:
        return random.randrange(-(2**63), 2**63)
    number = re.fullmatch(r"([+-]?)0*(\d{1,19})", stripped)
    if number and -(2**63) <= (seed := int(number[1] + number[2])) < 2**63:
        return seed
    return java_hash(stripped)


def java_hash(text: str) -> int:
    total = 0
    for (unit,) in struct.iter_unpack("<H", text.encode("utf-16-le", "surrogatepass")):
        total = (31 * total + unit + 2**31) % 2**32 - 2**31
    return total
