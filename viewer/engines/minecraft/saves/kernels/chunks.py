"""From a chunk's NBT to its heights, blocks and biomes. It reads down from the top, only to the ground."""

from viewer.compute.jit.compiler import inline, routine
from viewer.engines.minecraft.saves.kernels.layout import (
    AIR,
    BEDROCK,
    COMPARED_YS,
    FINISHED,
    FLAG_BITS,
    GROUND,
    NO_HEIGHT,
    Fact,
    NameKind,
    Origin,
    Plane,
    State,
    Tag,
)
from viewer.engines.minecraft.saves.kernels.palettes import Workspace, named, numbered
from viewer.engines.minecraft.saves.kernels.sections import (
    ALL_AIR,
    BAD,
    LOWEST_SECTION,
    SECTION_PLACES,
    block_at,
    is_sound,
    open_blocks,
    read_biomes,
)
from viewer.engines.minecraft.saves.kernels.walk import COMPOUND, Bytes, Integers, signed, unsigned, walk

_PADDED_FROM = 2529  # the data version from which no index spans two longs
_BIOME_OF_EMPTY_AT = 64
_ROOF_ABOVE = 32  # bedrock above this y is a roof, even if something was built on it
# How far the search down a column has come.
_ABOVE, _IN_ROOF, _IN_AIR, _BELOW_SEEN, _DONE = 0, 1, 2, 3, 4


@routine
def read_chunks(
    data: Bytes,
    spans: Integers,
    table: Integers,
    unknown: Integers,
    found: Integers,
    stack: Integers,
    scratch: Integers,
    has_roof: int,
    tall_min_y: int,
    facts: Integers,
    planes: Integers,
    cells: Integers,
    ys: Integers,
    slices: Integers,
) -> None:
    """Read the chunks whose NBT lies at `spans`, which are rows of a start, an end and an index for results.

    The results are `facts` [index, Fact], `planes` [index, Plane, column], `cells` [index, COMPARED_YS, cell]
    and `slices` [index, block or biome, ys, column]. Only a drawn chunk's last three mean anything.
    """
    rows, columns = scratch[1, :SECTION_PLACES], scratch[2, :256]
    for start, end, index in spans:
        space = Workspace(data[start:end], table, unknown, found[1:], found[:1], stack, scratch[0])
        listed = unknown[0, 0]
        state = _read_facts(space, facts[index])
        is_tight = facts[index, Fact.DATA_VERSION.value] < _PADDED_FROM
        if state == State.DRAWN.value and not (
            _place_sections(space, rows, is_tight)
            and _read_columns(space, rows, is_tight, has_roof, columns, planes[index])
            and _read_all_biomes(space, rows, has_roof, tall_min_y, columns, planes[index], cells[index])
            and _read_slices(space, rows, is_tight, tall_min_y, columns, ys, slices[index])
        ):
            state = State.BAD_SECTION.value
        facts[index, Fact.STATE.value] = state
        for row in range(listed + 1, unknown[0, 0] + 1):
            if unknown[row, 1] < NameKind.BLOCK_NUMBER.value:
                unknown[row, 2] += start


@inline
def _number(space: Workspace, tag: int, size: int) -> int:
    return signed(space.data, space.found[0, tag], size) if space.found[0, tag] else 0


@routine
def _read_facts(space: Workspace, facts: Integers) -> int:
    """Walk the chunk, and return its `State`."""
    data, tags = space.data, space.found[0]
    tags[:] = 0
    if len(data) < 3 or data[0] != COMPOUND:
        return State.BAD_NBT.value
    if walk(data, 3 + unsigned(data, 1, 2), len(data), Tag.CHUNK.value, space.found, space.stack) < 0:
        return State.BAD_NBT.value
    if not (tags[Tag.X.value] and tags[Tag.Z.value]):
        return State.NO_POSITION.value
    facts[Fact.X.value], facts[Fact.Z.value] = _number(space, Tag.X.value, 4), _number(space, Tag.Z.value, 4)
    facts[Fact.DATA_VERSION.value] = _number(space, Tag.DATA_VERSION.value, 4)
    facts[Fact.INHABITED_TICKS.value] = _number(space, Tag.INHABITED.value, 8)
    origin = Origin.RETROGEN.value | Origin.BEFORE_1_18.value if tags[Tag.RETROGEN.value] else 0
    if tags[Tag.BLENDING.value]:
        origin |= Origin.BLENDED.value
        if tags[Tag.OLD_MIN_SECTION.value] and _number(space, Tag.OLD_MIN_SECTION.value, 4) == 0:
            origin |= Origin.BEFORE_1_18.value
    facts[Fact.ORIGIN.value] = origin
    if tags[Tag.STATUS.value]:
        status = named(space, NameKind.STATUS.value, tags[Tag.STATUS.value])
    else:
        is_populated = not tags[Tag.POPULATED.value] or _number(space, Tag.POPULATED.value, 1) != 0
        status = numbered(space, NameKind.POPULATED.value, 1 if is_populated else 0)
    facts[Fact.STATUS.value] = status >> FLAG_BITS
    return State.DRAWN.value if status & FINISHED or tags[Tag.RETROGEN.value] else State.UNFINISHED.value


@routine
def _place_sections(space: Workspace, rows: Integers, is_tight: bool) -> bool:
    """Fill `rows` with each section's row of `found`, by its height. Return whether all are sound."""
    data = space.data
    rows[:] = 0
    for row in range(1, space.found[0, Tag.SECTION.value] + 1):
        tags = space.found[row]
        as_byte, as_int = tags[Tag.SECTION_Y.value], tags[Tag.SECTION_Y_INT.value]
        if not is_sound(data, tags, is_tight):
            return False
        if as_byte or as_int:
            level = (signed(data, as_byte, 1) if as_byte else signed(data, as_int, 4)) - LOWEST_SECTION
            if 0 <= level < SECTION_PLACES:
                rows[level] = row
    return True


@routine
def _read_columns(
    space: Workspace, rows: Integers, is_tight: bool, has_roof: int, phases: Integers, planes: Integers
) -> bool:
    """Find each column's top block, and its ground. Under a roof, that is the first ground below air."""
    ground, surface = planes[Plane.GROUND.value], planes[Plane.SURFACE.value]
    top, seen = planes[Plane.TOP_BLOCK.value], planes[Plane.SEEN_BLOCK.value]
    ground[:], surface[:], top[:], seen[:], phases[:] = NO_HEIGHT, NO_HEIGHT, -1, -1, _ABOVE
    left, has_begun = 256, False
    for level in range(SECTION_PLACES - 1, -1, -1):
        row = rows[level]
        if not (row or (has_begun and has_roof)):
            continue
        form, packing = open_blocks(space, row, is_tight)
        if form == BAD:
            return False
        if form == ALL_AIR and not (has_begun and has_roof):
            continue
        has_begun, bottom = True, 16 * (level + LOWEST_SECTION)
        for column in range(256):
            phase, y = phases[column], 16
            while y and phase != _DONE:
                y -= 1
                block = block_at(space, row, form, packing, 256 * y + column)
                if block & AIR:
                    phase = _IN_AIR if phase == _IN_ROOF else phase
                    continue
                if phase == _ABOVE:
                    surface[column], top[column] = bottom + y, block >> FLAG_BITS
                    phase = _IN_ROOF if has_roof else _IN_AIR
                    seen[column] = top[column]
                if has_roof and block & BEDROCK and bottom + y > _ROOF_ABOVE:
                    phase = _IN_ROOF
                if phase == _IN_AIR:
                    seen[column], phase = block >> FLAG_BITS, _BELOW_SEEN
                if phase == _BELOW_SEEN and block & GROUND:
                    ground[column], phase = bottom + y, _DONE
                    left -= 1
            phases[column] = phase
        if not left:
            break
    return True


@routine
def _read_all_biomes(
    space: Workspace,
    rows: Integers,
    has_roof: int,
    tall_min_y: int,
    ys: Integers,
    planes: Integers,
    cells: Integers,
) -> bool:
    """Read the biome at the top of each column, and the cells that are compared with the seed."""
    heights = planes[Plane.GROUND.value if has_roof else Plane.SURFACE.value]
    for column in range(256):
        ys[column] = _BIOME_OF_EMPTY_AT if heights[column] == NO_HEIGHT else heights[column]
    sound = read_biomes(space, rows, ys, planes[Plane.BIOME.value], tall_min_y)
    for level, y in enumerate(COMPARED_YS):
        ys[:16] = y
        sound &= read_biomes(space, rows, ys, cells[level], tall_min_y)
    return sound


@routine
def _read_slices(
    space: Workspace,
    rows: Integers,
    is_tight: bool,
    tall_min_y: int,
    columns: Integers,
    ys: Integers,
    slices: Integers,
) -> bool:
    """Read every column's block and biome at each of `ys`. Air is -1."""
    for place, y in enumerate(ys):
        level = (y >> 4) - LOWEST_SECTION
        row = rows[level] if 0 <= level < SECTION_PLACES else 0
        form, packing = open_blocks(space, row, is_tight)
        for column in range(256):
            block = block_at(space, row, form, packing, 256 * (y & 15) + column)
            slices[0, place, column] = -1 if block & AIR else block >> FLAG_BITS
        columns[:] = y
        if form == BAD or not read_biomes(space, rows, columns, slices[1, place], tall_min_y):
            return False
    return True
