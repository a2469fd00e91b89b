"""A vector of float32, and the functions that let one kernel serve both precisions.

It fills the same bits as `Floats`, and so has twice the lanes. `like` is any vector of the wanted type.
The functions here exist only inside kernels.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils

from viewer.compute.jit.layout import WIDTH
from viewer.compute.jit.machine_types import (
    _FLOATS,
    _INTS,
    _LLVM,
    FLOATS,
    ROUNDER,
    _define,
    _Native,
    builtin,
    mul_add,
    view_ints,
)

Singles: TypeAlias = Any  # twice WIDTH float32
Reals: TypeAlias = Any  # Floats or Singles

_LLVM["Singles"] = _VECTOR = ir.VectorType(ir.FloatType(), 2 * WIDTH)
_SINGLES, _I32 = _Native("Singles"), ir.IntType(32)


def _for_both(result: Any, *parameters: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """A `builtin` with a last parameter of either precision. A result of None has that type too."""

    def define(emit: Callable[..., Any]) -> Callable[..., Any]:
        for kind in (_FLOATS, _SINGLES):
            _define(emit, kind if result is None else result, (*parameters, kind), emit)
        return emit

    return define


def _place(builder: Any, array: Any, index: Any, kind: Any) -> Any:
    return builder.bitcast(builder.gep(array, [index]), kind.as_pointer())


@builtin(_SINGLES, types.float64)
def singles(builder: Any, value: Any) -> Any:
    """The value, rounded, in every lane."""
    first = builder.insert_element(_VECTOR(ir.Undefined), builder.fptrunc(value, _VECTOR.element), _I32(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_I32, 2 * WIDTH)(None))


@builtin(_FLOATS, types.Array, types.int64)
def load_widened(builder: Any, floats: Any, index: Any) -> Any:
    """WIDTH values from an array of float32 or of float64."""
    vector = builder.load(_place(builder, floats, index, ir.VectorType(floats.type.pointee, WIDTH)), align=4)
    return builder.fpext(vector, FLOATS)


@builtin(types.none, types.Array, types.int64, _INTS)
def store_truncated(builder: Any, integers: Any, index: Any, vector: Any) -> None:
    """Stores the lowest bits of WIDTH integers into an array of any width."""
    kind = ir.VectorType(integers.type.pointee, WIDTH)
    builder.store(builder.trunc(vector, kind), _place(builder, integers, index, kind), align=1)


@builtin(_FLOATS, _FLOATS, types.Array, types.int64)
def permuted(builder: Any, vector: Any, lanes: Any, index: Any) -> Any:
    """The vector's lanes in the order of the WIDTH bytes from `lanes[index]` on."""
    order = builder.load(_place(builder, lanes, index, ir.VectorType(ir.IntType(8), WIDTH)), align=1)
    # By way of floats, or LLVM would split the bytes up, and miss that this is one instruction on AVX-512.
    order = builder.fadd(builder.uitofp(order, FLOATS), FLOATS([ROUNDER] * WIDTH))
    order = builder.and_(builder.bitcast(order, _LLVM["Ints"]), _LLVM["Ints"]([WIDTH - 1] * WIDTH))
    chosen = FLOATS(ir.Undefined)
    for lane in map(_I32, range(WIDTH)):
        value = builder.extract_element(vector, builder.extract_element(order, lane))
        chosen = builder.insert_element(chosen, value, lane)
    return chosen


@_for_both(None, _INTS)
def view_like(builder: Any, ints: Any, like: Any) -> Any:
    """The same bits as another type."""
    return builder.bitcast(ints, like.type)


@_for_both(None, types.Array, types.int64)
def load_like(builder: Any, array: Any, index: Any, like: Any) -> Any:
    """The vector that starts at `array[index]`."""
    return builder.load(_place(builder, array, index, like.type), align=4)


@_for_both(_INTS, types.Array, types.int64)
def load_words(builder: Any, words: Any, index: Any, like: Any) -> Any:
    """Words of 32 bits from `words[index]` on, each in the highest bits of a lane of `like`."""
    vector = builder.load(_place(builder, words, index, ir.VectorType(_I32, like.type.count)), align=4)
    if like.type == FLOATS:
        vector = builder.shl(builder.zext(vector, _LLVM["Ints"]), _LLVM["Ints"]([32] * WIDTH))
    return builder.bitcast(vector, _LLVM["Ints"])


@_for_both(types.none, types.Array, types.int64)
def store_vector(builder: Any, array: Any, index: Any, vector: Any) -> None:
    """Stores a vector from `array[index]` on."""
    builder.store(vector, _place(builder, array, index, vector.type), align=4)


def _mul_add(builder: Any, *vectors: Any) -> Any:
    kind, name = ir.FunctionType(_VECTOR, [_VECTOR] * 3), f"llvm.fmuladd.v{2 * WIDTH}f32"
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), vectors)


def _define_forms() -> None:
    for name in ("add", "sub", "mul"):
        function, emit = getattr(operator, name), getattr(ir.IRBuilder, f"f{name}")
        _define(function, _SINGLES, (_SINGLES, _SINGLES), emit)
        _define(function, _SINGLES, (_SINGLES, types.float64), lambda b, x, y, f=emit: f(b, x, singles(b, y)))
    _define(mul_add, _SINGLES, (_SINGLES,) * 3, _mul_add)
    _define(view_ints, _INTS, (_SINGLES,), view_ints)


_define_forms()
