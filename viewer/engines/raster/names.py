"""Which files make which layers, going by their names alone."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, pairwise
from pathlib import Path

from viewer.core.files import reading
from viewer.core.problems import InputError
from viewer.engines.options import NeedsOption
from viewer.engines.raster.formats import FORMAT_NAMES, PREFERRED_SUFFIXES, SUFFIXES, suffix_of
from viewer.engines.raster.limits import MAX_FILES
from viewer.engines.raster.listing import rasters_in
from viewer.engines.raster.name_patterns import Convention, NamePattern, SplitName, find_patterns

Index = tuple[int, int]
_OFF_LATTICE = 0.02  # of a tile; positions are rounded when they are written into names


@dataclass(frozen=True)
class FileSet:
    """The files of one layer. A lone image is the only tile of a set that is not `tiled`."""

    name: str
    files: dict[Index, str]
    """Their names, relative to the folder."""
    convention: Convention | None = None
    """What the names say about the indexes. A lone image has none."""
    zoom: int | None = None
    """Its level, if the folder holds the same map at several."""

    @property
    def tiled(self) -> bool:
        return self.convention is not None

    @cached_property
    def first(self) -> str:
        return self.files[min(self.files)]


@dataclass(frozen=True)
class _Group:
    """Files whose names differ only in their place, and in what follows from it."""

    head: str
    tail: str
    tiles: list[tuple[Index, str]]
    convention: Convention
    zoom: int | None = None

    @property
    def indexes(self) -> set[Index]:
        return {index for index, _ in self.tiles}


def is_raster(path: Path | str) -> bool:
    """Whether it is a raster file, or a folder that holds one. A pack's icon counts too."""
    path = Path(path)
    try:
        return any(rasters_in(path)) if path.is_dir() else _is_raster_file(path)
    except OSError:
        return False


def find_sets(path: Path, assemble: bool = True) -> list[FileSet]:
    """List a file's or folder's tile sets, and then its lone images."""
    with reading(str(path)):
        if not path.is_dir():
            if _is_raster_file(path):
                return [lone(path.name)]
            raise InputError(
                f"is not a {FORMAT_NAMES} file" if path.exists() else "does not exist", str(path)
            )
        files = sorted(islice(rasters_in(path), MAX_FILES + 1))
    if len(files) > MAX_FILES:
        raise InputError(f"holds too many rasters; the limit is {MAX_FILES:,}", str(path))
    sets = list(_tile_sets(files, path.resolve().name)) if assemble else []
    tiles = {file for found in sets for file in found.files.values()}
    sets += [lone(file) for file in files if file not in tiles and ("/" not in file or not assemble)]
    if not sets:
        raise InputError(
            f"holds no {FORMAT_NAMES} file{'; open one of its subfolders' * bool(files)}", str(path)
        )
    return sets


def lone(file: str) -> FileSet:
    return FileSet(file[: -len(suffix_of(file))] or file, {(0, 0): file})


def named_apart(sets: Sequence[FileSet]) -> list[str]:
    """Give each set a name of its own. Among namesakes, all but the most important keep their suffix."""
    ranks = [(found.name, suffix_of(found.first) in PREFERRED_SUFFIXES, found.tiled) for found in sets]
    counts, best = Counter(ranks), {rank[0]: rank for rank in sorted(ranks)}
    names, uses = [], Counter[str]()
    for found, rank in zip(sets, ranks, strict=True):
        is_first = rank == best[found.name] and counts[rank] == 1
        name = found.name if is_first else found.name + Path(found.first).suffix
        uses[name] += 1
        names.append(f"{name} {uses[name]}" if uses[name] > 1 else name)
    return names


def has_neighbours(indexes: Collection[Index]) -> bool:
    return any((i + 1, j) in indexes or (i, j + 1) in indexes for i, j in indexes)


def spacing(indexes: Collection[Index]) -> Index:
    """Return the steps between tiles that may be named by their position. (1, 1) if no steps join any."""
    if not has_neighbours(indexes):
        steps = [math.gcd(*(value - values[0] for value in values)) for values in zip(*indexes, strict=True)]
        across, down = (step or max(*steps, 1) for step in steps)
        if has_neighbours({(i // across, j // down) for i, j in indexes}):
            return across, down
    return 1, 1


def _is_raster_file(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES and path.is_file()


def _tile_sets(files: list[str], folder_name: str) -> Iterator[FileSet]:
    groups = [group for pattern in find_patterns(files) for group in _groups(pattern)]
    groups = _merged(groups, lambda group: (group.head.casefold(), group.tail.casefold(), group.zoom))
    groups = _merged(groups, lambda group: (group.head.casefold(), group.convention, group.zoom))
    # One pair of bare numbers is as likely a date or a size, unless another set has a tile there.
    has_zooms = any(group.zoom is not None and len(group.tiles) > 1 for group in groups)
    sure = {
        index
        for group in groups
        if group.convention is Convention.XY
        or len(group.indexes) > 1
        or "/" in group.tiles[0][1]
        or (has_zooms and group.zoom is not None)
        for index in group.indexes
    }
    for group in sorted(groups, key=lambda group: (-(group.zoom or 0), min(file for _, file in group.tiles))):
        if group.tiles[0][0] in sure:
            gap = "_" * group.tail[:1].isalnum()
            name = (group.head + gap + group.tail).replace("/", "_").strip("_.- ") or folder_name
            name += "" if group.zoom is None else f"_z{group.zoom}"
            for tiles in _split_by_format(group.tiles):
                yield FileSet(name, _by_index(tiles), group.convention, group.zoom)


def _groups(pattern: NamePattern) -> Iterator[_Group]:
    """Split a pattern's names by the fields that tell its maps apart, such as the 1 of splat_1."""
    first, zoom = pattern.names[0], pattern.zoom_column
    if "/" in first.file and "/" not in "".join(first.texts[min(pattern.columns) + 1 :]):
        return  # its folder has no part in its place
    indexes = _whole_indexes([pattern.place(name) for name in pattern.names])
    if not indexes:
        return
    tiles = list(zip(indexes, pattern.names, strict=True))
    others = [column for column in range(len(first.fields)) if column not in pattern.columns]
    varying = [column for column in others if len({name.fields[column] for name in pattern.names}) > 1]
    is_pyramid = zoom is not None and zoom in varying and _differ_in_place(tiles, zoom)
    keys = [column for column in varying if (is_pyramid and column == zoom) or _tells_apart(tiles, column)]
    dropped = [column for column in varying if column not in keys]
    is_scattered = not has_neighbours(set(indexes)) and spacing(set(indexes)) == (1, 1)
    if is_scattered and not pattern.is_labelled and (dropped or "x" in first.texts[1:]):
        return  # such as two versions, or 512x512 and 1024x1024
    if zoom is not None and (is_pyramid or (zoom not in keys and first.texts[zoom + 1] in ("/", "-"))):
        dropped.append(zoom)
    maps = defaultdict(list)
    for index, name in tiles:
        maps[tuple(name.fields[column] for column in keys)].append((index, name))
    for members in maps.values():
        spellings = Counter(tuple(name.texts) for _, name in members)
        usual = members[0][1]._replace(texts=list(spellings.most_common(1)[0][0]))
        level = int(usual.fields[zoom]) if is_pyramid and zoom is not None else None
        files = [(index, name.file) for index, name in members]
        yield _Group(*pattern.around(usual, dropped), files, pattern.convention, level)


def _tells_apart(tiles: Sequence[tuple[Index, SplitName]], column: int) -> bool:
    """Whether a field differs between names of one place. A hash, which differs in all, tells nothing."""
    values = {(index, name.fields[column]) for index, name in tiles}
    distinct = {value for _, value in values}
    is_hash = len(distinct) == len(tiles) > 2 and any(map(str.isalpha, "".join(distinct)))
    return len(values) > len({index for index, _ in tiles}) and not is_hash


def _differ_in_place(tiles: Sequence[tuple[Index, SplitName]], column: int) -> bool:
    places = defaultdict(set)
    for index, name in tiles:
        places[name.fields[column]].add(index)
    return len(set(map(frozenset, places.values()))) == len(places)


def _whole_indexes(places: Sequence[tuple[float, float]]) -> list[Index]:
    """Turn positions with decimals into indexes. The list is empty if they lie on no grid."""
    axes = list(zip(*places, strict=True))
    gaps = [min((b - a for a, b in pairwise(sorted(set(values)))), default=math.inf) for values in axes]
    for axis, values in enumerate(axes):
        if any(isinstance(value, float) for value in values):
            low, step = min(values), gaps[axis] if gaps[axis] < math.inf else min(gaps)
            steps = [(value - low) / step for value in values]
            if not all(each < 2**53 and abs(each - round(each)) <= _OFF_LATTICE for each in steps):
                return []
            axes[axis] = tuple(round(each) + math.floor(low / step + _OFF_LATTICE) for each in steps)
    return list(zip(*axes, strict=True))


def _merged(groups: list[_Group], key: Callable[[_Group], Hashable]) -> list[_Group]:
    """Join the groups with one key if their tiles adjoin and never coincide.

    Each tile may have a word of its own, as in tile_0_0_forest. Unity mixes indexes and positions in one map.
    """
    by_key = defaultdict(list)
    for group in groups:
        by_key[key(group)].append(group)
    merged = []
    for alike in by_key.values():
        tiles = [tile for group in alike for tile in group.tiles]
        indexes, largest = {index for index, _ in tiles}, max(alike, key=lambda group: len(group.tiles))
        if len(alike) > 1 and len(indexes) == len(tiles) and has_neighbours(indexes):
            tail = largest.tail if all(group.tail == largest.tail for group in alike) else ""
            merged.append(replace(largest, tail=tail, tiles=tiles))
        else:
            merged += alike
    return merged


def _split_by_format(tiles: list[tuple[Index, str]]) -> list[list[tuple[Index, str]]]:
    """Split a set that was exported twice, as .png and as .r16 say, into two."""
    if len(dict(tiles)) == len(tiles):
        return [tiles]
    by_suffix = defaultdict(list)
    for index, file in tiles:
        by_suffix[suffix_of(file)].append((index, file))
    return list(by_suffix.values())


def _by_index(tiles: list[tuple[Index, str]]) -> dict[Index, str]:
    files: dict[Index, str] = {}
    for index, file in tiles:
        if (other := files.setdefault(index, file)) != file:
            reason = f"is tile {index}, and so is {other}; remove one, or open each file as a layer"
            raise NeedsOption(reason, file, "assemble", [False], assumed=False)
    return files
