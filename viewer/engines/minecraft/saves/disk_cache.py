"""Keeping what was read of a large save in the cache folder, so that it opens quickly the next time."""

import json
import os
import shutil
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import imagecodecs
import numpy as np
from numpy.typing import NDArray

from viewer.compute.jit.cache import folder_for, with_checksum, without_checksum
from viewer.core.layer import digest_of
from viewer.core.listing import entries
from viewer.core.paths import cache_folder
from viewer.engines.minecraft.saves.decoding import ChunkArrays
from viewer.engines.minecraft.saves.kernels.layout import Fact, Plane, State
from viewer.engines.minecraft.saves.region_file import SLOTS, RegionFile, Stamp
from viewer.engines.minecraft.saves.vocabulary import Vocabulary

MAX_BYTES = 2 << 30
"""The most that is kept of other saves, when one is opened."""
_FORMAT = 1  # raise it when the vocabulary names or classes anything differently


class RegionCache:
    """One file for each region of a dimension. A fault of the cache costs time, and no more."""

    def __init__(self, identity: object, vocabulary: Vocabulary) -> None:
        """`identity` is all that the results depend on besides the region's content."""
        kernels = folder_for(Path(__file__).with_name("kernels")).name
        self._folder = cache_folder() / "saves" / digest_of((_FORMAT, kernels, identity))
        self._lists = vocabulary.blocks, vocabulary.biomes, vocabulary.statuses
        with suppress(OSError):
            os.utime(self._folder)  # marks it as in use

    def load(self, region: RegionFile) -> tuple[Stamp, ChunkArrays] | None:
        """Return a region's chunks by slot, and the stamp that its file had when they were read."""
        try:
            packed = without_checksum(self._file(region).read_bytes())
        except OSError:
            return None
        if packed is None:
            return None
        line, _, body = packed.partition(b"\n")
        (stamp, slots, names), content, start = json.loads(line), imagecodecs.zstd_decode(body), 0
        chunks = ChunkArrays.unread(SLOTS)
        for array in chunks:
            stored = np.frombuffer(content, array.dtype, len(slots) * array[0].size, start)
            array[slots], start = stored.reshape(-1, *array.shape[1:]), start + stored.nbytes
        ids: tuple[list[NDArray[Any]], ...] = (
            [chunks.planes[:, Plane.TOP_BLOCK : Plane.SEEN_BLOCK + 1]],
            [chunks.planes[:, Plane.BIOME], chunks.cells],
            [chunks.facts[:, Fact.STATUS]],
        )
        for own, then, arrays in zip(self._lists, names, ids, strict=True):
            if (table := own.renumbering(then))[:-1].tolist() != list(range(len(then))):
                for array in arrays:
                    array[slots] = table[array[slots]]
        return tuple(stamp), chunks

    def store(self, region: RegionFile, stamp: Stamp, chunks: ChunkArrays) -> None:
        slots = np.flatnonzero(chunks.states != State.UNREAD)
        line = json.dumps([stamp, slots.tolist(), [list(own.names) for own in self._lists]])
        body = imagecodecs.zstd_encode(b"".join(array.data for array in chunks.take(slots)), level=1)
        if self._is_prepared:
            with suppress(OSError):  # the checksum tells a half-written file
                self._file(region).write_bytes(with_checksum(b"%s\n%s" % (line.encode(), body)))

    def _file(self, region: RegionFile) -> Path:
        return self._folder / f"{region.x}.{region.z}"

    @cached_property
    def _is_prepared(self) -> bool:
        """Make the folder, and remove those of the saves that were opened longest ago."""
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            others, total = (path for path in entries(self._folder.parent) if path != self._folder), 0
            for folder in sorted(others, key=lambda path: -path.stat().st_mtime):
                if (total := total + sum(file.stat().st_size for file in entries(folder))) > MAX_BYTES:
                    shutil.rmtree(folder, ignore_errors=True)
        return self._folder.is_dir()
