"""Turns a graph into the interpreter's instructions, on as few registers as it can."""

import struct
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from viewer.compute.fusion import choose_instructions
from viewer.compute.gating import gate_products
from viewer.compute.graph import ZERO, Node, Routine
from viewer.compute.jit.layout import (
    BY_LANE,
    HEADER_WORDS,
    INSTRUCTION,
    MOST_OPERANDS,
    NOISE_CALL,
    REGISTER_SIZE,
    WIDTH,
    Control,
)
from viewer.compute.jit.ops import Op
from viewer.compute.schedule import Guard, Step, schedule

_NOISES = (Op.NOISE2, Op.NOISE3)
_COSTLY = BY_LANE | {*_NOISES, Op.POW, Op.DESCEND, Op.CALL}
_NOT_IN_PLACE = (*_NOISES, Op.POW, Op.CALL, Control.SEARCH)
_WORTH_A_MASK = 12  # plain instructions that a mask must guard to repay its making
_ZERO = Step(ZERO, [], None)
REQUEST_Y = slice(0, WIDTH)
"""The constant that each request fills with its y."""


@dataclass(frozen=True)
class Tape:
    """The instructions of a program, and all that the interpreter needs to run them."""

    code: NDArray[Any]
    calls: NDArray[Any]
    table_seeds: list[tuple[int, int]]
    """The field seed and the salt of each table that `calls` names."""
    routine_words: NDArray[np.int64]
    """For each CALL: room for a header, then the registers of its result and of its operands."""
    routines: list[tuple[int, Routine]]
    """Each after the place of its header."""
    constants: NDArray[np.float64]
    """The start of the register file."""
    file_size: int
    mask_count: int


class _Line(NamedTuple):
    """An instruction whose operands have no registers yet. An operand is a step, or a plain number."""

    op: int
    mask: int
    out: Step | None
    operands: Sequence[Step | int]


def build_tape(outputs: Sequence[Node]) -> Tape:
    everywhere = Guard()
    steps, results = schedule(gate_products(outputs), everywhere)
    writer = _Writer(steps, results, everywhere)
    return _assemble(writer.lines, writer.last_use, writer.mask_count)


class _Writer:
    """Lays steps out as lines, with the masks and loops that they need."""

    def __init__(self, steps: list[Step], results: list[Step], everywhere: Guard) -> None:
        self.lines: list[_Line] = []
        self.last_use: dict[Step, int] = {}
        self.mask_count = 1
        self._masks = {everywhere: 0}
        self._work: Counter[Guard] = Counter()
        for step in steps:
            if step.guard:
                self._add_work(step.guard, _WORTH_A_MASK if step.node.op in _COSTLY else 1)
        truths = [guard.truth for guard, work in self._work.items() if guard.truth and work >= _WORTH_A_MASK]
        self._choices = choose_instructions(steps, [*results, *truths])
        self._bodies: defaultdict[Node | None, list[Step]] = defaultdict(list)
        for step in reversed(self._choices):
            self._bodies[step.search].append(step)
        self._write_all(results)

    def _add_work(self, guard: Guard, work: int) -> None:
        while self._work[guard] < _WORTH_A_MASK and guard.truth:
            self._work[guard] += work
            guard = guard.parent

    def _write_all(self, results: list[Step]) -> None:
        numbers = defaultdict(list)
        for number, step in enumerate(results):
            numbers[step].append(number)
        for step in [*self._bodies[None], *[step for step in numbers if step.is_constant]]:
            if step.node.op is Op.DESCEND:
                self._write_search(step)
            elif not step.is_constant:
                self._write_step(step)
            for number in numbers.get(step, ()):
                self._write(Control.STORE, 0, None, step, number)

    def _write(self, op: int, mask: int, out: Step | None, *operands: Step | int) -> None:
        for operand in (out, *operands):
            if isinstance(operand, Step):
                self.last_use[operand] = len(self.lines)
        self.lines.append(_Line(op, mask, out, operands))

    def _write_step(self, step: Step) -> None:
        op, operands = self._choices[step]
        self._write(op, self._mask(step.guard), step, *operands)

    def _write_search(self, search: Step) -> None:
        (start, value), body = search.args, self._bodies[search.node]
        steps, is_by_column = (min(int(number), 2**31 - 1) for number in search.node.params)
        y = next((step for step in body if step.node.op is Op.Y), Step(Node(Op.Y), [], search.node))
        outer = self._mask(search.guard)
        searching = self._new_mask(value.guard if body and value.guard else Guard())
        opening = len(self.lines)
        self._write(Control.SEARCH, outer, search, start, y, searching, steps, is_by_column)
        for step in body:
            if step is not y:
                self._write_step(step)
        self._write(Control.REPEAT, searching, search, value if steps > 0 else _ZERO, opening)
        # What the loop reads from outside, it reads again on each round.
        for line in self.lines[opening:]:
            for operand in line.operands:
                if isinstance(operand, Step) and (operand.search is None or operand is y):
                    self.last_use[operand] = len(self.lines) - 1

    def _new_mask(self, guard: Guard) -> int:
        self._masks[guard] = self.mask_count
        self.mask_count += 1
        return self._masks[guard]

    def _mask(self, guard: Guard | None) -> int:
        """The number of a mask that covers the guard, after writing the lines that make it."""
        assert guard
        missing = []
        while guard not in self._masks:
            missing.append(guard)
            guard = guard.parent
        mask = self._masks[guard]
        for guard in reversed(missing):
            if guard.truth and self._work[guard] >= _WORTH_A_MASK:
                parent, mask = mask, self._new_mask(guard)
                self._write(Control.MASK, parent, None, guard.truth, mask, int(guard.wanted))
            self._masks[guard] = mask
        return mask


def _assemble(lines: list[_Line], last_use: dict[Step, int], mask_count: int) -> Tape:
    constants = [bytes(8)]  # REQUEST_Y
    places: dict[Step, int] = {}
    for step in dict.fromkeys([_ZERO, *[step for step in last_use if step.is_constant]]):
        if step.node.op is Op.Y:
            places[step] = ~REQUEST_Y.start
        else:
            (value,) = step.node.params
            places[step] = ~(len(constants) * WIDTH)
            constants.append(struct.pack("=q" if isinstance(value, int) else "=d", value))
    file_size = _allocate(lines, last_use, places, len(constants) * WIDTH)

    code, calls, routines = [], [], []
    words: list[int] = []
    tables: dict[tuple[int, int], int] = {}
    for op, mask, out, operands in lines:
        if out and op in _NOISES:
            calls.append(_noise_call(out, places, tables))
            operands = [len(calls) - 1]
        numbers = [places[operand] if isinstance(operand, Step) else operand for operand in operands]
        if out and out.node.routine:
            routines.append((len(words), out.node.routine))
            words += [*[0] * HEADER_WORDS, places[out], *numbers]
            numbers = [routines[-1][0]]
        code.append((op, mask, places[out] if out else 0, numbers + [0] * (MOST_OPERANDS - len(numbers))))
    return Tape(
        code=np.array(code, INSTRUCTION),
        calls=np.array(calls, NOISE_CALL),
        table_seeds=list(tables),
        routine_words=np.array(words, np.int64),
        routines=routines,
        constants=np.frombuffer(b"".join([constant * WIDTH for constant in constants])),
        file_size=file_size,
        mask_count=mask_count + 1,  # the last is for an instruction's own use
    )


def _allocate(lines: list[_Line], last_use: dict[Step, int], places: dict[Step, int], size: int) -> int:
    """Adds each register's offset to `places`, and gives the size of the file."""
    expiring = defaultdict(list)
    for step, place in last_use.items():
        if step not in places:
            expiring[place].append(step)
    free: list[int] = []  # the latest is reused first, as it is the likeliest to be in the cache
    for place, line in enumerate(lines):
        ending = expiring.pop(place, [])
        if line.op not in _NOT_IN_PLACE:
            free += [places[step] for step in ending if step in places]
            ending = [step for step in ending if step not in places]
        for operand in (line.out, *line.operands):
            if isinstance(operand, Step) and operand not in places:
                if not free:
                    free.append(size)
                    size += REGISTER_SIZE
                places[operand] = free.pop()
        free += [places[step] for step in ending]
    return size


def _noise_call(step: Step, places: dict[Step, int], tables: dict[tuple[int, int], int]) -> tuple[int, ...]:
    world, field = map(int, step.node.params)
    if step.node.op is Op.NOISE2:
        scale, salt, ox, oz = step.args
        operands, y = [scale, _ZERO, scale, salt, ox, _ZERO, oz], _ZERO
    else:
        *operands, y = step.args
        salt = operands[3]
    table = -1
    if salt.node.op is Op.CONST:
        table = tables.setdefault((field, int(salt.node.params[0]) % 2**64), len(tables))
    at_request_y = y.node.op is Op.Y and y.search is None
    operands.append(_ZERO if at_request_y else y)
    return (world, field, *[places[operand] for operand in operands], table, at_request_y)
