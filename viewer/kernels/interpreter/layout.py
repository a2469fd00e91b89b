"""The records that Python and the interpreter share."""

from enum import IntEnum, auto
from typing import Any, TypeAlias

import numpy as np

from viewer.kernels.interpreter.machine_types import WIDTH

Record: TypeAlias = Any
Array: TypeAlias = Any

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
    """Instructions that are on tapes but not in graphs. Their operands are called a, b and c here."""

    MASK = 64  # mask `b` = the lanes where truth `a` equals `c`
    STORE = auto()  # `a` goes to output number `b`
    SEARCH = auto()  # opens a DESCEND from y = `a`, with its y in register `b` and its lanes in mask `c`
    REPEAT = auto()  # closes it: `a` is the body's value, `b` the SEARCH's place, `c` the most steps
    EXACT_POW = auto()  # always the C library's, since the last bit of a noise's scale matters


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
CORNER_WORDS = 6

TABLE_SIZE = 2 * PERIOD
"""A permutation, and then its entries modulo 48, as uint16."""

_FLOAT_LANES = ("x", "z", "warp_x", "warp_z", "u", "v", "w", "moved_x", "moved_z")

# One thread's working state. A patch is a block of a grid, row by row, or a run of separate points.
PATCH = np.dtype(
    [
        (name, np.float64, REGISTER_SIZE) for name in _FLOAT_LANES
    ]  # x and z: from the first lane, warp included
    + [
        ("lines", np.float64, 4 * REGISTER_SIZE),
        ("cells", np.float64, 8 * LANES),  # lattice points to look up
        ("slopes", np.float64, 8 * LANES),  # their gradients
        ("part", np.float64, REGISTER_SIZE),
        ("column_offsets", np.float64, REGISTER_SIZE),
        ("corner_hashes", np.uint64, 2 * LANES),
        ("corner_x", np.float64, 2 * LANES),
        ("corner_z", np.float64, 2 * LANES),
        ("boxes", np.float64, 4 * BOX_SIZE),  # of x, z
        ("moved_boxes", np.float64, 4 * BOX_SIZE),
        ("y", np.uint64, 4),
        ("lane_list", np.int64, LANES),
        ("table", np.uint16, TABLE_SIZE),  # for salts that vary
        ("world", np.uint64),  # the seed of the warp in x and z, if `is_warped`
        *[(name, np.int64) for name in ("is_warped", "is_grid", "column", "row", "width", "height")],
    ]
)
