"""The expressions of the syntax tree. Each evaluates itself in a frame."""

from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar, dataclass_transform

from viewer.compute.graph import FALSE, TRUE, negation
from viewer.core.problems import file_name
from viewer.engines.omnigrid.lua import operators, tables
from viewer.engines.omnigrid.lua.calls import call
from viewer.engines.omnigrid.lua.functions import CallFrame, Closure, Prototype, Variable
from viewer.engines.omnigrid.lua.known import OPERATOR_SHORTCUTS, shortcut
from viewer.engines.omnigrid.lua.library.builtin import Builtin
from viewer.engines.omnigrid.lua.values import (
    LuaTable,
    Value,
    first,
    is_true,
    joined,
    narrowed,
    require_short_list,
    truth_of,
)

T = TypeVar("T")


@dataclass_transform(field_specifiers=(field,))
def syntax(kind: type[T]) -> type[T]:
    """A node of the tree. Each method that a dataclass generates adds to the start-up time."""
    return dataclass(slots=True, eq=False, repr=False)(kind)


@syntax
class Expression:
    """A node of the syntax tree that has a value."""

    start: int = field(default=0, init=False)
    stop: int = field(default=0, init=False)
    """The characters that spell it. Both are 0 if it is only implied, as the step of a `for` can be."""

    @property
    def label(self) -> str:
        """What to call the value in a message, such as " (global 'x')"."""
        return ""

    def value(self, frame: CallFrame) -> Value:
        return first(self.values(frame))

    def values(self, frame: CallFrame) -> list[Value]:
        return [self.value(frame)]


def evaluate_all(expressions: list[Expression], frame: CallFrame) -> list[Value]:
    """Evaluates a list of expressions. Only the last gives all its values."""
    if len(expressions) < 2:
        return expressions[0].values(frame) if expressions else []
    values = joined([each.value(frame) for each in expressions[:-1]], expressions[-1].values(frame))
    require_short_list(len(values))
    return values


@syntax
class Literal(Expression):
    """A number, a string, a boolean or nil."""

    constant: Value

    def value(self, frame: CallFrame) -> Value:
        return self.constant


@syntax
class Varargs(Expression):
    """The expression `...`."""

    def values(self, frame: CallFrame) -> list[Value]:
        frame.machine.spend(len(frame.varargs) // 8)
        return frame.varargs


@syntax
class Parenthesised(Expression):
    """An expression in brackets, which gives only its first value."""

    inner: Expression

    def value(self, frame: CallFrame) -> Value:
        return self.inner.value(frame)


@syntax
class Name(Expression):
    """A local or an upvalue. A global is an `Index` of `_ENV`."""

    variable: Variable

    @property
    def label(self) -> str:
        return f" (local '{self.variable.name}')"

    def value(self, frame: CallFrame) -> Value:
        return frame.cells[self.variable.slot].value


@syntax
class Index(Expression):
    """The expression `table[key]` or `table.key`."""

    target: Expression
    key: Expression
    line: int

    @property
    def name(self) -> str:
        """Its key, if that is a literal string."""
        key = self.key
        return key.constant if isinstance(key, Literal) and isinstance(key.constant, str) else ""

    @property
    def is_global(self) -> bool:
        return isinstance(self.target, Name) and self.target.variable.name == "_ENV"

    @property
    def label(self) -> str:
        return self.name and f" ({'global' if self.is_global else 'field'} '{file_name(self.name)[:40]}')"

    def value(self, frame: CallFrame) -> Value:
        target, key = self.target.value(frame), self.key.value(frame)
        if type(target) is LuaTable and (type(key) is str or type(key) is int):
            slot = target.slots.get(key)
            if target.metatable.value is None and target.memo is None:
                return None if slot is None else slot.value
        frame.machine.line = self.line
        frame.machine.spend(20)
        return tables.index(frame.machine, target, key, self.target.label)


@syntax
class Call(Expression):
    """A call of a function or a method."""

    target: Expression
    method: str | None
    arguments: list[Expression]
    line: int
    callee_label: str

    def values(self, frame: CallFrame) -> list[Value]:
        machine, target = frame.machine, self.target.value(frame)
        if self.method is None:
            callee, args = target, evaluate_all(self.arguments, frame)
        else:
            machine.line = self.line
            callee = tables.index(machine, target, self.method, self.target.label)
            args = joined([target], evaluate_all(self.arguments, frame))
        if (
            type(callee) is Builtin
            and type(args) is list
            and (result := shortcut(callee.shortcut, args)) is not None
        ):
            return [result]
        machine.line = self.line
        return call(machine, callee, args, self.callee_label)


@syntax
class Lambda(Expression):
    """A function definition."""

    prototype: Prototype

    def value(self, frame: CallFrame) -> Value:
        upvalues = [(inner, frame.cells[outer]) for inner, outer in self.prototype.captures]
        frame.machine.spend(4 + len(upvalues))
        return Closure(self.prototype, frame.trace, upvalues)


@syntax
class Constructor(Expression):
    """A table constructor."""

    fields: list[tuple[Expression | None, Expression]]
    """A listed item has no key."""

    def value(self, frame: CallFrame) -> Value:
        machine = frame.machine
        table = LuaTable(machine.epoch)
        items: list[Value] = []
        for number, (key, item) in enumerate(self.fields, 1):
            if key is not None:
                table.is_hashed = True
                tables.assign(machine, table, key.value(frame), item.value(frame))
            elif number < len(self.fields):
                items.append(item.value(frame))
            else:
                items += item.values(frame)
        machine.spend(10 + 4 * len(items))
        for position, value in enumerate(items, 1):
            machine.write(table.slot(position), value)
        table.listed = len(items)
        return table


@syntax
class Unary(Expression):
    """An operator with one operand."""

    symbol: str
    operand: Expression
    line: int

    def value(self, frame: CallFrame) -> Value:
        value = self.operand.value(frame)
        if self.symbol == "-" and type(value) is float:
            return -value
        frame.machine.line = self.line
        frame.machine.spend(6)
        return operators.unary(frame.machine, self.symbol, value, self.operand.label)


class Link(NamedTuple):
    """One operator of a `Chain`, with its right operand."""

    symbol: str
    operand: Expression
    line: int


@syntax
class Chain(Expression):
    """Binary operators that apply from left to right. It is flat, so that a long sum needs no deep stack."""

    head: Expression
    links: list[Link]

    def value(self, frame: CallFrame) -> Value:
        left = self.head.value(frame)
        for link in self.links:
            symbol, operand, line = link
            if symbol == "and" or symbol == "or":
                left = _short_circuit(frame, left, link)
                continue
            right = operand.value(frame)
            if (result := shortcut(OPERATOR_SHORTCUTS.get(symbol), (left, right))) is not None:
                left = result
                continue
            frame.machine.line = line
            labels = self.head.label if link is self.links[0] else "", operand.label
            left = operators.binary(frame.machine, symbol, left, right, labels)
        return left


def _short_circuit(frame: CallFrame, left: Value, link: Link) -> Value:
    stops_if = link.symbol == "or"
    stops = truth_of(left) if stops_if else negation(truth_of(left))
    if stops is TRUE:
        return left
    if stops is FALSE:
        return link.operand.value(frame)
    kept = narrowed(left, lambda variant: is_true(variant) == stops_if)
    if stops_if:
        return frame.machine.cases([(stops, lambda: [kept]), (TRUE, lambda: [link.operand.value(frame)])])[0]
    return frame.machine.cases(
        [(negation(stops), lambda: [link.operand.value(frame)]), (TRUE, lambda: [kept])]
    )[0]
