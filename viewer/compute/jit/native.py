"""What a routine is written with. See `viewer.compute.jit.routines`.

    @helper
    def scale(call: Call, file: File, lanes: Lanes) -> None:
        out, values = result(call, file), operand(call, file, 0)
        factor = carray(table(call, 0), length(call, 0), np.float64)[0]
        for i in vectors(mask_of(lanes)):
            out[i] = values[i] * factor

The result never shares a register with an operand.
"""

from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import carray, types
from numba.core import cgutils

from viewer.compute.jit.compiler import helper
from viewer.compute.jit.layout import HEADER_WORDS, LANES, MASK, MOST_TABLES, SCRATCH_BYTES, Array, Record
from viewer.compute.jit.machine_types import REGISTER_TYPE, builtin, make_register
from viewer.compute.jit.masks import list_lanes

Call: TypeAlias = Any  # a header, then the registers of the result and of each operand
File: TypeAlias = Any
Lanes: TypeAlias = Any

_CALL, _FILE = types.CPointer(types.int64), types.CPointer(types.float64)


def _word(builder: Any, call: Any, first: int, number: Any = None) -> Any:
    place = builder.gep(call, [cgutils.intp_t(first)])
    return builder.load(builder.gep(place, [number]) if number else place)


@builtin(REGISTER_TYPE, _CALL, _FILE)
def result(builder: Any, call: Any, file: Any) -> Any:
    return make_register(builder, file, _word(builder, call, HEADER_WORDS))


@builtin(REGISTER_TYPE, _CALL, _FILE, types.int64)
def operand(builder: Any, call: Any, file: Any, number: Any) -> Any:
    return make_register(builder, file, _word(builder, call, HEADER_WORDS + 1, number))


@builtin(types.voidptr, _CALL, types.int64)
def table(builder: Any, call: Any, number: Any) -> Any:
    """A table's address, for `carray`."""
    return builder.inttoptr(_word(builder, call, 1, number), cgutils.voidptr_t)


@builtin(types.int64, _CALL, types.int64)
def length(builder: Any, call: Any, number: Any) -> Any:
    return _word(builder, call, 1 + MOST_TABLES, number)


@builtin(types.voidptr)
def scratch(builder: Any) -> Any:
    """SCRATCH_BYTES on the stack of the calling function, for `carray`."""
    with builder.goto_entry_block():  # Numba's `alloca_once` would clear it, which takes seconds to compile
        room = builder.alloca(ir.ArrayType(ir.IntType(8), SCRATCH_BYTES))
    room.align = 64
    return builder.bitcast(room, cgutils.voidptr_t)


@helper
def mask_of(lanes: Lanes) -> Record:
    return carray(lanes, 1, MASK)[0]


@helper
def each_lane(lanes: Lanes, room: Any) -> Array:
    """The needed lanes, listed in some `scratch`."""
    return list_lanes(mask_of(lanes), carray(room, LANES, np.int64))
