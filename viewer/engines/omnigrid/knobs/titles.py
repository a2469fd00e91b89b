"""A number in a formula, put in words by the part that it plays: "hot: threshold on temperature"."""

import re
from functools import lru_cache

from viewer.engines.omnigrid.knobs.numerals import Numeral, Phrase
from viewer.engines.omnigrid.lua.expressions import Call, Parenthesised

_READ = 200  # characters of the other operand
_LONGEST_PRODUCT = 24
_NAME = r"[A-Za-z_][\w.]*"
_NOISE = re.compile(r"noise\w*\((?:[^(),]*,\s*(\d+)\s*[,)])?")
# A variable, or a call that takes no signal and so stands for one itself.
_SIGNAL = re.compile(rf"(?<![\w.])(?!and\b|or\b|not\b)({_NAME})(?![\w.])(?!\s*\((?![^()A-Za-z]*\)))")
_LIMITS = {"math.min": "upper limit", "math.max": "lower limit"}
_PARTS = {
    # By operator, for a number on its left and on its right.
    "*": ("strength of {}", "strength of {}"),
    "/": ("divided by {}", "divisor of {}"),
    "^": ("raised to {}", "exponent of {}"),
    "+": ("base level", "added to {}"),
    "-": ("base level", "taken from {}"),
    **dict.fromkeys(("<", "<=", ">", ">=", "==", "~="), ("threshold on {}", "threshold on {}")),
}


def part_of(numeral: Numeral, subject: str) -> str:
    """Describes a number's part, whatever the values of the knobs. `subject` is the name that it feeds."""
    inner, outer = _bracketed(numeral)
    if isinstance(outer.node, Call):
        return _argument(inner, outer, outer.node)
    if (operator := outer.operator) not in _PARTS:
        return "value"
    is_left = inner.start == outer.start
    start, stop = (inner.stop, outer.stop) if is_left else (outer.start, inner.start)
    other = numeral.script.code[start : min(stop, start + _READ)].strip().strip(operator).strip()
    signal, product = _signal(other) or "a number", _product(other)
    # (signal − from) / span is how scripts spell a ramp.
    if operator == "-" and _is_divided(outer):
        return f"threshold on {signal}"
    if operator == "/" and not is_left and re.fullmatch(r"(math\.abs)?\(.+-.+\)", other, re.DOTALL):
        return f"span of {signal}"
    if operator == "*" and product == subject:
        return "factor"
    part = _PARTS[operator][not is_left]
    return (
        part.removesuffix(" of {}")
        if operator in "^/" and not (product or is_left)
        else part.format(product or signal)
    )


def _is_divided(term: Phrase) -> bool:
    """Whether the whole sum that it begins is."""
    while term.outer and term.outer.operator in ("+", "-"):
        term = term.outer
    return _bracketed(term)[0].is_left_of("/")


def _bracketed(phrase: Phrase) -> tuple[Phrase, Phrase]:
    """The phrase with any brackets around it, and what that is a part of."""
    for outer in phrase.ancestors():
        if not isinstance(outer.node, Parenthesised):
            break
        phrase = outer
    return phrase, outer


def _argument(inner: Phrase, outer: Phrase, call: Call) -> str:
    """Names an argument as the function's own definition does."""
    code = outer.script.code
    callee = call.method or code[call.target.start : call.target.stop]
    if callee in _LIMITS:
        return _LIMITS[callee]
    position = sum(argument.stop <= inner.start for argument in call.arguments)
    parameters = _parameters(code).get(callee, [])
    name = f"“{parameters[position]}”" if position < len(parameters) else f"argument {position + 1}"
    signal = _signal(code[call.target.stop : inner.start][:_READ])
    return f"{name} of {callee.removeprefix('math.')}{signal and f' on {signal}'}"


@lru_cache(maxsize=1)
def _parameters(code: str) -> dict[str, list[str]]:
    found = re.findall(rf"\bfunction\s+({_NAME})\s*\(([^()]*)\)", code)
    return {function: re.findall(_NAME, parameters) for function, parameters in found}


def _product(code: str) -> str:
    """Spells a name or a short product of names. Anything else gives an empty string."""
    plain = code.strip("() ")
    is_plain = len(plain) <= _LONGEST_PRODUCT and re.fullmatch(rf"{_NAME}( ?\* ?{_NAME})*", plain)
    return re.sub(r" ?\* ?", " × ", plain) if is_plain else ""


def _signal(code: str) -> str:
    """Names the first noise or variable in the code."""
    noise, named = _NOISE.search(code), _SIGNAL.search(code)
    if noise and (not named or noise.start() < named.end()):
        return f"noise {noise[1] or ''}".rstrip()
    return named[1] if named else ""
