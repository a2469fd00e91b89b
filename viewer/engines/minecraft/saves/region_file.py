"""Reading a region file: its header, and each chunk's bytes, unpacked. A file is never written or mapped."""

import os
import struct
import zlib
from pathlib import Path
from typing import BinaryIO, NamedTuple

import imagecodecs
import numpy as np
from numpy.typing import NDArray

from viewer.engines.minecraft.saves.kernels import xxh32
from viewer.engines.minecraft.saves.kernels.layout import State

SLOTS, SIDE, SECTOR = 1024, 32, 4096
MAX_CHUNK_BYTES = 64 << 20
"""The most that a chunk may unpack to. The largest that is known has 24 MB."""
_GZIP, _ZLIB, _PLAIN, _LZ4, _EXTERNAL = 1, 2, 3, 4, 128
_CHUNK_HEAD, _LZ4_HEAD = struct.Struct(">IB"), struct.Struct("<8sBIII")
_LZ4_STORED, _LZ4_PACKED, _LZ4_SEED = 1, 2, 0x9747B28C

DAMAGE = {
    State.BAD_SECTORS: "the header points outside the file",
    State.BAD_LENGTH: "the chunk's length does not fit its sectors",
    State.BAD_COMPRESSION: "the compression is unknown",
    State.NO_EXTERNAL_FILE: "its .mcc file cannot be read",
    State.BAD_STREAM: f"the data cannot be unpacked, or has more than {MAX_CHUNK_BYTES >> 20} MB",
    State.BAD_NBT: "the data is not valid NBT, the game's file format",
    State.NO_POSITION: "the data has no xPos and zPos",
    State.BAD_SECTION: "a section's blocks or biomes do not fit their palette",
}
"""Why a chunk cannot be read, by its state."""

Stamp = tuple[int, ...]
"""A file's size and times. It changes whenever the file does."""


class Damaged(Exception):
    """Raised with the `State` of a chunk that cannot be read."""


class RegionFile(NamedTuple):
    """A region file, and its place in regions from the origin."""

    path: Path
    x: int
    z: int

    def chunk_of(self, slot: int) -> tuple[int, int]:
        return SIDE * self.x + slot % SIDE, SIDE * self.z + slot // SIDE


class Payload(NamedTuple):
    """A chunk's bytes as they are stored."""

    compression: int
    content: bytes

    @property
    def checksum(self) -> int:
        return zlib.crc32(self.content)


def stamp_of(status: os.stat_result) -> Stamp:
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


def read_locations(stream: BinaryIO) -> NDArray[np.uint32]:
    """Read each slot's first sector and number of sectors. A file that is too short is filled up with 0."""
    stream.seek(0)
    return np.frombuffer(stream.read(SECTOR).ljust(SECTOR, b"\0"), ">u4").astype(np.uint32)


def read_payload(stream: BinaryIO, location: int, region: RegionFile, slot: int) -> Payload:
    """Read the chunk at a location of the header. Raises `Damaged`."""
    stream.seek(SECTOR * (location >> 8))
    sectors = stream.read(SECTOR * (location & 255))
    if location >> 8 < 2 or len(sectors) < _CHUNK_HEAD.size:
        raise Damaged(State.BAD_SECTORS)
    length, compression = _CHUNK_HEAD.unpack_from(sectors)
    if not 0 < length <= len(sectors) - 4:
        raise Damaged(State.BAD_LENGTH)
    if not _GZIP <= compression % _EXTERNAL <= _LZ4:
        raise Damaged(State.BAD_COMPRESSION)
    if compression < _EXTERNAL:
        return Payload(compression, sectors[_CHUNK_HEAD.size : 4 + length])
    path = region.path.with_name("c.{}.{}.mcc".format(*region.chunk_of(slot)))
    try:
        if not path.is_file() or path.stat().st_size > MAX_CHUNK_BYTES:
            raise Damaged(State.NO_EXTERNAL_FILE)
        return Payload(compression - _EXTERNAL, path.read_bytes())
    except OSError:
        raise Damaged(State.NO_EXTERNAL_FILE) from None


def unpack(payload: Payload, out: NDArray[np.uint8]) -> int:
    """Unpack a chunk into `out`, and return its size. Raises `Damaged`."""
    compression, content = payload
    try:
        if compression == _ZLIB:
            return len(imagecodecs.deflate_decode(content, out=out.data))
        if compression == _GZIP:
            return len(imagecodecs.gzip_decode(content, out=out.data))
        if compression == _LZ4:
            return _unpack_lz4(content, out)
        out.data[: len(content)] = content
    except (RuntimeError, ValueError, struct.error):
        raise Damaged(State.BAD_STREAM) from None
    return len(content)


def _unpack_lz4(content: bytes, out: NDArray[np.uint8]) -> int:
    """Unpack the block stream of the lz4-java library, which is not the usual LZ4 frame."""
    size = at = 0
    while True:
        magic, method, packed_size, own_size, checksum = _LZ4_HEAD.unpack_from(content, at)
        at += _LZ4_HEAD.size + packed_size
        packed = content[at - packed_size : at]
        block = out[size : size + own_size]
        if magic != b"LZ4Block" or method >> 4 not in (_LZ4_STORED, _LZ4_PACKED) or len(block) < own_size:
            raise Damaged(State.BAD_STREAM)
        if not own_size:
            return size
        if method >> 4 == _LZ4_STORED:
            block.data[:] = packed
        elif len(imagecodecs.lz4_decode(packed, out=block.data)) != own_size:
            raise Damaged(State.BAD_STREAM)
        if xxh32(block, _LZ4_SEED) & 0xFFFFFFF != checksum:
            raise Damaged(State.BAD_STREAM)
        size += own_size
