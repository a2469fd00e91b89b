"""Finding the game on this computer."""

import os
import sys
from pathlib import Path

from viewer.engines.minecraft.packs.versions import VERSIONS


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
