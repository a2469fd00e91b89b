"""Refuses a field whose value depends on the samples that were computed before it.

A function that changes what outlives its call is called again, for the same sample and for others, and must
give the same graph. Whatever keeps changing from call to call is first replaced by an unknown, so a scratch
variable or a cache of constants passes, while a counter that acts only on its hundredth call does not.
"""

from viewer.compute.graph import Node, Seeds, constant, integer, noise2
from viewer.core.problems import InputError
from viewer.engines.omnigrid.lua import numbers, spans
from viewer.engines.omnigrid.lua.errors import TooLarge
from viewer.engines.omnigrid.lua.machine import Checkpoint, Machine
from viewer.engines.omnigrid.lua.numbers import Number
from viewer.engines.omnigrid.lua.state import FieldState
from viewer.engines.omnigrid.lua.values import (
    Cell,
    LuaTable,
    NumberText,
    Plain,
    Value,
    is_number,
    merge,
    variants,
)

_ATTEMPTS = 4


def require_pure(state: FieldState, before: Checkpoint, seeds: Seeds, value: Node) -> None:
    """Raises an error if a call depends on earlier ones.

    `value` is the result of the one call since `before`.
    """
    machine = state.machine
    changed = machine.changes(before)
    if not changed:
        return
    restless: dict[Cell, None] = {}
    try:
        if _survives_another_start(state, before, seeds, value) and _settles(state, seeds, value, restless):
            return
    except (InputError, TooLarge):
        pass  # the first call went through, so this too is the work of what it left behind
    culprit = next(iter(restless or changed))
    what = f"'{culprit.name[:40]}'" if isinstance(culprit.name, str) else "a table"
    raise InputError(
        f"the script keeps state between calls in {what}, so its value depends on the order of the samples",
        line=machine.written_at.get(culprit, state.line),
    )


def _elsewhere(seeds: Seeds, number: int) -> Seeds:
    """Noise with other seeds stands for the noise at another position."""
    return seeds._replace(world=(seeds.world + number) % 2**64)


def _survives_another_start(state: FieldState, before: Checkpoint, seeds: Seeds, value: Node) -> bool:
    state.machine.undo(before)
    state.sample(_elsewhere(seeds, -1))
    return state.sample(seeds) == value


def _settles(state: FieldState, seeds: Seeds, value: Node, restless: dict[Cell, None]) -> bool:
    machine = state.machine
    for attempt in range(1, _ATTEMPTS + 1):
        elsewhere = _elsewhere(seeds, attempt)
        count = len(restless)
        for visits in ([elsewhere], []):
            mark = machine.mark()
            for other in visits:
                state.sample(other)
            for number, cell in enumerate(restless):
                machine.write(cell, _unknown(cell.value, elsewhere, number))
            again = state.sample(seeds)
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
