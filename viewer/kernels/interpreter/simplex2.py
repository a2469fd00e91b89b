"""OpenSimplex2S in two dimensions, with a permutation table: two ways to the same sum."""

import math

import numpy as np

from viewer.kernels.interpreter.layout import MOST_POINTS, PERIOD, Array, Record
from viewer.kernels.interpreter.machine_types import (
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
    view_floats,
    view_ints,
    where,
)
from viewer.kernels.interpreter.masks import vectors
from viewer.kernels.jit import inline, routine

SKEW = 0.366025403784439
UNSKEW = -0.211324865405187
_RADIUS_SQUARED = 2 / 3
_LATTICE_RADIUS = 1.1548  # how far a point reaches along u or v
_WIDEST_PATCH = 4.0  # in lattice cells; a wider one has too many points to be worth listing
_ANGLES = np.radians(7.5 + 15.0 * (np.arange(48) % 24))
_GRADIENTS = np.column_stack([np.sin(_ANGLES), np.cos(_ANGLES)]).ravel() / 0.05481866495625118


@inline
def wrap(whole: Floats) -> Floats:
    """A register's integers for whole floats, modulo the period. In range even for NaN."""
    return view_floats(view_ints(whole + 1.5 * 2.0**52) & (PERIOD - 1))


@inline
def _gradient(table: Array, i: int, j: int) -> tuple[float, float]:
    k = 2 * get_int(table, PERIOD + (get_int(table, i) ^ j))
    return get_lane(register(_GRADIENTS, 0), k), get_lane(register(_GRADIENTS, 0), k + 1)


@inline
def _add_point(total: Floats, dx: Floats, dz: Floats, gx: Floats, gz: Floats) -> Floats:
    t = mul_add(-dx, dx, mul_add(-dz, dz, _RADIUS_SQUARED))
    t = where(t > 0.0, t, 0.0)
    t = t * t
    return mul_add(t * t, mul_add(gx, dx, gz * dz), total)


@routine
def list_points(patch: Record, table: Array, scale: float, u: float, v: float, box: Array) -> int:
    """Lists the lattice points that reach a box of blocks, whose block (0, 0) is at (u, v).

    Gives their number, or -1 if there are too many. A point is its offset to that block, and its gradient.
    """
    west, east, north, south = box[0] * scale, box[1] * scale, box[2] * scale, box[3] * scale
    if not 0.0 <= (east - west) + (south - north) < 2 * _WIDEST_PATCH:
        return -1
    near, far = SKEW * (west + north) - _LATTICE_RADIUS, SKEW * (east + south) + _LATTICE_RADIUS
    count = 0
    for i in range(math.ceil(u + west + near), math.floor(u + east + far) + 1):
        for j in range(math.ceil(v + north + near), math.floor(v + south + far) + 1):
            shift = UNSKEW * ((u - i) + (v - j))
            dx, dz = u - i + shift, v - j + shift
            gap_x, gap_z = max(0.0, west + dx, -dx - east), max(0.0, north + dz, -dz - south)
            if gap_x * gap_x + gap_z * gap_z < _RADIUS_SQUARED:
                if count == MOST_POINTS:
                    return -1
                k = 4 * count
                patch.points[k], patch.points[k + 1] = dx, dz
                patch.points[k + 2], patch.points[k + 3] = _gradient(table, i % PERIOD, j % PERIOD)
                count += 1
    return count


@routine
def sum_points(
    out: Register, mask: Record, patch: Record, count: int, scale: float, xs: Register, zs: Register
) -> None:
    """The noise at blocks (xs, zs), from the listed points. It needs no look-up for each sample."""
    points = register(patch.points, 0)
    for i in vectors(mask):
        x, z, total = xs[i] * scale, zs[i] * scale, splat(0.0)
        for k in range(0, 4 * count, 4):
            gx, gz = splat(get_lane(points, k + 2)), splat(get_lane(points, k + 3))
            total = _add_point(total, x + get_lane(points, k), z + get_lane(points, k + 1), gx, gz)
        out[i] = total


@inline
def _outer_points(p: Floats, q: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """The offsets (i, j) of the two points that take part besides (0, 0) and (1, 1)."""
    n = where(p + q >= 1.0, 1.0, 0.0)
    third = n + where(mul_add(q, -0.5, p) >= n * 0.5, 1.0, -1.0)
    fourth = n + where(mul_add(p, -0.5, q) >= n * 0.5, 1.0, -1.0)
    return third, n, n, fourth


@inline
def _add_offset(total: Floats, p: Floats, q: Floats, slopes: Register, at: int) -> Floats:
    shift = (p + q) * UNSKEW
    return _add_point(total, p + shift, q + shift, slopes[at], slopes[at + WIDTH])


@routine
def simplex2(out: Register, mask: Record, patch: Record, table: Array) -> None:
    """The noise at the patch's lattice positions u and v, however far apart.

    The look-ups have a pass of their own, between two that are all vector arithmetic.
    """
    us, vs = register(patch.u, 0), register(patch.v, 0)
    cells, slopes = register(patch.cells, 0), register(patch.slopes, 0)
    for i in vectors(mask):
        u, v = floor(us[i]), floor(vs[i])
        i3, j3, i4, j4 = _outer_points(us[i] - u, vs[i] - v)
        at = 8 * i
        cells[at], cells[at + WIDTH] = wrap(u), wrap(v)
        cells[at + 2 * WIDTH], cells[at + 3 * WIDTH] = wrap(u + 1.0), wrap(v + 1.0)
        cells[at + 4 * WIDTH], cells[at + 5 * WIDTH] = wrap(u + i3), wrap(v + j3)
        cells[at + 6 * WIDTH], cells[at + 7 * WIDTH] = wrap(u + i4), wrap(v + j4)
    for i in vectors(mask):
        for point in range(8 * i, 8 * i + 8 * WIDTH, 2 * WIDTH):
            for lane in range(WIDTH):
                at = point + lane
                gx, gz = _gradient(table, get_int_lane(cells, at), get_int_lane(cells, at + WIDTH))
                set_lane(slopes, at, gx)
                set_lane(slopes, at + WIDTH, gz)
    for i in vectors(mask):
        p, q = us[i] - floor(us[i]), vs[i] - floor(vs[i])
        i3, j3, i4, j4 = _outer_points(p, q)
        at = 8 * i
        total = _add_offset(splat(0.0), p, q, slopes, at)
        total = _add_offset(total, p - 1.0, q - 1.0, slopes, at + 2 * WIDTH)
        total = _add_offset(total, p - i3, q - j3, slopes, at + 4 * WIDTH)
        out[i] = _add_offset(total, p - i4, q - j4, slopes, at + 6 * WIDTH)
