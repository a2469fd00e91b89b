"""Lua's arithmetic and conversions on known numbers: a Python int is a Lua integer, and a float a float."""

import math
import operator
import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from viewer.compute.jit.ops import Op

MIN_INTEGER, MAX_INTEGER = -(2**63), 2**63 - 1

SPACE = " \t\n\v\f\r"
_INTEGER = re.compile(r"([-+]?)(?:0[xX]([0-9a-fA-F]+)|0*([0-9]{1,19}))")
_DECIMAL = re.compile(r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_HEXADECIMAL = re.compile(r"[-+]?0x(?:[0-9a-f]+(?:\.[0-9a-f]*)?|\.[0-9a-f]+)(?:p[-+]?[0-9]+)?", re.I)


def wrap(value: int) -> int:
    return value if MIN_INTEGER <= value <= MAX_INTEGER else (value - MIN_INTEGER) % 2**64 + MIN_INTEGER


def exact_integer(value: float) -> int | None:
    if isinstance(value, int):
        return value
    return int(value) if value.is_integer() and MIN_INTEGER <= value <= MAX_INTEGER else None


def parse_number(text: str) -> float | None:
    """Reads a numeral, or a string that Lua converts to a number."""
    text = text.strip(SPACE)
    if match := _INTEGER.fullmatch(text):
        sign, hexadecimal, decimal = match.groups()
        if hexadecimal:
            return wrap(int(sign + hexadecimal[-16:], 16))
        if MIN_INTEGER <= (value := int(sign + decimal)) <= MAX_INTEGER:
            return value
    if _DECIMAL.fullmatch(text):
        return float(text)
    if not _HEXADECIMAL.fullmatch(text):
        return None
    try:
        return float.fromhex(text)
    except OverflowError:
        return -math.inf if text[0] == "-" else math.inf


def format_number(value: float) -> str:
    if isinstance(value, int):
        return str(value)
    text = f"{value:.14g}"
    return text + ".0" if text.lstrip("-").isdigit() else text


def shift_left(value: int, count: int) -> int:
    if abs(count) >= 64:
        return 0
    return wrap(value << count if count >= 0 else value % 2**64 >> -count)


def float_op(op: Op, *operands: float) -> float:
    """Computes an instruction as C does.

    Python's `math` calls the same library but raises where C returns an infinity or NaN.
    """
    in_libm, in_numpy = FLOAT_OPS[op]
    floats = [float(operand) for operand in operands]
    try:
        return in_libm(*floats)
    except (ArithmeticError, ValueError):
        with np.errstate(all="ignore"):
            return float(in_numpy(*floats))


def float_modulo(a: float, b: float) -> float:
    rest = float_op(Op.FMOD, a, b)
    return rest + b if (rest > 0 > b) or (rest < 0 < b) else rest


FLOAT_OPS: dict[Op, tuple[Callable[..., float], np.ufunc]] = {
    Op.ADD: (operator.add, np.add),
    Op.SUB: (operator.sub, np.subtract),
    Op.MUL: (operator.mul, np.multiply),
    Op.DIV: (operator.truediv, np.divide),
    Op.NEG: (operator.neg, np.negative),
    Op.ABS: (math.fabs, np.fabs),
    Op.FLOOR: (lambda a: math.copysign(math.floor(a), a), np.floor),
    Op.CEIL: (lambda a: math.copysign(math.ceil(a), a), np.ceil),
    Op.SQRT: (math.sqrt, np.sqrt),
    Op.FMOD: (math.fmod, np.fmod),
    Op.POW: (math.pow, np.power),
    Op.EXP: (math.exp, np.exp),
    Op.LOG: (math.log, np.log),
    Op.LOG2: (math.log2, np.log2),
    Op.LOG10: (math.log10, np.log10),
    Op.SIN: (math.sin, np.sin),
    Op.COS: (math.cos, np.cos),
    Op.TAN: (math.tan, np.tan),
    Op.ASIN: (math.asin, np.arcsin),
    Op.ACOS: (math.acos, np.arccos),
    Op.ATAN2: (math.atan2, np.arctan2),
    Op.SINH: (math.sinh, np.sinh),
    Op.COSH: (math.cosh, np.cosh),
    Op.TANH: (math.tanh, np.tanh),
}

INTEGER_OPS: dict[Op, Callable[[int, int], int]] = {
    Op.INT_ADD: operator.add,
    Op.INT_SUB: operator.sub,
    Op.INT_MUL: operator.mul,
    Op.INT_DIV: operator.floordiv,
    Op.INT_MOD: operator.mod,
    Op.INT_AND: operator.and_,
    Op.INT_OR: operator.or_,
    Op.INT_XOR: operator.xor,
    Op.INT_SHIFT: shift_left,
}
"""Their results still need wrapping."""


def shortcut(function: Callable[..., float] | None, operands: Sequence[Any]) -> float | None:
    """Tries a Python function that agrees with Lua unless it raises or leaves the range of integers.

    This makes a loop that fills a table several times quicker. None means that the full rules must decide.
    """
    for operand in operands:
        if type(operand) is not float and type(operand) is not int:
            return None
    try:
        result = function(*operands) if function else None
    except (ArithmeticError, TypeError, ValueError):
        return None
    return result if result is not None and -9e18 < result < 9e18 else None


OPERATOR_SHORTCUTS: dict[str, Callable[..., float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda a, b: float(a) / b,
    "//": lambda a, b: a // b if type(a) is type(b) is int else FLOAT_OPS[Op.FLOOR][0](a / b),
    "%": lambda a, b: a % b if a > 0 < b or type(a) is type(b) is int else float_modulo(a, b),
    "^": lambda a, b: float(a) * a if b == 2 else math.pow(a, b),
    "&": operator.and_,
    "|": operator.or_,
    "~": operator.xor,
    "<<": lambda a, b: shift_left(operator.index(a), operator.index(b)),
    ">>": lambda a, b: shift_left(operator.index(a), -operator.index(b)),
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "~=": operator.ne,
}
