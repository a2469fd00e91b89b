"""Tables that outlive a call and only remember a function of their key.

    local v = cache[i]
    if v == nil then v = curve(i) cache[i] = v end

Such a table is lowered as if it were empty at the start of each call. That gives the engine's value if

* every store puts the same function of its key, and of nothing else that depends on the sample, and
* the script gives the same graph when any read may find what an earlier call stored.

Where either fails, `NotAMemo` makes the lowering start again with an ordinary table.
"""

from itertools import count
from typing import NamedTuple, cast

from viewer.compute.graph import SCALE_COUNT, Node, Seeds, apply, constant, integer, noise2, substitute, walk
from viewer.compute.jit.ops import Op
from viewer.engines.omnigrid.lua import numbers
from viewer.engines.omnigrid.lua.errors import NotAMemo
from viewer.engines.omnigrid.lua.folding import folded
from viewer.engines.omnigrid.lua.machine import Machine
from viewer.engines.omnigrid.lua.numbers import Number, Numeric
from viewer.engines.omnigrid.lua.values import Cell, LuaTable, Value, is_number

_KEY = Node(Op.X)  # stands for the key; no script can read x


class _Formula(NamedTuple):
    """What is stored at the key `_KEY + offset`."""

    offset: float
    real: Node
    is_integer: Node
    bits: Node | None

    def gives(self, key: float, value: float) -> bool:
        nodes = {_KEY: constant(key - self.offset)}
        for node in walk(filter(None, self[1:])):
            nodes.setdefault(node, folded(node, tuple([nodes[arg] for arg in node.args])))
        expected = numbers.lift(value)
        return (nodes[self.real], nodes[self.is_integer]) == (expected.real, expected.is_integer) and (
            not self.bits or isinstance(value, float) or nodes[self.bits] == integer(int(value))
        )


class Memo:
    """The numeric keys of one such table."""

    def __init__(self, machine: Machine, table: LuaTable) -> None:
        self._machine, self._table = machine, table
        self.line = machine.line
        """Of the first store at a dependent key."""
        self.is_checked = False
        """False in the call that found it, whose earlier reads took it for an ordinary table."""
        self.recalls = False
        """Whether a read may find what an earlier call stored."""
        self._formula: _Formula | None = None
        self._known: list[tuple[float, Value]] = []  # this call's stores at known keys
        self._stored: dict[Node, Numeric] = {}
        self._entries: dict[Node, tuple[Cell, Value]] = {}  # of this call, each with its first value
        self._unknowns = count()

    def read(self, key: Numeric) -> Value:
        return self._entry(key).value

    def store(self, key: Numeric, value: Value) -> None:
        if not is_number(value):
            raise NotAMemo(self.line)
        self._machine.require(numbers.equal(key, key), "table index is NaN")
        if self.is_checked and isinstance(key, Number):
            self._require_formula(key, numbers.lift(value))
        elif self.is_checked and not isinstance(key, Number):
            self._known.append((key, value))
        self._machine.write(self._entry(key), value)
        self._stored[numbers.lift(key).real] = value
        if self.recalls:  # any other key may be equal to this one
            for other, (cell, _) in self._entries.items():
                self._machine.write(cell, self._perhaps_stored(other, cell.value))

    def end_call(self) -> None:
        """Check the entries at known keys, and forget what the call has stored."""
        slots = self._table.slots.items() if self.is_checked else ()
        filled = [(key, slot.value) for key, slot in slots if isinstance(key, int | float)]
        for key, value in [*self._known, *(pair for pair in filled if pair[1] is not None)]:
            self._require_known(key, value)
        for cell, first in self._entries.values():
            cell.put(first)
        self._entries, self._known = {}, []

    def _entry(self, key: Numeric) -> Cell:
        node = numbers.lift(key).real
        if node not in self._entries:
            first = self._perhaps_stored(node, None) if self.recalls else None
            self._entries[node] = Cell(first, 0, "a table"), first
        return self._entries[node][0]

    def _perhaps_stored(self, key: Node, otherwise: Value) -> Value:
        if key not in self._stored:  # it is read but never stored, so a miss has an effect of its own
            raise NotAMemo(self.line)
        unknown = noise2(Seeds(id(self), 0), constant(1), integer(next(self._unknowns)))
        return self._machine.merge(apply(Op.LT, unknown, 0), self._stored[key], otherwise)

    def _require_formula(self, key: Number, value: Number) -> None:
        shift = key.shift if key.shift and key.shift.low == key.shift.high else None
        for node, offset in [(key.real, 0.0), *([(shift.base, shift.low)] if shift else [])]:
            names = {node: _KEY} | ({key.bits: apply(Op.TO_INT, _KEY)} if key.bits and key.is_small else {})
            real, is_integer = (substitute(each, names) for each in (value.real, value.is_integer))
            formula = _Formula(offset, real, is_integer, value.bits and substitute(value.bits, names))
            nodes = list(walk(filter(None, [real, is_integer, formula.bits])))
            self._machine.spend(10 * len(nodes))
            if not key.may_round and not any(each.op in SCALE_COUNT for each in nodes):
                break
        else:
            raise NotAMemo(self.line)
        self._formula = self._formula or formula
        if formula != self._formula:
            raise NotAMemo(self.line)

    def _require_known(self, key: float, value: Value) -> None:
        self._machine.spend(200)
        is_known = isinstance(value, int | float) and not isinstance(value, bool)
        if not (is_known and self._formula and self._formula.gives(key, cast(float, value))):
            raise NotAMemo(self.line)
