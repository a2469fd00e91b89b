"""Refuses a field whose value depends on the samples that were computed before it.

A function that changes what outlives its call is called again, for the same sample and for others, and must
give the same graph. Whatever keeps changing from call to call is first replaced by an unknown, so a scratch
variable or a cache of constants passes, while a counter that acts only on its hundredth call does not.
A list that each call empties is tried at every length that it can be left with. `memos` has the last case.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import product

from viewer.compute.graph import Node, Seeds, constant, integer, noise2
from viewer.core.problems import InputError
from viewer.engines.omnigrid.lua import limits, numbers, spans
from viewer.engines.omnigrid.lua.errors import NotAMemo, TooLarge, Unsupported
from viewer.engines.omnigrid.lua.machine import Machine
from viewer.engines.omnigrid.lua.numbers import Number
from viewer.engines.omnigrid.lua.state import FieldState
from viewer.engines.omnigrid.lua.tables import raw_length
from viewer.engines.omnigrid.lua.values import (
    Cell,
    Choice,
    LuaTable,
    NumberText,
    Plain,
    Slot,
    Value,
    is_number,
    is_present,
    may_be_nil,
    merge,
    narrowed,
    variants,
)

KEEPS_STATE = (
    "the script keeps state between calls in {}, so its value may depend on the order of the samples; "
    "make it a local of the function"
)
_ATTEMPTS = 4
_MOST_SHAPES = 1024  # combinations of the lengths of scratch lists

Sampler = Callable[[Seeds], Node]
"""Calls the field's function once."""


def require_memos(state: FieldState, seeds: Seeds, value: Node) -> None:
    """Raise `NotAMemo` unless the call that gave `value` gives it whatever its memos hold."""
    for memo in state.memos:
        state.machine.undo(state.loaded)
        memo.recalls = True
        if state.sample(seeds) != value:
            raise NotAMemo(memo.line)
        memo.recalls = False


def require_pure(state: FieldState, seeds: Seeds, value: Node) -> list[LuaTable]:
    """Raise an error if a call depends on earlier ones. Return the lists that must be left without gaps.

    `value` is the result of the one call since the script was loaded.
    """
    machine = state.machine
    changed = machine.changes(state.loaded)
    restless: dict[Cell, None] = {}
    # The first call went through, so an error is the work of what it left behind.
    with suppress(InputError, TooLarge):
        if not changed or _is_pure(state, state.sample, seeds, value, restless):
            return []
    with suppress(InputError, TooLarge, Unsupported):
        if lists := _emptied_lists(state, seeds, value):
            return lists
    culprit = next(iter(restless or changed))
    what = f"'{culprit.name[:40]}'" if isinstance(culprit.name, str) else "a table"
    raise InputError(KEEPS_STATE.format(what), line=machine.written_at.get(culprit, state.line))


def _elsewhere(seeds: Seeds, number: int) -> Seeds:
    """Noise with other seeds stands for the noise at another position."""
    return seeds._replace(world=(seeds.world + number) % 2**64)


def _is_pure(
    state: FieldState, sample: Sampler, seeds: Seeds, value: Node, restless: dict[Cell, None]
) -> bool:
    """Whether earlier calls make no difference. `restless` collects the cells that keep changing."""
    machine = state.machine
    machine.undo(state.loaded)
    sample(_elsewhere(seeds, -1))
    if sample(seeds) != value:
        return False
    for attempt in range(1, _ATTEMPTS + 1):
        elsewhere = _elsewhere(seeds, attempt)
        count = len(restless)
        for visits in ([elsewhere], []):
            mark = machine.mark()
            for other in visits:
                sample(other)
            for number, cell in enumerate(restless):
                machine.write(cell, _unknown(cell.value, elsewhere, number))
            again = sample(seeds)
            changes = machine.changes(mark).items()
            restless.update(
                (cell, None)
                for cell, old in changes
                if _options(machine, old) != _options(machine, cell.value)
            )
            if again != value:
                return False
        if len(restless) == count:
            return True
    return False


def _emptied_lists(state: FieldState, seeds: Seeds, value: Node) -> list[LuaTable]:
    """The lists whose length depends on the sample, if the call is pure whatever their lengths are."""
    machine = state.machine
    machine.undo(state.loaded)
    state.sample(_elsewhere(seeds, -1))
    slots = (
        cell for cell in machine.changes(state.loaded) if isinstance(cell, Slot) and type(cell.name) is int
    )
    lists = list(
        {slot.table: None for slot in slots if isinstance(slot.value, Choice) and may_be_nil(slot.value)}
    )
    lengths = {table: numbers.lift(raw_length(machine, table)) for table in lists}
    items = {table: [narrowed(table.get(n + 1), is_present) for n in range(table.top)] for table in lists}
    # Lists that are filled together have one length.
    cases = {length.real: range(length.bounds[1], length.bounds[0] - 1, -1) for length in lengths.values()}
    if not lists or math.prod(map(len, cases.values())) > _MOST_SHAPES:
        return []

    def sample_after(shape: tuple[int, ...], seeds: Seeds) -> Node:
        for table in lists:
            length = shape[list(cases).index(lengths[table].real)]
            for number, item in enumerate(items[table], 1):
                machine.write(table.slot(number), item if number <= length else None)
        result = state.sample(seeds)
        if any(table.get(len(items[table]) + 1) is not None for table in lists):
            raise TooLarge("the list grows from call to call")
        return result

    longest, *others = product(*cases.values())
    restless: dict[Cell, None] = {}
    if not _is_pure(state, partial(sample_after, longest), seeds, value, restless):
        return []
    steps = 0
    for shape in others:
        for number, cell in enumerate(restless):
            machine.write(cell, _unknown(cell.value, _elsewhere(seeds, 1), number))
        if steps > limits.STEPS or sample_after(shape, seeds) != value:
            return []
        steps += limits.STEPS - machine.steps_left
    return lists


def _options(machine: Machine, value: Value, depth: int = 2) -> frozenset[object]:
    """What the value can be, whatever decides between them."""
    return frozenset(_content(machine, variant, depth) for _, variant in variants(value))


def _content(machine: Machine, value: Plain, depth: int) -> object:
    machine.spend(10)
    if isinstance(value, int | float):
        return repr(value)
    if isinstance(value, Number):
        return value.real, value.is_integer, value.bits
    if isinstance(value, NumberText):
        return NumberText, _content(machine, value.number, depth)
    if isinstance(value, LuaTable) and depth:
        cells = value.metatable, *value.slots.values()
        return frozenset((cell.name, _options(machine, cell.value, depth - 1)) for cell in cells)
    return value


def _unknown(like: Value, seeds: Seeds, number: int) -> Value:
    a, b, c = (Number(noise2(seeds, constant(1), integer(3 * number + n)), spans.ANY) for n in range(3))
    if is_number(like):
        return a
    return merge(numbers.less(b, 0), None, merge(numbers.less(c, 0), a, LuaTable(0)))
