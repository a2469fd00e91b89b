"""Picks an instruction for each step, covering chains of plain arithmetic with one where it can."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from viewer.expr.schedule import Step
from viewer.kernels.interpreter.formulas import FIRST_FORMULA, FORMULAS, Formula, operand_number
from viewer.kernels.interpreter.layout import Control
from viewer.kernels.ops import Op

_COMMUTING = (Op.ADD, Op.MUL)
_CHEAPER_TO_REPEAT = (Op.LT, Op.LE, Op.EQ)  # than to store and load again


class Choice(NamedTuple):
    op: int
    operands: list[Step]


def choose_instructions(steps: list[Step], kept: Iterable[Step]) -> dict[Step, Choice]:
    """For the `kept` steps and all that need a register for their sake. The rest are inside a formula."""
    needed = set(kept)
    uses = Counter([*needed, *[arg for step in steps for arg in step.args]])
    choices = {}
    for step in reversed(steps):
        if step in needed and not step.is_constant:
            choices[step] = _choose(step, uses)
            needed.update(choices[step].operands)
    return choices


@cache
def _candidates(op: Op) -> list[tuple[int, Formula]]:
    return [(code, formula) for code, formula in enumerate(FORMULAS, FIRST_FORMULA) if formula[0] is op]


def _choose(step: Step, uses: Counter[Step]) -> Choice:
    for code, formula in _candidates(step.node.op):
        for bound in _match_arguments(formula, step, {}, uses):
            return Choice(code, [bound.get(number, bound[0]) for number in range(max(bound) + 1)])
    return Choice(
        Control.EXACT_POW if step.node.op is Op.POW and step.feeds_scale else step.node.op, step.args
    )


def _match_arguments(
    formula: Formula, step: Step, bound: dict[int, Step], uses: Counter[Step]
) -> Iterator[dict[int, Step]]:
    """Each way to extend `bound`, the operands so far, so that the formula computes the step."""
    for args in (step.args, step.args[::-1]) if step.node.op in _COMMUTING else (step.args,):
        ways = [bound]
        for part, arg in zip(formula[1:], args, strict=True):
            if isinstance(part, str):
                number, fits = operand_number(part), part.islower() or arg.is_constant
                ways = [way | {number: arg} for way in ways if fits and way.get(number, arg) is arg]
            elif arg.node.op is part[0] and _can_merge(arg, step, uses):
                ways = [longer for way in ways for longer in _match_arguments(part, arg, way, uses)]
            else:
                break
        else:
            yield from ways


def _can_merge(arg: Step, user: Step, uses: Counter[Step]) -> bool:
    return arg.search is user.search and (uses[arg] == 1 or arg.node.op in _CHEAPER_TO_REPEAT)
