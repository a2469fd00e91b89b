"""Loops, which are unrolled. The samples that leave in each round arrive at the loop's join."""

import math
from collections.abc import Iterator
from functools import partial
from itertools import count

from viewer.compute.graph import FALSE, TRUE, Node, negation
from viewer.engines.omnigrid.lua import limits, numbers, tables
from viewer.engines.omnigrid.lua.calls import call
from viewer.engines.omnigrid.lua.errors import LuaError
from viewer.engines.omnigrid.lua.expressions import Expression, evaluate_all, syntax
from viewer.engines.omnigrid.lua.functions import CallFrame, Variable
from viewer.engines.omnigrid.lua.known import MAX_INTEGER, MIN_INTEGER
from viewer.engines.omnigrid.lua.library.base import NEXT
from viewer.engines.omnigrid.lua.logic import both, pick
from viewer.engines.omnigrid.lua.machine import Join
from viewer.engines.omnigrid.lua.numbers import Number, Numeric
from viewer.engines.omnigrid.lua.statements import Block, Statement
from viewer.engines.omnigrid.lua.values import (
    LuaTable,
    Plain,
    Value,
    is_number,
    is_present,
    narrowed,
    padded,
    to_number,
    truth_of,
    where,
)


@syntax
class Loop(Statement):
    """A statement that repeats its body."""

    body: Block
    line: int
    cost: int
    """Of the loop's own work in each round."""

    def rounds(self, frame: CallFrame) -> Iterator[bool]:
        """Runs the loop until no sample is left in it, or the rest have arrived at `frame.loop`.

        It yields between rounds: True if the loop has a known end that is near enough to need no cap.
        """
        raise NotImplementedError

    def run(self, frame: CallFrame) -> bool:
        outer = getattr(frame, "loop", frame.exit)
        join = frame.loop = Join(frame.machine)
        frame.machine.attempt(partial(self._unroll, frame))
        frame.loop = outer
        return join.close()

    def _unroll(self, frame: CallFrame) -> None:
        machine = frame.machine
        path, dependent_rounds = machine.path, 0
        for is_counted in self.rounds(frame):
            machine.line = self.line
            machine.spend(self.cost)
            if machine.path is not path and not is_counted:
                path, dependent_rounds = machine.path, dependent_rounds + 1
                if machine.passes_cap(dependent_rounds, "the loop"):
                    return


def _leave_unless(frame: CallFrame, stays: Node) -> bool:
    """Ends the loop for the samples that fail a condition. Returns whether all have left."""
    machine = frame.machine
    if machine.decide(stays) is TRUE:
        machine.path = machine.path.where(stays)  # a test that repeats itself still counts towards the cap
        return False
    return machine.divert(negation(stays), frame.loop.arrive)


@syntax
class While(Loop):
    """A `while` loop."""

    condition: Expression

    def rounds(self, frame: CallFrame) -> Iterator[bool]:
        while not _leave_unless(frame, truth_of(self.condition.value(frame))):
            yield False
            if self.body.run(frame):
                return


@syntax
class Repeat(Loop):
    """A `repeat` loop.

    The parser ends the body with `if condition then break end`, where its locals are still in scope.
    """

    def rounds(self, frame: CallFrame) -> Iterator[bool]:
        while not self.body.run(frame):
            yield False


@syntax
class NumericFor(Loop):
    """A `for` loop over a range of numbers."""

    variable: Variable
    controls: list[Expression]
    """Start, limit and step."""

    def rounds(self, frame: CallFrame) -> Iterator[bool]:
        machine = frame.machine
        values = [control.value(frame) for control in self.controls]
        machine.line = self.line
        start, limit, step = filter(is_number, machine.each_of(values, _control_numbers))
        machine.require(negation(numbers.equal(step, 0)), "'for' step is zero")
        for counter, is_counted in _counters(frame, start, limit, step):
            yield is_counted
            frame.declare(self.variable, counter)
            if self.body.run(frame):
                return


def _control_numbers(values: list[Plain]) -> list[Value]:
    converted: list[Value] = []
    for value, role in zip(values, ("initial value", "limit", "step"), strict=True):
        number = to_number(value)
        if number is None:
            raise LuaError(f"'for' {role} must be a number")
        converted.append(numbers.to_float(number) if isinstance(value, str) else number)
    return converted


def _counters(
    frame: CallFrame, start: Numeric, limit: Numeric, step: Numeric
) -> Iterator[tuple[Numeric, bool]]:
    if isinstance(start, int) and isinstance(step, int) and not isinstance(limit, Number):
        last = MIN_INTEGER - 1 if limit != limit else min(max(limit, MIN_INTEGER - 1), MAX_INTEGER + 1)
        stop = min(math.floor(last), MAX_INTEGER) + 1 if step > 0 else max(math.ceil(last), MIN_INTEGER) - 1
        is_counted = (stop - start) // step <= limits.COUNTED_ROUNDS
        yield from ((counter, is_counted) for counter in range(start, stop, step))
        frame.loop.arrive()
        return
    integers, rising = both(numbers.is_integer(start), numbers.is_integer(step)), numbers.less(0, step)
    counter = start if integers is TRUE else numbers.to_float(start)
    if integers is not TRUE and integers is not FALSE:
        counter = numbers.merge(integers, start, counter)
    for number in count():
        frame.machine.charge((counter, limit, step))
        frame.machine.spend(20)
        stays = pick(rising, numbers.less_or_equal(counter, limit), numbers.less_or_equal(limit, counter))
        if number == 0:  # with a NaN, a loop over floats runs once
            beyond = pick(rising, numbers.less(limit, counter), numbers.less(counter, limit))
            stays = pick(integers, stays, negation(beyond))
        if _leave_unless(frame, stays):
            return
        yield counter, False
        counter = numbers.add(counter, step)


@syntax
class GenericFor(Loop):
    """A `for ... in` loop."""

    variables: list[Variable]
    controls: list[Expression]

    def rounds(self, frame: CallFrame) -> Iterator[bool]:
        machine = frame.machine
        iterator, state, control = padded(evaluate_all(self.controls, frame), 3)
        if iterator is NEXT and isinstance(state, LuaTable) and control is None:
            yield from self._entries(frame, state)
            return
        is_counted = isinstance(state, LuaTable) and state.metatable.value is None
        for number in count(1):
            machine.line = self.line
            control, *others = call(machine, iterator, [state, control], " (for iterator)") or [None]
            if _leave_unless(frame, where(control, is_present)):
                return
            control = narrowed(control, is_present)
            yield is_counted and isinstance(state, LuaTable) and number <= state.top
            if self._round(frame, [control, *others]):
                return

    def _entries(self, frame: CallFrame, table: LuaTable) -> Iterator[bool]:
        """Lists a table's entries.

        Keeps each key known, where calls of `next` would merge it with the keys after it.
        """
        machine = frame.machine
        for key in tables.keys_in_order(machine, table):
            yield True
            value, end = tables.raw_get(machine, table, key), Join(machine)
            if not machine.divert(where(value, is_present), partial(self._entry, frame, key, value, end)):
                end.arrive()
            if end.close():
                return
        frame.loop.arrive()

    def _entry(self, frame: CallFrame, key: Value, value: Value, end: Join) -> None:
        frame.machine.spend(30)
        if not self._round(frame, [key, narrowed(value, is_present)]):
            end.arrive()

    def _round(self, frame: CallFrame, values: list[Value]) -> bool:
        for variable, value in zip(self.variables, padded(values, len(self.variables)), strict=True):
            frame.declare(variable, value)
        return self.body.run(frame)
