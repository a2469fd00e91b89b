"""How biomes are shown and grouped, known ones and those of mods alike."""

import colorsys
import re
import tomllib
import zlib
from functools import cache
from typing import Any

from viewer.core.layer import Rgb
from viewer.core.paths import DATA
from viewer.sources.minecraft.documents import short_id


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads((DATA / "minecraft" / "biomes.toml").read_text("utf-8"))


def title_of(biome: str) -> str:
    namespace, _, path = biome.rpartition(":")
    title = " ".join(re.split("[_/]", path)).title()
    return title if namespace in ("", "minecraft") else f"{title} ({namespace})"


def color_of(biome: str) -> Rgb:
    """An unknown biome's colour follows from its id alone, so it is the same in every stack."""
    if known := _table()["colors"].get(short_id(biome)):
        red, green, blue = bytes.fromhex(known)
    else:
        *_, hue, lightness, saturation = (byte / 255 for byte in zlib.crc32(biome.encode()).to_bytes(4))
        shares = colorsys.hls_to_rgb(hue, 0.35 + 0.4 * lightness, 0.45 + 0.5 * saturation)
        red, green, blue = (round(255 * share) for share in shares)
    return red, green, blue


def is_in_group(biome: str, group: str) -> bool:
    words = re.split("[_/.-]", biome.rpartition(":")[2])
    if "cave" in words or "caves" in words:
        return False
    return biome in _table()["members"].get(group, ()) or not set(words).isdisjoint(_table()["groups"][group])
