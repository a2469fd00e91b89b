"""Types that Numba lacks: SIMD vectors, registers that hold them, and a 256-bit integer.

    for i in starts:
        out[i] = where(a[i] < 0.0, 0.0, a[i] * b[i])    # each line works on WIDTH samples

Vectors are spelled out, because automatic vectorisation gives up silently and compiles slowly. LLVM splits
them to fit the processor. A plain number beside a vector or a wide integer is converted to its type.
The functions here exist only inside kernels.
"""

import operator
from collections.abc import Callable, Iterable
from types import BuiltinFunctionType
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.cpython.unsafe import numbers
from numba.extending import lower_builtin, models, register_model

from viewer.compute.jit.layout import WIDTH

ROUNDER = 1.5 * 2.0**52
"""Adding it rounds a float to a whole number, which is then in the lowest bits of the sum."""

leading_zeros, trailing_zeros = numbers.leading_zeros, numbers.trailing_zeros

Floats: TypeAlias = Any  # WIDTH float64
Ints: TypeAlias = Any  # WIDTH int64
Truths: TypeAlias = Any  # WIDTH bits
Wide: TypeAlias = Any  # one signed 256-bit integer, which wraps
Register: TypeAlias = Any  # `register[i]` is the Floats of lanes i to i + WIDTH

_F64, _I64, _I32 = ir.DoubleType(), ir.IntType(64), ir.IntType(32)


class _Native(types.Type):  # type: ignore[misc]
    """A Numba type that is one LLVM value."""


FLOATS = ir.VectorType(_F64, WIDTH)
_LLVM = {
    "Floats": FLOATS,
    "Ints": ir.VectorType(_I64, WIDTH),  # which wrap
    "Truths": ir.VectorType(ir.IntType(1), WIDTH),
    "Wide": ir.IntType(256),
    "Register": ir.LiteralStructType([_F64.as_pointer(), _I64]),  # first lane, and a mask for lane numbers
}
_FLOATS, _INTS, _TRUTHS, _WIDE, REGISTER_TYPE = map(_Native, _LLVM)
register_model(_Native)(lambda manager, kind: models.PrimitiveModel(manager, kind, _LLVM[kind.name]))
_SCALAR = {_FLOATS: types.float64, _INTS: types.int64, _WIDE: types.int64}
_Emit = Callable[..., Any]
_FORMS: dict[Any, list[tuple[Any, tuple[Any, ...], _Emit]]] = {}


def _accepts(wanted: Any, given: Any) -> bool:
    if wanted is types.Array:
        return isinstance(given, types.Array)
    if isinstance(given, types.Integer):
        return wanted in (types.int64, _INTS, _WIDE)
    return bool(given == wanted or given == _SCALAR.get(wanted))


def _convert(context: Any, builder: Any, value: Any, given: Any, wanted: Any) -> Any:
    if wanted is types.Array:
        return context.make_array(given)(context, builder, value).data
    if given == wanted:
        return value
    value = context.cast(builder, value, given, _SCALAR.get(wanted, wanted))
    if wanted == _WIDE:
        return builder.sext(value, _LLVM["Wide"])
    return _vector(builder, [value] * WIDTH) if wanted in _SCALAR else value


def _define(function: Any, result: Any, parameters: tuple[Any, ...], emit: _Emit) -> None:
    """Gives `function` a form inside kernels, whose code is `emit(builder, *arguments)`."""
    if function not in _FORMS:
        _declare(function)
    _FORMS.setdefault(function, []).append((result, parameters, emit))


def _declare(function: Any) -> None:
    is_operator = isinstance(function, BuiltinFunctionType)

    def form(given: tuple[Any, ...]) -> Any:
        if is_operator and not any(isinstance(kind, _Native) for kind in given):
            return None
        fitting = (f for f in _FORMS[function] if len(f[1]) == len(given) and all(map(_accepts, f[1], given)))
        return next(fitting, None)

    class Typing(AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, given: tuple[Any, ...], _keywords: Any) -> Any:
            found = form(given)
            return found and found[0](*map(types.unliteral, given))

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        _, parameters, emit = form(signature.args)
        arguments = zip(values, signature.args, parameters, strict=True)
        value = emit(builder, *[_convert(context, builder, *argument) for argument in arguments])
        return context.get_dummy_value() if signature.return_type == types.none else value

    infer_global(function, types.Function(Typing))
    patterns = [(_Native, types.VarArg(types.Any)), (types.Number, _Native)]
    for pattern in patterns if is_operator else [(types.VarArg(types.Any),)]:
        lower_builtin(function, *pattern)(lower)


def builtin(result: Any, *parameters: Any) -> Callable[[_Emit], _Emit]:
    """Turns a function that emits LLVM code into one that kernels call, without the `builder`."""

    def define(emit: _Emit) -> _Emit:
        _define(emit, result, parameters, emit)
        return emit

    return define


def _vector(builder: Any, elements: list[Any]) -> Any:
    vector = ir.Constant(ir.VectorType(elements[0].type, WIDTH), ir.Undefined)
    for index, element in enumerate(elements):
        vector = builder.insert_element(vector, element, _I32(index))
    return vector


def call_llvm(
    builder: Any, name: str, *vectors: Any, result: Any = FLOATS, flags: tuple[str, ...] = ()
) -> Any:
    kind = ir.FunctionType(result, [FLOATS] * len(vectors))
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{WIDTH}f64")
    return builder.call(function, vectors, fastmath=flags)


def _llvm(name: str, **options: Any) -> _Emit:
    return lambda builder, *vectors: call_llvm(builder, name, *vectors, **options)


def make_register(builder: Any, floats: Any, operand: Any) -> Any:
    # No offset reaches 2^30. After a shift by 63, LLVM would turn each address's one `and` into three steps.
    sign = builder.ashr(operand, _I64(30))
    first = builder.gep(floats, [builder.xor(operand, sign)])
    return cgutils.make_anonymous_struct(builder, [first, builder.not_(sign)])


def address(builder: Any, register: Any, lane: Any, kind: Any) -> Any:
    first, mask = builder.extract_value(register, 0), builder.extract_value(register, 1)
    return builder.bitcast(builder.gep(first, [builder.and_(lane, mask)]), kind.as_pointer())


def _define_operators() -> None:
    build, both = ir.IRBuilder, (_FLOATS, _FLOATS)
    on_floats = {"add": build.fadd, "sub": build.fsub, "mul": build.fmul, "truediv": build.fdiv}
    for name, emit in on_floats.items():
        _define(getattr(operator, name), _FLOATS, both, emit)
    for name, sign in {"lt": "<", "le": "<=", "eq": "==", "ge": ">=", "gt": ">"}.items():
        _define(getattr(operator, name), _TRUTHS, both, lambda b, x, y, s=sign: b.fcmp_ordered(s, x, y))
    _define(operator.ne, _TRUTHS, both, lambda b, x, y: b.fcmp_unordered("!=", x, y))
    _define(operator.neg, _FLOATS, (_FLOATS,), build.fneg)
    _define(abs, _FLOATS, (_FLOATS,), _llvm("fabs"))

    for name in ("and_", "or_", "xor"):
        for kind in (_INTS, _WIDE, _TRUTHS):
            _define(getattr(operator, name), kind, (kind, kind), getattr(build, name))
    on_integers = {"add": build.add, "sub": build.sub, "mul": build.mul, "lshift": build.shl}
    for name, emit in {**on_integers, "rshift": build.ashr}.items():
        for kind in (_INTS, _WIDE):
            _define(getattr(operator, name), kind, (kind, kind), emit)
    _define(operator.eq, types.boolean, (_WIDE, _WIDE), lambda b, x, y: b.icmp_signed("==", x, y))
    _define(operator.ne, types.boolean, (_WIDE, _WIDE), lambda b, x, y: b.icmp_signed("!=", x, y))
    _define(operator.eq, _TRUTHS, (_INTS, _INTS), lambda b, x, y: b.icmp_signed("==", x, y))

    def load(builder: Any, register: Any, lane: Any) -> Any:
        return builder.load(address(builder, register, lane, FLOATS), align=8)

    def store(builder: Any, register: Any, lane: Any, vector: Any) -> None:
        builder.store(vector, address(builder, register, lane, vector.type), align=8)

    _define(operator.getitem, _FLOATS, (REGISTER_TYPE, types.int64), load)
    _define(operator.setitem, types.none, (REGISTER_TYPE, types.int64, _FLOATS), store)


_define_operators()

floor = builtin(_FLOATS, _FLOATS)(_llvm("floor"))
sqrt = builtin(_FLOATS, _FLOATS)(_llvm("sqrt"))
fma = builtin(_FLOATS, _FLOATS, _FLOATS, _FLOATS)(_llvm("fma"))  # a*b + c, rounded once
mul_add = builtin(_FLOATS, _FLOATS, _FLOATS, _FLOATS)(_llvm("fmuladd"))  # a*b + c, whichever way is faster
# Of a vector without NaN.
least = builtin(types.float64, _FLOATS)(_llvm("vector.reduce.fmin", result=_F64, flags=("nnan", "nsz")))
greatest = builtin(types.float64, _FLOATS)(_llvm("vector.reduce.fmax", result=_F64, flags=("nnan", "nsz")))


@builtin(_FLOATS, _FLOATS)
def splat(builder: Any, value: Any) -> Any:
    return value


@builtin(_FLOATS, _TRUTHS, _FLOATS, _FLOATS)
def where(builder: Any, truths: Any, yes: Any, no: Any) -> Any:
    return builder.select(truths, yes, no)


@builtin(_FLOATS, _FLOATS, _FLOATS)
def smaller(builder: Any, a: Any, b: Any) -> Any:
    """Returns the smaller value, or `a` if either is NaN."""
    return builder.select(builder.fcmp_ordered("<", b, a), b, a)


@builtin(_FLOATS, _FLOATS, _FLOATS)
def larger(builder: Any, a: Any, b: Any) -> Any:
    """Returns the larger value, or `a` if either is NaN."""
    return builder.select(builder.fcmp_ordered(">", b, a), b, a)


@builtin(types.int64, _TRUTHS)
def to_bits(builder: Any, truths: Any) -> Any:
    """Packs truths into an integer, whose bit k is lane k."""
    return builder.zext(builder.bitcast(truths, ir.IntType(WIDTH)), _I64)


@builtin(_TRUTHS, types.int64)
def from_bits(builder: Any, bits: Any) -> Any:
    return builder.bitcast(builder.trunc(bits, ir.IntType(WIDTH)), _LLVM["Truths"])


@builtin(_INTS, _FLOATS)
def view_ints(builder: Any, floats: Any) -> Any:
    return builder.bitcast(floats, _LLVM["Ints"])


@builtin(_FLOATS, _INTS)
def view_floats(builder: Any, ints: Any) -> Any:
    return builder.bitcast(ints, FLOATS)


@builtin(types.float64, _FLOATS, types.int64)
def element(builder: Any, vector: Any, index: Any) -> Any:
    return builder.extract_element(vector, index)


@builtin(_INTS, _INTS, types.int64, types.int64)
@builtin(_FLOATS, _FLOATS, types.int64, types.float64)
def with_element(builder: Any, vector: Any, index: Any, value: Any) -> Any:
    return builder.insert_element(vector, value, index)


@builtin(types.none, types.Array, types.int64, _FLOATS)
def store_rounded(builder: Any, floats: Any, index: Any, vector: Any) -> None:
    """Stores a vector into an array of float32 or of float64."""
    first = builder.gep(floats, [index])
    if floats.type.pointee != _F64:
        vector = builder.fptrunc(vector, ir.VectorType(ir.FloatType(), WIDTH))
    builder.store(vector, builder.bitcast(first, vector.type.as_pointer()), align=4)


@builtin(REGISTER_TYPE, types.Array, types.int64)
def register(builder: Any, floats: Any, operand: Any) -> Any:
    """The lanes from `floats[operand]` on; or, if it is negative, the one vector at `floats[~operand]`."""
    return make_register(builder, floats, operand)


@builtin(REGISTER_TYPE, types.Array, types.int64)
def lanes_from(builder: Any, floats: Any, start: Any) -> Any:
    """Returns the `register` at a start that is never negative, which spares a step in each address."""
    return cgutils.make_anonymous_struct(builder, [builder.gep(floats, [start]), _I64(-1)])


@builtin(types.float64, REGISTER_TYPE, types.int64)
def get_lane(builder: Any, register: Any, lane: Any) -> Any:
    return builder.load(address(builder, register, lane, _F64))


@builtin(types.int64, REGISTER_TYPE, types.int64)
def get_int_lane(builder: Any, register: Any, lane: Any) -> Any:
    return builder.load(address(builder, register, lane, _I64))


@builtin(types.none, REGISTER_TYPE, types.int64, types.float64)
def set_lane(builder: Any, register: Any, lane: Any, value: Any) -> None:
    builder.store(value, address(builder, register, lane, _F64))


@builtin(types.int64, types.Array, types.int64)
def get_int(builder: Any, integers: Any, index: Any) -> Any:
    """`integers[index]` of an unsigned array, without the cost of allowing negative indexes."""
    return builder.zext(builder.load(builder.gep(integers, [index])), _I64)


def _shuffled(builder: Any, a: Any, b: Any, order: Iterable[int]) -> Any:
    indexes = list(order)
    return builder.shuffle_vector(a, b, ir.VectorType(_I32, len(indexes))(indexes))


def _joined(builder: Any, starts: list[Any], count: int) -> Any:
    """Loads `count` floats from each start, into one vector. That beats a gather instruction."""
    if len(starts) == 1:
        return builder.load(builder.bitcast(starts[0], ir.VectorType(_F64, count).as_pointer()), align=8)
    half = len(starts) // 2
    first, second = _joined(builder, starts[:half], count), _joined(builder, starts[half:], count)
    return _shuffled(builder, first, second, range(count * len(starts)))


def _columns(builder: Any, starts: list[Any], count: int) -> list[Any]:
    """Loads `count` floats from each start, as one vector of the even columns and one of the odd."""
    halves = _joined(builder, starts[::2], count), _joined(builder, starts[1::2], count)
    order = [lane + odd for lane in range(0, WIDTH, 2) for odd in (0, WIDTH)]
    return [_shuffled(builder, *halves, (lane + side for lane in order)) for side in range(2)]


def _starts(builder: Any, floats: Any, indexes: Any) -> list[Any]:
    return [builder.gep(floats, [builder.extract_element(indexes, _I32(lane))]) for lane in range(WIDTH)]


@builtin(types.UniTuple(_FLOATS, 2), types.Array, _INTS)
def gather_pairs(builder: Any, floats: Any, indexes: Any) -> Any:
    """Returns `floats[indexes]` and `floats[indexes + 1]`."""
    return cgutils.pack_array(builder, _columns(builder, _starts(builder, floats, indexes), 2))


@builtin(types.UniTuple(_FLOATS, 3), types.Array, _INTS)
def gather_quads(builder: Any, floats: Any, indexes: Any) -> Any:
    """Returns the first three columns of the rows of four floats that start at `indexes`."""
    starts = _starts(builder, floats, indexes)
    low, high = _columns(builder, starts[: WIDTH // 2], 4), _columns(builder, starts[WIDTH // 2 :], 4)
    order = [lane + odd for lane in range(0, 2 * WIDTH, 4) for odd in (0, 1)]
    columns = [
        _shuffled(builder, low[side], high[side], (lane + shift for lane in order))
        for side, shift in ((0, 0), (1, 0), (0, 2))
    ]
    return cgutils.pack_array(builder, columns)


@builtin(types.none, types.Array, types.int64, types.Array, types.Array, types.int64)
def call_routine(builder: Any, words: Any, at: Any, file: Any, masks: Any, mask: Any) -> None:
    """Calls the routine whose address is `words[at]`, with pointers to that word, the file and a mask."""
    call = builder.gep(words, [at])
    unused = cgutils.alloca_once(builder, _I64)  # for a result and an exception
    pointers = [unused, unused, call, file, builder.gep(masks, [mask])]
    kind = ir.FunctionType(_I32, [pointer.type for pointer in pointers])
    builder.call(builder.inttoptr(builder.load(call), kind.as_pointer()), pointers)


@builtin(_WIDE, _WIDE)
def wide(builder: Any, value: Any) -> Any:
    return value


@builtin(types.int64, _WIDE)
def low_word(builder: Any, value: Any) -> Any:
    return builder.trunc(value, _I64)


@builtin(_WIDE, types.Array)
def load_wide(builder: Any, words: Any) -> Any:
    return builder.load(builder.bitcast(words, _LLVM["Wide"].as_pointer()), align=8)


@builtin(types.none, types.Array, _WIDE)
def store_wide(builder: Any, words: Any, value: Any) -> None:
    builder.store(value, builder.bitcast(words, value.type.as_pointer()), align=8)


@builtin(types.voidptr, types.int64)
def pointer_to(builder: Any, location: Any) -> Any:
    """The pointer for an address that was passed as an integer."""
    return builder.inttoptr(location, cgutils.voidptr_t)
