"""The ways in which functions are compiled."""

import ctypes
import pickle
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import CompileResultCacheImpl, FunctionCache, IndexDataCacheFile
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys

from viewer.compute.jit.cache import folder_for, places_to_read, prepare, with_checksum, without_checksum
from viewer.compute.jit.layout import Array
from viewer.compute.jit.precompiled import Kind
from viewer.compute.jit.processors import target

F = TypeVar("F", bound=Callable[..., object])


class _CalleeLibrary(JITCodeLibrary):  # type: ignore[misc]
    """The code of a function that is only ever linked into its callers.

    Numba would optimise it and make machine code of it, and then do both again as a part of each caller.
    """

    codegen = SimpleNamespace(set_env=lambda name, environment: None)  # there is no code to tell it to

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _CalleeCompiler(Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> Any:
        self.state.library = _CalleeLibrary(self.state.targetctx.codegen(), self.state.func_id.func_qualname)
        return super().define_pipelines()


# No fastmath: NaN must survive.
_INNER = {
    "error_model": "numpy",
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
    "pipeline_class": _CalleeCompiler,
}


def kernel(function: F) -> F:
    """Compiles an entry point that may allocate, and so needs Numba to run.

    It is cached, and frees the GIL.
    """
    dispatcher = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function)
    dispatcher._cache = _ForgivingCache(function)
    return cast(F, dispatcher)


def helper(function: F) -> F:
    """Compiles a function that only kernels call."""
    return cast(F, numba.njit(_nrt=True, **_INNER)(function))


def routine(function: F) -> F:
    """Compiles a helper that neither allocates nor returns arrays, and so need not count references."""
    return cast(F, numba.njit(forceinline=False, _nrt=False, **_INNER)(function))


def inline(function: F) -> F:
    """Compiles a routine that is always merged into its callers."""
    return cast(F, numba.njit(forceinline=True, _nrt=False, **_INNER)(function))


def compiled(module: str, name: str, kinds: Sequence[Kind]) -> Any:
    """Compiles a routine into code of its own, and returns Numba's result."""
    types = tuple(map(_numba_type, kinds))
    callee = getattr(import_module(module), name)
    dispatcher = numba.jit(**callee.targetoptions)(callee.py_func)  # the same, but with code of its own
    dispatcher.compile(types)
    return dispatcher.overloads[types]


def machine_code(module: str, name: str, kinds: Sequence[Kind]) -> tuple[bytes, list[Any]]:
    """Returns a routine's code as a `Kernel` stores it, and the ctypes type of each parameter."""
    result = compiled(module, name, kinds)
    assert not result.library.has_dynamic_globals, "an address would not hold in the next process"
    called = (function.name for function in result.library._final_module.functions if function.is_declaration)
    names = [result.fndesc.mangled_name, *(name for name in called if not name.startswith("llvm."))]
    code = f"{' '.join(names)}\n".encode() + bytes(result.library._get_compiled_object())
    parameters = result.library.get_function(names[0]).arguments
    return code, [ctypes.c_double if str(each.type) == "double" else ctypes.c_int64 for each in parameters]


@routine
def scaled_sum(values: Array, gain: float, total: int) -> int:
    """Adds the scaled values to a total. It is compiled first, to check how code is stored and called."""
    for j in range(values.shape[0]):
        for i in range(values.shape[1]):
            total += int(values[j, i] * gain * 2.0)
    return total


def load_runtime() -> None:
    """Makes Numba's own C functions known to LLVM."""
    rtsys.initialize(cpu_target.target_context)


def _numba_type(kind: Kind) -> Any:
    if isinstance(kind, str):
        scalar = getattr(numba.types, kind.removesuffix("*"))
        return numba.types.CPointer(scalar) if kind.endswith("*") else scalar
    return numba.types.Array(numba.from_dtype(kind.dtype), kind.ndim, "C" if kind.contiguous else "A")


def is_ready(function: Any) -> bool:
    """Whether a `kernel` is loaded or on disk, so that calling it will not have to compile it."""
    return bool(function.signatures or function._cache.exists())


class _CheckedFile(IndexDataCacheFile):  # type: ignore[misc]
    """Numba's cache file, with a checksum."""

    def save(self, key: Any, data: Any) -> None:
        super().save(key, with_checksum(self._dump(data)))

    def load(self, key: Any) -> Any:
        content = without_checksum(super().load(key) or b"")
        return content and pickle.loads(content)

    def exists(self) -> bool:
        with suppress(Exception):  # unpickling can raise nearly anything
            return any(map(self.load, self._load_index()))
        return False


class _CacheLocator:
    """Tells Numba where one kernel is cached. `numba.config.CACHE_DIR` would move the caller's own too."""

    def __init__(self, source: str) -> None:
        self.folder = folder_for(Path(source).parent)

    def ensure_cache_path(self) -> None:
        prepare(self.folder)

    def get_cache_path(self) -> str:
        return str(self.folder)

    def get_source_stamp(self) -> str:
        return self.folder.name


class _CacheImpl(CompileResultCacheImpl):  # type: ignore[misc]
    def __init__(self, function: Callable[..., object]) -> None:
        self._lineno = function.__code__.co_firstlineno
        self._locator = _CacheLocator(function.__globals__["__file__"])
        module = function.__module__.rpartition(".")[2]
        self._filename_base = f"{module}.{function.__name__}.{sys.implementation.cache_tag}-{target()}"


class _ForgivingCache(FunctionCache):  # type: ignore[misc]
    """Numba's cache, in which a damaged file or a full disk costs a compile and no more."""

    _impl_class = _CacheImpl

    def __init__(self, function: Callable[..., object]) -> None:
        super().__init__(function)
        folder = self._impl.locator.folder
        self._files = [
            _CheckedFile(str(place), self._impl.filename_base, folder.name)
            for place in places_to_read(folder)
        ]
        self._cache_file = self._files[-1]  # the one that is written

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        return signature  # the file's path already names the sources, Python and the processor

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Numba would first import all of its compiler, and SciPy. Compiled code needs only the runtime.
        rtsys.initialize(context)
        for file in self._files:
            with suppress(Exception):  # unpickling can raise nearly anything
                if stored := file.load(signature):
                    return self._impl.rebuild(context, stored)
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):  # with nowhere to write, each start compiles
            if not self._cache_file.exists():
                self._impl.locator.ensure_cache_path()
                self.flush()  # a damaged index could not be added to
            super().save_overload(signature, compiled)

    def exists(self) -> bool:
        return any(file.exists() for file in self._files)
