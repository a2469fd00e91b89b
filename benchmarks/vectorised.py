"""Whether the inner loops use whole vectors, on AVX2 and on AVX-512.

    python -m benchmarks.vectorised

Compiles for each without running the result, so any x86-64 machine will do. Takes about a minute.
Exits with 1 if a kernel has too few loops that do all of their arithmetic on whole vectors.
"""

import os
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from unittest import mock

from benchmarks.timing import print_table

TARGETS = {"AVX2": ("haswell", "ymm"), "AVX-512": ("skylake-avx512", "zmm")}
ARITHMETIC = re.compile(
    r"\tv(?:add|sub|mul|div|sqrt|min|max|round|rndscale|cmp|cvt|fn?m)\w*?([ps])[ds]\w?\t(.*)"
)


def compiled_kernels() -> dict[str, tuple[str, int]]:
    """Each one's assembly, and how many vector loops its source has. Numba reads its target on import."""
    from viewer.compute import evaluate
    from viewer.compute.graph import X
    from viewer.compute.jit import compiler, precompiled, routines
    from viewer.compute.jit.formulas import FORMULAS

    with mock.patch.object(evaluate, "run_tape") as request:
        evaluate.Program([X]).at_points([0], [0])
    kinds = [precompiled.kind_of(argument) for argument in request.call_args.args]
    interpreter = compiler.compiled("viewer.compute.interpreter.run", "run", kinds).library.get_asm_str()
    perlin = compiler.compiled(
        "viewer.engines.minecraft.worldgen.kernels.perlin", "perlin_double", routines.PARAMETERS
    ).library.get_asm_str()
    return {
        "arithmetic": (function(interpreter, "run"), len(FORMULAS)),
        "pow": (function(interpreter, "power"), 3),
        "2D noise, compact": (function(interpreter, "sum_by_point"), 1),
        "2D noise, scattered": (function(interpreter, "simplex2"), 2),
        "Perlin noise": (function(perlin, "perlin_double"), 3),
    }


def function(assembly: str, name: str) -> str:
    return re.search(rf"^_ZN6viewer\w*?\d{name}B\w+:.*?^\.Lfunc_end", assembly, re.S | re.M)[0]


def inner_loops(assembly: str) -> Iterator[str]:
    """From a label to a jump back to it, with no such loop in between."""
    labels = {}
    for found in re.finditer(r"^(\.LBB\w+):|^\tj\w+\t(\.LBB\w+)", assembly, re.M):
        if found[1]:
            labels[found[1]] = found.end()
        elif found[2] in labels:
            yield assembly[labels[found[2]] : found.start()]
            labels.clear()


def widths(assembly: str, widest: str) -> Counter[str]:
    """The floating-point instructions, by how much of a vector each works on."""
    return Counter(
        "scalar" if form == "s" else "whole" if widest in operands else "part"
        for form, operands in ARITHMETIC.findall(assembly)
    )


def compiled_for(processor: str) -> dict[str, tuple[str, int]]:
    with tempfile.TemporaryDirectory() as cache:
        settings = {"NUMBA_CPU_NAME": processor, "NUMBA_CPU_FEATURES": "", "SEAMSCOPE_CACHE": cache}
        with mock.patch.dict(os.environ, settings), ProcessPoolExecutor(1, get_context("spawn")) as pool:
            return pool.submit(compiled_kernels).result()


def main() -> int:
    rows = []
    for target, (processor, widest) in TARGETS.items():
        for name, (assembly, needed) in compiled_for(processor).items():
            loops = sum(set(widths(loop, widest)) == {"whole"} for loop in inner_loops(assembly))
            counts = widths(assembly, widest)
            rows.append((target, name, counts["whole"], counts["part"], counts["scalar"], loops, needed))
    headings = ["target", "kernel", "whole", "part", "scalar", "vector loops", "at least"]
    print_table("Floating-point instructions, by the share of a vector that they use", headings, rows)
    return int(any(loops < needed for *_, loops, needed in rows))


if __name__ == "__main__":
    sys.exit(main())
