"""Telling Minecraft's worlds from others, and finding the game on this computer."""

import os
import re
import sys
from pathlib import Path

from viewer.core.problems import InputError
from viewer.sources.minecraft.versions import VERSIONS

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


def game_jars() -> list[Path]:
    """The launcher's jars of the versions that hold their world generation as data, the newest first."""
    versions = VERSIONS[VERSIONS.index("1.19.3") :][::-1]
    jars = [folder / "versions" / name / f"{name}.jar" for name in versions for folder in _launcher_folders()]
    return list(filter(os.path.isfile, jars))


def _launcher_folders() -> list[Path]:
    home = Path.home()
    by_system = {
        "win32": [Path(os.environ.get("APPDATA") or home / "AppData/Roaming") / ".minecraft"],
        "darwin": [home / "Library/Application Support/minecraft"],
    }
    return by_system.get(
        sys.platform, [home / ".minecraft", home / ".var/app/com.mojang.Minecraft/.minecraft"]
    )
