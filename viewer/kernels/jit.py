"""The one way in which kernels are compiled and cached."""

from collections.abc import Callable
from hashlib import blake2b
from pathlib import Path
from typing import TypeVar, cast

import numba

from viewer.core.paths import cache_folder

F = TypeVar("F", bound=Callable[..., object])

# Numba's own cache misses changes to a callee in another file, so each state of the sources gets a folder.
_SOURCES = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py")))
numba.config.CACHE_DIR = str(cache_folder() / f"kernels-{blake2b(_SOURCES, digest_size=8).hexdigest()}")


def kernel(function: F) -> F:
    """An entry point for Python: cached on disk, and run without the GIL. No fastmath: NaN must survive."""
    return cast(F, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def helper(function: F) -> F:
    """A function that only kernels call."""
    return cast(F, numba.njit(error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True)(function))
