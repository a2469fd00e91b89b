"""Getting the kernels ready. They are compiled once per machine, and loaded from disk after that."""

import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from viewer.core.progress import Progress
from viewer.expr import evaluate
from viewer.kernels import pixels

FIRST_COMPILE = (
    "Compiling the map kernels for this computer. This happens once, and takes about half a minute."
)


def warm_up(progress: Progress) -> None:
    if not evaluate.is_compiled():
        _compile_apart(progress)
    _load()


def _compile_apart(progress: Progress) -> None:
    """Numba compiles in Python, which in this process would stall the window and could not be cancelled."""
    folder = (
        Path(__file__).resolve().parents[2]
    )  # so that `viewer` is this package, not a folder of the user's
    quiet = subprocess.DEVNULL
    with subprocess.Popen(
        [sys.executable, "-m", __name__], cwd=folder, stdout=quiet, stderr=quiet
    ) as compiler:
        try:
            while compiler.returncode is None:
                progress(0.0, FIRST_COMPILE)
                with suppress(subprocess.TimeoutExpired):
                    compiler.wait(0.1)
        finally:
            compiler.kill()


def _load() -> None:
    pixels.warm_up()
    evaluate.warm_up()


if __name__ == "__main__":
    _load()
