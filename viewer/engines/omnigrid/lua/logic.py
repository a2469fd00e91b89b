"""Truth nodes for control flow. A constant result is always the very object TRUE or FALSE.

The rewrites here keep the conditions of early returns and `and`/`or` chains as short as they were written.
"""

from viewer.compute import graph
from viewer.compute.graph import FALSE, TRUE, Node, negation
from viewer.compute.jit.ops import Op


def truth(holds: bool) -> Node:
    return TRUE if holds else FALSE


def opposed(a: Node, b: Node) -> bool:
    return (a.op is Op.NOT and a.args[0] == b) or (b.op is Op.NOT and b.args[0] == a)


def both(a: Node, b: Node) -> Node:
    if a is TRUE or b is FALSE:
        return b
    if b is TRUE or a is FALSE:
        return a
    if opposed(a, b):
        return FALSE
    if a.op is Op.NOT and b.op is Op.NOT:
        return negation(either(a.args[0], b.args[0]))
    return graph.both(a, b)


def either(a: Node, b: Node) -> Node:
    if a is FALSE or b is TRUE:
        return b
    if b is FALSE or a is TRUE:
        return a
    if b.op is Op.AND and opposed(a, b.args[0]):
        b = b.args[1]
    if opposed(a, b):
        return TRUE
    return graph.either(a, b)


def pick(condition: Node, yes: Node, no: Node) -> Node:
    """`select` between two truths."""
    if yes is TRUE:
        return either(condition, no)
    if no is FALSE:
        return both(condition, yes)
    if yes is FALSE:
        return both(negation(condition), no)
    if no is TRUE:
        return either(negation(condition), yes)
    return graph.select(condition, yes, no)
