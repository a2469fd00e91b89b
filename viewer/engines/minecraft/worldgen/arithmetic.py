"""The game's arithmetic on graph nodes: its float32 steps, its quantising, and its cells."""

from collections.abc import Sequence

import numpy as np

from viewer.compute.graph import (
    ONE,
    ZERO,
    Node,
    Operand,
    apply,
    as_node,
    constant,
    maximum,
    minimum,
    select,
)
from viewer.compute.jit.ops import Op
from viewer.engines.minecraft.climate.model import SCALE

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
    return select(equal(left, 0), 0, left * right)


def less(a: Operand, b: Operand) -> Node:
    return apply(Op.LT, a, b)


def equal(a: Operand, b: Operand) -> Node:
    return apply(Op.EQ, a, b)


def sign(value: Node) -> Node:
    return select(less(0, value), 1, select(less(value, 0), -1, value))


def truncated(value: Node) -> Node:
    """Rounds towards zero."""
    return select(less(value, 0), apply(Op.CEIL, value), apply(Op.FLOOR, value))


def by_threshold(tested: Node, thresholds: Sequence[Operand], results: Sequence[Operand]) -> Node:
    """The result of the first threshold that is greater than the tested value; or else the last result."""
    chosen = as_node(results[-1])
    for threshold, below in reversed(list(zip(thresholds, results, strict=False))):
        chosen = select(less(tested, threshold), below, chosen)
    return chosen


def clamp(value: Node, low: Operand, high: Operand) -> Node:
    return minimum(maximum(value, low), high)


def clamped_lerp(t: Node, start: Operand, end: Operand) -> Node:
    return select(less(t, 0), start, select(less(1, t), end, start + t * (as_node(end) - start)))


def single(value: Operand) -> Node:
    """Rounds to float32. A float64 sum or product of two float32 then gives their float32 sum or product."""
    node = as_node(value)
    if is_constant(node):
        with np.errstate(over="ignore"):
            return constant(float(np.float32(node.params[0])))
    return node if node.op is Op.SINGLE else apply(Op.SINGLE, node)


def quantised(value: Node) -> Node:
    whole = clamp(truncated(single(single(value) * SCALE)), -_LARGEST, _LARGEST)
    return select(equal(value, value), whole + 0.0, 0)  # + 0 turns -0 into 0


def peaks_and_valleys(weirdness: Node) -> Node:
    fold = single(apply(Op.ABS, single(weirdness)) - single(0.6666667))
    return single(single(apply(Op.ABS, fold) - single(0.33333334)) * -3.0)


def cell_index(block: Node) -> Node:
    return apply(Op.FLOOR, block * (1 / CELL))


def cell_corner(block: Node) -> Node:
    return cell_index(block) * CELL
