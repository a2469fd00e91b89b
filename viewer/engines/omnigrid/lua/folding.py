"""Working out the nodes whose arguments have become known, as the lowering would have."""

import operator
from collections.abc import Callable
from functools import partial

from viewer.compute.graph import Node, both, constant, either, integer, negation, select
from viewer.compute.jit.ops import Op
from viewer.engines.omnigrid.lua import known

_LOGIC: dict[Op, Callable[..., Node]] = {Op.SELECT: select, Op.AND: both, Op.OR: either, Op.NOT: negation}
_TO_FLOATS: dict[Op, Callable[..., float]] = {
    **{op: partial(known.float_op, op) for op in known.FLOAT_OPS},
    Op.MIN: min,
    Op.MAX: max,
    Op.LT: operator.lt,
    Op.LE: operator.le,
    Op.EQ: operator.eq,
    Op.TO_FLOAT: float,
    Op.INT_LT: operator.lt,
    Op.INT_EQ: operator.eq,
}
_TO_INTEGERS: dict[Op, Callable[..., int]] = {
    **known.INTEGER_OPS,
    Op.TO_INT: lambda value: known.exact_integer(value) or 0,
    Op.INT_DIV: lambda a, b: b and a // b,
    Op.INT_MOD: lambda a, b: b and a % b,
}


def folded(node: Node, args: tuple[Node, ...]) -> Node:
    """Return the node with other arguments, as a constant if they all are."""
    if node.op in _LOGIC:
        return _LOGIC[node.op](*args)
    if args and all(arg.op is Op.CONST for arg in args):
        values = [arg.params[0] for arg in args]
        if node.op in _TO_FLOATS:
            return constant(_TO_FLOATS[node.op](*values))
        if node.op in _TO_INTEGERS:
            return integer(_TO_INTEGERS[node.op](*values))
    return Node(node.op, args, node.params, node.routine)
