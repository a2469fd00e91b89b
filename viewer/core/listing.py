"""Listing a folder or an archive without the files that an operating system leaves among the user's own."""

from collections.abc import Iterator
from pathlib import Path

_LITTER = frozenset(("desktop.ini", "thumbs.db", "ehthumbs.db", ".ds_store", "__macosx", "icon\r"))
_SYSTEM_FOLDERS = frozenset(("@eadir", "$recycle.bin", "system volume information"))


def is_litter(name: str) -> bool:
    """Whether a file manager left this file or folder. It is never read or copied, and fills no folder."""
    return name.lower() in _LITTER or name.startswith("._")


def is_in_litter(path: str) -> bool:
    """Whether any part of a relative path with forward slashes, such as a name in a zip, is litter."""
    return any(map(is_litter, path.split("/")))


def is_hidden(name: str) -> bool:
    """Whether a search for worlds passes this name by. Unlike litter, it may be worth keeping."""
    return name.startswith(".") or name.lower() in _SYSTEM_FOLDERS or is_litter(name)


def entries(folder: Path) -> list[Path]:
    """List a folder by name, without litter."""
    return sorted(path for path in folder.iterdir() if not is_litter(path.name))


def is_empty(folder: Path) -> bool:
    """Whether a folder holds nothing but litter."""
    return all(is_litter(path.name) for path in folder.iterdir())


def matching(folder: Path, pattern: str) -> Iterator[Path]:
    """Yield the paths that match a pattern as in `Path.glob`, without litter and what lies in it."""
    depth = len(folder.parts)
    return (path for path in folder.glob(pattern) if not any(map(is_litter, path.parts[depth:])))
