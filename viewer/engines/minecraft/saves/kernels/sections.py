"""The blocks and biomes of one section of a chunk that has been walked."""

from viewer.compute.jit.compiler import inline, routine
from viewer.engines.minecraft.saves.kernels.layout import AIR, FLAG_BITS, NameKind, Tag
from viewer.engines.minecraft.saves.kernels.palettes import (
    NOTHING,
    IndexPacking,
    Workspace,
    fits_palette,
    index_at,
    numbered,
    packing_of,
    palette_size,
    read_palette,
)
from viewer.engines.minecraft.saves.kernels.walk import Bytes, Integers, signed, unsigned

ALL_AIR, PALETTED, NUMBERED, BAD = 0, 1, 2, 3
"""The forms of a section's blocks."""
LOWEST_SECTION, SECTION_PLACES = -128, 256
_UNSET_BIOME = 255
_USUAL_BIOME_INTS = 1024


@inline
def _has_length(data: Bytes, at: int, length: int) -> bool:
    """Whether an array is absent or has this length."""
    return not at or unsigned(data, at, 4) == length


@inline
def _biome_tags(tags: Integers) -> tuple[int, int]:
    if tags[Tag.BIOME_PALETTE.value]:
        return tags[Tag.BIOME_PALETTE.value], tags[Tag.BIOME_DATA.value]
    return tags[Tag.NOISE_PALETTE.value], tags[Tag.NOISE_DATA.value]


@routine
def _is_sound_array(data: Bytes, palette: int, at: int, is_blocks: bool, is_tight: bool) -> bool:
    size = palette_size(data, palette)
    if size <= 0:
        return size == 0 and _has_length(data, at, 0)
    return fits_palette(data, packing_of(data, at, size, is_blocks, is_tight), size)


@routine
def is_sound(data: Bytes, tags: Integers, is_tight: bool) -> bool:
    """Whether a section's arrays have the right lengths and indexes. The other functions rely on that."""
    palette, cells = _biome_tags(tags)
    return (
        _is_sound_array(data, tags[Tag.BLOCK_PALETTE.value], tags[Tag.BLOCK_DATA.value], True, is_tight)
        and _is_sound_array(data, palette, cells, False, False)
        and _has_length(data, tags[Tag.BLOCK_IDS.value], 4096)
        and _has_length(data, tags[Tag.WIDE_IDS.value], 8192)
        and _has_length(data, tags[Tag.BLOCK_METAS.value], 2048)
        and _has_length(data, tags[Tag.BLOCK_ADDS.value], 2048)
    )


@routine
def open_blocks(space: Workspace, row: int, is_tight: bool) -> tuple[int, IndexPacking]:
    """Get ready for `block_at` in the section of a row of `found`. Row 0 stands for a missing section."""
    tags, form = space.found[row], ALL_AIR
    size = palette_size(space.data, tags[Tag.BLOCK_PALETTE.value]) if row else 0
    if size:
        shared = read_palette(space, NameKind.BLOCK.value, tags[Tag.BLOCK_PALETTE.value])
        form = BAD if shared < 0 else ALL_AIR if shared & AIR else PALETTED
    elif row and (tags[Tag.BLOCK_IDS.value] or tags[Tag.WIDE_IDS.value]):
        form = NUMBERED
    return form, packing_of(space.data, tags[Tag.BLOCK_DATA.value], max(size, 1), True, is_tight)


@inline
def _half_byte(data: Bytes, at: int, cell: int) -> int:
    return unsigned(data, at + 4 + (cell >> 1), 1) >> 4 * (cell & 1) & 15 if at else 0


@inline
def _numbered_block(space: Workspace, row: int, cell: int) -> int:
    data, found = space.data, space.found
    if found[row, Tag.WIDE_IDS.value]:
        number = unsigned(data, found[row, Tag.WIDE_IDS.value] + 4 + 2 * cell, 2)
    else:
        number = unsigned(data, found[row, Tag.BLOCK_IDS.value] + 4 + cell, 1)
        number += _half_byte(data, found[row, Tag.BLOCK_ADDS.value], cell) << 8
    number = number << 4 | _half_byte(data, found[row, Tag.BLOCK_METAS.value], cell)
    palette = found[row, Tag.ID_PALETTE.value]
    if palette:
        number = unsigned(data, palette + 4 + 4 * number, 4) if number < unsigned(data, palette, 4) else 0
    return numbered(space, NameKind.BLOCK_NUMBER.value, number) if number >> 4 else NOTHING


@inline
def block_at(space: Workspace, row: int, form: int, packing: IndexPacking, cell: int) -> int:
    """Return the vocabulary's entry for a block of the section that was opened last."""
    if form == PALETTED:
        return int(space.palette[index_at(space.data, packing, cell)])
    return _numbered_block(space, row, cell) if form == NUMBERED else NOTHING


@routine
def _numbered_biome(space: Workspace, column: int, y: int, tall_min_y: int) -> int:
    """Return the entry for a biome of a chunk from before 1.18."""
    data, as_bytes, as_ints = (
        space.data,
        space.found[0, Tag.BIOME_BYTES.value],
        space.found[0, Tag.BIOME_INTS.value],
    )
    count, number = unsigned(data, as_ints, 4) if as_ints else 0, -1
    if as_bytes and unsigned(data, as_bytes, 4) == 256:
        number = unsigned(data, as_bytes + 4 + column, 1)
        number = -1 if number == _UNSET_BIOME else number
    elif count == 256:
        number = signed(data, as_ints + 4 + 4 * column, 4)
    elif count >= 16:
        level = (y - (0 if count == _USUAL_BIOME_INTS else tall_min_y)) >> 2
        cell = 16 * min(max(level, 0), count // 16 - 1) + 4 * (column >> 6) + (column >> 2 & 3)
        number = signed(data, as_ints + 4 + 4 * cell, 4)
    return numbered(space, NameKind.BIOME_NUMBER.value, number) if number >= 0 else NOTHING


@routine
def read_biomes(space: Workspace, rows: Integers, ys: Integers, out: Integers, tall_min_y: int) -> bool:
    """Fill `out` with the biome of 256 columns, or of 16 cells, each at its own y. Return whether it could.

    `rows` gives the row of `found` for each section, from `LOWEST_SECTION` up.
    """
    data, opened, size = space.data, -1, 0
    packing = packing_of(data, 0, 1, False, False)
    for place in range(len(out)):
        column, y = place if len(out) == 256 else (place >> 2) * 64 + (place & 3) * 4, ys[place]
        level = (y >> 4) - LOWEST_SECTION
        row = rows[level] if 0 <= level < SECTION_PLACES else 0
        if row != opened:
            palette, cells = _biome_tags(space.found[row])
            opened, size = row, palette_size(data, palette)
            if size and read_palette(space, NameKind.BIOME.value, palette) < 0:
                return False
            packing = packing_of(data, cells, max(size, 1), False, False)
        if not size:
            out[place] = _numbered_biome(space, column, y, tall_min_y) >> FLAG_BITS
        elif packing.cells == 64:
            cell = 16 * (y >> 2 & 3) + 4 * (column >> 6) + (column >> 2 & 3)
            out[place] = space.palette[index_at(data, packing, cell)] >> FLAG_BITS
        else:
            out[place] = space.palette[index_at(data, packing, 256 * (y & 15) + column)] >> FLAG_BITS
    return True
