"""Expression graphs: what a layer's value is, as a function of the sample's position.

    heat = noise2(seeds, constant(0.00058), integer(612)) * 0.5 + 0.5
    hot = maximum((heat - 0.56) / 0.38, 0.0)

Nodes are equal when their content is, so two scripts that make the same noise call share one node.
Arithmetic is never reordered or simplified: `x * 0` must stay NaN where x is.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Any, NamedTuple, TypeAlias

from numpy.typing import NDArray

from viewer.compute.jit.ops import Op
from viewer.compute.jit.precompiled import Kernel

Operand: TypeAlias = "Node | float"
SCALE_COUNT = {Op.NOISE2: 1, Op.NOISE3: 3}
"""The noises, and how many of their first arguments are scales."""


@dataclass(frozen=True)
class Routine:
    """An engine's own instruction, with the tables that it reads. Calling it with operands makes a node."""

    code: Kernel
    key: bytes
    """Equal keys mean equal tables."""
    tables: Callable[[], Sequence[NDArray[Any]]] = field(compare=False)
    """Not called before the first evaluation, but maybe again later."""

    def __call__(self, *operands: Operand) -> "Node":
        return Node(Op.CALL, tuple([as_node(operand) for operand in operands]), routine=self)


class Node:
    """An operation and its arguments, immutable.

    `==` compares content; the arithmetic operators build float nodes.
    """

    __slots__ = ("args", "digest", "op", "params", "routine", "uses_y")

    def __init__(
        self,
        op: Op,
        args: tuple["Node", ...] = (),
        params: tuple[float, ...] = (),
        routine: Routine | None = None,
    ) -> None:
        self.op = op
        self.args = args
        self.params = params
        content = b"%d%a" % (op, params) + b"".join([arg.digest for arg in args])
        self.routine = routine
        if routine:
            content += routine.code.name.encode() + routine.key
        self.digest: bytes = blake2b(content, digest_size=16).digest()
        free = args[:1] if op is Op.DESCEND else args  # a search binds the y of its body
        self.uses_y: bool = op in (Op.Y, Op.SPREAD) or any(arg.uses_y for arg in free)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Node) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)

    def __repr__(self) -> str:
        return f"<{self.op.name} {self.params or self.digest.hex()[:6]}>"

    def __add__(self, other: Operand) -> "Node":
        return apply(Op.ADD, self, other)

    def __radd__(self, other: float) -> "Node":
        return apply(Op.ADD, other, self)

    def __sub__(self, other: Operand) -> "Node":
        return apply(Op.SUB, self, other)

    def __rsub__(self, other: float) -> "Node":
        return apply(Op.SUB, other, self)

    def __mul__(self, other: Operand) -> "Node":
        return apply(Op.MUL, self, other)

    def __rmul__(self, other: float) -> "Node":
        return apply(Op.MUL, other, self)

    def __truediv__(self, other: Operand) -> "Node":
        return apply(Op.DIV, self, other)

    def __rtruediv__(self, other: float) -> "Node":
        return apply(Op.DIV, other, self)


def constant(value: float) -> Node:
    return Node(Op.CONST, params=(float(value),))


def integer(value: int) -> Node:
    """A constant for the integer instructions, wrapped to 64 bits."""
    return Node(Op.CONST, params=((value + 2**63) % 2**64 - 2**63,))


ZERO = FALSE = constant(0)
ONE = TRUE = constant(1)
NAN = constant(float("nan"))
X, Y, Z = Node(Op.X), Node(Op.Y), Node(Op.Z)


def as_node(operand: Operand) -> Node:
    return operand if isinstance(operand, Node) else constant(operand)


def apply(op: Op, *operands: Operand) -> Node:
    return Node(op, tuple([as_node(operand) for operand in operands]))


def minimum(a: Operand, b: Operand) -> Node:
    return apply(Op.MIN, a, b)


def maximum(a: Operand, b: Operand) -> Node:
    return apply(Op.MAX, a, b)


def select(truth: Node, if_true: Operand, if_false: Operand) -> Node:
    """Chooses by a truth.

    Costly work that only one arm needs is skipped at the samples that take the other.
    """
    yes, no = as_node(if_true), as_node(if_false)
    if truth == TRUE or yes == no:
        return yes
    return no if truth == FALSE else Node(Op.SELECT, (truth, yes, no))


def both(a: Node, b: Node) -> Node:
    if a == TRUE or b == FALSE:
        return b
    return a if b in (TRUE, a) or a == FALSE else Node(Op.AND, (a, b))


def either(a: Node, b: Node) -> Node:
    if a == FALSE or b == TRUE:
        return b
    return a if b in (FALSE, a) or a == TRUE else Node(Op.OR, (a, b))


def negation(truth: Node) -> Node:
    if truth.op is Op.CONST:
        return FALSE if truth == TRUE else TRUE
    return truth.args[0] if truth.op is Op.NOT else Node(Op.NOT, (truth,))


class Seeds(NamedTuple):
    """The two unsigned 64-bit seeds of a noise.

    The world's makes the macro warp; the field's, with a salt, makes the table.
    """

    world: int
    field: int


def noise2(seeds: Seeds, scale: Node, salt: Node, offsets: tuple[Node, Node] = (ZERO, ZERO)) -> Node:
    """OmniGrid's 2D noise, macro warp included. `salt` is an integer node; offsets are x and z, in blocks.

    Scale and salt may vary from sample to sample, but are far cheaper as constants. Arguments that the engine
    refuses give an arbitrary value and never a crash: the caller checks them.
    """
    return Node(Op.NOISE2, (scale, salt, *offsets), tuple(seeds))


def noise3(
    seeds: Seeds,
    scales: tuple[Node, Node, Node],
    salt: Node,
    offsets: tuple[Node, Node, Node] = (ZERO, ZERO, ZERO),
    *,
    follows_y: bool = True,
) -> Node:
    """OmniGrid's 3D noise, like `noise2`: at the sample's exact y if it `follows_y`, or else at y = 0."""
    return Node(Op.NOISE3, (*scales, salt, *offsets, Y if follows_y else ZERO), tuple(seeds))


def descend(start: Node, body: Node, steps: int) -> Node:
    """The first value of `body` other than 0 at y = start, start - 1, ... in `steps` steps; or else 0.

    NaN counts as found, and a `start` that is not finite gives NaN. Searches do not nest.
    """
    return Node(Op.DESCEND, (start, body), (steps, False))


def descend_by_column(start: Node, body: Node, steps: int) -> Node:
    """Gives what `descend` gives, faster where most columns end at once and a few go deep.

    Below the start it tries several heights at a time, so it may evaluate `body` a little past the answer.
    """
    first = descend(start, body, min(steps, 1))
    if steps <= 1 or not body.uses_y:
        return first
    return select(apply(Op.EQ, first, 0), Node(Op.DESCEND, (start - 1, body), (steps - 1, True)), first)


def at_y(y: Node, body: Node) -> Node:
    """`body` with another y, a whole number, in place of the sample's own."""
    return descend(y, body, 1) if body.uses_y else body


def substitute(root: Node, replacements: Mapping[Node, Node]) -> Node:
    """`root` with some nodes replaced by others. The body of a search keeps the y of that search."""
    in_search = {old: new for old, new in replacements.items() if not old.uses_y}
    done = dict(replacements)
    for node in walk([root]):
        if node not in done:
            args = tuple([done[arg] for arg in node.args])
            if node.op is Op.DESCEND and len(in_search) < len(replacements):
                args = (args[0], substitute(node.args[1], in_search))
            done[node] = node if args == node.args else Node(node.op, args, node.params, node.routine)
    return done[root]


def walk(roots: Iterable[Node]) -> Iterator[Node]:
    """Each distinct node once, after its arguments. Graphs can be far deeper than Python's stack."""
    seen: set[bytes] = set()
    stack = [(root, False) for root in reversed(list(roots))]
    while stack:
        node, expanded = stack.pop()
        if expanded:
            yield node
        elif node.digest not in seen:
            seen.add(node.digest)
            stack.append((node, True))
            stack.extend((arg, False) for arg in reversed(node.args))
