"""Node builders for blending and passes. They leave out instructions that cannot change a result."""

from collections.abc import Iterable
from functools import reduce

from viewer.compute.graph import ONE, ZERO, Node, Operand, apply, as_node, constant, maximum, minimum
from viewer.compute.jit.ops import Op


def total(terms: Iterable[Operand]) -> Node:
    nodes = [node for node in map(as_node, terms) if node != ZERO]
    return reduce(Node.__add__, nodes or [ZERO])


def product(factors: Iterable[Operand]) -> Node:
    nodes = [node for node in map(as_node, factors) if node != ONE]
    return reduce(Node.__mul__, nodes or [ONE])


def power(base: Node, exponent: float) -> Node:
    if exponent in (1, 2, 3):
        return product([base] * int(exponent))
    return apply(Op.SQRT, base) if exponent == 0.5 else apply(Op.POW, base, exponent)


def saturate(value: Node) -> Node:
    """Limits a value to [0, 1]. NaN stays."""
    if value.op is Op.CONST:
        return constant(min(max(value.params[0], 0), 1))
    return minimum(maximum(value, 0), 1)


def floor(value: Node) -> Node:
    return apply(Op.FLOOR, value)


def less(a: Operand, b: Operand) -> Node:
    return apply(Op.LT, a, b)


def at_most(a: Operand, b: Operand) -> Node:
    return apply(Op.LE, a, b)


def needing(value: Node, inputs: Iterable[Node]) -> Node:
    """`value`, or NaN where any of the inputs is. Comparisons would otherwise hide a missing input."""
    return total([value, *(node - node for node in dict.fromkeys(inputs))])
