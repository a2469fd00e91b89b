"""The script's own functions, and the frames in which they run."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from viewer.compute.graph import FALSE, Node
from viewer.engines.omnigrid.lua.errors import Unreachable
from viewer.engines.omnigrid.lua.machine import Join, Machine, Path
from viewer.engines.omnigrid.lua.values import Cell, Function, Value, first, padded, without_first

if TYPE_CHECKING:
    from viewer.engines.omnigrid.lua.statements import Block

_FRAMES_PER_NESTING = 7


@dataclass(slots=True, eq=False)
class Variable:
    """A declaration in the source, as one function sees it."""

    name: str
    line: int
    slot: int
    scope_depth: int


@dataclass(eq=False)
class Prototype:
    """A function in the source. It is complete once parsed, and shared by all threads."""

    name: str
    line: int
    parameters: list[Variable] = field(default_factory=list)
    captures: list[tuple[int, int]] = field(default_factory=list)
    """For each upvalue, its slot here and in the enclosing function."""
    end_line: int = 0
    slot_count: int = 0
    nesting: int = 0
    body: Block = field(init=False)


class Binding(NamedTuple):
    """One run of a `local` statement."""

    cell: Cell
    path: Path
    failed: Node


Bindings = dict[Variable, list[Binding]]


class Trace:
    """What the script's functions have done, shared by all the closures of one Lua state."""

    def __init__(self) -> None:
        self.calls: Counter[Prototype] = Counter()
        self.first_call: dict[Prototype, Bindings] = {}
        self.running: dict[Prototype, tuple[Path, int]] = {}
        """The path of the innermost call, and how many calls around it began on another path."""
        self.check_result: Callable[[Value], list[Value]] | None = None
        """Sees what the outermost call returns, while the line and the path are still those of the return."""

    def restart(self) -> None:
        self.calls, self.first_call = Counter(), {}


class CallFrame:
    """The variables and jump targets of one call."""

    __slots__ = ("bindings", "cells", "exit", "labels", "loop", "machine", "trace", "varargs")

    loop: Join
    varargs: list[Value]

    def __init__(self, machine: Machine, trace: Trace, slot_count: int) -> None:
        self.machine = machine
        self.trace = trace
        self.cells = [_UNDECLARED] * slot_count
        self.exit = Join(machine)
        self.labels: dict[str, Join] = {}
        self.bindings: Bindings | None = None

    def declare(self, variable: Variable, value: Value) -> Cell:
        cell = self.cells[variable.slot] = Cell(value, self.machine.epoch, variable.name)
        return cell

    def leave(self, results: list[Value], line: int) -> bool:
        if self.machine.call_depth == 1 and self.trace.check_result:
            self.machine.line = line
            results = self.trace.check_result(first(results))
        return self.exit.arrive(results)

    def record(self, variable: Variable, cell: Cell) -> None:
        if self.bindings is None:
            return
        machine = self.machine
        earlier = self.bindings.setdefault(variable, [])
        if (
            earlier
            and earlier[-1].path is machine.path
            and (machine.failed is FALSE or earlier[-1].failed is machine.failed)
        ):
            earlier.pop()
        earlier.append(Binding(cell, machine.path, machine.failed))


_UNDECLARED = Cell(None, 0, "")


class Closure(Function):
    """A function of the script, with its upvalues."""

    def __init__(self, prototype: Prototype, trace: Trace, upvalues: list[tuple[int, Cell]]) -> None:
        self.prototype = prototype
        self.stack_frames = Function.stack_frames + _FRAMES_PER_NESTING * prototype.nesting
        self._trace = trace
        self._upvalues = upvalues

    def invoke(self, machine: Machine, args: list[Value]) -> list[Value]:
        prototype, running = self.prototype, self._trace.running
        outer = running.get(prototype)
        depth = outer[1] + (outer[0] is not machine.path) if outer else 0
        if depth and machine.passes_cap(depth, "the recursion"):
            raise Unreachable
        frame = self._new_frame(machine, args)
        running[prototype] = machine.path, depth
        machine.attempt(lambda: prototype.body.run(frame) or frame.leave([], prototype.end_line))
        if outer:
            running[prototype] = outer
        else:
            del running[prototype]
        return frame.exit.results()

    def _new_frame(self, machine: Machine, args: list[Value]) -> CallFrame:
        prototype, trace = self.prototype, self._trace
        machine.spend(12 + prototype.slot_count)
        frame = CallFrame(machine, trace, prototype.slot_count)
        for slot, cell in self._upvalues:
            frame.cells[slot] = cell
        count = len(prototype.parameters)
        for parameter, value in zip(prototype.parameters, padded(args, count), strict=True):
            frame.declare(parameter, value)
        frame.varargs = without_first(count, args)
        trace.calls[prototype] += 1
        if prototype not in trace.first_call:
            frame.bindings = trace.first_call[prototype] = {}
        return frame
