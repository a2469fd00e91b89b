"""Nested cubic splines, in float32 throughout. Only the one or two values around a sample are evaluated."""

from typing import Any, TypeAlias

import numpy as np
from numba import carray

from viewer.compute.jit.compiler import helper, inline
from viewer.compute.jit.layout import SCRATCH_BYTES, Array, Record
from viewer.compute.jit.machine_types import get_lane, set_lane
from viewer.compute.jit.native import Call, File, Lanes, each_lane, length, operand, result, scratch, table
from viewer.engines.minecraft.kernels.tables import PLAIN, POINT, SPLINE

Single: TypeAlias = Any  # a float32

_FRAME = np.dtype(
    [("point", np.uint32), ("stage", np.int32), ("coordinate", np.float32), ("low", np.float32)]
)
MOST_NESTED = SCRATCH_BYTES // _FRAME.itemsize
_BEYOND_END, _WANTS_LOW, _WANTS_HIGH = range(3)  # what a frame does with the next value


@inline
def _points_before(points: Array, curve: Record, coordinate: float) -> int:
    """The game's own bisection, which matters where locations are out of order."""
    low, count = 0, int(np.int64(curve.count))
    while count > 0:
        half = count >> 1
        is_after = int(not coordinate < points[np.uint64(curve.first + low + half)].location)
        low += (half + 1) & -is_after
        count = (count - is_after) >> 1
    return low


@inline
def _between(start: Record, end: Record, coordinate: Single, low: Single, high: Single) -> Single:
    width, rise = end.location - start.location, high - low
    t = (coordinate - start.location) / width
    p, q = start.derivative * width - rise, -end.derivative * width + rise
    return low + t * rise + t * (np.float32(1) - t) * (p + t * (q - p))


@helper
def spline(call: Call, file: File, lanes: Lanes) -> None:
    """Operands: the coordinates. Tables: SPLINE, the outermost first, and POINT."""
    curves = carray(table(call, 0), length(call, 0), SPLINE)
    points = carray(table(call, 1), length(call, 1), POINT)
    frames = carray(scratch(), MOST_NESTED, _FRAME)
    for lane in each_lane(lanes, scratch()):
        depth, wanted, value = 0, np.int32(0), np.float32(0)
        while depth or wanted != PLAIN:
            if wanted != PLAIN:
                curve, frame = curves[np.uint32(wanted)], frames[np.uint64(depth)]
                frame.coordinate = get_lane(operand(call, file, curve.operand), lane)
                before = _points_before(points, curve, frame.coordinate)
                frame.point = curve.first + max(before - 1, 0)
                frame.stage = _WANTS_LOW if 0 < before < curve.count else _BEYOND_END
                wanted, value = points[frame.point].spline, points[frame.point].value
                depth += 1
                if wanted != PLAIN:
                    continue
            frame = frames[np.uint64(depth - 1)]
            start = points[frame.point]
            if frame.stage == _BEYOND_END:
                value = value + start.derivative * (frame.coordinate - start.location)
            else:
                end = points[np.uint64(frame.point + 1)]
                if frame.stage == _WANTS_LOW:
                    frame.low, frame.stage = value, _WANTS_HIGH
                    wanted, value = end.spline, end.value
                    if wanted != PLAIN:
                        continue
                value = _between(start, end, frame.coordinate, frame.low, value)
            depth -= 1
        set_lane(result(call, file), lane, np.float64(value))
