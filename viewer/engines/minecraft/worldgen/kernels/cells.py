"""Finds the lattice cells of some samples in one octave, and the gradients at the cells' corners.

A cell's eight gradients make one word of 32 bits. From the lowest, they go along z, then y, then x.
The arrays `packed` (positions), `parts` (places within cells) and `cells` hold LANES values for each axis.
"""

from typing import Any, TypeAlias

import numpy as np

from viewer.compute.jit.compiler import helper, inline, routine
from viewer.compute.jit.layout import LANES, WIDTH, Array, Record
from viewer.compute.jit.machine_types import (
    ROUNDER,
    Register,
    floor,
    get_int,
    greatest,
    least,
    mul_add,
    register,
    splat,
    store_rounded,
    view_ints,
    where,
)
from viewer.compute.jit.masks import vectors
from viewer.compute.jit.native import Call, File, operand
from viewer.compute.jit.singles import load_widened, store_truncated
from viewer.engines.minecraft.worldgen.kernels.tables import WRAP

Reach: TypeAlias = Any  # along one axis: the first cell that the samples lie in, and how many there are

X, Y, Z, EASED_Y = range(0, 4 * LANES, LANES)
"""Where each axis starts. `parts` also has a second y, to be eased."""
SAMPLES = np.dtype(
    [
        ("words", np.uint32, 2 * LANES),  # of the samples, and then of the listed cells
        ("cells", np.uint8, 3 * LANES),
        ("ends", np.float64, (3, 2)),  # the least and greatest position on each axis
        ("count", np.int64),
        # Nearly all climate lies at one y. Then the first vector serves all, and the mask of its index is 0.
        ("y_count", np.int64),
        ("y_mask", np.int64),
        # How many cells are listed, with each sample's number among them in `cells`; or 0.
        ("listed", np.int64),
    ]
)
_MOST_CELLS_PER_SAMPLE = 0.6  # beyond which a list of the cells costs more than it saves
_SMEAR_SLACK = float(np.float32(1e-7))


@helper
def start(samples: Record, packed: Array, totals: Array, call: Call, file: File, mask: Record) -> None:
    """Puts the needed vectors of the three operands side by side, and clears their totals."""
    for axis in range(3):
        low, high, at = splat(np.inf), splat(-np.inf), 0
        for i in vectors(mask):
            value = register(packed, axis * LANES)[at] = operand(call, file, axis)[i]
            low = where(value == value, where(value < low, value, low), -np.inf)
            high = where(value > high, value, high)
            store_rounded(totals, at, splat(0.0))
            at += WIDTH
        samples.ends[axis, 0], samples.ends[axis, 1] = least(low), greatest(high)
    samples.count = count = mask.count * WIDTH
    is_level = samples.ends[1, 0] == samples.ends[1, 1]
    samples.y_count, samples.y_mask = (min(count, 2 * WIDTH), 0) if is_level else (count, -1)


@inline
def finish(out: Register, totals: Array, mask: Record) -> None:
    """Puts the totals back into the lanes that they came from."""
    for number in range(mask.count):
        out[mask.starts[number]] = load_widened(totals, number * WIDTH)


@routine
def find_cells(samples: Record, packed: Array, parts: Array, octave: Record) -> None:
    """Fills `parts`, and lists the cells if they are few. Otherwise it finds each sample's word."""
    reaches = xs, ys, zs = _reach(samples, octave, 0), _reach(samples, octave, 1), _reach(samples, octave, 2)
    reached, cells, count = xs[1] * ys[1] * zs[1], samples.cells, samples.count
    samples.listed = int(reached) if reached <= count * _MOST_CELLS_PER_SAMPLE else 0
    strides = (ys[1] * zs[1], zs[1], 1.0) if samples.listed else (0.0, 0.0, 0.0)
    for axis in range(3):
        _locate(samples, packed, parts, octave, axis, reaches[axis], strides[axis])
    level = cells[Y]
    for lane in range(samples.y_count, count):
        cells[np.uint64(Y + lane)] = level
    for i in range(0, samples.y_count, WIDTH):
        v = load_widened(parts, Y + i)
        store_rounded(parts, EASED_Y + i, v)
        if octave.smear:  # in `old_blended_noise`, the height that the gradients see rises in steps
            y = register(packed, Y)[i] * octave.frequency
            steps = floor(where((y >= 0.0) & (y < v), y, v) / octave.smear + _SMEAR_SLACK)
            store_rounded(parts, Y + i, v - steps * octave.smear)
    if samples.listed:
        _list_cells(samples, octave, reaches)
        return
    for lane in range(count):
        i, j, k = get_int(cells, X + lane), get_int(cells, Y + lane), get_int(cells, Z + lane)
        samples.words[np.uint64(lane)] = _word(octave, i, j, k)


@inline
def look_up_by_cell(samples: Record, count: int) -> None:
    """Gives the first `count` samples the words of their listed cells."""
    for lane in range(count):
        samples.words[np.uint64(lane)] = get_int(samples.words, LANES + get_int(samples.cells, lane))


@inline
def _reach(samples: Record, octave: Record, axis: int) -> Reach:
    """The cells between the least and the greatest position. They are infinitely many if these may wrap."""
    low, high = samples.ends[axis, 0] * octave.frequency, samples.ends[axis, 1] * octave.frequency
    if not (low > -WRAP / 4 and high < WRAP / 4):
        return 0.0, np.inf
    first = np.floor(low + octave.origin[axis])
    return first, np.floor(high + octave.origin[axis]) - first + 1


@inline
def _locate(
    samples: Record, packed: Array, parts: Array, octave: Record, axis: int, reach: Reach, stride: float
) -> None:
    """Leaves each sample's place in its cell, and the cell. With a stride, cells count from the first."""
    scale, origin, count = (
        octave.frequency,
        octave.origin[axis],
        samples.y_count if axis == 1 else samples.count,
    )
    factor, shift = stride if stride else 1.0, ROUNDER - reach[0] * stride
    for i in range(axis * LANES, axis * LANES + count, WIDTH):
        position = register(packed, 0)[i] * scale
        if reach[1] == np.inf:
            position = position - floor(position * (1 / WRAP) + 0.5) * WRAP
        cell = floor(position + origin)
        store_truncated(samples.cells, i, view_ints(mul_add(cell, factor, shift)))
        store_rounded(parts, i, position + origin - cell)


@inline
def _word(octave: Record, i: int, j: int, k: int) -> int:
    order, pairs, word = octave.permutation, octave.pairs, 0
    for east in range(2):
        for up in range(2):
            pair = get_int(pairs, get_int(order, get_int(order, i + east) + j + up) + k)
            word |= pair << 16 * east + 8 * up
    return word


@inline
def _list_cells(samples: Record, octave: Record, reaches: tuple[Reach, ...]) -> None:
    (x, _), (y, high), (z, deep) = reaches
    i = j = k = 0
    for cell in range(samples.listed):
        word = _word(octave, int(x) + i & 255, int(y) + j & 255, int(z) + k & 255)
        samples.words[np.uint64(LANES + cell)] = word
        k = k + 1 if k + 1 < deep else 0
        j = j if k else j + 1 if j + 1 < high else 0
        i += not (j or k)
    cells = samples.cells
    for lane in range(samples.count):
        cells[np.uint64(lane)] += get_int(cells, Y + lane) + get_int(cells, Z + lane)
