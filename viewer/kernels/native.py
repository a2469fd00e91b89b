"""Routines: instructions that an engine brings along, which the interpreter calls by their address.

    @Native
    def scale(call: Call, file: File, lanes: Lanes) -> None:
        out, values = result(call, file), operand(call, file, 0)
        factor = carray(table(call, 0), length(call, 0), np.float64)[0]
        for i in vectors(mask_of(lanes)):
            out[i] = values[i] * factor

Each is compiled and cached by itself, so it adds nothing to the interpreter's size or compile time.
The result never shares a register with an operand.
"""

from collections.abc import Callable, Sequence
from pathlib import Path
from threading import Lock
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import carray, types
from numba.core import cgutils
from numba.core.ccallback import CFunc
from numpy.typing import NDArray

from viewer.kernels.interpreter import layout, machine_types, masks
from viewer.kernels.interpreter.layout import LANES, MASK, Array, Record
from viewer.kernels.interpreter.machine_types import REGISTER_TYPE, builtin, make_register
from viewer.kernels.interpreter.masks import list_lanes
from viewer.kernels.jit import cache_on_disk, helper, is_on_disk

Call: TypeAlias = Any  # a header, then the registers of the result and of each operand
File: TypeAlias = Any
Lanes: TypeAlias = Any

_MOST_TABLES = 4
HEADER_WORDS = 1 + 2 * _MOST_TABLES
"""The routine's address, the address of each table, and the length of each."""
SCRATCH_BYTES = 8192

_CALL, _FILE = types.CPointer(types.int64), types.CPointer(types.float64)
_PARAMETERS = (_CALL, _FILE, types.voidptr)
_SOURCES = [Path(__file__), *[Path(str(module.__file__)) for module in (layout, machine_types, masks)]]


class Native:
    """A routine's machine code, which is compiled or loaded when it is first needed."""

    def __init__(self, function: Callable[[Call, File, Lanes], None]) -> None:
        self.name = function.__name__
        self._function = CFunc(function, (_PARAMETERS, types.none), {}, {"error_model": "numpy"})
        self._lock = Lock()
        cache_on_disk(self._function, function, *_SOURCES)

    def is_ready(self) -> bool:
        return bool(self._function.address) or is_on_disk(self._function)

    def load(self) -> int:
        """Gives its address."""
        with self._lock:
            if not self._function.address:
                self._function.compile()
        return int(self._function.address or 0)


class Bound:
    """A routine with its tables. The header holds their addresses, so it is valid only while this lives."""

    def __init__(self, code: Native, tables: Sequence[NDArray[Any]]) -> None:
        self._tables = [np.ascontiguousarray(array) for array in tables]
        self.header = np.zeros(HEADER_WORDS, np.int64)
        self.header[0] = code.load()
        for number, array in enumerate(self._tables, 1):
            self.header[number], self.header[number + _MOST_TABLES] = array.ctypes.data, len(array)
        self.size = 1024 + sum(array.nbytes for array in self._tables)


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
    return _word(builder, call, 1 + _MOST_TABLES, number)


@builtin(types.voidptr)
def scratch(builder: Any) -> Any:
    """SCRATCH_BYTES on the stack of the calling function, for `carray`."""
    room = cgutils.alloca_once(builder, ir.ArrayType(ir.IntType(8), SCRATCH_BYTES), zfill=False)
    room.align = 64
    return builder.bitcast(room, cgutils.voidptr_t)


@helper
def mask_of(lanes: Lanes) -> Record:
    return carray(lanes, 1, MASK)[0]


@helper
def each_lane(lanes: Lanes, room: Any) -> Array:
    """The needed lanes, listed in some `scratch`."""
    return list_lanes(mask_of(lanes), carray(room, LANES, np.int64))
