"""Reading chosen chunks of a region file into arrays."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from viewer.core.layer import NO_CATEGORY
from viewer.core.progress import checkpoint
from viewer.engines.minecraft.saves.kernels import read_chunks
from viewer.engines.minecraft.saves.kernels.layout import (
    COMPARED_YS,
    MAX_NESTING,
    MAX_PALETTE,
    MAX_SECTIONS,
    MAX_UNKNOWN,
    NO_HEIGHT,
    Fact,
    Plane,
    State,
    Tag,
)
from viewer.engines.minecraft.saves.region_file import (
    MAX_CHUNK_BYTES,
    SIDE,
    Damaged,
    RegionFile,
    read_locations,
    read_payload,
    stamp_of,
    unpack,
)
from viewer.engines.minecraft.saves.vocabulary import Vocabulary

Slots = NDArray[np.intp]

_BATCH_BYTES = 1 << 20  # unpacked for one call of the kernel; more would leave the processor's cache
_NO_VALUES = np.array([[NO_HEIGHT if plane <= Plane.SURFACE else NO_CATEGORY] for plane in Plane])
_TRIES = 3  # for a file that changes while it is read


class ChunkArrays(NamedTuple):
    """What was read of some chunks, with one row for each. Only drawn chunks have planes and cells."""

    facts: NDArray[np.int64]
    """[chunk, Fact]"""
    planes: NDArray[np.int16]
    """[chunk, Plane, 16 z + x]"""
    cells: NDArray[np.int16]
    """[chunk, COMPARED_YS, 4 z + x]: the biomes of 4×4×4 cells."""
    checksums: NDArray[np.uint32]
    """Of each chunk's stored bytes. It is 0 for one that is damaged or absent."""

    @staticmethod
    def unread(count: int) -> "ChunkArrays":
        return ChunkArrays(
            np.zeros((count, len(Fact)), np.int64),
            np.zeros((count, len(Plane), 256), np.int16),
            np.zeros((count, len(COMPARED_YS), 16), np.int16),
            np.zeros(count, np.uint32),
        )

    @staticmethod
    def absent(count: int) -> "ChunkArrays":
        chunks = ChunkArrays.unread(count)
        chunks.states[:] = State.ABSENT
        chunks.blank(np.arange(count))
        return chunks

    @property
    def states(self) -> NDArray[np.int64]:
        return self.facts[:, Fact.STATE]

    def blank(self, rows: NDArray[Any]) -> None:
        """Leave these chunks without heights, blocks and biomes."""
        self.planes[rows], self.cells[rows] = _NO_VALUES, NO_CATEGORY

    def take(self, rows: NDArray[Any]) -> "ChunkArrays":
        return ChunkArrays._make(array[rows] for array in self)

    def put(self, rows: NDArray[Any], chunks: "ChunkArrays") -> None:
        self.facts[rows], self.planes[rows], self.cells[rows], self.checksums[rows] = chunks


def is_misplaced(facts: NDArray[np.int64], region: RegionFile, slots: Slots) -> NDArray[np.bool_]:
    """Return which of the readable chunks say that they belong somewhere else."""
    is_readable = np.isin(facts[:, Fact.STATE], (State.UNFINISHED, State.DRAWN))
    xs, zs = SIDE * region.x + slots % SIDE, SIDE * region.z + slots // SIDE
    return np.asarray(is_readable & ((facts[:, Fact.X] != xs) | (facts[:, Fact.Z] != zs)))


def stored_checksums(region: RegionFile, slots: Slots) -> NDArray[np.uint32]:
    """Return the `checksums` that these chunks have now, without unpacking them. Raises `OSError`."""
    checksums = np.zeros(len(slots), np.uint32)
    with region.path.open("rb", buffering=0) as stream:
        locations = read_locations(stream).tolist()
        for row, slot in enumerate(slots.tolist()):
            with suppress(Damaged):
                checksums[row] = read_payload(stream, locations[slot], region, slot).checksum
    return checksums


@dataclass(frozen=True)
class ChunkDecoder:
    """Reads the chunks of one dimension. Any thread may call it."""

    vocabulary: Vocabulary
    has_roof: bool
    tall_min_y: int
    """The lowest y of a 1.17 chunk that is not of the usual height."""

    def read(
        self, region: RegionFile, slots: Slots, ys: Sequence[int] = ()
    ) -> tuple[ChunkArrays, NDArray[np.int16]]:
        """Return the chunks, and their slices [chunk, block or biome, ys, column]. Raises `OSError`.

        The game may be writing the file, so a fault counts only if the file stayed as it was.
        """
        for _ in range(_TRIES):
            with region.path.open("rb", buffering=0) as stream:
                before = stamp_of(os.fstat(stream.fileno()))
                chunks, slices = self._read(stream, region, slots, np.array(ys, np.int64))
                if stamp_of(os.fstat(stream.fileno())) == before:
                    break
            if (
                not (chunks.states > State.DRAWN).any()
                and not is_misplaced(chunks.facts, region, slots).any()
            ):
                break
        return chunks, slices

    def _read(
        self, stream: BinaryIO, region: RegionFile, slots: Slots, ys: NDArray[np.int64]
    ) -> tuple[ChunkArrays, NDArray[np.int16]]:
        chunks, slices = ChunkArrays.unread(len(slots)), np.empty((len(slots), 2, len(ys), 256), np.int16)
        data = np.empty(_BATCH_BYTES + MAX_CHUNK_BYTES, np.uint8)  # only the part that is used takes memory
        locations, end = read_locations(stream)[slots], 0
        spans: list[tuple[int, int, int]] = []
        chunks.states[:] = State.ABSENT
        for row in np.flatnonzero(locations).tolist():
            try:
                payload = read_payload(stream, int(locations[row]), region, int(slots[row]))
                size = unpack(payload, data[end : end + MAX_CHUNK_BYTES])
            except Damaged as damage:
                chunks.states[row] = damage.args[0]
                checkpoint()
                continue
            chunks.checksums[row] = payload.checksum
            spans.append((end, end + size, row))
            if (end := end + size) >= _BATCH_BYTES:
                self._decode(data, spans, chunks, ys, slices)
                spans, end = [], 0
        if spans:
            self._decode(data, spans, chunks, ys, slices)
        chunks.checksums[chunks.states > State.DRAWN] = 0
        chunks.blank(undrawn := chunks.states != State.DRAWN)
        slices[undrawn] = NO_CATEGORY
        return chunks, slices

    def _decode(
        self,
        data: NDArray[np.uint8],
        spans: list[tuple[int, int, int]],
        chunks: ChunkArrays,
        ys: NDArray[np.int64],
        slices: NDArray[np.int16],
    ) -> None:
        """Run the kernel, and again for as long as it meets new names."""
        unknown = np.empty((1 + MAX_UNKNOWN, 3), np.int64)
        shapes = (2 + MAX_SECTIONS, len(Tag)), (MAX_NESTING, 3), (3, MAX_PALETTE)
        workspace = [np.empty(shape, np.int64) for shape in shapes]
        results = chunks.facts, chunks.planes, chunks.cells, ys, slices
        while True:
            checkpoint()
            unknown[0, 0] = 0
            given: list[NDArray[Any]] = [
                data,
                np.array(spans, np.int64),
                self.vocabulary.table,
                unknown,
                *workspace,
            ]
            read_chunks(*given, self.has_roof, self.tall_min_y, *results)
            if not unknown[0, 0]:
                return
            self.vocabulary.learn(unknown[1 : 1 + unknown[0, 0]].tolist(), data)
