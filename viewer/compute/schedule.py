"""Orders a graph into steps, and finds at which samples each step's value is needed.

In `select(weight > 0, weight * noise, 0)` the noise is needed only where the weight is positive: that
condition is its guard. Guards nest, so they form a tree, and a value with several uses gets the lowest common
ancestor of theirs.
"""

from collections.abc import Sequence

from viewer.compute.graph import SCALE_COUNT, Node
from viewer.compute.jit.ops import Op

# For each argument, the value of the first argument at which it is needed.
_ARMS: dict[Op, tuple[bool | None, ...]] = {
    Op.SELECT: (None, True, False),
    Op.AND: (None, True),
    Op.OR: (None, False),
}


class Guard:
    """The samples of `parent` at which `truth` is `wanted`. A root is a whole patch, or a search's lanes."""

    __slots__ = ("_children", "_jump", "depth", "parent", "truth", "wanted")

    def __init__(
        self, parent: "Guard | None" = None, truth: "Step | None" = None, wanted: bool = True
    ) -> None:
        self.parent: Guard = parent or self
        self.truth, self.wanted = truth, wanted
        self.depth: int = parent.depth + 1 if parent else 0
        self._children: dict[tuple[Step, bool], Guard] = {}
        # Skew-binary jump pointers reach any ancestor in logarithmic time; unrolled loops nest very deep.
        self._jump: Guard = self.parent
        if parent and parent.depth - parent._jump.depth == parent._jump.depth - parent._jump._jump.depth:
            self._jump = parent._jump._jump

    def where(self, truth: "Step", wanted: bool) -> "Guard":
        if (truth, wanted) not in self._children:
            self._children[truth, wanted] = Guard(self, truth, wanted)
        return self._children[truth, wanted]

    def common_ancestor(self, other: "Guard | None") -> "Guard":
        if other is None:
            return self
        deep, shallow = (self, other) if self.depth > other.depth else (other, self)
        while deep.depth > shallow.depth:
            deep = deep._jump if deep._jump.depth >= shallow.depth else deep.parent
        while deep is not shallow:
            if deep._jump is shallow._jump:
                deep, shallow = deep.parent, shallow.parent
            else:
                deep, shallow = deep._jump, shallow._jump
        return deep


class Step:
    """One evaluation of a node. One that uses y has a step in each search that needs it, and one outside."""

    __slots__ = ("args", "feeds_scale", "guard", "is_constant", "node", "outer_guard", "search")

    def __init__(self, node: Node, args: list["Step"], search: Node | None) -> None:
        self.node, self.args, self.search = node, args, search
        self.guard: Guard | None = None
        self.outer_guard: Guard | None = None  # from truths that are known before any search begins
        self.feeds_scale = False
        self.is_constant = node.op is Op.CONST or (node.op is Op.Y and search is None)


def schedule(outputs: Sequence[Node], everywhere: Guard) -> tuple[list[Step], list[Step]]:
    """All steps, each after its arguments and the truths of its guard; and the step of each output."""
    steps, results = _expand(outputs)
    for step in results:
        step.guard = step.outer_guard = everywhere
    for step in reversed(steps):
        _guard_arguments(step)
    return steps, results


def _expand(outputs: Sequence[Node]) -> tuple[list[Step], list[Step]]:
    steps: dict[tuple[bytes, Node | None], Step] = {}
    stack: list[tuple[Node, Node | None, bool]] = [(node, None, False) for node in reversed(outputs)]
    while stack:
        node, search, is_expanded = stack.pop()
        if (node.digest, search) in steps:
            continue
        args = node.args
        if search and search.params[1] and node.op is not Op.SPREAD:
            args = tuple(map(_spread, args))
        places = [(arg, search if arg.uses_y else None) for arg in args]
        if node.op is Op.DESCEND:
            if search is not None:
                raise ValueError("a search cannot start from the y of another")
            places[1] = (node.args[1], node if node.args[1].uses_y else None)
        if is_expanded or not places:
            steps[node.digest, search] = Step(node, [steps[arg.digest, at] for arg, at in places], search)
        else:
            stack.append((node, search, True))
            stack.extend([(arg, at, False) for arg, at in reversed(places)])
    return list(steps.values()), [steps[node.digest, None] for node in outputs]


def _spread(node: Node) -> Node:
    """Returns a node as a search by column reads it, whose lanes are not those of the patch."""
    return node if node.uses_y or node.op is Op.CONST else Node(Op.SPREAD, (node,))


def _guard_arguments(step: Step) -> None:
    """Passes a step's guards on to its arguments.

    All users of `step` have had their turn, so its own guards are final.
    """
    if step.guard is None or step.outer_guard is None:  # a constant
        return
    op = step.node.op
    arms = _ARMS.get(op)
    for index, arg in enumerate(step.args):
        if arg.is_constant:
            continue
        arg.feeds_scale |= step.feeds_scale or index < SCALE_COUNT.get(op, 0)
        truth, wanted = step.args[0], arms[index] if arms else None
        outer, outer_truth = step.outer_guard, truth.args[0] if truth.node.op is Op.SPREAD else truth
        if wanted is not None and outer_truth.search is None:
            outer = outer.where(outer_truth, wanted)
        arg.outer_guard = outer.common_ancestor(arg.outer_guard)
        if arg.search is None:
            arg.guard = arg.outer_guard
        elif op is Op.DESCEND:
            arg.guard = Guard()
        else:
            inner = step.guard if wanted is None else step.guard.where(truth, wanted)
            arg.guard = inner.common_ancestor(arg.guard)
