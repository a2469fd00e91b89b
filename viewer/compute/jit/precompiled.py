"""Kernels that are kept as plain machine code, so that drawing a map does not have to import Numba.

Numba takes longer to load than all else that a start needs. It compiles each of these once per machine; after
that, LLVM links the stored code and ctypes calls it, without the GIL. Such a kernel cannot allocate.
"""

import ctypes
import operator
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, cached_property
from hashlib import blake2b
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from llvmlite import binding as llvm
from numpy.typing import NDArray

from viewer.compute.jit.cache import folder_for, places_to_read, prepare, with_checksum, without_checksum
from viewer.compute.jit.processors import target
from viewer.core.files import write_atomically
from viewer.core.problems import InputError

_FREE = "NRT_MemInfo_call_dtor"  # linked but never called, since no array here has an owner
_LINKING = Lock()


class ArrayKind(NamedTuple):
    """The type of an array argument."""

    dtype: np.dtype[Any]
    ndim: int
    contiguous: bool


Kind: TypeAlias = ArrayKind | str
"""The type of an argument. A text is the name of a Numba type, with * for a pointer to it."""


class Kernel:
    """Stands for a function of a kernel module, which is imported only if it has to be compiled."""

    def __init__(self, module: str, name: str) -> None:
        self.name, self._module = name, module
        self._functions: dict[tuple[Kind, ...], Any] = {}
        self._engines: dict[tuple[Kind, ...], tuple[Any, int]] = {}  # an engine owns its code's memory
        self._lock = Lock()

    def __call__(self, *arguments: NDArray[Any] | float | np.uint64) -> int:
        """Calls the kernel, and returns its result if that is an integer."""
        kinds = tuple(map(kind_of, arguments))
        if kinds not in self._functions:
            self._functions[kinds] = _prototype(kinds)(self.address(kinds))
        return _call(self._functions[kinds], self.name, arguments)

    def is_ready(self) -> bool:
        """Whether it is loaded or on disk, so that calling it will not have to compile it."""
        pattern = f"{self.name}-{target()}-*"
        files = (file for place in places_to_read(self._folder) for file in place.glob(pattern))
        return bool(self._engines) or any(map(_stored, files))

    def ensure_compiled(self, kinds: tuple[Kind, ...]) -> None:
        """Compiles it unless it is ready. Code that is on disk is linked only when it is needed."""
        if not self.is_ready():
            self.address(kinds)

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
        """Reads or compiles the code. A damaged file or a full disk costs a compile, and no more."""
        name = f"{self.name}-{target()}-{blake2b(repr(kinds).encode(), digest_size=8).hexdigest()}"
        for place in places_to_read(self._folder):
            if code := _stored(place / name):
                return code
        _check_compiler()
        code = _compile(self._module, self.name, kinds)
        with suppress(OSError, InputError):
            prepare(self._folder)
            write_atomically(self._folder / name, with_checksum(code))
        return code


def unusable_compiler(symptom: str) -> InputError:
    """Returns the error for a Numba whose private interface is not the one that this package relies on."""
    return InputError(
        f"Seamscope cannot compile with Numba {version('numba')} on this computer: {symptom}. "
        "Install Seamscope again, with the library versions that it asks for."
    )


def _compile(module: str, name: str, kinds: tuple[Kind, ...]) -> bytes:
    from viewer.compute.jit.compiler import machine_code

    code, parameters = machine_code(module, name, kinds)
    if parameters != _parameters(kinds):  # calling it would crash
        raise unusable_compiler("it passes arguments in an unknown way")
    return code


@cache
def _check_compiler() -> None:
    """Compiles, links and calls a small routine, so that no code is stored unless all three work."""
    arguments = np.arange(12.0).reshape(3, 4)[:, 1::2], 0.5, 100
    kinds = tuple(map(kind_of, arguments))
    try:
        _engine, address = _link(_compile("viewer.compute.jit.compiler", "scaled_sum", kinds))
    except (ImportError, AttributeError, TypeError) as error:
        raise unusable_compiler(str(error)) from error
    if not address or _call(_prototype(kinds)(address), "scaled_sum", arguments) != 136:
        raise unusable_compiler("a compiled test gives a wrong value")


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


def _parameters(kinds: tuple[Kind, ...]) -> list[Any]:
    types: list[Any] = [ctypes.c_int64] * 2
    for kind in kinds:
        if isinstance(kind, ArrayKind):
            types += [ctypes.c_int64] * (5 + 2 * kind.ndim)
        else:
            types.append(ctypes.c_double if kind == "float64" else ctypes.c_int64)
    return types


def _prototype(kinds: tuple[Kind, ...]) -> Any:
    return ctypes.CFUNCTYPE(ctypes.c_int32, *_parameters(kinds))


def _call(function: Any, name: str, arguments: Iterable[Any]) -> int:
    result, error = ctypes.c_int64(), ctypes.c_void_p()
    words = [word for argument in arguments for word in _words(argument)]
    function(ctypes.addressof(result), ctypes.addressof(error), *words)
    if error:
        raise RuntimeError(f"the kernel {name} raised an exception")
    return result.value


def _words(value: Any) -> tuple[float, ...]:
    if isinstance(value, np.ndarray):
        return 0, 0, value.size, value.itemsize, value.ctypes.data, *value.shape, *value.strides
    return (value if isinstance(value, float) else operator.index(value),)


def _link(code: bytes) -> tuple[Any, int]:
    """Makes stored code callable.

    The code is a line with its function's name and those that it calls, and then an object file.
    """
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
