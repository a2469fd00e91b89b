"""The game's arithmetic on graph nodes: its float32 steps, its quantising, and its cells."""

from hashlib import blake2b

import numpy as np
from numpy.typing import ArrayLike

from viewer.compute.graph import (
    ONE,
    ZERO,
    Node,
    Operand,
    Routine,
    apply,
    as_node,
    constant,
    maximum,
    minimum,
    select,
)
from viewer.compute.jit.ops import Op
from viewer.engines.minecraft.climate.model import SCALE
from viewer.engines.minecraft.kernels import look_up

CELL = 4
_LARGEST = 2.0**63


def is_constant(node: Node) -> bool:
    return node.op is Op.CONST


def add(a: Operand, b: Operand) -> Node:
    """The sum. Constants are folded, since a noise is far cheaper where one coordinate is known."""
    left, right = as_node(a), as_node(b)
    if is_constant(left) and is_constant(right):
        return constant(left.params[0] + right.params[0])
    return right if left == ZERO else left if right == ZERO else left + right


def multiply(a: Operand, b: Operand) -> Node:
    """The product, which is 0 wherever `a` is, whatever `b` is."""
    left, right = as_node(a), as_node(b)
    if is_constant(left):
        if left.params[0] == 0:
            return ZERO
        return constant(left.params[0] * right.params[0]) if is_constant(right) else left * right
    if is_constant(right) and np.isfinite(right.params[0]):
        return left if right == ONE else left * right
    return select(apply(Op.EQ, left, 0), 0, left * right)


def less(a: Operand, b: Operand) -> Node:
    return apply(Op.LT, a, b)


def clamp(value: Node, low: Operand, high: Operand) -> Node:
    return minimum(maximum(value, low), high)


def clamped_lerp(t: Node, start: Operand, end: Operand) -> Node:
    return select(less(t, 0), start, select(less(1, t), end, start + t * (as_node(end) - start)))


def single(value: Operand) -> Node:
    """Rounds to float32. A float64 sum or product of two float32 then gives their float32 sum or product."""
    return apply(Op.SINGLE, value) if isinstance(value, Node) else constant(float(np.float32(value)))


def quantised(value: Node) -> Node:
    scaled = single(single(value) * SCALE)
    whole = select(less(scaled, 0), apply(Op.CEIL, scaled), apply(Op.FLOOR, scaled))
    return select(
        apply(Op.EQ, value, value), clamp(whole, -_LARGEST, _LARGEST) + 0.0, 0
    )  # + 0 turns -0 into 0


def peaks_and_valleys(weirdness: Node) -> Node:
    fold = single(apply(Op.ABS, single(weirdness)) - single(0.6666667))
    return single(single(apply(Op.ABS, fold) - single(0.33333334)) * -3.0)


def cell_index(block: Node) -> Node:
    return apply(Op.FLOOR, block * (1 / CELL))


def cell_corner(block: Node) -> Node:
    return cell_index(block) * CELL


def pick(values: ArrayLike, index: Node) -> Node:
    """`values[index]`, or NaN."""
    floats = np.array(values, np.float64)
    return Routine(look_up, blake2b(floats.tobytes(), digest_size=16).digest(), lambda: [floats])(index)
