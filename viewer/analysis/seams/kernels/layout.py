"""The layout of the tables that the kernels fill. It needs no Numba, so that reading a finding loads none."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Hits = NDArray[np.uint16]

SEGMENT = 16
"""The rows that are measured together."""
SLOPE, BEND, TURN, GROOVE, LIVE = range(MEASURES := 5)
"""The rows of a profile. LIVE counts the segments that vary at all, and the rest are shares.

Those are of the first and second differences' sizes, then of two measures of the differences' signed mean
along a segment, in which rounding averages out: how it turns over several lines, and between the next two.
"""
TURN_REACH = 4

_RUN_FIELDS = (
    "line",
    "start",
    "stop",
    "size",  # the typical jump
    "height",  # length × log(size over the noise, or over the jumps around its ends)
    "straightness",  # the length that the curve of a cliff does not account for
    "start_corner",  # the shorter arm of a right angle at that end
    "stop_corner",
)
RUN = np.dtype([(name, np.float64) for name in _RUN_FIELDS])
"""A row of jumps along one line."""
RUN_WIDTH = len(_RUN_FIELDS)
CLIFF_POWER = 4
END_WEIGHT = 16  # the ends say no more about a run than this many of its samples

_CHAIN_FIELDS = (
    "line",  # where the straight line that fits it best crosses its middle row
    "start",
    "stop",
    "slope",  # in lines a row
    "scatter",  # the root mean square of its distance from the straight line
    "size",  # the mean jump
    "level",  # the share of its rows in which one side does not change at all
    "shape",  # one of the three below
)
CHAIN = np.dtype([(name, np.float64) for name in _CHAIN_FIELDS])
"""Sharp jumps that follow each other from row to row, on any course."""
STEP, RIDGE, FOLD = 1, 2, 3
"""A chain's shape: a jump, a jump and one back on the next line, or a faint but sharp turn."""
CHAIN_WIDTH = len(_CHAIN_FIELDS)
