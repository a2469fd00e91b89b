"""The End's islands, which a few packs borrow for their climate."""

import math

import numpy as np
from numba import carray

from viewer.compute.jit.compiler import helper, inline
from viewer.compute.jit.layout import Array
from viewer.compute.jit.machine_types import get_lane, set_lane
from viewer.compute.jit.native import Call, File, Lanes, each_lane, length, operand, result, scratch, table
from viewer.engines.minecraft.kernels.tables import EDGES

_SKEW, _UNSKEW = 0.5 * (math.sqrt(3) - 1), (3 - math.sqrt(3)) / 6
_THRESHOLD = float(np.float32(-0.9))
_REACH = 12


@inline
def _simplex(order: Array, x: int, y: int) -> float:
    skew = (x + y) * _SKEW
    i, j = math.floor(x + skew), math.floor(y + skew)
    unskew = (i + j) * _UNSKEW
    u, v = x - (i - unskew), y - (j - unskew)
    total = 0.0
    for corner in range(3):
        a = (corner + int(u > v)) >> 1
        b = corner - a
        du, dv = u - a + corner * _UNSKEW, v - b + corner * _UNSKEW
        edge = order[(i + a + order[(j + b) & 255]) & 255] % 12
        weight = max(0.0, 0.5 - du * du - dv * dv)
        total += (weight * weight) * (weight * weight) * (EDGES[edge, 0] * du + EDGES[edge, 1] * dv)
    return 70 * total


@inline
def _cone(squared_distance: int, steepness: float) -> np.float32:
    height = np.float32(100) - np.sqrt(np.float32(squared_distance)) * np.float32(steepness)
    return np.float32(-100 if height < -100 else 80 if height > 80 else height)


@helper
def end_islands(call: Call, file: File, lanes: Lanes) -> None:
    """Operands: x and z. Table: a permutation."""
    order = carray(table(call, 0), length(call, 0), np.uint8)
    for lane in each_lane(lanes, scratch()):
        a, b = (
            int(get_lane(operand(call, file, 0), lane) / 8),
            int(get_lane(operand(call, file, 1), lane) / 8),
        )
        height = _cone(int(np.int32(a * a + b * b)), 8.0)
        for i in range(int(a / 2) - _REACH, int(a / 2) + _REACH + 1):
            for j in range(int(b / 2) - _REACH, int(b / 2) + _REACH + 1):
                squared = (a - 2 * i) * (a - 2 * i) + (b - 2 * j) * (b - 2 * j)
                if (
                    i * i + j * j > 4096
                    and _cone(squared, 9.0) > height
                    and _simplex(order, i, j) < _THRESHOLD
                ):
                    mixed = np.float32(abs(i)) * np.float32(3439) + np.float32(abs(j)) * np.float32(147)
                    height = max(height, _cone(squared, int(mixed) % 13 + 9.0))
        set_lane(result(call, file), lane, (np.float64(height) - 8) / 128)
