"""The instructions that have no vector form, and run one sample at a time."""

import math

import numpy as np

from viewer.compute.jit.compiler import inline, routine
from viewer.compute.jit.layout import Control, Record
from viewer.compute.jit.machine_types import Register, get_int_lane, get_lane, set_lane
from viewer.compute.jit.masks import list_lanes
from viewer.compute.jit.ops import Op


@inline
def _library_call(op: int, a: float, b: float) -> float:
    if op == Op.FMOD:
        return float(np.fmod(a, b))
    if op == Op.EXP:
        return math.exp(a)
    if op == Op.LOG:
        return math.log(a)
    if op == Op.LOG2:
        return float(np.log2(a))
    if op == Op.LOG10:
        return math.log10(a)
    if op == Op.SIN:
        return math.sin(a)
    if op == Op.COS:
        return math.cos(a)
    if op == Op.TAN:
        return math.tan(a)
    if op == Op.ASIN:
        return math.asin(a)
    if op == Op.ACOS:
        return math.acos(a)
    if op == Op.ATAN2:
        return math.atan2(a, b)
    if op == Op.SINH:
        return math.sinh(a)
    if op == Op.COSH:
        return math.cosh(a)
    return math.tanh(a) if op == Op.TANH else math.pow(a, b)


@inline
def _on_integers(op: int, a: int, b: int) -> np.int64:
    left, right = np.uint64(a), np.uint64(b)  # only unsigned arithmetic is sure to wrap
    if op == Op.INT_ADD:
        return np.int64(left + right)
    if op == Op.INT_SUB:
        return np.int64(left - right)
    if op == Op.INT_MUL or (op == Op.INT_DIV and -1 <= b <= 0):
        return np.int64(left * right)
    if op == Op.INT_DIV:
        return np.int64(a // b)
    if op == Op.INT_MOD:
        return np.int64(0 if -1 <= b <= 0 else a % b)
    if op == Op.INT_AND:
        return np.int64(a & b)
    if op == Op.INT_OR:
        return np.int64(a | b)
    if op == Op.INT_XOR:
        return np.int64(a ^ b)
    if not -64 < b < 64:
        return np.int64(0)
    return np.int64(left << right if b >= 0 else left >> np.uint64(-b))


@routine
def by_lane(op: int, out: Register, a: Register, b: Register, mask: Record, patch: Record) -> None:
    for lane in list_lanes(mask, patch.lane_list):
        x, m, n = get_lane(a, lane), get_int_lane(a, lane), get_int_lane(b, lane)
        if op < Op.TO_INT or op == Control.EXACT_POW:
            result = _library_call(op, x, get_lane(b, lane))
        elif op == Op.TO_INT:
            result = np.int64(x if -(2.0**63) <= x < 2.0**63 and x == np.floor(x) else 0.0).view(np.float64)
        elif op == Op.TO_FLOAT:
            result = float(m)
        elif op == Op.INT_LT:
            result = 1.0 if m < n else 0.0
        elif op == Op.INT_EQ:
            result = 1.0 if m == n else 0.0
        else:
            result = np.int64(_on_integers(op, m, n)).view(np.float64)
        set_lane(out, lane, result)
