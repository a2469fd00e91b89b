"""The tables that Minecraft's routines read."""

import numpy as np

from viewer.compute.jit.layout import WIDTH

EDGES = np.array(
    [np.insert([a, b], axis, 0) for axis in (2, 1, 0) for b in (1, -1) for a in (1, -1)], np.float64
)
"""The twelve edges of a cube, which are the gradients of every noise."""

# Splines

PLAIN = -1
SPLINE = np.dtype([("operand", np.uint32), ("first", np.uint32), ("count", np.uint32)])
# `spline` is the number of the spline that gives the point's value, or PLAIN.
POINT = np.dtype(
    [*[(name, np.float32) for name in ("location", "derivative", "value")], ("spline", np.int32)]
)

# The nearest box

AXES = 6
MOST_EDGES = 4 * WIDTH
NONE = -1
# WIDTH branches. A `child` is another fork, or the complement of a box's rank. Unused ones cost infinity.
FORK = np.dtype(
    [
        ("low", np.float64, (AXES, WIDTH)),
        ("high", np.float64, (AXES, WIDTH)),
        ("cost", np.float64, WIDTH),  # the least squared offset
        ("child", np.int32, WIDTH),
        ("bands", np.int32, WIDTH),  # or NONE
    ]
)
# The inner edges of a branch's boxes, padded with infinity, and where its cells start among all cells.
BANDS = np.dtype(
    [("edges", np.float64, (AXES, MOST_EDGES)), ("counts", np.int64, AXES), ("first", np.int64)],
)

# Hashes of cells

MULTIPLIER, INCREMENT = 6364136223846793005, 1442695040888963407
