"""Lua values as the lowering sees them, and how two of them merge after a dependent branch.

A known value is the Python one: None, bool, int, float, or a str with one character for each byte.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import reduce
from typing import TYPE_CHECKING, Self, TypeAlias, TypeGuard

from viewer.compute.graph import FALSE, TRUE, Node, negation
from viewer.compute.jit.ops import Op
from viewer.engines.omnigrid.lua import known, limits, numbers
from viewer.engines.omnigrid.lua.errors import Unsupported
from viewer.engines.omnigrid.lua.logic import both, either, pick
from viewer.engines.omnigrid.lua.numbers import Number, Numeric

if TYPE_CHECKING:
    from viewer.engines.omnigrid.lua.machine import Machine
    from viewer.engines.omnigrid.lua.memos import Memo


class Cell:
    """A variable. Only `Machine.write` may change it, so that branches can be undone."""

    __slots__ = ("born", "name", "value")

    def __init__(self, value: Value, born: int, name: object) -> None:
        self.value = value
        self.born = born
        self.name = name

    def put(self, value: Value) -> None:
        self.value = value


class Slot(Cell):
    """A table's entry, named by its key. It stays, holding nil, when the entry is removed."""

    __slots__ = ("table",)

    def __init__(self, table: LuaTable, key: Key) -> None:
        self.value = None
        self.born = table.born
        self.name = key
        self.table = table

    def put(self, value: Value) -> None:
        self.value = value
        key, table = self.name, self.table
        if type(key) is int and key > 0:
            if key > table.top and value is not None:
                table.top = key
            if key <= table.solid and may_be_nil(value):
                table.solid = key - 1


class LuaTable:
    """A Lua table, whose entries may depend on the sample."""

    __slots__ = ("born", "is_hashed", "listed", "memo", "metatable", "slots", "solid", "top")

    def __init__(self, born: int) -> None:
        self.born = born
        self.slots: dict[Key, Slot] = {}
        self.metatable = Cell(None, born, "a metatable")
        self.is_hashed = False  # its constructor had keys, so Lua may not keep even 1, 2, 3 in order
        self.listed = 0  # how many items its constructor listed, until a new key may have resized it
        self.memo: Memo | None = None  # takes over its numeric keys
        self.solid = 0  # entries 1 to this are not nil at any sample
        self.top = 0  # entries above this are nil at every sample

    def get(self, key: Key) -> Value:
        slot = self.slots.get(key)
        return None if slot is None else slot.value

    def slot(self, key: Key) -> Slot:
        slot = self.slots.get(key)
        if slot is None:
            slot = self.slots[key] = Slot(self, key)
            self.listed = 0
        return slot

    def fill(self, entries: Iterable[tuple[Key, Value]]) -> LuaTable:
        """Sets the entries of a table that has just been made."""
        for key, value in entries:
            slot = self.slots[key] = Slot(self, key)
            slot.put(value)
        return self


class Function:
    """A value that can be called."""

    __slots__ = ()

    stack_frames = 12
    """At most how many Python frames lie between its call and a call that it makes."""

    def invoke(self, machine: Machine, args: list[Value]) -> list[Value]:
        raise NotImplementedError


class UnknownText(str):
    """A string whose bytes are not known, such as a dependent float written out or a table's address.

    It may be joined, printed and raised, but not looked into. Its own text is a sketch for messages.
    """

    __slots__ = ()

    LIMIT = (
        "the script reads the characters of text that Seamscope cannot know, such as tostring of a noise "
        "value or of a table, or an error message; compare or round the number itself instead"
    )

    def __new__(cls, sketch: str = "?") -> Self:
        return super().__new__(cls, sketch)


class NumberText(UnknownText):
    """A dependent number written out and nothing else, so that it can be read back."""

    number: Numeric | None
    """None for "inf" and "nan", which Lua does not read."""

    @classmethod
    def of(cls, number: Numeric | None) -> NumberText:
        text = cls()
        text.number = number
        return text


def number_text(number: Numeric) -> Value:
    """Writes a dependent number as text. Lua keeps 14 digits of a float, and this keeps them all."""
    return merge(numbers.is_finite(number), NumberText.of(number), NumberText.of(None))


def require_known_text(*values: Value) -> None:
    if any(isinstance(value, UnknownText) for value in values):
        raise Unsupported(UnknownText.LIMIT)


@dataclass(slots=True, eq=False)
class Choice:
    """One of several values, each where its truth holds. At most one is a number, and none is a Choice."""

    variants: list[tuple[Node, Plain]]
    selector: Node | None = None
    """The index of the variant that holds, where a look-up has given it."""


Plain: TypeAlias = bool | int | float | str | Number | LuaTable | Function | None
Value: TypeAlias = Plain | Choice
Key: TypeAlias = int | float | str | LuaTable | Function | tuple[bool]
"""A boolean key is wrapped, because to Python True is 1."""


class Ragged(list[Value]):
    """Results or arguments whose number depends on the sample. They are padded with nil."""

    def __init__(self, values: Iterable[Value], size: Numeric) -> None:
        super().__init__(values)
        self.size = size


def require_short_list(length: int) -> None:
    if length > limits.LIST_LENGTH:
        raise Unsupported(f"a list has more than {limits.LIST_LENGTH:,} values")


def size_of(values: list[Value]) -> Numeric:
    return values.size if isinstance(values, Ragged) else len(values)


def joined(head: list[Value], tail: list[Value]) -> list[Value]:
    if isinstance(tail, Ragged):
        return Ragged(head + tail, numbers.add(tail.size, len(head)))
    return head + tail


def without_first(count: int, values: list[Value]) -> list[Value]:
    if isinstance(values, Ragged):
        return Ragged(values[count:], numbers.extreme(Op.MAX, numbers.add(values.size, -count), 0))
    return values[count:]


def padded(values: list[Value], count: int) -> list[Value]:
    return values if len(values) == count else values[:count] + [None] * (count - len(values))


def first(values: list[Value]) -> Value:
    return values[0] if values else None


def is_number(value: Value) -> TypeGuard[Numeric]:
    return type(value) in (float, int, Number)


def to_number(value: Plain) -> Numeric | None:
    if isinstance(value, NumberText):
        return value.number
    if isinstance(value, str):
        require_known_text(value)
        return known.parse_number(value)
    return value if is_number(value) else None


def type_name(value: Plain) -> str:
    if isinstance(value, Function):
        return "function"
    if isinstance(value, str):
        return "string"
    return {type(None): "nil", bool: "boolean", LuaTable: "table"}.get(type(value), "number")


def to_key(value: bool | float | str | LuaTable | Function) -> Key:
    if isinstance(value, bool):
        return (value,)
    if isinstance(value, float) and (whole := known.exact_integer(value)) is not None:
        return whole
    require_known_text(value)
    return value


def from_key(key: Key) -> Plain:
    return key[0] if isinstance(key, tuple) else key


def variants(value: Value) -> list[tuple[Node, Plain]]:
    return value.variants if isinstance(value, Choice) else [(TRUE, value)]


def where(value: Value, test: Callable[[Plain], bool]) -> Node:
    """The truth of a test of the value's variants."""
    passed: list[Node] = []
    failed: list[Node] = []
    for guard, variant in variants(value):
        (passed if test(variant) else failed).append(guard)
    if len(failed) < len(passed):
        return negation(reduce(either, failed, FALSE))
    return reduce(either, passed, FALSE)


def narrowed(value: Value, test: Callable[[Plain], bool]) -> Value:
    """The value as seen by the samples at which it passes the test."""
    if not isinstance(value, Choice):
        return value
    return _from_variants([pair for pair in value.variants if test(pair[1])])


def is_true(value: Plain) -> bool:
    return value is not None and value is not False


def is_present(value: Plain) -> bool:
    return value is not None


def may_be_nil(value: Value) -> bool:
    return value is None or (isinstance(value, Choice) and any(v is None for _, v in value.variants))


def truth_of(value: Value) -> Node:
    if isinstance(value, Choice):
        return where(value, is_true)
    return FALSE if value is None or value is False else TRUE


def boolean(holds: Node) -> Value:
    if holds is TRUE or holds is FALSE:
        return holds is TRUE
    return Choice([(holds, True), (negation(holds), False)])


def identical(a: Value, b: Value) -> bool:
    if a is b:
        return True
    if isinstance(a, float) and isinstance(b, float):
        return a == b and math.copysign(1, a) == math.copysign(1, b)
    if isinstance(a, NumberText) and isinstance(b, NumberText):
        return identical(a.number, b.number)
    return type(a) is type(b) and a == b


def _kind(value: Plain) -> object:
    if isinstance(value, NumberText):
        return NumberText, value.number is None
    if isinstance(value, UnknownText):
        return UnknownText
    return Number if is_number(value) else value


def _from_variants(pairs: list[tuple[Node, Plain]]) -> Value:
    possible = [pair for pair in pairs if pair[0] is not FALSE]
    if len(possible) == 2:  # the second truth then costs one instruction, and is seen to oppose the first
        possible[1] = negation(possible[0][0]), possible[1][1]
        if possible[1][0] is FALSE:
            return possible[0][1]
    if len(possible) > 1:
        return Choice(possible)
    return possible[0][1] if possible else None


def _merge_alike(condition: Node, a: Plain, b: Plain) -> Plain:
    if is_number(a) and is_number(b) and not identical(a, b):
        return numbers.merge(condition, a, b)
    if isinstance(a, NumberText) and isinstance(b, NumberText):
        return NumberText.of(to_number(_merge_alike(condition, a.number, b.number)))
    return a


def merge(condition: Node, if_true: Value, if_false: Value) -> Value:
    if condition is TRUE or identical(if_true, if_false):
        return if_true
    if condition is FALSE:
        return if_false
    if is_number(if_true) and is_number(if_false):
        return numbers.merge(condition, if_true, if_false)
    others = {_kind(value): (guard, value) for guard, value in variants(if_false)}
    pairs = []
    for guard, value in variants(if_true):
        other_guard, other = others.pop(_kind(value), (FALSE, value))
        pairs.append((pick(condition, guard, other_guard), _merge_alike(condition, value, other)))
    pairs += [(pick(condition, FALSE, guard), value) for guard, value in others.values()]
    return _from_variants(pairs)


def merge_lists(condition: Node, if_true: list[Value], if_false: list[Value]) -> list[Value]:
    count = max(len(if_true), len(if_false))
    values = [
        merge(condition, a, b) for a, b in zip(padded(if_true, count), padded(if_false, count), strict=True)
    ]
    sizes = size_of(if_true), size_of(if_false)
    return values if sizes == (count, count) else Ragged(values, numbers.merge(condition, *sizes))


def choose(options: Iterable[tuple[Node, Value]]) -> Value:
    """Merges many values in linear time. Exactly one of their truths holds at each sample."""
    kinds: dict[object, list[tuple[Node, Plain]]] = {}
    for condition, option in options:
        for guard, value in variants(option):
            kinds.setdefault(_kind(value), []).append((both(condition, guard), value))
    pairs = []
    for alike in kinds.values():
        merged = alike[0][1]
        for guard, value in alike[1:]:
            merged = _merge_alike(guard, value, merged)
        pairs.append((reduce(either, (guard for guard, _ in alike)) if len(kinds) > 1 else TRUE, merged))
    return _from_variants(pairs)
