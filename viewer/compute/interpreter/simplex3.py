"""OpenSimplex2S in three dimensions, with a permutation table.

Two cubic lattices interlock, and eight of their points take part. The rule that picks them leaves out some
that are in range, so there is no short cut over whole patches as in two dimensions.
"""

import numpy as np

from viewer.compute.interpreter.simplex2 import wrap
from viewer.compute.jit.compiler import inline, routine
from viewer.compute.jit.layout import LANES, PERIOD, WIDTH, Array, Record
from viewer.compute.jit.machine_types import (
    ROUNDER,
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
    with_element,
)
from viewer.compute.jit.masks import list_lanes

_RADIUS_SQUARED = 0.75
_POINT = 3 * WIDTH  # floats for the three coordinates of one point, in each lane
_SECOND_LATTICE = 1.0 + PERIOD / 2  # its point (1, 1, 1), as it is hashed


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
def _pick_points(cells: Register, offsets: Register, position: tuple[Floats, Floats, Floats]) -> None:
    """Writes the eight points, and the way from each to the sample, as [point, axis, lane]."""
    whole = floor(position[0]), floor(position[1]), floor(position[2])
    part = position[0] - whole[0], position[1] - whole[1], position[2] - whole[2]
    half = floor(part[0] + 0.5), floor(part[1] + 0.5), floor(part[2] + 0.5)
    # Offsets from the nearest point of each lattice. To flip an axis is to step towards the sample along it.
    a = part[0] - half[0], part[1] - half[1], part[2] - half[2]
    b = part[0] - 0.5, part[1] - 0.5, part[2] - 0.5
    for axis in range(3):
        at, way = axis * WIDTH, 1.0 - 2.0 * half[axis]
        cells[at], offsets[at] = wrap(whole[axis] + half[axis] + ROUNDER), a[axis]
        cells[_POINT + at], offsets[_POINT + at] = wrap(whole[axis] + (_SECOND_LATTICE + ROUNDER)), b[axis]
        # Each axis adds a point of each lattice, flipped along this axis (1) or along the other two (0).
        second, third = (axis + 1) % 3, (axis + 2) % 3
        flip_a = where(_falloff(a[axis] - way, a[second], a[third]) >= 0.0, 1.0, 0.0)
        flip_b = where(_falloff(b[axis] + way, b[second], b[third]) >= 0.0, 1.0 - flip_a, 0.0)
        for k in range(3):
            at, way = (2 + 2 * axis) * _POINT + k * WIDTH, 1.0 - 2.0 * half[k]
            step_a = way * (flip_a if k == axis else 1.0 - flip_a)
            step_b = way * (flip_b if k == axis else 1.0 - flip_b)
            cells[at], offsets[at] = wrap(whole[k] + half[k] + ROUNDER + step_a), a[k] - step_a
            cells[_POINT + at] = wrap(whole[k] + (_SECOND_LATTICE + ROUNDER) - step_b)
            offsets[_POINT + at] = b[k] + step_b


@inline
def _add_point(total: Floats, table: Array, cell: Register, offset: Register) -> Floats:
    gradients = register(_GRADIENTS, 0)
    gu = gv = gw = splat(0.0)
    for lane in range(WIDTH):
        k = get_int(table, get_int_lane(cell, lane)) ^ get_int_lane(cell, WIDTH + lane)
        k = 3 * get_int(table, PERIOD + (get_int(table, k) ^ get_int_lane(cell, 2 * WIDTH + lane)))
        gu = with_element(gu, lane, get_lane(gradients, k))
        gv = with_element(gv, lane, get_lane(gradients, k + 1))
        gw = with_element(gw, lane, get_lane(gradients, k + 2))
    u, v, w = offset[0], offset[WIDTH], offset[2 * WIDTH]
    t = _falloff(u, v, w)
    t = where(t > 0.0, t * t, 0.0)
    return mul_add(t * t, mul_add(u, gu, mul_add(v, gv, w * gw)), total)


@routine
def simplex3(out: Register, mask: Record, patch: Record, table: Array) -> None:
    """The noise at the patch's lattice positions u, v and w.

    The needed lanes are packed together first: deep in a search, few are left in each vector.
    """
    us, vs, ws = register(patch.u, 0), register(patch.v, 0), register(patch.w, 0)
    lanes = list_lanes(mask, patch.packed_lanes)
    packed = register(patch.kept, 0)
    for k, lane in enumerate(lanes):
        for axis, values in enumerate((us, vs, ws)):
            set_lane(packed, axis * LANES + k, get_lane(values, lane))
    for i in range(0, len(lanes), WIDTH):
        position = packed[i], packed[LANES + i], packed[2 * LANES + i]
        _pick_points(register(patch.cells, 0), register(patch.cells, 8 * _POINT), position)
        total = splat(0.0)
        for at in range(0, 8 * _POINT, _POINT):
            total = _add_point(
                total, table, register(patch.cells, at), register(patch.cells, 8 * _POINT + at)
            )
        packed[i] = total
    for k, lane in enumerate(lanes):
        set_lane(out, lane, get_lane(packed, k))
