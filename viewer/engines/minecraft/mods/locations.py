"""Telling claims from other places that a world is made of."""

from collections.abc import Collection, Iterable
from itertools import chain
from pathlib import Path

from viewer.core.listing import entries, matching
from viewer.engines.engine import Location
from viewer.engines.minecraft.locations import is_minecraft

_OTHER_FILES = ("pack.mcmeta", "worldgen.json", "level.dat")
_OUR_OTHER_FILES = "seamscope-"
_SET_ASIDE = (".disabled", ".bak", ".old")
_PACK_SUFFIXES = {".toml", ".zip", ".jar", ".mrpack", ".7z", ".rar", ".tar", ".gz"}


def claims_files(path: Path) -> list[Path]:
    """The file itself, or those of a folder that is no pack. None if the path is something else."""
    try:
        if not path.is_dir():
            return [path] if path.suffix.lower() == ".toml" else []
        if any((path / name).exists() for name in (*_OTHER_FILES, "data")):
            return []
        files = (file for file in entries(path) if not file.name.startswith((".", _OUR_OTHER_FILES)))
        return [file for file in files if file.suffix.lower() == ".toml"]
    except OSError:
        return []


def claims_among(locations: Iterable[Location]) -> list[Path]:
    """The locations that hold claims, and no pack."""
    paths = (location for location in locations if isinstance(location, Path))
    return [path for path in paths if claims_files(path) and not is_minecraft(path)]


def passed_over(folder: Path, taken: Collection[Path]) -> list[Path]:
    """The entries of a folder that were not taken, although they may hold packs or claims."""
    return [
        entry for entry in sorted(matching(folder, "[!.]*")) if entry not in taken and _may_hold_biomes(entry)
    ]


def _may_hold_biomes(entry: Path) -> bool:
    inside = chain([entry], matching(entry, "[!.]*"), matching(entry, "*/pack.mcmeta"))
    return any(map(_is_pack_or_claims, inside)) or any(matching(entry, "data/*/"))


def _is_pack_or_claims(path: Path) -> bool:
    if path.name.startswith(_OUR_OTHER_FILES) or path.name.endswith(".seams.toml"):
        return False
    suffixes = {suffix.lower() for suffix in path.suffixes[-2:]}  # as in dunes.toml.txt
    return path.name == "pack.mcmeta" or (
        bool(suffixes & _PACK_SUFFIXES) and path.suffix.lower() not in _SET_ASIDE
    )
