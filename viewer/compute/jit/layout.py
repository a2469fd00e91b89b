"""The records that Python and the interpreter share."""

from enum import IntEnum, auto
from typing import Any, TypeAlias

import numpy as np

from viewer.compute.jit.ops import Op

Record: TypeAlias = Any
Array: TypeAlias = Any

WIDTH = 8
"""Lanes in a vector."""
LANES = 256
"""Samples in a full patch."""
REGISTER_SIZE = LANES + WIDTH
"""With room for a vector that starts at the last lane. It also spreads registers over the cache's sets."""
VECTORS = LANES // WIDTH
BOX_SIZE = VECTORS + WIDTH
"""Bounding boxes are four rows: least x, greatest x, least z, greatest z. Each has an entry for every vector,
and then one for the whole patch."""
PERIOD = 2048
"""Of the noise lattice."""


class Control(IntEnum):
    """Instructions that are on tapes but not in graphs. Their operands are called a, b, c and so on here."""

    MASK = 64  # mask `b` = the lanes where truth `a` equals `c`
    STORE = auto()  # `a` goes to output number `b`
    # Opens a DESCEND from y = `a`, with its y in register `b` and its lanes in mask `c`. It takes at most `d`
    # steps, and goes by column if `e` is 1.
    SEARCH = auto()
    REPEAT = auto()  # closes it: `a` is the body's value, and `b` the SEARCH's place
    EXACT_POW = auto()  # always the C library's, since the last bit of a noise's scale matters


BY_LANE = frozenset({Op.FMOD, *range(Op.EXP, Op.TANH + 1), *range(Op.TO_INT, Op.INT_EQ + 1)})
"""The instructions that have no vector form."""

MOST_TABLES = 4
HEADER_WORDS = 1 + 2 * MOST_TABLES
"""Of a call to a routine: its address, the address of each table, and the length of each."""
SCRATCH_BYTES = 8192

# An operand is an offset into the register file, or its complement for a constant, which fills one vector.
# An instruction runs on the vectors that hold a lane of its mask; mask 0 is the whole patch.
MOST_OPERANDS = 7
INSTRUCTION = np.dtype(
    [("op", np.int32), ("mask", np.uint32), ("out", np.int32), ("operands", np.int32, MOST_OPERANDS)]
)

# Operand `a` of a noise instruction is the number of one of these. Unused operands are the constant 0.
NOISE_CALL = np.dtype(
    [("world", np.uint64), ("field", np.uint64)]
    + [(name, np.int32) for name in ("sx", "sy", "sz", "salt", "ox", "oy", "oz", "y")]
    + [("table", np.int32), ("at_request_y", np.int32)]  # the table is -1 where the salt varies
)

MASK = np.dtype(
    [
        ("count", np.int64),
        ("starts", np.uint8, VECTORS),  # the first lane of each of the `count` vectors in use
        ("bits", np.uint8, VECTORS),  # by vector, valid for those in use: its lanes
    ]
)

# One column or row of a request, and its place among the corners of the macro warp's cells.
COORDINATE = np.dtype([("words", np.uint64, 4), ("corner", np.int64), ("ease", np.float64)])
CORNER_WORDS = 6  # a count, and five words

TABLE_SIZE = 2 * PERIOD
"""A permutation, and then where each entry's gradient starts among 48 rows of 4 floats, as uint16."""

# A point of the 2D lattice, a bit for each vector that it reaches, the way to the patch, and its gradient.
LATTICE_POINT = np.dtype(
    [(name, np.int64) for name in ("i", "j", "reached")]
    + [(name, np.float64) for name in ("dx", "dz", "gx", "gz")]
)

# For each lane: its blocks from the first lane, warp included; the warp alone; the first with a call's
# offsets added; its lattice position; and the noise of one salt among several.
_FLOAT_LANES = ("x", "z", "warp_x", "warp_z", "moved_x", "moved_z", "u", "v", "w", "part")

# One thread's working state. A patch is a block of a grid, row by row, or a run of separate points.
PATCH = np.dtype(
    [
        *[(name, np.float64, REGISTER_SIZE) for name in _FLOAT_LANES],
        ("lines", np.float64, 4 * REGISTER_SIZE),  # the warp along two rows of corners
        ("cells", np.float64, 8 * LANES),  # lattice points to look up
        ("kept", np.float64, 5 * LANES),  # from one pass of a noise kernel to the next
        ("column_offsets", np.float64, REGISTER_SIZE),
        ("corner_hashes", np.uint64, 2 * LANES),
        ("corner_x", np.float64, (2, 2 * LANES)),
        ("corner_z", np.float64, (2, 2 * LANES)),
        ("boxes", np.float64, 4 * BOX_SIZE),  # of x and z
        ("moved_boxes", np.float64, 4 * BOX_SIZE),
        ("points", LATTICE_POINT, LANES),  # far more than `is_compact` lets through
        ("y", np.uint64, 4),
        ("coefficients", np.uint64, (3, 3, 4)),  # of the noise call in hand, in fixed point
        ("lane_list", np.int64, LANES),
        # In a search by column: the unfinished columns, how far each has come, and each vector's column.
        ("pending", np.int64, LANES),
        ("depths", np.int64, LANES),
        ("columns", np.int64, VECTORS),
        ("table", np.uint16, TABLE_SIZE),  # for salts that vary
        ("pending_count", np.int64),  # 0 outside a search by column
        ("world", np.uint64),  # the seed of the warp in x and z, if `is_warped`
        *[(name, np.int64) for name in ("is_warped", "is_grid", "column", "row", "width", "height")],
    ]
)
