"""Looking names up in a vocabulary, and reading the indexes that are packed into longs."""

from typing import NamedTuple

import numpy as np

from viewer.compute.jit.compiler import inline, routine
from viewer.engines.minecraft.saves.kernels.layout import AIR, FLAG_BITS, MAX_PALETTE, MAX_UNKNOWN, Tag
from viewer.engines.minecraft.saves.kernels.walk import (
    COMPOUND,
    STRING,
    Bytes,
    Integers,
    signed,
    unsigned,
    walk,
)

NOTHING = -1 << FLAG_BITS | AIR
"""The entry for air that is not stored, and for a name that is not known yet."""
_FNV_PRIME = 0x100000001B3
_DIVISION_BITS = 20  # a reciprocal of so many bits divides any cell's number exactly


class Workspace(NamedTuple):
    """The arrays that reading one chunk needs."""

    data: Bytes
    table: Integers
    """The vocabulary: rows of a key and its entry. It is never full, and a key of 0 marks a free row."""
    unknown: Integers
    """Rows of a key, a `NameKind`, and the offset of a string or else a number."""
    found: Integers
    entry: Integers
    """What a walk over one palette entry has found."""
    stack: Integers
    palette: Integers


class IndexPacking(NamedTuple):
    """How a section's indexes are packed. With 0 bits, every index is 0."""

    start: int
    bits: int
    per_long: int
    """0 for the tight packing of 1.13 to 1.15."""
    reciprocal: int
    cells: int
    """0 if the array does not fit its palette."""


@routine
def look_up(space: Workspace, key: int, kind: int, what: int) -> int:
    """Return the entry for a key. An unknown one is listed, for the caller to add before it tries again."""
    table, unknown = space.table, space.unknown
    key |= 1
    row = (key >> 32) & (len(table) - 1)
    while table[row, 0]:
        if table[row, 0] == key:
            return int(table[row, 1])
        row = (row + 1) & (len(table) - 1)
    count = unknown[0, 0]
    for row in range(1, count + 1):
        if unknown[row, 0] == key:
            return NOTHING
    if count < MAX_UNKNOWN:
        unknown[0, 0] = count + 1
        unknown[count + 1, 0], unknown[count + 1, 1], unknown[count + 1, 2] = key, kind, what
    return NOTHING


@routine
def named(space: Workspace, kind: int, at: int) -> int:
    """Return the entry for the string at an offset."""
    key = kind
    for place in range(at, at + 2 + unsigned(space.data, at, 2)):
        key = (key ^ (key >> 29) ^ unsigned(space.data, place, 1) << 8) * _FNV_PRIME
    return look_up(space, key, kind, at)


@inline
def numbered(space: Workspace, kind: int, number: int) -> int:
    return look_up(space, (number << 4 | kind << 1) * _FNV_PRIME, kind, number)


@inline
def palette_size(data: Bytes, at: int) -> int:
    """Return the length of a palette: 0 if there is none, and -1 if it cannot be one."""
    count = max(signed(data, at + 1, 4), 0) if at else 0
    is_sound = count == 0 or (count <= MAX_PALETTE and (data[at] == STRING or data[at] == COMPOUND))
    return count if is_sound else -1


@routine
def read_palette(space: Workspace, kind: int, at: int) -> int:
    """Fill `space.palette` from a palette of sound size. Return the flags that all entries share, or -1."""
    data, shared = space.data, AIR
    has_strings, count = data[at] == STRING, palette_size(data, at)
    at += 5
    for index in range(count):
        name = at
        if has_strings:
            at += 2 + unsigned(data, at, 2)
        else:
            space.entry[0, Tag.ENTRY_NAME.value] = 0
            at = walk(data, at, len(data), Tag.ENTRY.value, space.entry, space.stack)
            name = space.entry[0, Tag.ENTRY_NAME.value]
            if at < 0 or not name:
                return -1
        space.palette[index] = named(space, kind, name)
        shared &= space.palette[index]
    return shared


@routine
def packing_of(data: Bytes, at: int, size: int, is_blocks: bool, is_tight: bool) -> IndexPacking:
    """Describe the array at an offset, for a palette of `size`. Biomes have 64 cells, or 4,096 from 26.4."""
    if size == 1:
        return IndexPacking(0, 0, 0, 0, 64)
    bits = 4 if is_blocks else 1
    while 1 << bits < size:
        bits += 1
    per_long = 0 if is_tight and 64 % bits else 64 // bits
    longs, cells = unsigned(data, at, 4) if at and size > 1 else 0, 0
    if longs == ((4096 + per_long - 1) // per_long if per_long else 64 * bits):
        cells = 4096
    elif per_long and not is_blocks and longs == (64 + per_long - 1) // per_long:
        cells = 64
    return IndexPacking(at + 4, bits, per_long, (1 << _DIVISION_BITS) // max(per_long, 1) + 1, cells)


@inline
def index_at(data: Bytes, packing: IndexPacking, cell: int) -> int:
    """Return the palette index of a cell, which must be one of `packing.cells`."""
    bits = packing.bits
    if packing.per_long:
        word = (cell * packing.reciprocal) >> _DIVISION_BITS
        shift = (cell - word * packing.per_long) * bits
        return (unsigned(data, packing.start + 8 * word, 8) >> shift) & ((1 << bits) - 1)
    if not bits:
        return 0
    word, shift = (cell * bits) >> 6, (cell * bits) & 63
    own = min(bits, 64 - shift)
    index = (unsigned(data, packing.start + 8 * word, 8) >> shift) & ((1 << own) - 1)
    if own < bits:
        index |= (unsigned(data, packing.start + 8 * word + 8, 8) & ((1 << (bits - own)) - 1)) << own
    return index


@routine
def fits_palette(data: Bytes, packing: IndexPacking, size: int) -> bool:
    """Whether the array has the right length, and each of its indexes is below `size`."""
    bits, per_long = packing.bits, packing.per_long
    if not packing.cells or size == 1 << bits:
        return packing.cells > 0
    whole = packing.cells // per_long if per_long else 0
    # Every other index of a long is tested at once: adding what the palette lacks carries out of a bad one.
    ones = 0
    for place in range(0, per_long, 2):
        ones |= 1 << (place * bits)
    odd_ones = ones & ~(1 << ((per_long - 1) * bits)) if per_long & 1 else ones
    full, lack, sums = (1 << bits) - 1, (1 << bits) - size, np.int64(0)
    for word in range(whole):
        value = unsigned(data, packing.start + 8 * word, 8)
        sums |= ((value & ones * full) + ones * lack) | (((value >> bits) & odd_ones * full) + ones * lack)
    for cell in range(whole * per_long, packing.cells):
        if index_at(data, packing, cell) >= size:
            return False
    return not sums & (ones << bits)
