"""Sums of Perlin octaves: in float64, or in float32 with every step rounded as the game rounds it.

Each octave takes three short passes over the samples: find their cells, look up the gradients at the cells'
corners, and blend. One long pass would be slower, since the processor could not overlap its iterations.
"""

from typing import Any, TypeAlias

import numpy as np
from numba import carray

from viewer.compute.jit.compiler import helper, inline
from viewer.compute.jit.layout import LANES, WIDTH, Array, Record
from viewer.compute.jit.machine_types import (
    Floats,
    mul_add,
    splat,
    view_ints,
)
from viewer.compute.jit.native import Call, File, Lanes, length, mask_of, result, scratch, table
from viewer.compute.jit.singles import (
    Reals,
    Singles,
    load_like,
    load_widened,
    load_words,
    permuted,
    singles,
    store_vector,
    view_like,
)
from viewer.engines.minecraft.worldgen.kernels.cells import (
    EASED_Y,
    SAMPLES,
    X,
    Y,
    Z,
    find_cells,
    finish,
    look_up_by_cell,
    start,
)
from viewer.engines.minecraft.worldgen.kernels.tables import OCTAVE

Words: TypeAlias = Any  # a cell's word for each lane, in the highest bits of that lane
Row: TypeAlias = tuple[Floats, Floats, Floats]  # a vertical edge of a cell: slopes along x and z, and a level


@inline
def _gradient(words: Words, minus_two: Reals) -> tuple[Reals, Reals, Reals]:
    """Twice each word's highest gradient. As the top of a float, two bits are 0, 2 or -2."""
    x, z = words & view_ints(minus_two), words << 2 & view_ints(minus_two)
    return view_like(x, minus_two), view_like(x ^ z, minus_two), view_like(z, minus_two)


# float32, in the game's order: along x, then y, then z


@inline
def _ease_single(t: Singles) -> Singles:
    return t * t * t * (t * (t * 6.0 - 15.0) + 10.0)


@inline
def _lerp_single(t: Singles, a: Singles, b: Singles) -> Singles:
    return a + t * (b - a)


@inline
def _corner(words: Words, u: Singles, v: Singles, w: Singles) -> Singles:
    x, y, z = _gradient(words, singles(-2.0))
    return mul_add(x, u, mul_add(y, v, z * w))  # fusing changes nothing: the products are exact, and one is 0


@inline
def _along_x(words: Words, u: Singles, v: Singles, w: Singles) -> Singles:
    return _lerp_single(_ease_single(u), _corner(words << 16, u, v, w), _corner(words, u - 1.0, v, w))


@inline
def _add_single(totals: Array, weight: float, words: Words, parts: Array, i: int, j: int) -> None:
    """Adds the noise of the vector at `i`, whose y is at `j`."""
    like = singles(0.0)
    u, v, w = load_like(parts, X + i, like), load_like(parts, Y + j, like), load_like(parts, Z + i, like)
    eased = load_like(parts, EASED_Y + j, like)
    near = _lerp_single(eased, _along_x(words << 12, u, v, w), _along_x(words << 4, u, v - 1.0, w))
    far = _lerp_single(eased, _along_x(words << 8, u, v, w - 1.0), _along_x(words, u, v - 1.0, w - 1.0))
    twice = _lerp_single(_ease_single(w), near, far)
    store_vector(totals, i, load_like(totals, i, like) + twice * (weight / 2))


@inline
def _blend_single(totals: Array, weight: float, samples: Record, parts: Array) -> None:
    words, count, listed, y_mask = samples.words, samples.count, samples.listed, samples.y_mask
    like = singles(0.0)
    if listed:
        look_up_by_cell(samples, min(count, 2 * WIDTH) if listed == 1 else count)
    if listed == 1:  # the gradients are then unpacked only once
        shared = load_words(words, 0, like)
        for i in range(0, count, 2 * WIDTH):
            _add_single(totals, weight, shared, parts, i, i & y_mask)
    else:
        for i in range(0, count, 2 * WIDTH):
            _add_single(totals, weight, load_words(words, i, like), parts, i, i & y_mask)


# float64: along y first, which all samples of a cell can share. That changes only the last bits, far below
# the game's rounding. Every path rounds alike, so a value never depends on its neighbours.


@inline
def _ease(t: Floats) -> Floats:
    return t * t * t * mul_add(t, mul_add(t, 6.0, -15.0), 10.0)


@inline
def _lerp(t: Floats, a: Floats, b: Floats) -> Floats:
    return mul_add(t, b - a, a)


@inline
def _row(words: Words, v: Floats, below: Floats, above: Floats) -> Row:
    (x0, y0, z0), (x1, y1, z1) = _gradient(words << 8, splat(-2.0)), _gradient(words, splat(-2.0))
    level = mul_add(y0, below * v, y1 * (above * (v - 1.0)))
    return mul_add(x0, below, x1 * above), mul_add(z0, below, z1 * above), level


@inline
def _rows(weight: float, words: Words, parts: Array, j: int) -> tuple[Row, ...]:
    """The cell's edges at the y that is at `j`: west and east in the north, and then in the south."""
    v, above = load_widened(parts, Y + j), load_widened(parts, EASED_Y + j) * (weight / 2)
    y = v, weight / 2 - above, above
    return _row(words << 20, *y), _row(words << 4, *y), _row(words << 16, *y), _row(words, *y)


@inline
def _of_cells(row: Row, cells: Array, i: int) -> Row:
    return permuted(row[0], cells, i), permuted(row[1], cells, i), permuted(row[2], cells, i)


@inline
def _at(row: Row, u: Floats, w: Floats) -> Floats:
    return mul_add(u, row[0], mul_add(w, row[1], row[2]))


@inline
def _add_double(totals: Array, rows: tuple[Row, ...], parts: Array, i: int) -> None:
    u, w = load_widened(parts, X + i), load_widened(parts, Z + i)
    near = _lerp(_ease(u), _at(rows[0], u, w), _at(rows[1], u - 1.0, w))
    far = _lerp(_ease(u), _at(rows[2], u, w - 1.0), _at(rows[3], u - 1.0, w - 1.0))
    store_vector(totals, i, load_widened(totals, i) + _lerp(_ease(w), near, far))


@inline
def _blend_double(totals: Array, weight: float, samples: Record, parts: Array) -> None:
    words, cells, count, listed = samples.words, samples.cells, samples.count, samples.listed
    like, is_shared = splat(0.0), samples.y_mask == 0 and 0 < listed <= WIDTH
    a, b, c, d = _rows(weight, load_words(words, LANES, like), parts, 0)  # a lane for each listed cell
    if is_shared and listed == 1:
        rows = _of_cells(a, cells, 0), _of_cells(b, cells, 0), _of_cells(c, cells, 0), _of_cells(d, cells, 0)
        for i in range(0, count, WIDTH):
            _add_double(totals, rows, parts, i)
    elif is_shared:
        for i in range(0, count, WIDTH):
            rows = (
                _of_cells(a, cells, i),
                _of_cells(b, cells, i),
                _of_cells(c, cells, i),
                _of_cells(d, cells, i),
            )
            _add_double(totals, rows, parts, i)
    else:
        look_up_by_cell(samples, count if listed else 0)
        for i in range(0, count, WIDTH):
            _add_double(
                totals, _rows(weight, load_words(words, i, like), parts, i & samples.y_mask), parts, i
            )


# The routines


@helper
def perlin_single(call: Call, file: File, lanes: Lanes) -> None:
    """Operands: x, y and z. Table: OCTAVE. Only the positions stay in float64."""
    parts, totals = carray(scratch(), 4 * LANES, np.float32), carray(scratch(), LANES, np.float32)
    samples, packed = carray(scratch(), 1, SAMPLES)[0], carray(scratch(), 3 * LANES, np.float64)
    start(samples, packed, totals, call, file, mask_of(lanes))
    for octave in carray(table(call, 0), length(call, 0), OCTAVE):
        find_cells(samples, packed, parts, octave)
        for i in range(0, samples.y_count, 2 * WIDTH):
            store_vector(parts, EASED_Y + i, _ease_single(load_like(parts, EASED_Y + i, singles(0.0))))
        _blend_single(totals, octave.amplitude, samples, parts)
    finish(result(call, file), totals, mask_of(lanes))


@helper
def perlin_double(call: Call, file: File, lanes: Lanes) -> None:
    """Operands: x, y and z. Table: OCTAVE."""
    parts, totals = carray(scratch(), 4 * LANES, np.float64), carray(scratch(), LANES, np.float64)
    samples, packed = carray(scratch(), 1, SAMPLES)[0], carray(scratch(), 3 * LANES, np.float64)
    start(samples, packed, totals, call, file, mask_of(lanes))
    for octave in carray(table(call, 0), length(call, 0), OCTAVE):
        find_cells(samples, packed, parts, octave)
        for i in range(0, samples.y_count, WIDTH):
            store_vector(parts, EASED_Y + i, _ease(load_widened(parts, EASED_Y + i)))
        _blend_double(totals, octave.amplitude, samples, parts)
    finish(result(call, file), totals, mask_of(lanes))
