"""What a mod says about itself, in the file of Fabric, NeoForge or Forge."""

import json
import re
import tomllib
from typing import Any, NamedTuple

MOD_FILES = ("fabric.mod.json", "META-INF/neoforge.mods.toml", "META-INF/mods.toml")
_GAP = re.compile(r"\$\{[^{}\n]*\}")  # in a mod's sources, for the build to fill
_FILLED = "UNKNOWN"
_ID = re.compile(r"[a-z][\w-]*")
_LEAST_VERSION = re.compile(r"[\[(>=~^ ]*(\d[\d.]*\d)")


class ModFile(NamedTuple):
    """A mod's id, and the least version of the game that it needs. What is not known is empty."""

    id: str = ""
    game_version: str = ""


def read_mod_file(path: str, content: bytes) -> ModFile:
    """Read one of `MOD_FILES`. A damaged one tells nothing, and raises nothing: the data may be sound."""
    text = _GAP.sub(_FILLED, content.decode("utf-8-sig", "replace"))
    try:
        name, needed = _of_fabric(text) if path.endswith(".json") else _of_forge(text)
        least = _LEAST_VERSION.match(needed)
        return ModFile(name if _ID.fullmatch(name) else "", least[1] if least else "")
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return ModFile()


def _of_fabric(text: str) -> tuple[Any, Any]:
    mod = json.loads(text, strict=False)  # Fabric allows line breaks in a description
    needed = mod.get("depends", {}).get("minecraft") or ""
    return mod["id"], needed[0] if isinstance(needed, list) else needed


def _of_forge(text: str) -> tuple[Any, Any]:
    file = tomllib.loads(text)
    lists = (each for each in file.get("dependencies", {}).values() if isinstance(each, list))
    ranges = (
        need.get("versionRange", "") for each in lists for need in each if need.get("modId") == "minecraft"
    )
    return file["mods"][0]["modId"], next(ranges, "")
