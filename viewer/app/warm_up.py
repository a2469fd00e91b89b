"""Getting the kernels ready. They are compiled once per machine, and loaded from disk after that."""

import subprocess
import sys
import time
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path

from viewer.compute.jit.cache import can_keep
from viewer.compute.jit.precompiled import unusable_compiler
from viewer.core.paths import IS_BUNDLE, cache_folder
from viewer.core.progress import Progress, silent
from viewer.core.world import World
from viewer.engines.registry import engines
from viewer.engines.source import Source
from viewer.render.state import ViewState

# Modules that offer `is_compiled` and `warm_up`.
PIXELS = "viewer.render.kernels"
RELIEF = "viewer.render.relief.kernels"
SEAMS = "viewer.analysis.seams.warm_up"
_ORDINARY_EXITS = (0, 1, 2)
FIRST_COMPILE = "Compiling for this computer. This happens once, and takes up to half a minute."


def open_ready(source: Source, progress: Progress, *more: str) -> World:
    """Open a world, and ready the kernels that it needs and those of the `more` modules."""
    own = [module for engine in source.requests() for module in engine.kernels]
    if own:
        warm_up(progress, PIXELS, *own, *more)  # all at once, since they compile in parallel
    progress(0.0, "Reading the world")
    world = source.open(progress)
    warm_up(progress, PIXELS, *more)
    return world


def all_kernels() -> list[str]:
    """List every module that has kernels to compile, those of a first map first."""
    own = (module for engine in engines() for module in engine.kernels)
    return list(dict.fromkeys([PIXELS, *own, RELIEF, SEAMS]))


def open_baseline(state: ViewState | None, progress: Progress = silent) -> World | None:
    """Open the world that a view is compared with, if there is one."""
    return open_ready(state.comparison.source, progress) if state and state.comparison else None


def warm_up(progress: Progress, *modules: str) -> None:
    if missing := [name for name in dict.fromkeys(modules) if not import_module(name).is_compiled()]:
        if can_keep():
            compile_apart(missing, progress)
        else:
            progress(0.0, f"Compiling. Every start does this, since {cache_folder()} cannot be written.")
    for name in modules:
        import_module(name).warm_up()


def compile_apart(modules: list[str], progress: Progress) -> None:
    """Compile in child processes. In this one, Numba would stall the window and could not be cancelled."""
    home = Path(__file__).resolve().parents[2]  # so that `viewer` is never a folder of the user's
    with ExitStack() as running:
        compilers = []
        for name in modules:
            command = [sys.executable, *(() if IS_BUNDLE else ("-m", "viewer")), "--compile", name]
            compiler = subprocess.Popen(
                command, cwd=home, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
            )
            compilers.append(running.enter_context(compiler))
            running.callback(compiler.kill)
        while any(compiler.poll() is None for compiler in compilers):
            progress(0.0, FIRST_COMPILE)
            time.sleep(0.1)
    # An error shows when this process tries for itself, but a crash would take it down too.
    if any(compiler.returncode not in _ORDINARY_EXITS for compiler in compilers):
        raise unusable_compiler("the compiler crashed or was stopped")
