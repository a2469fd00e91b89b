"""One walk over NBT, which checks every length and notes where the wanted tags lie.

After a walk has succeeded, each noted tag is known to lie whole within the data, so that the other kernels
need only check that an array is as long as they expect.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from viewer.compute.jit.compiler import inline, routine
from viewer.engines.minecraft.saves.kernels.layout import MAX_NESTING, MAX_SECTIONS, Tag

Bytes = NDArray[np.uint8]
Integers = NDArray[Any]

END, BYTE, INT, LONG, BYTES, STRING, LIST, COMPOUND, INTS, LONGS = 0, 1, 3, 4, 7, 8, 9, 10, 11, 12
_SIZES = np.array([0, 1, 2, 4, 8, 4, 8, 1, 0, 0, 0, 4, 8])  # of a number, or of an array's item

_WANTED = {
    Tag.CHUNK: [
        ("Level", COMPOUND, Tag.CHUNK),
        ("DataVersion", INT, Tag.DATA_VERSION),
        ("xPos", INT, Tag.X),
        ("zPos", INT, Tag.Z),
        ("Status", STRING, Tag.STATUS),
        ("status", STRING, Tag.STATUS),
        ("TerrainPopulated", BYTE, Tag.POPULATED),
        ("InhabitedTime", LONG, Tag.INHABITED),
        ("Biomes", BYTES, Tag.BIOME_BYTES),
        ("Biomes", INTS, Tag.BIOME_INTS),
        ("blending_data", COMPOUND, Tag.BLENDING),
        ("below_zero_retrogen", COMPOUND, Tag.RETROGEN),
        ("retrogen", COMPOUND, Tag.RETROGEN),
        ("Sections", LIST, Tag.SECTIONS),
        ("sections", LIST, Tag.SECTIONS),
    ],
    Tag.BLENDING: [("min_section", INT, Tag.OLD_MIN_SECTION)],
    Tag.SECTION: [
        ("Y", BYTE, Tag.SECTION_Y),
        ("block_states", COMPOUND, Tag.BLOCKS),
        ("biomes", COMPOUND, Tag.BIOMES),
        ("noise_biomes", COMPOUND, Tag.NOISE_BIOMES),
        ("Palette", LIST, Tag.BLOCK_PALETTE),
        ("BlockStates", LONGS, Tag.BLOCK_DATA),
        ("Blocks", BYTES, Tag.BLOCK_IDS),
        ("Data", BYTES, Tag.BLOCK_METAS),
        ("Add", BYTES, Tag.BLOCK_ADDS),
        ("Y", INT, Tag.SECTION_Y_INT),  # as some editors write it
        ("Blocks16", BYTES, Tag.WIDE_IDS),  # of the mod NotEnoughIDs
        ("Palette", INTS, Tag.ID_PALETTE),  # of the mod JustEnoughIDs
    ],
    Tag.BLOCKS: [("palette", LIST, Tag.BLOCK_PALETTE), ("data", LONGS, Tag.BLOCK_DATA)],
    Tag.BIOMES: [("palette", LIST, Tag.BIOME_PALETTE), ("data", LONGS, Tag.BIOME_DATA)],
    Tag.NOISE_BIOMES: [("palette", LIST, Tag.NOISE_PALETTE), ("data", LONGS, Tag.NOISE_DATA)],
    Tag.ENTRY: [
        ("Name", STRING, Tag.ENTRY_NAME),
        ("id", STRING, Tag.ENTRY_NAME),
        ("", STRING, Tag.ENTRY_NAME),
    ],
}
# The same as arrays: a parent's rows run from _FIRST_ROW[parent] up to the next parent's first.
_ALL = [member for parent in Tag for member in _WANTED.get(parent, [])]
_FIRST_ROW = np.cumsum([0, *(len(_WANTED.get(parent, [])) for parent in Tag)])
_ROWS = np.array([(kind, len(name), tag) for name, kind, tag in _ALL])
_NAMES = np.array([list(name.encode().ljust(20)) for name, _, _ in _ALL], np.uint8)


@inline
def unsigned(data: Bytes, at: int, size: int) -> int:
    """Read a big-endian number. One of eight bytes comes out signed."""
    value = np.int64(0)
    for offset in range(size):
        value = (value << 8) | np.int64(data[np.uint64(at + offset)])
    return value  # type: ignore[return-value]


@inline
def signed(data: Bytes, at: int, size: int) -> int:
    spare = 64 - 8 * size
    return (unsigned(data, at, size) << spare) >> spare


@inline
def _member(data: Bytes, name: int, length: int, kind: int, parent: int) -> int:
    """Return the `Tag` of a compound's member."""
    for row in range(_FIRST_ROW[parent], _FIRST_ROW[parent + 1]):
        if _ROWS[row, 0] == kind and _ROWS[row, 1] == length:
            same = 0
            while same < length and data[name + same] == _NAMES[row, same]:
                same += 1
            if same == length:
                return int(_ROWS[row, 2])
    return Tag.OTHER.value


@routine
def walk(data: Bytes, at: int, end: int, tag: int, found: Integers, stack: Integers) -> int:
    """Walk the compound at `at`, which is a `tag`. Return the offset after it, or -1 if it is not sound.

    `found[0]` gets the offsets of a chunk's or a palette entry's tags, and each further row those of a
    section. The number of sections is added to `found[0, Tag.SECTION]`.
    """
    kind, depth, row = COMPOUND, 0, 0
    while True:
        if tag == Tag.SECTION.value:
            row = found[0, tag] = found[0, tag] + 1
            if row > MAX_SECTIONS:
                return -1
            found[row, :] = 0
        elif tag != Tag.OTHER.value:
            found[row if tag >= Tag.SECTION_Y.value else 0, tag] = at

        items, count = END, 0
        if kind == STRING:
            if at + 2 > end:
                return -1
            at += 2 + unsigned(data, at, 2)
        elif kind == LIST:
            if at + 5 > end:
                return -1
            items, count = unsigned(data, at, 1), max(signed(data, at + 1, 4), 0)
            at += 5
            if count and (items == END or count > end - at):
                return -1
            if items < BYTES:
                at, count = at + count * _SIZES[items], 0
        elif kind == BYTES or kind == INTS or kind == LONGS:  # noqa: SIM109
            if at + 4 > end:
                return -1
            at += 4 + unsigned(data, at, 4) * _SIZES[kind]
        elif kind < BYTES:
            at += _SIZES[kind]
        elif kind != COMPOUND:
            return -1
        if at > end:
            return -1
        if kind == COMPOUND or count:
            if depth == MAX_NESTING:
                return -1
            if count:
                tag = (
                    Tag.SECTION.value if tag == Tag.SECTIONS.value and items == COMPOUND else Tag.OTHER.value
                )
            stack[depth, 0], stack[depth, 1], stack[depth, 2] = items, count, tag
            depth += 1

        kind = END
        while kind == END:
            if depth == 0:
                return at
            if stack[depth - 1, 0] != END:  # in a list
                if stack[depth - 1, 1]:
                    stack[depth - 1, 1] -= 1
                    kind, tag = stack[depth - 1, 0], stack[depth - 1, 2]
            elif at >= end:
                return -1
            else:
                kind = unsigned(data, at, 1)
                at += 1
                if kind != END:
                    if at + 2 > end or at + 2 + unsigned(data, at, 2) > end:
                        return -1
                    length = unsigned(data, at, 2)
                    tag = _member(data, at + 2, length, kind, stack[depth - 1, 2])
                    at += 2 + length
            if kind == END:
                depth -= 1
