"""Finding the game on this computer."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from viewer.core.listing import matching
from viewer.engines.minecraft.locations import LEVEL
from viewer.engines.minecraft.packs.versions import VERSIONS


def game_jars() -> list[Path]:
    """The launcher's jars of the versions that hold their world generation as data, the newest first."""
    versions = VERSIONS[VERSIONS.index("1.19.3") :][::-1]
    jars = [folder / "versions" / name / f"{name}.jar" for name in versions for folder in _launcher_folders()]
    return list(filter(os.path.isfile, jars))


def game_saves() -> list[Path]:
    """List the folders of the launcher's saves, the last played first."""
    played = {}
    for level in (file for folder in _launcher_folders() for file in matching(folder, f"saves/*/{LEVEL}")):
        with suppress(OSError):  # the game replaces this file as it runs
            played[level.parent] = level.stat().st_mtime
    return sorted(played, key=played.__getitem__, reverse=True)


def _launcher_folders() -> list[Path]:
    home = Path.home()
    by_system = {
        "win32": [Path(os.environ.get("APPDATA") or home / "AppData/Roaming") / ".minecraft"],
        "darwin": [home / "Library/Application Support/minecraft"],
    }
    return by_system.get(
        sys.platform, [home / ".minecraft", home / ".var/app/com.mojang.Minecraft/.minecraft"]
    )
