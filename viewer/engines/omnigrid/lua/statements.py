"""The statements of the syntax tree, apart from loops."""

from dataclasses import field
from functools import partial

from viewer.compute.graph import FALSE, TRUE
from viewer.engines.omnigrid.lua import tables
from viewer.engines.omnigrid.lua.errors import Unsupported
from viewer.engines.omnigrid.lua.expressions import Expression, Index, Lambda, Name, evaluate_all, syntax
from viewer.engines.omnigrid.lua.functions import CallFrame, Variable
from viewer.engines.omnigrid.lua.machine import Join
from viewer.engines.omnigrid.lua.values import LuaTable, Value, padded, truth_of


@syntax
class Statement:
    """A node of the syntax tree that is run for its effect."""

    def run(self, frame: CallFrame) -> bool:
        """Runs the statement. Returns True if no sample goes on to the next."""
        raise NotImplementedError


@syntax
class Block(Statement):
    """A series of statements."""

    steps: list[tuple[Statement, int, int]] = field(default_factory=list)
    """Each statement with its line and its cost, which is its tokens outside inner blocks."""

    def run(self, frame: CallFrame) -> bool:
        machine = frame.machine
        for statement, machine.line, cost in self.steps:
            machine.spend(cost)
            if statement.run(frame):
                return True
        return False

    def run_to(self, frame: CallFrame, join: Join) -> None:
        if not self.run(frame):
            join.arrive()


@syntax
class Labelled(Statement):
    """A block's statements, cut at its labels. The first part has the label ""."""

    parts: dict[str, Block]

    def run(self, frame: CallFrame) -> bool:
        machine, outer_labels = frame.machine, frame.labels
        entry, end = machine.path, Join(machine)
        names = list(self.parts)
        labels = frame.labels = outer_labels | {name: Join(machine, entry) for name in names}
        following: int | None = 0
        last_path, rounds = entry, 0
        labels[""].arrive()
        while following is not None:
            position, name = following, names[following]
            labels[name].close()
            labels[name] = Join(machine, entry)
            machine.spend(20 + len(names))
            machine.attempt(partial(self._run_part, frame, names, position, end))
            reached = [number for number, label in enumerate(names) if labels[label].is_reached]
            # Going back to the latest label first keeps the locals that were declared before it.
            following = next((number for number in reached if number > position), max(reached, default=None))
            if following is not None and following <= position and machine.path is not last_path:
                last_path, rounds = machine.path, rounds + 1
                if rounds > machine.rounds:
                    self._abandon(frame, [labels[names[number]] for number in reached], rounds)
                    break
        frame.labels = outer_labels
        return end.close()

    def _run_part(self, frame: CallFrame, names: list[str], position: int, end: Join) -> None:
        if not self.parts[names[position]].run(frame):
            (frame.labels[names[position + 1]] if position + 1 < len(names) else end).arrive()

    @staticmethod
    def _abandon(frame: CallFrame, joins: list[Join], rounds: int) -> None:
        for join in joins:
            join.close()
            frame.machine.passes_cap(rounds, "the loop")


@syntax
class Goto(Statement):
    """A `goto` statement."""

    label: str

    def run(self, frame: CallFrame) -> bool:
        return frame.labels[self.label].arrive()


class Break(Statement):
    """A `break` statement."""

    def run(self, frame: CallFrame) -> bool:
        return frame.loop.arrive()


@syntax
class Return(Statement):
    """A `return` statement."""

    results: list[Expression]
    line: int

    def run(self, frame: CallFrame) -> bool:
        return frame.leave(evaluate_all(self.results, frame), self.line)


@syntax
class Evaluate(Statement):
    """A call whose results are dropped."""

    call: Expression

    def run(self, frame: CallFrame) -> bool:
        self.call.values(frame)
        return False


@syntax
class Declare(Statement):
    """A `local` statement."""

    variables: list[Variable]
    initial: list[Expression]
    closes: bool

    def run(self, frame: CallFrame) -> bool:
        if self.closes:
            raise Unsupported("a <close> variable is not supported")
        values = padded(evaluate_all(self.initial, frame), len(self.variables))
        for variable, value in zip(self.variables, values, strict=True):
            frame.record(variable, frame.declare(variable, value))
        return False


@syntax
class DeclareFunction(Statement):
    """A `local function` statement."""

    variable: Variable
    function: Lambda

    def run(self, frame: CallFrame) -> bool:
        cell = frame.declare(self.variable, None)
        cell.put(self.function.value(frame))
        return False


@syntax
class Assign(Statement):
    """An assignment."""

    places: list[Expression]
    sources: list[Expression]
    line: int

    def run(self, frame: CallFrame) -> bool:
        if len(self.places) == len(self.sources) == 1:
            place = self.places[0]
            self._store(frame, place, _address(frame, place), self.sources[0].value(frame))
            return False
        addresses = [_address(frame, place) for place in self.places]
        values = padded(evaluate_all(self.sources, frame), len(self.places))
        for place, address, value in reversed(list(zip(self.places, addresses, values, strict=True))):
            self._store(frame, place, address, value)
        return False

    def _store(self, frame: CallFrame, place: Expression, address: tuple[Value, Value], value: Value) -> None:
        machine, (target, key) = frame.machine, address
        machine.line = self.line
        if isinstance(place, Name):
            machine.write(frame.cells[place.variable.slot], value)
        elif (
            type(target) is LuaTable
            and target.metatable.value is None
            and target.memo is None
            and (type(key) is int or type(key) is str)
        ):
            machine.write(target.slot(key), value)
        elif isinstance(place, Index):
            machine.spend(10)
            tables.assign(machine, target, key, value, place.target.label)


def _address(frame: CallFrame, place: Expression) -> tuple[Value, Value]:
    return (place.target.value(frame), place.key.value(frame)) if isinstance(place, Index) else (None, None)


@syntax
class If(Statement):
    """An `if` statement, with its `elseif` and `else` arms."""

    clauses: list[tuple[Expression, Block]]
    """An `else` is a clause whose condition is true."""

    def run(self, frame: CallFrame) -> bool:
        for position, (condition, block) in enumerate(self.clauses):
            value = condition.value(frame)
            holds = truth_of(value)
            if holds is TRUE:
                return block.run(frame)
            if holds is not FALSE:
                join = Join(frame.machine)
                frame.machine.attempt(partial(self._branch, frame, join, position, value))
                return join.close()
        return False

    def _branch(self, frame: CallFrame, join: Join, start: int, start_value: Value) -> None:
        for position, (condition, block) in enumerate(self.clauses[start:]):
            value = condition.value(frame) if position else start_value
            if frame.machine.divert(truth_of(value), partial(block.run_to, frame, join)):
                return
        join.arrive()
