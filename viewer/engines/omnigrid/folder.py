"""Reading a pack's files, and nothing outside its folder."""

import os
import stat
from collections.abc import Mapping
from pathlib import Path, PureWindowsPath

from viewer.core.problems import InputError

WORLDGEN = "worldgen.json"
BIOMES = "biomes.json"
BLOCKS = "blocks.json"
RESOURCES = "resources.json"

MAX_FILE_MB = 4
MAX_PACK_MB = 32


def is_pack(folder: Path) -> bool:
    """Whether a folder is a pack. One that has lost its main file counts, so that opening it can say so."""
    present = {name for name in (WORLDGEN, BIOMES, BLOCKS) if os.path.lexists(folder / name)}
    return WORLDGEN in present or present == {BIOMES, BLOCKS}


def leaves_pack(name: str) -> bool:
    """Whether a normalised path points outside the pack on any system, judged by its spelling alone."""
    path = PureWindowsPath(name)  # reads both kinds of slash
    return bool(path.anchor) or ".." in path.parts


class PackFolder:
    """The files of a pack, each read once. Names are normalised paths relative to the pack."""

    def __init__(self, root: Path, edits: Mapping[str, str]) -> None:
        self.root = Path(os.path.realpath(root))
        self.texts: dict[str, str] = {}
        """Encoding one as UTF-8 with "surrogateescape" gives back the bytes of its file."""
        self.paths: set[Path] = set()
        """Every file that was asked for, whether or not it exists."""
        self._edits = edits
        self._bytes_read = 0

    def read(self, name: str) -> str:
        if name not in self.texts:
            path = self._locate(name)
            self.texts[name] = self._edits[name] if name in self._edits else self._load(name, path)
        return self.texts[name]

    def _locate(self, name: str) -> Path:
        if leaves_pack(name):
            raise InputError("is outside the pack; a pack may use only the files in its own folder", name)
        self.paths.add(self.root / name)
        path = Path(os.path.realpath(self.root / name))
        if not path.is_relative_to(self.root):
            raise InputError("is a link to a place outside the pack", name)
        self.paths.add(path)
        return path

    def _load(self, name: str, path: Path) -> str:
        try:
            self._admit(name, path.stat())
            return path.read_bytes().decode("utf-8", "surrogateescape")
        except FileNotFoundError:
            hint = "; separate folders with /, not \\" if "\\" in name else ""
            raise InputError(f"is missing{hint}", name) from None
        except OSError as error:
            raise InputError(f"cannot be read: {error.strerror or error}", name) from error

    def _admit(self, name: str, status: os.stat_result) -> None:
        if not stat.S_ISREG(status.st_mode):
            raise InputError("is not a regular file", name)
        if status.st_size > MAX_FILE_MB << 20:
            raise InputError(f"is larger than the limit of {MAX_FILE_MB} MB", name)
        if self._bytes_read + status.st_size > MAX_PACK_MB << 20:
            raise InputError(f"takes the pack's files past the limit of {MAX_PACK_MB} MB", name)
        self._bytes_read += status.st_size
