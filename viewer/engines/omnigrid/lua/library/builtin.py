"""Library functions, and how they read their arguments."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from viewer.engines.omnigrid.lua import operators, tables
from viewer.engines.omnigrid.lua.errors import LuaError, Unsupported
from viewer.engines.omnigrid.lua.machine import Machine
from viewer.engines.omnigrid.lua.numbers import Number, Numeric
from viewer.engines.omnigrid.lua.values import (
    Choice,
    Function,
    LuaTable,
    Plain,
    Ragged,
    Value,
    require_known_text,
    type_name,
)


class _Split(Exception):
    """An argument has several cases. The function, which has had no effect yet, starts again for each."""

    def __init__(self, position: int, cases: Choice | Number) -> None:
        self.position = position
        self.cases = cases


@dataclass(slots=True)
class Arguments:
    """The arguments of a library call.

    Positions count from 0. A function must read all that it needs before it has any effect.
    """

    machine: Machine
    function: str
    values: list[Value]

    def __len__(self) -> int:
        return len(self.values)

    def complaint(self, position: int, cause: str) -> str:
        return f"bad argument #{position + 1} to '{self.function}' ({cause})"

    def error(self, position: int, cause: str) -> LuaError:
        return LuaError(self.complaint(position, cause))

    def mismatch(self, position: int, expected: str) -> LuaError:
        got = type_name(self.plain(position)) if position < len(self) else "no value"
        return self.error(position, f"{expected} expected, got {got}")

    def any(self, position: int) -> Value:
        if position >= len(self):
            raise self.error(position, "value expected")
        return self.values[position]

    def plain(self, position: int) -> Plain:
        """Returns an argument, or nil if it is missing."""
        value = self.values[position] if position < len(self.values) else None
        if isinstance(value, Choice):
            raise _Split(position, value)
        return value

    def known(self, position: int) -> bool | float | str | LuaTable | Function | None:
        value = self.plain(position)
        if isinstance(value, Number):
            raise _Split(position, value)
        return value

    def number(self, position: int) -> Numeric:
        number = operators.read_number(self.machine, self.plain(position))
        if number is None:
            raise self.mismatch(position, "number")
        return number

    def integer(self, position: int) -> Numeric:
        cause = self.complaint(position, "number has no integer representation")
        return operators.require_integer(self.machine, self.number(position), cause)

    def known_integer(self, position: int, default: int | None = None) -> int:
        if default is not None and self.plain(position) is None:
            return default
        value = self.integer(position)
        if isinstance(value, Number):
            raise _Split(position, value)
        return int(value)

    def string(self, position: int, default: str | None = None) -> str:
        value = self.known(position)
        if value is None and default is not None:
            return default
        text = operators.to_text(self.machine, value)
        if not isinstance(text, str):
            raise self.mismatch(position, "string")
        require_known_text(text)
        self.machine.spend(len(text) // 32)
        return text

    def table(self, position: int) -> LuaTable:
        value = self.plain(position)
        if not isinstance(value, LuaTable):
            raise self.mismatch(position, "table")
        return value


Implementation = Callable[[Arguments], list[Value]]


@dataclass(eq=False)
class Builtin(Function):
    """A library function."""

    name: str
    implementation: Implementation
    shortcut: Callable[..., float] | None = None
    """For known numbers: see `known.shortcut`."""

    stack_frames = 40

    def invoke(self, machine: Machine, args: list[Value]) -> list[Value]:
        if isinstance(args, Ragged) and isinstance(args.size, Number):
            use = "the number of arguments"
            return tables.each_integer(
                machine, args.size, use, lambda size: self.invoke(machine, args[:size])
            )
        machine.charge(args)
        try:
            return self.implementation(Arguments(machine, self.name, args))
        except _Split as split:
            position, cases = split.position, split.cases
        again = partial(self._invoke_with, machine, args, position)
        if isinstance(cases, Choice):
            return machine.each(cases, again)
        return tables.each_integer(machine, cases, f"argument #{position + 1} to '{self.name}'", again)

    def _invoke_with(self, machine: Machine, args: list[Value], position: int, value: Plain) -> list[Value]:
        return self.invoke(machine, [*args[:position], value, *args[position + 1 :]])


class Library(dict[str, Value]):
    """A table of library functions, by name."""

    def define(
        self, name: str, shortcut: Callable[..., float] | None = None
    ) -> Callable[[Implementation], Implementation]:
        def register(implementation: Implementation) -> Implementation:
            self[name] = Builtin(name, implementation, shortcut)
            return implementation

        return register

    def refuse(self, prefix: str, names: str) -> None:
        """Defines functions that only the engine has, so that a call is not blamed on the script."""
        for name in names.split():
            self.define(name)(partial(_refuse, prefix + name))


def _refuse(name: str, args: Arguments) -> list[Value]:
    raise Unsupported(f"{name} is not supported")
