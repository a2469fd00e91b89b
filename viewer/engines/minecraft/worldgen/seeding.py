"""Graphs that serve every seed. Only their tables are drawn from it, so a new seed needs no new tape.

noise = seeded_routine(kernel, key, draw_tables)(x, y, z)
with_seed(Program([noise]), 1337).at_points([0], [0])
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NoReturn

from numpy.typing import NDArray

from viewer.compute.evaluate import Program
from viewer.compute.graph import Routine
from viewer.compute.jit.precompiled import Kernel

_Draw = Callable[[int], Sequence[NDArray[Any]]]


@dataclass(frozen=True)
class _SeededRoutine(Routine):
    draw: _Draw = field(compare=False)


def seeded_routine(code: Kernel, key: object, draw: _Draw) -> Routine:
    """A routine whose tables `draw` makes from the world's seed. The text of `key` tells it from others."""
    return _SeededRoutine(code, b"%a" % (key,), _without_seed, draw)


def with_seed(program: Program, seed: int) -> Program:
    """The program, ready to run for this seed."""

    def drawn(routine: Routine) -> Routine:
        if not isinstance(routine, _SeededRoutine):
            return routine
        return Routine(routine.code, b"%d %b" % (seed, routine.key), partial(routine.draw, seed))

    return program.with_routines(drawn)


def _without_seed() -> NoReturn:
    raise TypeError("a program with noise in it must be given a seed through `with_seed`")
