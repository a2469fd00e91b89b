"""What the user may say about a Minecraft world, beyond its packs."""

import random
import re
import struct
from dataclasses import dataclass


@dataclass(frozen=True)
class MinecraftOptions:
    game_version: str | None = None
    """None for that of the lowest pack."""
    preset: str | None = None
    """normal, large_biomes, amplified, or a pack's own id. None for a save's own, or else normal."""
    dimension: str = "overworld"
    """overworld, the_nether (or nether), or a pack's own id."""
    depth: float = 0.0
    """The depth parameter when no y is given: 0 at the ground, and 1 about 128 blocks below it."""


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
