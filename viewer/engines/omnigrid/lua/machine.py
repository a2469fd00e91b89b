"""Runs a script for all samples at once.

The machine follows one `Path`: the samples that meet some conditions. There are two moves.

* `divert` runs an action for those of the samples where a condition holds, undoes its writes, and goes on
  with the others. The action always ends by arriving at a `Join`, or with an error.
* A `Join` is a place where samples meet again: the end of an `if`, a loop or a call. Each arrival is merged
  with the earlier ones, in just the cells that have been written since the last.

So `if v < 0 then return 0 end return v` diverts on `v < 0`, arrives twice at the call's join, and gives
`select(v < 0, 0, v)`.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from typing import NamedTuple, TypeVar

from viewer.compute.graph import FALSE, TRUE, Node, negation
from viewer.engines.omnigrid.lua import limits
from viewer.engines.omnigrid.lua.errors import LuaError, TooLarge, Unreachable, Unsupported
from viewer.engines.omnigrid.lua.logic import both, either, opposed
from viewer.engines.omnigrid.lua.numbers import Number, Numeric, given
from viewer.engines.omnigrid.lua.values import (
    Cell,
    Choice,
    LuaTable,
    Plain,
    UnknownText,
    Value,
    merge,
    merge_lists,
    variants,
)

T = TypeVar("T")

_STEPS_PER_OPERATION = 40
_RECENT_CONDITIONS = 4


class Path:
    """The samples of `parent` at which `condition` holds."""

    __slots__ = ("condition", "parent")

    def __init__(self, parent: "Path | None" = None, condition: Node = TRUE) -> None:
        self.parent = parent
        self.condition = condition

    def where(self, condition: Node) -> "Path":
        return self if condition is TRUE else Path(self, condition)

    def truth(self, truths: dict["Path", Node]) -> Node:
        """Returns the truth of this path, extending `truths`, which already has an ancestor."""
        missing: list[Path] = []
        path = self
        while path not in truths and path.parent:
            missing.append(path)
            path = path.parent
        holds = truths[path]
        for path in reversed(missing):
            holds = truths[path] = both(holds, path.condition)
        return holds


class Checkpoint(NamedTuple):
    """A moment of the run, to which changes can be undone."""

    position: int
    epoch: int


class Failure(NamedTuple):
    """The cause and the line of an error."""

    cause: str
    line: int
    detail: str = ""


class Machine:
    """The state of one field's script."""

    def __init__(
        self, rounds: int, plain_lines: Collection[int] = (), *, reverses_order: bool = False
    ) -> None:
        self.rounds = rounds
        self.deepest_round = 0
        self.line = 0
        self.refill()

        self.path = Path()
        self.waiting = 0  # arrivals at joins that are still open
        self.epoch = 0
        self._log: list[tuple[Cell, Value]] = []
        self.written_at: dict[Cell, int] = {}
        self._truths = {self.path: TRUE}

        self.failures: dict[Failure, Node] = {}
        self.failed = FALSE
        self.last_failure = Failure("", 0)
        self.catcher: Join | None = None  # the innermost pcall

        self.memo_epoch = 0  # tables that were born before it outlive a call, and may be memos
        self.memo_tables: list[LuaTable] = []
        self.plain_lines = plain_lines  # whose stores are known not to be into a memo

        self.call_depth = 0
        self.stack_frames = 0
        self.strings = LuaTable(0)  # the methods of strings
        self.reverses_order = reverses_order
        self.unordered_line = 0  # where the script first relied on an order that Lua leaves open

    def refill(self) -> None:
        self.steps_left = limits.STEPS
        self.operations_left = limits.OPERATIONS

    def spend(self, steps: int) -> None:
        self.steps_left -= steps
        if self.steps_left < 0:
            raise TooLarge(f"the script runs for more than {limits.STEPS:,} steps; is a loop endless?")

    def grow(self, operations: int = 1) -> None:
        self.operations_left -= operations
        if self.operations_left < 0:
            raise TooLarge(
                f"the field needs more than {limits.OPERATIONS:,} operations a sample; is a loop endless?"
            )
        self.spend(operations * _STEPS_PER_OPERATION)

    def charge(self, operands: Iterable[Value], operations: int = 1) -> None:
        for operand in operands:
            if type(operand) is Number or type(operand) is Choice:
                self.grow(operations * len(variants(operand)))
                return
        self.spend(8 * operations)

    def write(self, cell: Cell, value: Value) -> None:
        if cell.born < self.epoch:
            self._log.append((cell, cell.value))
            self.written_at.setdefault(cell, self.line)
        cell.put(value)

    def mark(self) -> Checkpoint:
        self.epoch += 1
        return Checkpoint(len(self._log), self.epoch)

    def changes(self, mark: Checkpoint) -> dict[Cell, Value]:
        """The cells that are older than the mark and have changed since, with the values they had then."""
        entries = self._log[mark.position :]
        self.spend(len(entries))
        oldest = dict(reversed(entries))
        return {cell: old for cell, old in oldest.items() if cell.born < mark.epoch and old is not cell.value}

    def undo(self, mark: Checkpoint) -> None:
        for cell, old in self.changes(mark).items():
            self.write(cell, old)

    def merge(self, condition: Node, if_true: Value, if_false: Value) -> Value:
        self.grow(len(variants(if_true)) + len(variants(if_false)) - 1)
        return merge(condition, if_true, if_false)

    def _recent_conditions(self) -> Iterator[Node]:
        path = self.path
        for _ in range(_RECENT_CONDITIONS):
            if path.parent is None:
                return
            yield path.condition
            path = path.parent

    def decide(self, condition: Node) -> Node:
        """TRUE or FALSE if the script has just tested this condition."""
        if condition is not TRUE and condition is not FALSE:
            for tested in self._recent_conditions():
                if tested == condition:
                    return TRUE
                if opposed(tested, condition):
                    return FALSE
        return condition

    def refined(self, value: Numeric) -> Numeric:
        """The value with the bounds that the script has just tested. It is valid on this path only."""
        if self.path.parent and isinstance(value, Number):
            for tested in self._recent_conditions():
                value = given(tested, True, value)
        return value

    def attempt(self, action: Callable[[], object]) -> None:
        """Runs an action that ends by arriving somewhere, and accounts for an error on the way."""
        try:
            action()
        except LuaError as error:
            self.throw(UnknownText(str(error)), str(error))
        except Unsupported as error:
            self.give_up(TRUE, str(error))
        except Unreachable:
            pass

    def divert(self, condition: Node, action: Callable[[], object]) -> bool:
        """Sends the samples at which a condition holds elsewhere. Returns whether that was all of them."""
        condition = self.decide(condition)
        if condition is FALSE:
            return False
        if condition is TRUE:
            self.attempt(action)
            return True
        self.grow()
        path, mark, line = self.path, self.mark(), self.line
        self.path = path.where(condition)
        self.attempt(action)
        self.undo(mark)
        self.path, self.line = path.where(negation(condition)), line
        return False

    def cases(self, arms: list[tuple[Node, Callable[[], list[Value]]]]) -> list[Value]:
        """The merged results of the first arm whose truth holds, or else of the last."""
        join = Join(self)
        for number, (condition, arm) in enumerate(arms, 1):
            if self.divert(TRUE if number == len(arms) else condition, partial(join.arrive_with, arm)):
                break
        return join.results()

    def each(self, value: Value, action: Callable[[Plain], list[Value]]) -> list[Value]:
        """Runs the action on each variant of the value, for the samples that have it."""
        if not isinstance(value, Choice):
            return action(value)
        return self.cases([(guard, partial(action, variant)) for guard, variant in value.variants])

    def each_of(self, values: list[Value], action: Callable[[list[Plain]], list[Value]]) -> list[Value]:
        """Runs the action on every combination of the values' variants."""
        plain: list[Plain] = []
        for value in values:
            if isinstance(value, Choice):
                rest = values[len(plain) + 1 :]
                return self.each(value, lambda v: self.each_of([*plain, v, *rest], action))  # noqa: B023
            plain.append(value)
        return action(plain)

    def throw(self, value: Value, cause: str, detail: str = "") -> None:
        """Ends the path with a Lua error."""
        if self.catcher:
            self.catcher.arrive([False, value])
        else:
            self.give_up(TRUE, cause, detail)

    def require(self, condition: Node, cause: str) -> None:
        """Raises a Lua error at the samples where the condition does not hold."""
        if condition is TRUE:
            return
        condition = self.decide(condition)
        if condition is FALSE:
            raise LuaError(cause)
        if self.catcher:
            self.divert(negation(condition), partial(self.throw, UnknownText(cause), cause))
        else:
            self.give_up(negation(condition), cause)  # what these samples go on to compute is never shown

    def give_up(self, condition: Node, cause: str, detail: str = "") -> None:
        """Leaves the field without a value where the condition holds. No `pcall` catches this."""
        if condition is FALSE:
            return
        self.grow()
        failure = self.last_failure = Failure(cause, self.line, detail)
        here = both(self.truth(self.path), condition)
        first_here = both(here, negation(self.failed))
        self.failures[failure] = either(self.failures.get(failure, FALSE), first_here)
        self.failed = either(self.failed, here)

    def truth(self, path: Path) -> Node:
        return path.truth(self._truths)

    def passes_cap(self, depth: int, what: str) -> bool:
        """Gives up on the path if unrolling has gone as far as it may."""
        self.deepest_round = max(self.deepest_round, depth)
        if depth > self.rounds:
            self.give_up(TRUE, f"{what} goes on for more than {self.rounds} rounds here")
        return depth > self.rounds

    def in_open_order(self, items: list[T]) -> list[T]:
        """Items whose order Lua leaves open. A second lowering reverses them to see whether it matters."""
        if len(items) > 1:
            self.unordered_line = self.unordered_line or self.line
        return items[::-1] if self.reverses_order else items


class Join:
    """A place where paths meet again, such as the end of a loop or of a call."""

    __slots__ = (
        "_count",
        "_earlier",
        "_entry",
        "_last",
        "_mark",
        "_merged",
        "_truths",
        "_values",
        "_waiting",
        "machine",
    )

    _values: list[Value]
    # Set only once an arrival has left other samples behind:
    _last: Path  # of the latest arrival
    _earlier: Node  # the samples of the arrivals before it
    _merged: dict[Cell, Value]
    _truths: dict[Path, Node]  # of paths, among the samples of the entry

    def __init__(self, machine: Machine, entry: Path | None = None) -> None:
        """Opens the join. With an `entry`, this is a label, which need not nest with other joins."""
        self.machine = machine
        self._entry = entry or machine.path
        self._waiting = -1 if entry else machine.waiting
        self._count = 0
        self._mark: Checkpoint | None = None

    @property
    def is_reached(self) -> bool:
        return self._count > 0

    def arrive_with(self, action: Callable[[], list[Value]]) -> None:
        self.arrive(action())

    def arrive(self, values: list[Value] | None = None) -> bool:
        """Ends the path here. It is always True, which is how a statement says that it ended the path."""
        machine, values = self.machine, [] if values is None else values
        if self._mark:
            earlier = self._earlier = self._arrived()
            for cell, old in machine.changes(self._mark).items():
                self._merged[cell] = machine.merge(earlier, self._merged.get(cell, old), cell.value)
            machine.grow(sum(len(variants(value)) for value in self._values + values))
            values = merge_lists(earlier, self._values, values)
        elif machine.path is not self._entry:
            self._earlier = FALSE
            self._merged = {}
            self._truths = {self._entry: TRUE}
        if self._mark or machine.path is not self._entry:
            self._mark, self._last = machine.mark(), machine.path
        self._values = values
        self._count += 1
        machine.waiting += 1
        return True

    def _arrived(self) -> Node:
        return either(self._earlier, self._last.truth(self._truths))

    def close(self) -> bool:
        """Goes on with all the samples that have arrived. True if there are none."""
        if not self._count:
            return True
        machine = self.machine
        machine.waiting -= self._count
        machine.path = self._entry
        if self._mark:
            machine.undo(self._mark)
            for cell, value in self._merged.items():
                machine.write(cell, value)
            if machine.waiting != self._waiting:  # some samples have jumped past this join
                machine.path = self._entry.where(self._arrived())
        return False

    def results(self) -> list[Value]:
        if self.close():
            raise Unreachable
        return self._values
