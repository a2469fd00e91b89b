"""The rasters in a folder, and what else lies there that might be map data."""

import os
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from viewer.core.listing import is_hidden
from viewer.core.problems import Problem, warning
from viewer.engines.raster.formats import FORMAT_NAMES, SUFFIXES, suffix_of
from viewer.engines.raster.limits import MAX_FILES

_FOLDER = r"(?:[xyz]_?)?-?[0-9]+|[^/]*[0-9][ _,-]{1,2}[yz]?_?-?[0-9]+"
TILE_FOLDERS = re.compile(rf"(?:(?:{_FOLDER})/){{0,2}}(?:{_FOLDER})", re.IGNORECASE)
"""The subfolders whose names may be part of a tile's place, as in 12/758/1608.png or x0_y1/height.png."""

_PICTURES = ".jfif .jp2 .jxl .avif .heic .gif .pbm .pnm .pam .pfm .qoi"
_TEXTURES = ".ktx .ktx2 .hdr .psd .psb .xcf .kra"
_TERRAIN = ".dem .bt .bil .flt .dt0 .dt1 .dt2 .img .nc .ter .terrain .hf2 .hfz .mbtiles .gpkg"
_NUMBERS = ".npz .f16 .f32 .r64"
_MAP_SUFFIXES = frozenset((*SUFFIXES, *f"{_PICTURES} {_TEXTURES} {_TERRAIN} {_NUMBERS}".split()))
_ARCHIVES = (".zip", ".gz", ".bz2", ".xz")


def rasters_in(folder: Path, prefix: str = "") -> Iterator[str]:
    """Yield the names of a folder's rasters, relative to it, with those in `TILE_FOLDERS`."""
    for entry in _visible(folder / prefix):
        if suffix_of(entry.name) in SUFFIXES and entry.is_file():
            yield prefix + entry.name
        elif entry.is_dir(follow_symlinks=False) and TILE_FOLDERS.fullmatch(prefix + entry.name):
            with suppress(OSError):  # `unread_in` names it
                yield from rasters_in(folder, f"{prefix}{entry.name}/")


def unread_in(folder: Path, read: Collection[str]) -> Iterator[Problem]:
    """Yield a warning for each unread picture or subfolder of them. Side files do not count."""
    entered = {name[: slash.end()] for name in read if "/" in name for slash in re.finditer("/", name)}
    for prefix in ("", *sorted(entered)):
        for entry in sorted(_visible(folder / prefix), key=lambda entry: entry.name):
            name, suffix = prefix + entry.name, suffix_of(entry.name)
            if name in read or f"{name}/" in entered:
                continue
            if Path(entry).is_dir():
                if _may_hold_maps(Path(entry)):
                    yield warning("was not read: open a subfolder on its own", f"{name}/")
            elif suffix in SUFFIXES:
                why = (
                    "its name does not place it among the tiles"
                    if prefix
                    else "it is a broken link, or no ordinary file"
                )
                yield warning(f"was not read: {why}", name)
            elif suffix in _MAP_SUFFIXES:
                yield warning(f"was not read: save it as {FORMAT_NAMES}", name)
            elif suffix in _ARCHIVES and suffix_of(name[: -len(suffix)]) in _MAP_SUFFIXES:
                yield warning("was not read: unpack it first", name)


def _visible(folder: Path) -> list[os.DirEntry[str]]:
    with os.scandir(folder) as entries:
        return [entry for entry in entries if not is_hidden(entry.name)]


def _may_hold_maps(folder: Path) -> bool:
    """Whether the folder holds a picture, cannot be listed, or is too large to search."""
    errors: list[OSError] = []
    seen = 0
    for _, folders, files in os.walk(folder, onerror=errors.append):
        folders[:] = (name for name in folders if not is_hidden(name))
        seen += len(folders) + len(files)
        if (
            _MAP_SUFFIXES.intersection(suffix_of(name) for name in files if not is_hidden(name))
            or seen > MAX_FILES
        ):
            return True
    return bool(errors)
