"""Which files make which layers, going by their names alone."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from viewer.core.files import reading
from viewer.core.problems import InputError
from viewer.engines.raster.formats import SUFFIXES
from viewer.engines.raster.limits import MAX_FILES

Index = tuple[int, int]
_FORMATS = f"{', '.join(SUFFIXES[:-1])} or {SUFFIXES[-1]}"

_HEAD, _TAIL = r"(?:(?P<head>.*?)[ _.-])??", r"(?P<tail>[_.-][^\W\d].*)?"
_X, _Z = r"(?P<x>-?[0-9]+)", r"(?P<z>-?[0-9]+)"
_LETTERED = (
    re.compile(rf"{_HEAD}x_?{_X}[ _.-]?[yz]_?{_Z}{_TAIL}", re.IGNORECASE),
    re.compile(rf"{_HEAD}[yz]_?{_Z}[ _.-]?x_?{_X}{_TAIL}", re.IGNORECASE),
)
_BARE = (
    re.compile(rf"{_HEAD}{_X}[_.]{_Z}{_TAIL}"),
    # Short numbers straight after a word, so that a date is no tile.
    re.compile(rf"(?P<head>.*[^\W\d_])[ _-](?P<x>-?[0-9]{{1,3}})-(?P<z>-?[0-9]{{1,3}}){_TAIL}"),
)


@dataclass(frozen=True)
class FileSet:
    """The files of one layer. A lone image is the only tile of a set that is not `tiled`."""

    name: str
    files: dict[Index, Path]
    tiled: bool

    @property
    def first(self) -> Path:
        return self.files[min(self.files)]


@dataclass(frozen=True)
class _TileName:
    path: Path
    name: str
    index: Index
    lettered: bool


def is_raster(path: Path | str) -> bool:
    """Whether it is a raster file, or a folder with one directly inside. A pack's icon counts too."""
    path = Path(path)
    try:
        return any(_rasters_in(path)) if path.is_dir() else _is_raster_file(path)
    except OSError:
        return False


def find_sets(path: Path) -> list[FileSet]:
    """Tile sets first, then lone images, each under a name of its own."""
    with reading(str(path)):
        if not path.is_dir():
            if _is_raster_file(path):
                return [_lone(path)]
            raise InputError(f"is not a {_FORMATS} file" if path.exists() else "does not exist", str(path))
        files = sorted(_rasters_in(path))
    if not files:
        raise InputError(f"holds no {_FORMATS} file", str(path))
    if len(files) > MAX_FILES:
        raise InputError(f"holds {len(files):,} rasters; the limit is {MAX_FILES:,}", str(path))
    sets = list(_tile_sets(files, path.resolve().name))
    tiles = {file for found in sets for file in found.files.values()}
    return _named_apart(sets + [_lone(file) for file in files if file not in tiles])


def _is_raster_file(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES and path.is_file()


def _rasters_in(folder: Path) -> Iterator[Path]:
    return (path for path in folder.iterdir() if not path.name.startswith(".") and _is_raster_file(path))


def _lone(path: Path) -> FileSet:
    return FileSet(path.stem, {(0, 0): path}, tiled=False)


def _parse(path: Path, folder_name: str) -> _TileName | None:
    for pattern in (*_LETTERED, *_BARE):
        if match := pattern.fullmatch(path.stem):
            name = ((match["head"] or "") + (match["tail"] or "")).strip("_.- ") or folder_name
            return _TileName(path, name, (int(match["x"]), int(match["z"])), pattern in _LETTERED)
    return None


def _tile_sets(files: list[Path], folder_name: str) -> Iterator[FileSet]:
    groups: dict[str, list[_TileName]] = defaultdict(list)
    for path in files:
        if tile := _parse(path, folder_name):
            groups[tile.name.casefold()].append(tile)
    sure = {tile.index for group in groups.values() if _is_surely_tiles(group) for tile in group}
    for group in groups.values():
        if group[0].index in sure:
            yield from map(_as_set, _split_by_format(group))


def _is_surely_tiles(group: list[_TileName]) -> bool:
    """One pair of bare numbers is as likely a date or a size."""
    return group[0].lettered or len({tile.index for tile in group}) > 1


def _split_by_format(group: list[_TileName]) -> list[list[_TileName]]:
    """A set that was exported twice, as .png and as .r16 say, is two sets."""
    if len({tile.index for tile in group}) == len(group):
        return [group]
    by_suffix = defaultdict(list)
    for tile in group:
        by_suffix[tile.path.suffix.lower()].append(tile)
    return list(by_suffix.values())


def _as_set(group: list[_TileName]) -> FileSet:
    files: dict[Index, Path] = {}
    for tile in group:
        if (other := files.setdefault(tile.index, tile.path)) != tile.path:
            raise InputError(f"is tile {tile.index}, and so is {other.name}; remove one", tile.path.name)
    return FileSet(Counter(tile.name for tile in group).most_common(1)[0][0], files, tiled=True)


def _named_apart(sets: list[FileSet]) -> list[FileSet]:
    """Among namesakes, a lone image keeps its suffix, and so do tile sets if there are several."""
    uses = Counter(found.name for found in sets)
    tiled_uses = Counter(found.name for found in sets if found.tiled)
    return [
        replace(found, name=found.name + found.first.suffix)
        if (tiled_uses if found.tiled else uses)[found.name] > 1
        else found
        for found in sets
    ]
