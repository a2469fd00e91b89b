"""Picks an instruction for each step, covering chains of plain arithmetic with one where it can."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, TypeAlias

from viewer.compute.graph import Node, constant
from viewer.compute.jit.formulas import FIRST_FORMULA, FORMULAS, Operation, operand_number
from viewer.compute.jit.layout import Control
from viewer.compute.jit.ops import Op
from viewer.compute.schedule import Step

_COMMUTING = (Op.ADD, Op.MUL)
_CHEAPER_TO_REPEAT = (Op.LT, Op.LE, Op.EQ)  # than to store and load again


class Selected(NamedTuple):
    """The instruction that was chosen for a step, and its operands."""

    op: int
    operands: list[Step]


def choose_instructions(steps: list[Step], kept: Iterable[Step]) -> dict[Step, Selected]:
    """Chooses for the `kept` steps and all that need a register for their sake.

    The rest are inside a formula.
    """
    needed = set(kept)
    uses = Counter([*needed, *[arg for step in steps for arg in step.args]])
    choices = {}
    for step in reversed(steps):
        if step in needed and not step.is_constant:
            choices[step] = _choose(step, uses)
            needed.update(choices[step].operands)
    return choices


@dataclass(eq=False)
class _Pattern:
    """An operation of a formula. One that appears twice is one pattern."""

    op: Op
    parts: "list[_Part]"
    uses: int = 0


_Part: TypeAlias = _Pattern | Node | str
_Bound: TypeAlias = dict[_Part, Step]


def _pattern(operation: Operation, made: dict[Operation, _Pattern]) -> _Pattern:
    if operation not in made:
        made[operation] = pattern = _Pattern(operation[0], [])
        for part in operation[1:]:
            if isinstance(part, tuple):
                part = _pattern(part, made)
                part.uses += 1
            pattern.parts.append(constant(part) if isinstance(part, float) else part)
    return made[operation]


@cache
def _formulas(op: Op) -> list[tuple[int, _Pattern]]:
    numbered = enumerate(FORMULAS, FIRST_FORMULA)
    return [(code, _pattern(formula, {})) for code, formula in numbered if formula[0] is op]


@cache
def _candidates(op: Op, *inner: Op) -> list[tuple[int, _Pattern]]:
    """Returns the formulas whose operations one level down are all among `inner`."""
    return [
        (code, pattern)
        for code, pattern in _formulas(op)
        if all(isinstance(part, str) or part.op in inner for part in pattern.parts)
    ]


def _choose(step: Step, uses: Counter[Step]) -> Selected:
    for code, pattern in _candidates(step.node.op, *[arg.node.op for arg in step.args[:3]]):
        for bound in _match(pattern, step, {}, uses):
            operands = {operand_number(part): arg for part, arg in bound.items() if isinstance(part, str)}
            return Selected(code, [operands.get(number, operands[0]) for number in range(max(operands) + 1)])
    return Selected(
        Control.EXACT_POW if step.node.op is Op.POW and step.feeds_scale else step.node.op, step.args
    )


def _match(pattern: _Pattern, step: Step, bound: _Bound, uses: Counter[Step]) -> Iterator[_Bound]:
    """Each way to extend `bound`, the parts so far, so that the pattern computes the step."""
    for args in (step.args, step.args[::-1]) if pattern.op in _COMMUTING else (step.args,):
        ways = [bound]
        for part, arg in zip(pattern.parts, args, strict=True):
            if not _fits(part, arg, step, uses):
                break
            ways = [longer for way in ways for longer in _bind(part, arg, way, uses)]
        else:
            yield from ways


def _fits(part: _Part, arg: Step, user: Step, uses: Counter[Step]) -> bool:
    if isinstance(part, str):
        return part.islower() or arg.is_constant
    if isinstance(part, Node):
        return arg.node == part
    if arg.node.op is not part.op or arg.search is not user.search:
        return False
    return uses[arg] == part.uses or part.op in _CHEAPER_TO_REPEAT


def _bind(part: _Part, arg: Step, bound: _Bound, uses: Counter[Step]) -> Iterable[_Bound]:
    if part in bound:
        return [bound] if bound[part] is arg else []
    longer = bound | {part: arg}
    return _match(part, arg, longer, uses) if isinstance(part, _Pattern) else [longer]
