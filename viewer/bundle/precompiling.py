"""Compiling the kernels that the bundle ships."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from viewer.app.warm_up import all_kernels
from viewer.compute.jit.processors import level_variables, usable_levels


def compile_kernels(work: Path) -> None:
    """Compile all kernels into a new folder, which gets one cache folder for each level of processor.

    Only levels that this computer can run are made, since every kernel is checked by running it.
    """

    def compile_level(level: str) -> None:
        variables = {**os.environ, **level_variables(level), "SEAMSCOPE_CACHE": str(work / level)}
        for module in all_kernels():  # in turn, since some of them share kernels
            subprocess.run([sys.executable, "-m", "viewer", "--compile", module], env=variables, check=True)

    work.mkdir()
    with ThreadPoolExecutor() as pool:
        list(pool.map(compile_level, usable_levels()))
