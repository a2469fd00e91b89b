"""Reading a table at an index that differs from sample to sample."""

import numpy as np
from numba import carray

from viewer.compute.jit.compiler import helper
from viewer.compute.jit.machine_types import get_lane, set_lane
from viewer.compute.jit.native import Call, File, Lanes, each_lane, length, operand, result, scratch, table


@helper
def look_up(call: Call, file: File, lanes: Lanes) -> None:
    """Operand: an index. Table: floats. Out of range gives NaN."""
    values = carray(table(call, 0), length(call, 0), np.float64)
    indexes, out = operand(call, file, 0), result(call, file)
    for lane in each_lane(lanes, scratch()):
        index = get_lane(indexes, lane)
        set_lane(out, lane, values[np.uint64(index)] if 0 <= index < len(values) else np.nan)
