"""Telling Minecraft's worlds from others."""

import os
import re
from pathlib import Path

from viewer.core.listing import is_hidden, matching
from viewer.core.problems import InputError

BUILT_IN = "minecraft"
ARCHIVES = (".zip", ".jar")
METADATA = "pack.mcmeta"
LEVEL = "level.dat"
_RESOURCES = (
    "src/generated/resources",
    "src/main/generated/resources",
    "src/main/generated",
    "src/main/resources",
)


class NeedsGameFiles(InputError):
    """A pack builds on a file of the game that the built-in world does not have."""


def is_built_in(location: str | Path) -> bool:
    return isinstance(location, str) and bool(
        re.fullmatch(rf"{BUILT_IN}(:[^/\\]*)?", location, re.IGNORECASE)
    )


def is_minecraft(location: str | Path) -> bool:
    """Whether the location is Minecraft's. Any zip or jar is, so that opening it can say what is wrong."""
    if is_built_in(location):
        return True
    path = Path(location)
    try:
        return bool(
            is_archive(path)
            or save_folder(path)
            or is_pack_folder(path)
            or resource_folders(path)
            or packs_in(path)
        )
    except OSError:
        return False


def is_archive(path: Path) -> bool:
    return path.suffix.lower() in ARCHIVES and path.is_file()


def save_folder(path: Path) -> Path | None:
    folder = path.parent if path.name == LEVEL else path
    return folder if (folder / LEVEL).is_file() else None


def is_pack_folder(path: Path) -> bool:
    """Whether the path is a data pack's folder, or its pack.mcmeta."""
    if path.name == METADATA and path.is_file():
        return True
    return (
        (path / METADATA).is_file()
        or any(matching(path, "data/*/worldgen"))
        or any(matching(path, "data/*/dimension"))
    )


def resource_folders(checkout: Path) -> list[Path]:
    """The folders of a mod's source checkout that hold its data. Generated files lie lowest."""
    for modules in (("", "common/", "Common/"), ("[Nn]eo[Ff]orge/",), ("[Ff]abric/",), ("[Ff]orge/",)):
        found = (
            each
            for module in modules
            for end in _RESOURCES
            for each in sorted(matching(checkout, module + end))
        )
        if folders := {each.resolve(): each for each in found if _has_data(each)}:
            return list(folders.values())
    return []


def _has_data(folder: Path) -> bool:
    return (folder / "data").is_dir() or any(matching(folder, "*packs/*/data"))


def _is_left_aside(name: str) -> bool:
    """Whether an entry of a folder is hidden, or a mod that a launcher has switched off."""
    return is_hidden(name) or name.lower().endswith(".disabled")


def packs_in(folder: Path) -> list[Path]:
    """By name: the packs that a folder wraps or collects, as a save's datapacks does.

    Archives count only beside a pack's folder or each other, since any folder may hold a stray zip.
    """
    if not folder.is_dir():
        return []
    with os.scandir(folder) as listing:  # by name alone at first, since it may hold thousands of tiles
        visible = [entry for entry in listing if not _is_left_aside(entry.name)]
    wanted = (
        entry for entry in visible if entry.is_dir() or entry.name.lower().endswith((*ARCHIVES, ".toml"))
    )
    entries = sorted(map(Path, wanted), key=lambda path: path.name.casefold())
    folders = [path for path in entries if (path / METADATA).is_file()]
    if any(path.suffix.lower() == ".toml" for path in entries):  # claims, perhaps with their exports
        return folders if len(folders) == 1 else []
    packs = [path for path in entries if path in folders or is_archive(path)]
    return packs if folders or len(packs) == len(visible) else []
