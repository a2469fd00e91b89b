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

Formula: TypeAlias = "str | tuple[Any, ...]"
"""An operation and its arguments, or an operand: "a" is the first. A capital must be a constant."""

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


def _clamps(value: Formula) -> list[Formula]:
    """The usual spellings, which differ in what they make of NaN."""
    return [
        (Op.MIN, (Op.MAX, value, "D"), "E"),
        (Op.MAX, "D", (Op.MIN, "E", value)),
        (Op.MIN, "E", (Op.MAX, "D", value)),
    ]


_RAMP = (Op.DIV, (Op.SUB, "a", "b"), "C")
_SCALED = (Op.ADD, (Op.MUL, "a", "B"), "C")
_SMOOTHSTEP = (Op.MUL, (Op.MUL, "a", "a"), (Op.SUB, "B", (Op.MUL, "C", "a")))
_SMOOTH_SIDE = (Op.SELECT, (Op.LT, "a", "B"), "c", (Op.SUB, "D", "c"))
_COMPARISONS = [(op, "a", "b") for op in (Op.LT, Op.LE, Op.EQ)]

FORMULAS: tuple[Formula, ...] = (
    _clamps((Op.DIV, (Op.SUB, "a", (Op.SELECT, (Op.LT, "a", "B"), "F", "G")), "C"))[0],
    *_clamps(_RAMP),
    *_clamps("a"),
    (Op.MAX, "D", _RAMP),
    _RAMP,
    _SMOOTHSTEP,
    (Op.MUL, _SMOOTH_SIDE, "e"),
    _SMOOTH_SIDE,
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
    return list(dict.fromkeys(letter for argument in formula[1:] for letter in _letters(argument)))


def _emit(builder: Any, formula: Formula, values: dict[str, Any]) -> Any:
    if isinstance(formula, str):
        return values[formula]
    return _OPERATIONS[formula[0]](builder, *[_emit(builder, part, values) for part in formula[1:]])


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
        constants = {
            letter: load(registers.pop(letter), op.type(0)) for letter in filter(str.isupper, [*registers])
        }
        with cgutils.for_range(builder, count) as loop:
            lane = builder.zext(builder.load(builder.gep(starts, [loop.index])), op.type)
            values = constants | {letter: load(register, lane) for letter, register in registers.items()}
            target = builder.bitcast(builder.gep(result, [lane]), ir.PointerType(FLOATS))
            builder.store(_emit(builder, formula, values), target, align=8)
        builder.branch(end)
    builder.position_at_end(end)
