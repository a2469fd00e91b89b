"""Plain arithmetic, as a table of formulas. Each is one instruction and one loop.

An instruction costs about as much as its loads and stores, so common chains of operations have a formula
of their own. Every operation in it is still rounded by itself, which leaves the result unchanged.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils

from viewer.kernels.interpreter.machine_types import FLOATS, address, builtin, call_llvm, make_register
from viewer.kernels.ops import Op

Operation: TypeAlias = tuple[Any, ...]
Formula: TypeAlias = Operation | float | str
"""An operation and its arguments; a number; or an operand, of which "a" is the first. A capital must be a
constant. A part that appears twice is computed once."""

_ZERO, _ONE = FLOATS(None), FLOATS(1.0)


def _truth(builder: Any, value: Any) -> Any:
    return builder.fcmp_unordered("!=", value, _ZERO)


def _comparison(sign: str) -> Callable[..., Any]:
    return lambda ll, a, b: ll.select(ll.fcmp_ordered(sign, a, b), _ONE, _ZERO)


_OPERATIONS: dict[Op, Callable[..., Any]] = {
    Op.ADD: lambda ll, a, b: ll.fadd(a, b),
    Op.SUB: lambda ll, a, b: ll.fsub(a, b),
    Op.MUL: lambda ll, a, b: ll.fmul(a, b),
    Op.DIV: lambda ll, a, b: ll.fdiv(a, b),
    Op.NEG: lambda ll, a: ll.fneg(a),
    Op.ABS: lambda ll, a: call_llvm(ll, "fabs", a),
    Op.MIN: lambda ll, a, b: ll.select(ll.fcmp_ordered("<", b, a), b, a),
    Op.MAX: lambda ll, a, b: ll.select(ll.fcmp_ordered(">", b, a), b, a),
    Op.FLOOR: lambda ll, a: call_llvm(ll, "floor", a),
    Op.CEIL: lambda ll, a: call_llvm(ll, "ceil", a),
    Op.SQRT: lambda ll, a: call_llvm(ll, "sqrt", a),
    Op.SINGLE: lambda ll, a: ll.fpext(ll.fptrunc(a, ir.VectorType(ir.FloatType(), FLOATS.count)), FLOATS),
    Op.LT: _comparison("<"),
    Op.LE: _comparison("<="),
    Op.EQ: _comparison("=="),
    Op.AND: lambda ll, a, b: ll.select(_truth(ll, a), b, _ZERO),
    Op.OR: lambda ll, a, b: ll.select(_truth(ll, a), _ONE, b),
    Op.NOT: lambda ll, a: ll.select(_truth(ll, a), _ZERO, _ONE),
    Op.SELECT: lambda ll, a, b, c: ll.select(_truth(ll, a), b, c),
}


def _clamps(value: Formula, low: Formula = "D", high: Formula = "E") -> list[Operation]:
    """The usual spellings, which differ in what they make of NaN. The last is two early returns."""
    below, above = (Op.LT, value, low), (Op.LT, high, value)
    return [
        (Op.MIN, (Op.MAX, value, low), high),
        (Op.MAX, low, (Op.MIN, high, value)),
        (Op.MIN, high, (Op.MAX, low, value)),
        (Op.SELECT, (Op.OR, below, above), (Op.SELECT, below, low, high), value),
    ]


def _smoothstep(t: Formula) -> Operation:
    return (Op.MUL, (Op.MUL, t, t), (Op.SUB, 3.0, (Op.MUL, 2.0, t)))


_RAMP = (Op.DIV, (Op.SUB, "a", "b"), "C")
_SCALED = (Op.ADD, (Op.MUL, "a", "B"), "C")
_COMPARISONS = [(op, "a", "b") for op in (Op.LT, Op.LE, Op.EQ)]
# A biome rule's membership, which rises below B and falls above it.
_RISING = (Op.LT, "a", "B")
_SLOPE = _smoothstep(_clamps((Op.DIV, (Op.SUB, "a", (Op.SELECT, _RISING, "D", "E")), "C"), 0.0, 1.0)[0])
_MEMBERSHIP = (Op.SELECT, _RISING, _SLOPE, (Op.SUB, 1.0, _SLOPE))

FORMULAS: tuple[Operation, ...] = (
    (Op.MUL, _MEMBERSHIP, "f"),
    _MEMBERSHIP,
    *map(_smoothstep, _clamps(_RAMP, 0.0, 1.0)),
    _smoothstep("a"),
    *_clamps(_RAMP),
    *_clamps("a"),
    (Op.MAX, "D", _RAMP),
    _RAMP,
    (Op.MIN, "c", (Op.SELECT, (Op.LT, "a", "b"), "D", "E")),
    (Op.ADD, _SCALED, (Op.MUL, "d", "E")),
    (Op.ADD, (Op.MUL, _SCALED, "D"), "e"),
    (Op.MUL, _SCALED, "d"),
    _SCALED,
    (Op.ADD, (Op.MUL, "a", "B"), (Op.MUL, "c", "D")),
    (Op.ADD, (Op.MUL, "a", "B"), "c"),
    (Op.ADD, (Op.MUL, "a", "b"), "c"),
    (Op.ADD, (Op.ADD, "a", "b"), "c"),
    (Op.SUB, (Op.ADD, "a", "b"), "c"),
    (Op.SUB, "a", (Op.MUL, "b", "c")),
    (Op.SUB, "A", (Op.ABS, "b")),
    (Op.MUL, (Op.MUL, (Op.MUL, "a", "b"), "c"), "d"),
    (Op.MUL, (Op.MUL, "a", "b"), "c"),
    (Op.MUL, (Op.SUB, "a", "b"), "c"),
    (Op.MUL, (Op.ADD, "a", "b"), "c"),
    (Op.MAX, (Op.MAX, "a", "b"), "c"),
    (Op.AND, (Op.LE, "a", "b"), (Op.LE, "b", "c")),
    (Op.SELECT, (Op.AND, "a", "b"), "c", "d"),
    *[(Op.SELECT, comparison, "c", "d") for comparison in _COMPARISONS],
    *[(Op.AND, "c", comparison) for comparison in _COMPARISONS],
    (Op.OR, "c", (Op.EQ, "a", "b")),
    *[(op, *"abc"[: emit.__code__.co_argcount - 1]) for op, emit in _OPERATIONS.items()],
)
"""The first that fits is used."""
FIRST_FORMULA = 128
"""The instruction code of FORMULAS[0]."""


def operand_number(letter: str) -> int:
    return ord(letter.lower()) - ord("a")


def _letters(formula: Formula) -> list[str]:
    if isinstance(formula, str):
        return [formula]
    if isinstance(formula, float):
        return []
    return list(dict.fromkeys(letter for argument in formula[1:] for letter in _letters(argument)))


def _emit(builder: Any, formula: Formula, values: dict[Formula, Any]) -> Any:
    """`values` holds the operands, and gains each part."""
    if isinstance(formula, float):
        return FLOATS(formula)
    if isinstance(formula, tuple) and formula not in values:
        op, *parts = formula
        values[formula] = _OPERATIONS[op](builder, *[_emit(builder, part, values) for part in parts])
    return values[formula]


@builtin(types.none, types.int64, types.int64, types.Array, types.Array, types.Array, types.int64)
def run_formula(builder: Any, op: Any, out: Any, operands: Any, file: Any, starts: Any, count: Any) -> None:
    """Runs instruction `op` on the first `count` of the vectors that `starts` lists."""

    def load(register: Any, lane: Any) -> Any:
        return builder.load(address(builder, register, lane, FLOATS), align=8)

    def operand(letter: str) -> Any:
        code = builder.load(builder.gep(operands, [op.type(operand_number(letter))]))
        return make_register(builder, file, builder.sext(code, op.type))

    end, result = builder.append_basic_block(), builder.gep(file, [out])
    switch = builder.switch(op, end)
    for number, formula in enumerate(FORMULAS, FIRST_FORMULA):
        builder.position_at_end(builder.append_basic_block())
        switch.add_case(number, builder.block)
        registers = {letter: operand(letter) for letter in _letters(formula)}
        constants: dict[Formula, Any] = {
            letter: load(registers.pop(letter), op.type(0)) for letter in filter(str.isupper, [*registers])
        }
        with cgutils.for_range(builder, count) as loop:
            lane = builder.zext(builder.load(builder.gep(starts, [loop.index])), op.type)
            values = constants | {letter: load(register, lane) for letter, register in registers.items()}
            target = builder.bitcast(builder.gep(result, [lane]), ir.PointerType(FLOATS))
            builder.store(_emit(builder, formula, values), target, align=8)
        builder.branch(end)
    builder.position_at_end(end)
