"""One dimension of a save as it was when it was opened: which regions it has, and where its chunks lie."""

import os
import re
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from viewer.core.grid import Area, GridLevel
from viewer.core.layer import digest_of
from viewer.core.problems import InputError, Problem, warning
from viewer.core.progress import Progress
from viewer.core.regions import disjoint
from viewer.engines.minecraft.saves.decoding import ChunkArrays, Slots
from viewer.engines.minecraft.saves.folders import NETHER, REGION_NAME, SavedDimension
from viewer.engines.minecraft.saves.kernels.layout import State
from viewer.engines.minecraft.saves.level import Level
from viewer.engines.minecraft.saves.region_file import (
    SECTOR,
    SIDE,
    SLOTS,
    RegionFile,
    read_locations,
    stamp_of,
)
from viewer.engines.minecraft.saves.store import ChunkStore, store_for
from viewer.engines.minecraft.saves.vocabulary import ModIds

Places = NDArray[np.int64]
"""Chunks as rows of (cx, cz)."""

CHUNK, REGION = 16, 512
GRIDS = CHUNK_GRID, REGION_GRID = GridLevel("chunk", CHUNK, CHUNK), GridLevel("region", REGION, REGION)
BOUNDS = Area(-30_000_128, -30_000_128, 60_000_256, 60_000_256)
"""The regions that reach into the game's world."""
SMALL_SAVE = 4096
"""A save of at most this many chunks is read whole when it is opened, which takes no longer than a moment."""
_TYPICAL_REGIONS, _TYPICAL_CHUNKS = 16, 128
_TALL_MIN_Y = -64  # of the data pack that made 1.17 as deep as 1.18
_ROOFED_TYPES = (NETHER, "minecraft:overworld_caves")


@dataclass(frozen=True, eq=False)
class SavedChunks:
    """The region files of a dimension that have chunks, with the store that reads them."""

    dimension: SavedDimension
    regions: Mapping[tuple[int, int], RegionFile]
    """By place, from north to south and from west to east."""
    store: ChunkStore
    is_large: bool
    areas: tuple[Area, ...]
    """Where its chunks lie. For a large save, that is only the box around those of each region."""
    typical: Places
    """A few of its fullest chunks."""
    digest: str
    """Of the files' names, sizes and headers."""
    stamp: str
    """Changes whenever a file does, and differs between processes."""
    files: tuple[Path, ...]
    unread: tuple[Problem, ...]

    def by_region(
        self, places: Places
    ) -> Iterator[tuple[RegionFile, Slots, NDArray[np.intp], NDArray[np.intp]]]:
        """Group chunks by region. Yields its slots, the rows of `places` in it, and each row's slot."""
        corners = places // SIDE
        order = np.lexsort(corners.T)
        starts = np.flatnonzero(np.diff(corners[order], axis=0).any(axis=1)) + 1
        for rows in np.split(order, starts) if len(places) else ():
            if region := self.regions.get(tuple(corners[rows[0]].tolist())):
                slots, which = np.unique((places[rows] % SIDE) @ (1, SIDE), return_inverse=True)
                yield region, slots, rows, which

    def at(self, places: Places) -> ChunkArrays:
        """Read chunks, wherever they lie."""
        found = ChunkArrays.absent(len(places))
        for region, slots, rows, which in self.by_region(places):
            found.put(rows, self.store.read(region, slots).take(which))
        return found

    def are_drawn(self, places: Places) -> NDArray[np.bool_]:
        found = np.zeros(len(places), bool)
        for region, slots, rows, which in self.by_region(places):
            found[rows] = self.store.read(region, slots).states[which] == State.DRAWN
        return found

    def file_of(self, cx: int, cz: int) -> str:
        """Name the region file of a chunk, from the save's folder. Empty if there is none."""
        region = self.regions.get((cx // SIDE, cz // SIDE))
        return self.dimension.file_name(region.path) if region else ""


def places_of(region: RegionFile, slots: Slots) -> Places:
    return np.column_stack([SIDE * region.x + slots % SIDE, SIDE * region.z + slots // SIDE])


def areas_of(places: Places) -> tuple[Area, ...]:
    """Return the ground of some distinct chunks, as rectangles that do not overlap."""
    places = places[np.lexsort(places.T)]
    starts = np.flatnonzero((np.diff(places, axis=0, prepend=places[:1]) != (1, 0)).any(axis=1))
    runs = zip(places[starts].tolist(), np.diff(starts, append=len(places)).tolist(), strict=True)
    return disjoint([Area(CHUNK * cx, CHUNK * cz, CHUNK * length, CHUNK) for (cx, cz), length in runs])


def open_chunks(dimension: SavedDimension, level: Level | None, progress: Progress) -> SavedChunks:
    """Read the header of each region file, and all of a small save."""
    files, unread, content, stamps = dimension.files(), [], [], []
    sizes: dict[RegionFile, NDArray[np.uint8]] = {}
    for number, path in enumerate(files):
        progress(number / len(files), "Reading the region files")
        try:
            region = _region_at(path)
            with path.open("rb", buffering=0) as stream:
                status, locations = os.fstat(stream.fileno()), read_locations(stream)
                content.append(
                    (path.name, status.st_size, zlib.crc32(locations.data), zlib.crc32(stream.read(SECTOR)))
                )
        except OSError as error:
            unread.append(warning(f"cannot be read: {error.strerror}", dimension.file_name(path)))
            continue
        stamps.append(stamp_of(status))
        if locations.any() and BOUNDS.contains(REGION * region.x, REGION * region.z):
            sizes[region] = np.maximum(locations.astype(np.uint8), locations != 0)
        elif locations.any():
            unread.append(warning("lies outside the game's world", dimension.file_name(path)))
        elif 0 < status.st_size < 2 * SECTOR:
            unread.append(warning("is too short to be a region file", dimension.file_name(path)))
    regions = sorted(sizes, key=lambda region: (region.z, region.x))
    is_large = sum(map(np.count_nonzero, sizes.values())) > SMALL_SAVE
    store = store_for(dimension, *_settings(dimension.id, level), is_large)
    if is_large:
        areas = disjoint([_box(region, sizes[region]) for region in regions])
    else:
        states = {region: store.read(region, np.arange(SLOTS)).states for region in regions}
        drawn = {region: sizes[region] * (states[region] == State.DRAWN) for region in regions}
        areas = areas_of(_all_places(sizes))
        sizes = drawn if any(each.any() for each in drawn.values()) else sizes
    return SavedChunks(
        dimension=dimension,
        regions={(region.x, region.z): region for region in regions},
        store=store,
        is_large=is_large,
        areas=areas,
        typical=_typical(sizes),
        digest=digest_of(content),
        stamp=digest_of((store.token, content, stamps)),
        files=tuple(files),
        unread=tuple(unread),
    )


def _region_at(path: Path) -> RegionFile:
    """Tell a region's place from its file's name. One that the user names may be a renamed copy."""
    found = re.search(REGION_NAME.pattern.removesuffix(r"\.mca"), path.name, re.IGNORECASE)
    if not found:
        raise InputError("must be called r.X.Z.mca, since that name tells where its chunks lie", path.name)
    return RegionFile(path, int(found[1]), int(found[2]))


def _settings(dimension: str, level: Level | None) -> tuple[ModIds, bool, int]:
    """Return the ids of mods, whether the dimension has a roof, and the lowest y of tall 1.17 chunks."""
    if level is None:
        return ModIds({}, {}), dimension == NETHER, _TALL_MIN_Y
    biomes = level.forge_ids("minecraft:biomes", "minecraft:biome", "minecraft:worldgen/biome")
    kind: Any = level.dimension_type(dimension)
    inline = kind if isinstance(kind, dict) else {}
    has_roof = dimension == NETHER or kind in _ROOFED_TYPES or bool(inline.get("has_ceiling"))
    min_y = inline["min_y"] if isinstance(inline.get("min_y"), int) else _TALL_MIN_Y
    return ModIds(level.forge_ids("minecraft:blocks"), biomes), has_roof, min_y


def _box(region: RegionFile, sizes: NDArray[np.uint8]) -> Area:
    columns, rows = (np.flatnonzero(sizes.reshape(SIDE, SIDE).any(axis=axis)).tolist() for axis in (0, 1))
    x, z = REGION * region.x + CHUNK * columns[0], REGION * region.z + CHUNK * rows[0]
    return Area(x, z, CHUNK * (columns[-1] - columns[0] + 1), CHUNK * (rows[-1] - rows[0] + 1))


def _all_places(sizes: Mapping[RegionFile, NDArray[np.uint8]]) -> Places:
    places = (places_of(region, np.flatnonzero(own)) for region, own in sizes.items())
    return np.concatenate([np.zeros((0, 2), np.int64), *places])


def _typical(sizes: Mapping[RegionFile, NDArray[np.uint8]]) -> Places:
    """Choose among the chunks of more than their region's usual size, since unfinished ones are small."""
    fullest = sorted(sizes, key=lambda region: -int(sizes[region].sum()))
    fullest = fullest[: max(len(fullest) // 4, _TYPICAL_REGIONS)]
    chosen = {region: sizes[region] for region in fullest[:: -(-len(fullest) // _TYPICAL_REGIONS) or 1]}
    places = _all_places({region: own * (own >= min(own.max(), 2)) for region, own in chosen.items()})
    return np.random.default_rng(0).permutation(places)[:_TYPICAL_CHUNKS]
