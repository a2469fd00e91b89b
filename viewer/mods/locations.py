"""Telling claims from other places that a world is made of."""

from pathlib import Path

_OTHER_FILES = ("pack.mcmeta", "worldgen.json", "level.dat")
_OUR_OTHER_FILES = "seamscope-"


def claims_files(path: Path) -> list[Path]:
    """The file itself, or those of a folder that is no pack. None if the path is something else."""
    try:
        if not path.is_dir():
            return [path] if path.suffix.lower() == ".toml" else []
        if any((path / name).exists() for name in (*_OTHER_FILES, "data")):
            return []
        files = (file for file in path.iterdir() if not file.name.startswith((".", _OUR_OTHER_FILES)))
        return sorted(file for file in files if file.suffix.lower() == ".toml")
    except OSError:
        return []
