"""The arrays through which the chunk kernel and its callers talk. This module does not import Numba."""

from enum import IntEnum

NO_HEIGHT = -32768
MAX_NESTING = 512
MAX_SECTIONS = 512
MAX_PALETTE = 4096
COMPARED_YS = (-60, -20, 20, 64, 100, 200)
"""Where each chunk's biome cells are kept for comparing with the seed: from the deep caves to the sky."""


class Plane(IntEnum):
    """The values that are kept for each column of a chunk. Ids are indexes into a vocabulary, or -1."""

    GROUND = 0
    SURFACE = 1
    """The y of the highest block that is not air."""
    TOP_BLOCK = 2
    SEEN_BLOCK = 3
    """The top block, or in a dimension with a roof the first block beneath that."""
    BIOME = 4


class Fact(IntEnum):
    """The values that are kept for each chunk as a whole."""

    STATE = 0
    DATA_VERSION = 1
    X = 2
    Z = 3
    STATUS = 4
    INHABITED_TICKS = 5
    ORIGIN = 6


class Origin(IntEnum):
    """What a chunk tells of upgrades, as bits."""

    BLENDED = 1
    """It has `blending_data`, so it was there before an upgrade."""
    BEFORE_1_18 = 2
    RETROGEN = 4


class State(IntEnum):
    """What became of reading a chunk. Everything from `BAD_SECTORS` on is damage."""

    UNREAD = 0
    ABSENT = 1
    UNFINISHED = 2
    DRAWN = 3
    BAD_SECTORS = 4
    BAD_LENGTH = 5
    BAD_COMPRESSION = 6
    NO_EXTERNAL_FILE = 7
    BAD_STREAM = 8
    BAD_NBT = 9
    NO_POSITION = 10
    BAD_SECTION = 11


class NameKind(IntEnum):
    """What the kernel looks up in a vocabulary."""

    BLOCK = 1
    BIOME = 2
    STATUS = 3
    BLOCK_NUMBER = 4
    """16 × id + meta, before 1.13."""
    BIOME_NUMBER = 5
    POPULATED = 6
    """`TerrainPopulated`, which was the status before 1.13."""


# A vocabulary's entry is a name's index, shifted left, with these flags.
FLAG_BITS = 4
AIR, GROUND, BEDROCK, FINISHED = 1, 2, 4, 8

MAX_UNKNOWN = 1024
"""How many unknown names one call lists. Row 0 of that list holds their count."""


class Tag(IntEnum):
    """The parts of a chunk whose offsets the walk notes. Those from `SECTION_Y` on belong to a section."""

    OTHER = 0
    CHUNK = 1
    DATA_VERSION = 2
    X = 3
    Z = 4
    STATUS = 5
    POPULATED = 6
    INHABITED = 7
    BIOME_BYTES = 8
    BIOME_INTS = 9
    BLENDING = 10
    OLD_MIN_SECTION = 11
    RETROGEN = 12
    SECTIONS = 13
    SECTION = 14
    SECTION_Y = 15
    SECTION_Y_INT = 16
    BLOCK_IDS = 17
    BLOCK_METAS = 18
    BLOCK_ADDS = 19
    WIDE_IDS = 20
    ID_PALETTE = 21
    BLOCKS = 22
    BLOCK_PALETTE = 23
    BLOCK_DATA = 24
    BIOMES = 25
    BIOME_PALETTE = 26
    BIOME_DATA = 27
    NOISE_BIOMES = 28
    NOISE_PALETTE = 29
    NOISE_DATA = 30
    ENTRY = 31
    ENTRY_NAME = 32
