"""The machine code of the formulas."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from viewer.compute.jit.formulas import FIRST_FORMULA, FORMULAS, Formula, operand_number
from viewer.compute.jit.machine_types import FLOATS, address, builtin, call_llvm, make_register
from viewer.compute.jit.ops import Op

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


def _letters(formula: Formula) -> list[str]:
    if isinstance(formula, str):
        return [formula]
    if isinstance(formula, float):
        return []
    return list(dict.fromkeys(letter for argument in formula[1:] for letter in _letters(argument)))


def _emit(builder: Any, formula: Formula, values: dict[Formula, Any]) -> Any:
    """Emits the code of a formula. `values` holds the operands, and gains each part."""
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
