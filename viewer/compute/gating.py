"""Spares the noise in a product wherever its other factor is 0.

Scripts say `highland * crests`, where `highland` is clamped and so is 0 over most of the map. If `crests` is
sure to be finite, the product becomes a `select`, which needs it only elsewhere. That can lose the sign of a
zero and nothing else, so it is not done where a later operation could tell.
"""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from viewer.compute.graph import ONE, SCALE_COUNT, ZERO, Node, select, walk
from viewer.compute.jit.ops import Op

_LARGEST = 1e30
_SIZES: dict[Op, Callable[[list[float]], float]] = {
    Op.MUL: math.prod,
    **dict.fromkeys((Op.ADD, Op.SUB), sum),
    **dict.fromkeys((Op.MIN, Op.MAX, Op.ABS, Op.NEG, Op.SELECT, Op.AND), max),
    **dict.fromkeys((Op.SIN, Op.COS, Op.LT, Op.LE, Op.EQ, Op.OR, Op.NOT), lambda _: 1),
}
_KEEPING_ZERO = frozenset({Op.MUL, Op.MIN, Op.MAX, Op.SELECT, Op.POW, Op.SQRT})
_TELLING_ZEROS_APART = frozenset({Op.DIV, Op.POW, Op.ATAN2, Op.CALL})


class _Facts(NamedTuple):
    gated: Node
    size: float
    """About the greatest magnitude; infinite if that is unknown, or if the value may be NaN."""
    is_often_zero: bool
    """A guess, on which only speed depends."""
    is_worth_sparing: bool
    """It is finite, has one user, and leads to a noise that nothing else needs."""


def gate_products(outputs: Sequence[Node]) -> list[Node]:
    """Returns nodes with the same values as `outputs`, in which products are gated."""
    nodes = list(walk(outputs))
    users = Counter(digest for node in nodes for digest in {arg.digest for arg in node.args})
    users.update(node.digest for node in outputs)
    signed = _signed_zeros(nodes)
    facts: dict[bytes, _Facts] = {}
    for node in nodes:
        args = [facts[arg.digest] for arg in node.args]
        size = _size(node, [arg.size for arg in args])
        has_noise = node.op in SCALE_COUNT or any(arg.is_worth_sparing for arg in args)
        facts[node.digest] = _Facts(
            _gated(node, args, node.digest in signed),
            size if size < _LARGEST else math.inf,
            _is_often_zero(node, args),
            has_noise and users[node.digest] == 1 and size < _LARGEST,
        )
    return [facts[node.digest].gated for node in outputs]


def _gated(node: Node, args: list[_Facts], is_signed: bool) -> Node:
    if (gated := tuple([arg.gated for arg in args])) != node.args:
        node = Node(node.op, gated, node.params, node.routine)
    if node.op is Op.MUL and not is_signed:
        for gate, other in (args, args[::-1]):
            if gate.is_often_zero and gate.gated.args and other.is_worth_sparing:
                return select(gate.gated, node, ZERO)
    return node


def _is_often_zero(node: Node, args: list[_Facts]) -> bool:
    if node.op in _KEEPING_ZERO:
        return any(arg.is_often_zero for arg in args)
    return node == ZERO or (node.op is Op.SUB and node.args[0] == ONE and args[1].is_often_zero)


def _size(node: Node, sizes: list[float]) -> float:
    if not sizes:
        return abs(_fixed(node))
    if math.inf in sizes:
        return math.inf
    if rule := _SIZES.get(node.op):
        return rule(sizes)
    if node.op in SCALE_COUNT and all(1e-18 < _fixed(arg) <= 1 for arg in node.args[: SCALE_COUNT[node.op]]):
        return 2
    if node.op is Op.DIV and abs(_fixed(node.args[1])) > 0:
        return sizes[0] / sizes[1]
    return math.pow(*sizes) if node.op is Op.POW and _fixed(node.args[1]) in (2, 3, 4) else math.inf


def _signed_zeros(nodes: list[Node]) -> set[bytes]:
    """Returns the digests of the nodes in which -0 and 0 may lead to different results."""
    signed: set[bytes] = set()
    for node in reversed(nodes):
        if node.digest in signed and node.op is not Op.ABS:
            signed.update(arg.digest for arg in node.args)
        elif node.op in _TELLING_ZEROS_APART and not (node.op is Op.POW and _fixed(node.args[1]) > 0):
            signed.update(arg.digest for arg in (node.args[1:] if node.op is Op.DIV else node.args))
    return signed


def _fixed(node: Node) -> float:
    return node.params[0] if node.op is Op.CONST else math.nan
