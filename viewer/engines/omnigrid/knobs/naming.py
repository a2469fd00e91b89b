"""What a script's own words say about a number: its name, and whether it is only scaffolding."""

import re
from bisect import bisect_right
from collections.abc import Collection
from itertools import islice, takewhile
from pathlib import PurePosixPath
from typing import NamedTuple

from viewer.engines.omnigrid.knobs.numerals import Numeral, Phrase
from viewer.engines.omnigrid.lua.expressions import Call, Constructor, Expression, Lambda
from viewer.engines.omnigrid.lua.statements import Assign, Declare, DeclareFunction, Return, Statement

_SMALL_HELPER = 400  # characters, without comments and spaces
_HELPER_CONSTANTS = {-1, 0, 0.5, 1, 2, 3}
_NOISE = r"noise[23]\((?:[^()]|\([^()]*\))*\)"
_HALF, _ONE, _TWO, _THREE = r"0?\.50*", r"1(?:\.0*)?", r"2(?:\.0*)?", r"3(?:\.0*)?"
_IDIOM = re.compile(
    "|".join(
        [
            rf"{_HALF}\+({_HALF}\*{_NOISE}|{_NOISE}(\*{_HALF}|/{_TWO}))",
            rf"({_HALF}\*{_NOISE}|{_NOISE}(\*{_HALF}|/{_TWO}))\+{_HALF}",
            rf"\((.*\+{_ONE}|{_ONE}\+.*)\)(/{_TWO}|\*{_HALF})",
            rf"{_HALF}\*\((.*\+{_ONE}|{_ONE}\+.*)\)",
            rf"{_THREE}-{_TWO}\*\w+",
        ]
    )
)
_SMOOTHERSTEP = re.compile(r"(\w+\*6(\.0)?|6(\.0)?\*\w+)-15(\.0)?\)\+10")


class Home(NamedTuple):
    """Where a number belongs in its script."""

    function: str
    """Empty at the top level, and in a function with the default name, which says nothing."""
    name: str
    """The variable or key that it feeds. Empty in a `return` or a condition."""
    formula: Phrase
    """The whole expression that it is a part of."""

    def subject(self, file: str) -> str:
        return self.name or self.function or PurePosixPath(file).stem


def home(numeral: Numeral) -> Home:
    formula: Phrase = numeral
    names = []
    for outer in numeral.ancestors():
        if isinstance(outer.node, Constructor | Statement):
            names.append(_name_in(outer, numeral))
        elif not names:
            formula = outer
        if isinstance(outer.node, Statement):
            break
    function = _function(numeral)
    name = _function_name(function) if function else ""
    return Home("" if name == "sample" else name, ".".join(filter(None, reversed(names))), formula)


def is_scaffolding(numeral: Numeral, field_functions: Collection[str]) -> bool:
    """Whether it gives a formula its form, as the 0 and 1 of a clamp do, and so is not for tuning."""
    value = numeral.value
    if value in (6, 10, 15):
        return any(_SMOOTHERSTEP.search(_squeezed(outer.code)) for outer in _nearest(numeral))
    if value not in _HELPER_CONSTANTS:
        return False
    function = _function(numeral)
    if function and _function_name(function) not in field_functions and _is_small_helper(function):
        return True
    if value in (0, 1) and _is_limit(numeral):
        return True
    return any(
        _IDIOM.fullmatch(_squeezed(outer.code)) and _is_shallow(numeral, outer) for outer in _nearest(numeral)
    )


def is_argument(numeral: Numeral) -> bool:
    return isinstance(next(numeral.ancestors()).node, Call)


def _is_small_helper(function: Phrase) -> bool:
    """Whether a function is a general one: it takes values, and has no tuned fraction of its own."""
    code = _squeezed(function.code)
    parameters = set(re.split(r"[()]", code)[1].split(","))
    if not parameters - {"seed", "_", ""} or len(code) > _SMALL_HELPER:
        return False
    return _HELPER_CONSTANTS.issuperset(map(float, re.findall(r"\d*\.\d+", code)))


def _is_limit(numeral: Numeral) -> bool:
    """Whether a 0 or a 1 clamps, complements, starts a sum or is an early result."""
    outer = next(numeral.ancestors())
    if isinstance(outer.node, Call):
        callee = outer.node.method or _code(outer, outer.node.target)
        return re.search("^math.m(in|ax)$|clamp", callee, re.IGNORECASE) is not None
    if outer.operator:
        complements = numeral.value == 1 and numeral.is_left_of("-")
        return complements or outer.operator in ("<", ">", "<=", ">=", "==", "~=")
    function = _function(numeral)
    if function is None or not isinstance(function.node, Lambda):
        return False
    if isinstance(outer.node, Return):
        return len(function.node.prototype.body.steps) > 1
    if not isinstance(outer.node, Assign | Declare):
        return False
    return len(re.findall(rf"\b{re.escape(_name_in(outer, numeral))}\b[\w, ]*=(?!=)", function.code)) > 1


def _is_shallow(numeral: Numeral, idiom: Phrase) -> bool:
    """Whether the number is the idiom's own, and not a part of the signal inside it."""
    between = list(takewhile(lambda outer: outer is not idiom, numeral.ancestors()))
    is_passed = any(isinstance(outer.node, Call) for outer in between)
    return not is_passed and sum(bool(outer.operator) for outer in between) < 2


def _nearest(numeral: Numeral) -> list[Phrase]:
    """Returns the few operations around a number."""
    return [outer for outer in islice(numeral.ancestors(), 5) if outer.operator]


def _function(numeral: Numeral) -> Phrase | None:
    return next((outer for outer in numeral.ancestors() if isinstance(outer.node, Lambda)), None)


def _function_name(function: Phrase) -> str:
    name = _name_in(next(function.ancestors()), function)
    return name if name and not name.isdigit() else "function"


def _name_in(holder: Phrase, inner: Phrase) -> str:
    """The variable or key under which a statement or a table keeps what `inner` is a part of."""
    match holder.node:
        case Constructor(entries):
            position = bisect_right(entries, inner.start, key=lambda entry: entry[1].stop)
            key = entries[position][0]
            return _code(holder, key) if key else str(position + 1)
        case DeclareFunction(variable):
            return variable.name
        case Declare(variables, values):
            names = [variable.name for variable in variables]
        case Assign(places, values) if inner.start >= values[0].start:
            names = [_squeezed(_code(holder, place)) for place in places]
        case _:
            return ""
    return names[min(sum(value.stop <= inner.start for value in values), len(names) - 1)]


def _code(holder: Phrase, part: Expression) -> str:
    return holder.script.code[part.start : part.stop]


def _squeezed(code: str) -> str:
    return "".join(code.split())
