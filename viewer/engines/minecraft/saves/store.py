"""The chunks of one dimension, read when they are first needed and again when their file changes."""

import os
from dataclasses import dataclass
from threading import Lock
from uuid import uuid4
from weakref import WeakValueDictionary

import numpy as np

from viewer.core.cache import ByteCache
from viewer.core.files import reading
from viewer.engines.minecraft.saves.decoding import ChunkArrays, ChunkDecoder, Slots, stored_checksums
from viewer.engines.minecraft.saves.disk_cache import RegionCache
from viewer.engines.minecraft.saves.folders import SavedDimension
from viewer.engines.minecraft.saves.kernels.layout import State
from viewer.engines.minecraft.saves.region_file import SLOTS, RegionFile, Stamp, stamp_of
from viewer.engines.minecraft.saves.vocabulary import ModIds, NameList, Vocabulary

BUDGET = 128 << 20
_FEW = 32  # chunks, which are read about as quickly as their whole region is loaded from the cache


@dataclass
class _HeldRegion:
    """A region's chunks by slot, as far as they have been read since its file had this stamp."""

    stamp: Stamp
    chunks: ChunkArrays
    unsaved: int = 0

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in self.chunks)


class ChunkStore:
    """Reads chunks through a cache in memory and one on disk. Any thread may call it."""

    def __init__(self, identity: object, decoder: ChunkDecoder, is_large: bool) -> None:
        self.decoder, self.vocabulary, self.versions = decoder, decoder.vocabulary, NameList()
        self.token = uuid4().hex
        """Stands for its numbering of names, which depends on the order in which chunks were read."""
        self._disk = RegionCache(identity, self.vocabulary) if is_large else None
        self._held = ByteCache[_HeldRegion](BUDGET)
        self._locks: dict[RegionFile, Lock] = {}

    def read(self, region: RegionFile, slots: Slots) -> ChunkArrays:
        """Return a copy of the chunks in some slots, which must all differ."""
        with reading(region.path.name), self._locks.setdefault(region, Lock()):
            try:
                return self._read(region, slots)
            except FileNotFoundError:  # pruned since the save was opened
                return ChunkArrays.absent(len(slots))

    def _read(self, region: RegionFile, slots: Slots) -> ChunkArrays:
        stamp, held = stamp_of(region.path.stat()), self._held.get(region)
        if held is None:
            if self._disk and len(slots) < _FEW:
                return self.decoder.read(region, slots)[0]
            kept = self._disk.load(region) if self._disk else None
            held = _HeldRegion(*kept or (stamp, ChunkArrays.unread(SLOTS)))
            self._held.put(region, held)
        chunks = held.chunks
        if held.stamp != stamp:
            # The header's times are only to the second, and editors may keep them, so the bytes are compared.
            known = np.flatnonzero(chunks.checksums)
            same = known[stored_checksums(region, known) == chunks.checksums[known]]
            changed = np.setdiff1d(np.arange(SLOTS), same)
            chunks.states[changed], chunks.checksums[changed] = State.UNREAD, 0
            held.stamp, held.unsaved = stamp, _FEW
        if len(missing := slots[chunks.states[slots] == State.UNREAD]):
            chunks.put(missing, self.decoder.read(region, missing)[0])
            held.unsaved += int((chunks.states[missing] != State.ABSENT).sum())
        if self._disk and held.unsaved >= _FEW:
            self._disk.store(region, held.stamp, chunks)
            held.unsaved = 0
        return chunks.take(slots)


_stores = WeakValueDictionary[str, ChunkStore]()


def store_for(
    dimension: SavedDimension, mods: ModIds, has_roof: bool, tall_min_y: int, is_large: bool
) -> ChunkStore:
    """Return the store of a dimension. A world that is opened again shares it with the earlier one."""
    identity = repr((os.path.realpath(dimension.regions), mods, has_roof, tall_min_y, is_large))
    decoder = ChunkDecoder(Vocabulary(mods), has_roof, tall_min_y)
    return _stores.setdefault(identity, ChunkStore(identity, decoder, is_large))
