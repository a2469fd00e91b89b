"""The processor that kernels are compiled for: this computer's own, or a level that many of them share."""

import os
import sys
from contextlib import suppress
from functools import cache
from hashlib import blake2b

import llvmlite
from llvmlite import binding as llvm

_NAME, _FEATURES = "NUMBA_CPU_NAME", "NUMBA_CPU_FEATURES"
_AVX2 = "sse3 ssse3 sse4.1 sse4.2 cx16 popcnt sahf avx avx2 bmi bmi2 f16c fma lzcnt movbe xsave"
_LEVELS = {
    "x86-64-v4": f"{_AVX2} avx512f avx512bw avx512cd avx512dq avx512vl",
    "x86-64-v3": _AVX2,
    "apple-m1" if sys.platform == "darwin" else "generic": "neon",
}
"""LLVM's name for each level, fastest first, with the features that a processor needs to run it."""


def usable_levels() -> list[str]:
    """List the levels that this computer can run, fastest first."""
    is_arm = _architecture() in ("arm64", "aarch64")  # all have NEON, though LLVM cannot always tell
    present = {"neon"} if is_arm else set(_own_features().replace("+", "").split(","))
    return [level for level, needed in _LEVELS.items() if present.issuperset(needed.split())]


def level_variables(level: str) -> dict[str, str]:
    """Return the environment variables that choose a level. They must be set before any kernel is used."""
    return {_NAME: level, _FEATURES: ",".join(f"+{feature}" for feature in _LEVELS[level].split())}


def chosen_level() -> str | None:
    return os.environ.get(_NAME)


@cache
def target() -> str:
    """Names the compiler, the system and the processor, since a home folder may be shared by machines."""
    processor = chosen_level() or llvm.get_host_cpu_name(), os.environ.get(_FEATURES, _own_features())
    # Not LLVM's whole name for the system, which changes with each release of macOS.
    named = llvmlite.__version__, sys.platform, _architecture(), processor, os.environ.get("NUMBA_ENABLE_AVX")
    return blake2b(repr(named).encode(), digest_size=8).hexdigest()


def _architecture() -> str:
    return str(llvm.get_process_triple()).partition("-")[0]


def _own_features() -> str:
    """Lists features as LLVM does: `+avx,-sha`."""
    with suppress(RuntimeError):  # LLVM cannot tell on every system
        return str(llvm.get_host_cpu_features().flatten())
    return ""
