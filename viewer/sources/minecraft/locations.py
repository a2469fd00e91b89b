"""Telling Minecraft's worlds from others."""

import re
from pathlib import Path

from viewer.core.problems import InputError

BUILT_IN = "minecraft"
ARCHIVES = (".zip", ".jar")
METADATA = "pack.mcmeta"
LEVEL = "level.dat"


class NeedsGameFiles(InputError):
    """A pack builds on a file of the game that the built-in world does not have."""


def is_built_in(location: str | Path) -> bool:
    return isinstance(location, str) and bool(
        re.fullmatch(rf"{BUILT_IN}(:[^/\\]*)?", location, re.IGNORECASE)
    )


def is_minecraft(location: str | Path) -> bool:
    """Any zip or jar counts, so that opening it can say what is wrong with it."""
    if is_built_in(location):
        return True
    path = Path(location)
    try:
        return bool(is_archive(path) or save_folder(path) or pack_folder(path))
    except OSError:
        return False


def is_archive(path: Path) -> bool:
    return path.suffix.lower() in ARCHIVES and path.is_file()


def save_folder(path: Path) -> Path | None:
    folder = path.parent if path.name == LEVEL else path
    return folder if (folder / LEVEL).is_file() else None


def pack_folder(path: Path) -> Path | None:
    """The root of the pack that is at the path, or wrapped in it, or that it is the pack.mcmeta of."""
    if path.name == METADATA and path.is_file():
        return path.parent
    if (path / METADATA).is_file() or any(path.glob("data/*/worldgen")) or any(path.glob("data/*/dimension")):
        return path
    wrapped = list(path.glob(f"*/{METADATA}"))
    return wrapped[0].parent if len(wrapped) == 1 else None
