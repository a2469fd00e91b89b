"""Kernels that are kept as plain machine code, so that drawing a map does not have to import Numba.

Numba takes longer to load than all else that a start needs. It compiles each of these once per machine; after
that, LLVM links the stored code and ctypes calls it, without the GIL. Such a kernel cannot allocate.
"""

import ctypes
import operator
import os
from contextlib import suppress
from functools import cache, cached_property
from hashlib import blake2b
from importlib.util import find_spec
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple, TypeAlias

import llvmlite
import numpy as np
from llvmlite import binding as llvm
from numpy.typing import NDArray

from viewer.compute.jit.cache import folder_for, prepare, with_checksum, without_checksum
from viewer.core.files import write_atomically
from viewer.core.problems import InputError

_FREE = "NRT_MemInfo_call_dtor"  # linked but never called, since no array here has an owner
_LINKING = Lock()


class ArrayKind(NamedTuple):
    dtype: np.dtype[Any]
    ndim: int
    contiguous: bool


Kind: TypeAlias = ArrayKind | str
"""Of an argument. A text is the name of a Numba type, with * for a pointer to it."""


class Kernel:
    """Stands for a function of a kernel module, which is imported only if it has to be compiled."""

    def __init__(self, module: str, name: str) -> None:
        self.name, self._module = name, module
        self._functions: dict[tuple[Kind, ...], Any] = {}
        self._engines: dict[tuple[Kind, ...], tuple[Any, int]] = {}  # an engine owns its code's memory
        self._lock = Lock()

    def __call__(self, *arguments: NDArray[Any] | float | np.uint64) -> int:
        """Gives its result, if that is an integer."""
        kinds = tuple(map(kind_of, arguments))
        if kinds not in self._functions:
            self._functions[kinds] = _prototype(kinds)(self.address(kinds))
        result, error = ctypes.c_int64(), ctypes.c_void_p()
        words = [word for argument in arguments for word in _words(argument)]
        self._functions[kinds](ctypes.byref(result), ctypes.byref(error), *words)
        if error:
            raise RuntimeError(f"the kernel {self.name} raised an exception")
        return result.value

    def is_ready(self) -> bool:
        """Whether it is loaded or on disk, so that calling it will not have to compile it."""
        return bool(self._engines) or any(map(_stored, self._folder.glob(f"{self.name}-{_target()}-*")))

    def address(self, kinds: tuple[Kind, ...]) -> int:
        with self._lock:
            if kinds not in self._engines:
                self._engines[kinds] = _link(self._code(kinds))
        return self._engines[kinds][1]

    @cached_property
    def _folder(self) -> Path:
        spec = find_spec(self._module)
        assert spec and spec.origin
        return folder_for(Path(spec.origin).parent)

    def _code(self, kinds: tuple[Kind, ...]) -> bytes:
        """A damaged file or a full disk costs a compile, and no more."""
        file = self._folder / f"{self.name}-{_target()}-{_digest(kinds)}"
        if code := _stored(file):
            return code
        from viewer.compute.jit.compiler import machine_code

        code = machine_code(self._module, self.name, kinds)
        with suppress(OSError, InputError):
            prepare(file.parent)
            write_atomically(file, with_checksum(code))
        return code


def _stored(file: Path) -> bytes | None:
    with suppress(OSError):
        return without_checksum(file.read_bytes())
    return None


def kind_of(argument: object) -> Kind:
    if isinstance(argument, np.ndarray):
        return ArrayKind(argument.dtype, argument.ndim, argument.flags.c_contiguous)
    return "float64" if isinstance(argument, float) else "uint64" if type(argument) is np.uint64 else "int64"


# Numba's calling convention: places for the result and for an exception, then the arguments. An array is its
# two owners, its size and item size, its address, its shape and its strides.


def _prototype(kinds: tuple[Kind, ...]) -> Any:
    types: list[Any] = [ctypes.c_void_p, ctypes.c_void_p]
    for kind in kinds:
        if isinstance(kind, ArrayKind):
            types += [ctypes.c_int64] * (5 + 2 * kind.ndim)
        else:
            types.append(ctypes.c_double if kind == "float64" else ctypes.c_int64)
    return ctypes.CFUNCTYPE(ctypes.c_int32, *types)


def _words(value: Any) -> tuple[float, ...]:
    if isinstance(value, np.ndarray):
        return 0, 0, value.size, value.itemsize, value.ctypes.data, *value.shape, *value.strides
    return (value if isinstance(value, float) else operator.index(value),)


def _link(code: bytes) -> tuple[Any, int]:
    """The code is a line with its function's name and those that it calls, and then an object file."""
    names, _, object_file = code.partition(b"\n")
    name, *called = names.decode().split()
    with _LINKING:
        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        module = llvm.parse_assembly(f"declare void @{_FREE}()")
        machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(jit=True)
        engine = llvm.create_mcjit_compiler(module, machine)
        engine.add_global_mapping(module.get_function(_FREE), 1)
        if not all(other == _FREE or llvm.address_of_symbol(other) for other in called):
            from viewer.compute.jit.compiler import load_runtime

            load_runtime()  # LLVM would end the process for a name that it cannot find
        engine.add_object_file(llvm.ObjectFileRef.from_data(object_file))
        engine.finalize_object()
        return engine, engine.get_function_address(name)


@cache
def _target() -> str:
    """Names the compiler and the processor, since a home folder may be shared between machines."""
    chosen = [os.environ.get(name) for name in ("NUMBA_CPU_NAME", "NUMBA_CPU_FEATURES", "NUMBA_ENABLE_AVX")]
    features = ""
    with suppress(RuntimeError):  # LLVM cannot tell on every system
        features = llvm.get_host_cpu_features().flatten()
    target = llvmlite.__version__, llvm.get_process_triple(), llvm.get_host_cpu_name(), features, chosen
    return _digest(target)


def _digest(content: object) -> str:
    return blake2b(repr(content).encode(), digest_size=8).hexdigest()
