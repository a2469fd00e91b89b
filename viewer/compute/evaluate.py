"""Evaluates graphs at blocks. Any thread may call anything here, and the work runs without the GIL."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import lru_cache
from threading import Condition, Lock
from typing import Any

import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import DTypeLike, NDArray

from viewer.compute.graph import Node, Routine, Seeds, constant, integer, noise2
from viewer.compute.interpreter import build_table, run_tape
from viewer.compute.jit.layout import COORDINATE, CORNER_WORDS, HEADER_WORDS, MASK, PATCH, TABLE_SIZE
from viewer.compute.jit.precompiled import unusable_compiler
from viewer.compute.jit.routines import Bound
from viewer.compute.tape import REQUEST_Y, Tape, build_tape

Integers = Sequence[int] | NDArray[Any]

_CACHE_LINE = 64
_ENGINES_VALUE = 0.114736988713  # of the noise in `warm_up`, as OmniGrid computes it
_TABLE_BUDGET = 64 << 20


class Program:
    """Some nodes, ready to be evaluated together. Immutable. Coordinates wrap at ±2^255."""

    def __init__(self, outputs: Sequence[Node]) -> None:
        self._output_count = len(outputs)
        self._tape = build_tape(outputs)
        self._tables = _tables(self._tape)

    def with_seeds(self, world: int, fields: Mapping[int, int]) -> "Program":
        """Return this program with another world seed in its noises, and new field seeds for the old."""
        other, calls = copy(self), self._tape.calls.copy()
        calls["world"], calls["field"] = (
            world,
            np.array([fields[int(old)] for old in calls["field"]], np.uint64),
        )
        table_seeds = [(fields[field], salt) for field, salt in self._tape.table_seeds]
        other._tape = replace(self._tape, calls=calls, table_seeds=table_seeds)
        other._tables = _tables(other._tape)
        return other

    def with_routines(self, change: Callable[[Routine], Routine]) -> "Program":
        """Returns the same program with other tables, without building its tape again."""
        other = copy(self)
        other._tape = replace(self._tape, routines=[(at, change(each)) for at, each in self._tape.routines])
        return other

    def on_grid(self, xs: range, zs: range, y: int = 0, dtype: DTypeLike = np.float64) -> NDArray[Any]:
        """Evaluates at a grid of blocks, into an array [output, z, x] of float32 or float64."""
        result = np.empty((self._output_count, len(zs), len(xs)), dtype)
        if result.size:
            columns, rows = _axis([xs.start], len(xs)), _axis([zs.start], len(zs))
            self._run(columns, rows, _words([xs.step, zs.step]), y, result)
        return result

    def at_points(self, xs: Integers, zs: Integers, y: int = 0) -> NDArray[np.float64]:
        """Evaluates at separate blocks, into an array [output, point]."""
        if len(xs) != len(zs):
            raise ValueError(f"{len(xs)} values of x, but {len(zs)} of z")
        result = np.empty((self._output_count, 1, len(xs)))
        if result.size:
            self._run(_axis(xs, len(xs)), _axis(zs, len(zs)), _words([]), y, result)
        return result[:, 0]

    def _run(
        self, xs: NDArray[Any], zs: NDArray[Any], steps: NDArray[Any], y: int, result: NDArray[Any]
    ) -> None:
        tape = self._tape
        file = _aligned_zeros(tape.file_size, np.dtype(np.float64))
        file[: len(tape.constants)] = tape.constants
        file[REQUEST_Y] = float(y)
        patch = _aligned_zeros(1, PATCH)
        patch["y"] = _words([y])
        axes = (xs, zs, *[np.empty((2 * len(axis), CORNER_WORDS), np.int64) for axis in (xs, zs)])
        masks = np.zeros(tape.mask_count, MASK)
        if result.dtype == np.float32:
            results = result, np.empty((0, 0, 0), np.float64)
        elif result.dtype == np.float64:
            results = np.empty((0, 0, 0), np.float32), result
        else:
            raise ValueError(f"results are float32 or float64, not {result.dtype}")
        words = tape.routine_words.copy()
        bound = [(at, _bound(routine)) for at, routine in tape.routines]  # keeps the tables alive
        for at, routine in bound:
            words[at : at + HEADER_WORDS] = routine.header
        run_tape(tape.code, tape.calls, words, self._tables, file, masks, patch, *axes, steps, *results)


@cached(LRUCache(64), condition=Condition())
def program(outputs: tuple[Node, ...]) -> Program:
    """The program for these outputs, kept for the next request. Threads that ask at once share one."""
    return Program(outputs)


def warm_up() -> None:
    """Loads the interpreter, or compiles it if it is not yet on disk, and checks one of its values."""
    noise = noise2(Seeds(1337, 0xB09588A8D0345770), constant(0.0123), integer(1))
    if not abs(Program([noise]).at_points([1000], [-3000])[0, 0] - _ENGINES_VALUE) < 1e-9:
        raise unusable_compiler("the compiled noise gives a wrong value")


def is_compiled() -> bool:
    """Whether the first evaluation can start without waiting for the compiler."""
    return run_tape.is_ready()


@cached(LRUCache(_TABLE_BUDGET, getsizeof=lambda bound: bound.size), lock=Lock())
def _bound(routine: Routine) -> Bound:
    """Binds a routine to its tables.

    Tables are large, so they stay here, under a budget, and not in graphs or programs.
    """
    return Bound(routine.code, routine.tables())


def _tables(tape: Tape) -> NDArray[np.uint16]:
    return np.array([_table(*seeds) for seeds in tape.table_seeds], np.uint16).reshape(-1, TABLE_SIZE)


@lru_cache(maxsize=1024)
def _table(field: int, salt: int) -> NDArray[np.uint16]:
    table = np.empty(TABLE_SIZE, np.uint16)
    build_table(table, np.uint64(field), np.uint64(salt))
    return table


def exact_integers(numbers: Integers) -> NDArray[Any]:
    """Returns an array of int64 if that holds them all, or else of Python's integers."""
    try:
        return np.asarray(numbers, np.int64)
    except OverflowError:
        return np.array([int(number) for number in numbers], object)


def _words(numbers: Integers) -> NDArray[np.uint64]:
    """Returns an array [number, word] in 256-bit two's complement, lowest word first."""
    low = exact_integers(numbers)
    if low.dtype == object:
        data = bytearray().join([(number % 2**256).to_bytes(32, "little") for number in low])
        return np.frombuffer(data, np.uint64).reshape(-1, 4)
    words = np.repeat(low >> 63, 4).reshape(-1, 4)
    words[:, 0] = low
    return words.view(np.uint64)


def _axis(first: Integers, length: int) -> NDArray[Any]:
    axis = np.empty(length, COORDINATE)
    axis["words"][: len(first)] = _words(first)
    return axis


def _aligned_zeros(count: int, dtype: np.dtype[Any]) -> NDArray[Any]:
    """Returns zeros that start at a cache line, since a vector across two is slower to load."""
    size = count * dtype.itemsize
    memory = np.zeros(size + _CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE
    return memory[start : start + size].view(dtype)
