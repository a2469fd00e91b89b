"""The one way in which kernels are compiled and cached."""

import os
import shutil
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import blake2b
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

from viewer.core.paths import cache_folder

F = TypeVar("F", bound=Callable[..., object])

_SHARED_SOURCES = (Path(__file__), Path(__file__).with_name("ops.py"))
_KEPT_FOLDERS = 8
_KEPT_SECONDS = 24 * 3600
_CONFIG_LOCK = threading.Lock()
# No fastmath: NaN must survive.
_INNER = {"error_model": "numpy", "no_cpython_wrapper": True, "no_cfunc_wrapper": True}


def kernel(function: F) -> F:
    """An entry point for Python: cached on disk, and run without the GIL.

    It may call what is in its own folder. A change to a file elsewhere would leave its cache stale.
    """
    dispatcher = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function)
    cache_on_disk(dispatcher, function)
    return cast(F, dispatcher)


def cache_on_disk(compiler: Any, function: Callable[..., object], *other_sources: Path) -> None:
    """The cache lasts until the function's folder, or one of the other files, changes."""
    folder = Path(function.__code__.co_filename).parent
    with suppress(OSError), _CONFIG_LOCK:  # with nowhere to write, each start compiles
        numba.config.CACHE_DIR = str(_cache_for(folder, *other_sources))
        compiler._cache = _ForgivingCache(function)


def helper(function: F) -> F:
    """A function that only kernels call."""
    return cast(F, numba.njit(_nrt=True, **_INNER)(function))


def routine(function: F) -> F:
    """A helper that neither allocates nor returns arrays, and so need not count references."""
    return cast(F, numba.njit(forceinline=False, _nrt=False, **_INNER)(function))


def inline(function: F) -> F:
    """A routine that is always merged into its callers."""
    return cast(F, numba.njit(forceinline=True, _nrt=False, **_INNER)(function))


def spliced(function: F) -> F:
    """A long part of its one caller. Numba optimises callees again in each caller; this saves a round."""
    return cast(F, numba.njit(inline="always", **_INNER)(function))


def is_ready(function: Any) -> bool:
    """Whether a kernel is loaded or on disk, so that calling it will not have to compile it."""
    return bool(function.signatures) or is_on_disk(function)


def is_on_disk(compiler: Any) -> bool:
    return isinstance(compiler._cache, _ForgivingCache) and compiler._cache.exists()


class _ForgivingCache(FunctionCache):  # type: ignore[misc]
    """A damaged file or a full disk costs a compile, and no more."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            # Numba would first import all of its compiler, and SciPy. Compiled code needs only the runtime.
            rtsys.initialize(context)
            return self._load_overload(signature, context)
        except Exception:  # unpickling can raise nearly anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):
            super().save_overload(signature, compiled)

    def exists(self) -> bool:
        try:
            return bool(self._cache_file._load_index())
        except Exception:
            return False


@cache
def _cache_for(sources: Path, *others: Path) -> Path:
    """Numba misses changes to a callee in another file, so each state of a source folder gets its own."""
    paths = (*_SHARED_SOURCES, *others, *sorted(sources.glob("*.py")))
    content = b"".join(path.read_bytes() for path in paths)
    folder = cache_folder() / "kernels" / f"{sources.name}-{blake2b(content, digest_size=8).hexdigest()}"
    folder.mkdir(parents=True, exist_ok=True)
    TemporaryFile(dir=folder).close()
    with suppress(OSError):
        os.utime(folder)
        _prune(folder.parent)
    return folder


def _prune(parent: Path) -> None:
    """Keeps the folders that were used last, and any that a running program may have started with."""
    for folder in sorted(parent.iterdir(), key=lambda path: path.stat().st_mtime)[:-_KEPT_FOLDERS]:
        if time.time() - folder.stat().st_mtime > _KEPT_SECONDS:
            shutil.rmtree(folder, ignore_errors=True)
