"""OpenSimplex2S in three dimensions, with a permutation table.

Two cubic lattices interlock, and eight of their points take part. The rule that picks them leaves out some
that are in range, so there is no short cut over whole patches as in two dimensions.
"""

import numpy as np

from viewer.kernels.interpreter.layout import PERIOD, Array, Record
from viewer.kernels.interpreter.machine_types import (
    ROUNDER,
    WIDTH,
    Floats,
    Register,
    floor,
    get_int,
    get_int_lane,
    get_lane,
    mul_add,
    register,
    set_lane,
    splat,
    where,
)
from viewer.kernels.interpreter.masks import vectors
from viewer.kernels.interpreter.simplex2 import wrap
from viewer.kernels.jit import inline, routine

_RADIUS_SQUARED = 0.75
_POINT = 3 * WIDTH  # floats for the three coordinates of one point, in each lane
_OFFSETS = 8 * _POINT  # where the samples' offsets follow the eight points


def _gradient_table() -> Array:
    a, b, c = 2.22474487139, 3.0862664687972017, 1.1721513422464978
    # fmt: off
    rows = [
        (-a, -a, -1), (-a, -a, 1), (-b, -c, 0), (-c, -b, 0),
        (-a, -1, -a), (-a, 1, -a), (-c, 0, -b), (-b, 0, -c),
        (-a, -1, a), (-a, 1, a), (-b, 0, c), (-c, 0, b),
        (-a, a, -1), (-a, a, 1), (-c, b, 0), (-b, c, 0),
        (-1, -a, -a), (1, -a, -a), (0, -b, -c), (0, -c, -b),
        (-1, -a, a), (1, -a, a), (0, -c, b), (0, -b, c),
        (-1, a, -a), (1, a, -a), (0, c, -b), (0, b, -c),
        (-1, a, a), (1, a, a), (0, b, c), (0, c, b),
        (a, -a, -1), (a, -a, 1), (c, -b, 0), (b, -c, 0),
        (a, -1, -a), (a, 1, -a), (b, 0, -c), (c, 0, -b),
        (a, -1, a), (a, 1, a), (c, 0, b), (b, 0, c),
        (a, a, -1), (a, a, 1), (b, c, 0), (c, b, 0),
    ]
    # fmt: on
    return np.ravel(rows) / 0.2781926117527186


_GRADIENTS = _gradient_table()


@inline
def _falloff(a: Floats, b: Floats, c: Floats) -> Floats:
    return mul_add(-a, a, mul_add(-b, b, mul_add(-c, c, _RADIUS_SQUARED)))


@inline
def _put(cells: Register, at: int, cell: Floats, offset: Floats) -> None:
    """One coordinate of a point, and of the sample's offset from it."""
    cells[at], cells[_OFFSETS + at] = wrap(cell + ROUNDER), offset


@inline
def _pick_points(cells: Register, patch: Record, i: int) -> None:
    positions = (register(patch.u, 0)[i], register(patch.v, 0)[i], register(patch.w, 0)[i])
    for axis in range(3):
        # The nearest point of each lattice, and the way from it to its neighbour on the sample's side.
        whole = floor(positions[axis])
        part = positions[axis] - whole
        half = floor(part + 0.5)
        cell_a, offset_a, way_a = whole + half, part - half, 1.0 - 2.0 * half
        cell_b, offset_b = whole + (1.0 + PERIOD / 2), part - 0.5
        at = axis * WIDTH
        _put(cells, at, cell_a, offset_a)
        _put(cells, _POINT + at, cell_b, offset_b)
        cells[2 * _OFFSETS + at], cells[2 * _OFFSETS + _POINT + at] = cell_a, cell_b
        cells[2 * _OFFSETS + 2 * _POINT + at] = way_a
    offsets, kept = _OFFSETS, 2 * _OFFSETS
    for axis in range(3):
        this, next_, last = axis * WIDTH, (axis + 1) % 3 * WIDTH, (axis + 2) % 3 * WIDTH
        way = cells[kept + 2 * _POINT + this]
        a1 = _falloff(cells[offsets + this] - way, cells[offsets + next_], cells[offsets + last])
        b = offsets + _POINT
        b1 = _falloff(cells[b + this] + way, cells[b + next_], cells[b + last])
        # Each pair is one point flipped along this axis or else along the other two.
        flip_a = where(a1 >= 0.0, 1.0, 0.0)
        flip_b = where(b1 >= 0.0, 1.0 - flip_a, 0.0)
        for at in (this, next_, last):
            way = cells[kept + 2 * _POINT + at]
            step_a = way * (flip_a if at == this else 1.0 - flip_a)
            step_b = way * (flip_b if at == this else 1.0 - flip_b)
            pair = (2 + 2 * axis) * _POINT + at
            _put(cells, pair, cells[kept + at] + step_a, cells[offsets + at] - step_a)
            _put(cells, pair + _POINT, cells[kept + _POINT + at] - step_b, cells[b + at] + step_b)


@routine
def simplex3(out: Register, mask: Record, patch: Record, table: Array) -> None:
    """The noise at the patch's lattice positions u, v and w."""
    cells, slopes, gradients = register(patch.cells, 0), register(patch.slopes, 0), register(_GRADIENTS, 0)
    for i in vectors(mask):
        _pick_points(cells, patch, i)
        for lane in range(WIDTH):
            if mask.bits[i // WIDTH] >> lane & 1:
                for point in range(8):
                    at = point * _POINT + lane
                    k = get_int(table, get_int_lane(cells, at)) ^ get_int_lane(cells, at + WIDTH)
                    k = 3 * get_int(table, PERIOD + (get_int(table, k) ^ get_int_lane(cells, at + 2 * WIDTH)))
                    for axis in range(3):
                        set_lane(slopes, at + axis * WIDTH, get_lane(gradients, k + axis))
        total = splat(0.0)
        for at in range(0, _OFFSETS, _POINT):
            a, b, c = cells[_OFFSETS + at], cells[_OFFSETS + at + WIDTH], cells[_OFFSETS + at + 2 * WIDTH]
            t = _falloff(a, b, c)
            t = where(t > 0.0, t, 0.0)
            t = t * t
            slope = mul_add(a, slopes[at], mul_add(b, slopes[at + WIDTH], c * slopes[at + 2 * WIDTH]))
            total = mul_add(t * t, slope, total)
        out[i] = total
