"""What lies in a raster's folder, might be map data, and is not read."""

import os
from collections.abc import Iterator
from pathlib import Path

from viewer.core.problems import Problem, warning
from viewer.engines.raster.formats import SUFFIXES
from viewer.engines.raster.limits import MAX_FILES

_PICTURES = ".jpg .jpeg .jfif .jp2 .jxl .webp .avif .heic .gif .bmp .tga .pgm .ppm .pbm .pnm .pam .pfm .qoi"
_TEXTURES = ".dds .ktx .ktx2 .hdr .psd .psb .xcf .kra"
_TERRAIN = ".hgt .asc .dem .bt .bil .flt .dt0 .dt1 .dt2 .img .nc .ter .terrain .hf2 .hfz .mbtiles .gpkg"
_NUMBERS = ".npz .f16 .f32 .r64"
_MAP_SUFFIXES = frozenset((*SUFFIXES, *f"{_PICTURES} {_TEXTURES} {_TERRAIN} {_NUMBERS}".split()))
_SYSTEM_FOLDERS = frozenset(("__macosx", "@eadir", "$recycle.bin", "system volume information"))


def unread_in(folder: Path, read: frozenset[Path]) -> Iterator[Problem]:
    """Yield a warning for each unread picture or subfolder of them. Side files do not count."""
    for path in sorted(set(folder.iterdir()) - read):
        if _is_hidden(path.name):
            continue
        if path.is_dir():
            if _may_hold_maps(path):
                yield warning("was not read: open a subfolder on its own", f"{path.name}/")
        elif path.suffix.lower() in SUFFIXES:
            yield warning("was not read: it is a broken link, or no ordinary file", path.name)
        elif path.suffix.lower() in _MAP_SUFFIXES:
            yield warning("was not read: save it as PNG, TIFF or EXR", path.name)


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name.lower() in _SYSTEM_FOLDERS


def _may_hold_maps(folder: Path) -> bool:
    """Whether the folder holds a picture, cannot be listed, or is too large to search."""
    errors: list[OSError] = []
    seen = 0
    for _, folders, files in os.walk(folder, onerror=errors.append):
        folders[:] = (name for name in folders if not _is_hidden(name))
        seen += len(folders) + len(files)
        suffixes = {Path(name).suffix.lower() for name in files if not _is_hidden(name)}
        if suffixes & _MAP_SUFFIXES or seen > MAX_FILES:
            return True
    return bool(errors)
