"""OpenSimplex2S in two dimensions, with a permutation table: two ways to the same sum.

`sum_by_point` is up to four times as fast on a patch that spans few lattice cells. `simplex2` takes any.
"""

import math

import numpy as np

from viewer.compute.interpreter.boxes import whole_box
from viewer.compute.jit.compiler import inline, routine
from viewer.compute.jit.layout import BOX_SIZE, PERIOD, VECTORS, WIDTH, Array, Record
from viewer.compute.jit.machine_types import (
    ROUNDER,
    Floats,
    Register,
    floor,
    gather_pairs,
    get_int,
    get_int_lane,
    get_lane,
    larger,
    mul_add,
    register,
    smaller,
    splat,
    to_bits,
    trailing_zeros,
    view_floats,
    view_ints,
    where,
    with_element,
)
from viewer.compute.jit.masks import vectors

SKEW = 0.366025403784439
UNSKEW = -0.211324865405187
_RADIUS_SQUARED = 2 / 3
_DIAMETER = 2 * math.sqrt(_RADIUS_SQUARED)
_REACH = 1.1548  # of a lattice point, along u or v
# Measured, in lattice cells: where the two ways cost the same, and where a box for each vector stops paying.
_AREA_PER_VECTOR = 0.8
_TINY_PATCH = 0.3
# The sine and cosine of 7.5°, 22.5° and so on, written out because their last bits differ between platforms.
# fmt: off
_DIRECTIONS = [
    (0.13052619222005157, 0.9914448613738104), (0.3826834323650898, 0.9238795325112867),
    (0.6087614290087207, 0.7933533402912352), (0.7933533402912352, 0.6087614290087207),
    (0.9238795325112867, 0.38268343236508984), (0.9914448613738104, 0.1305261922200517),
    (0.9914448613738104, -0.1305261922200516), (0.9238795325112867, -0.3826834323650897),
    (0.7933533402912352, -0.6087614290087207), (0.6087614290087209, -0.793353340291235),
    (0.3826834323650899, -0.9238795325112867), (0.13052619222005157, -0.9914448613738104),
    (-0.13052619222005132, -0.9914448613738105), (-0.38268343236508967, -0.9238795325112868),
    (-0.6087614290087207, -0.7933533402912352), (-0.7933533402912349, -0.6087614290087209),
    (-0.9238795325112868, -0.3826834323650895), (-0.9914448613738104, -0.13052619222005163),
    (-0.9914448613738105, 0.13052619222005127), (-0.9238795325112866, 0.38268343236509),
    (-0.7933533402912352, 0.6087614290087205), (-0.6087614290087209, 0.7933533402912349),
    (-0.38268343236508956, 0.9238795325112868), (-0.13052619222005168, 0.9914448613738104),
]
# fmt: on
# Twice round, in rows of four. The 2^4 undoes `_twice_positive`.
_GRADIENTS = np.ravel([(x, z, 0, 0) for x, z in 2 * _DIRECTIONS]) / 0.05481866495625118 / 2**4


@inline
def wrap(rounded: Floats) -> Floats:
    """From a whole float plus ROUNDER to the bits of an integer, modulo the period. In range even for NaN."""
    return view_floats(view_ints(rounded) & (PERIOD - 1))


@inline
def _gradient_start(table: Array, i: int, j: int) -> int:
    return int(get_int(table, PERIOD + (get_int(table, i) ^ j)))


@inline
def _twice_positive(value: Floats) -> Floats:
    """2 * max(value, 0), without using the multipliers, which set the pace here."""
    return value + abs(value)


@inline
def _add_point(
    total: Floats, dx: Floats, dz: Floats, gx: Floats, gz: Floats, radius_squared: float
) -> Floats:
    t = mul_add(-dx, dx, mul_add(-dz, dz, radius_squared))
    t = _twice_positive(t)
    t = t * t
    return mul_add(t * t, mul_add(gx, dx, gz * dz), total)


@inline
def is_compact(boxes: Array, scale: float, mask: Record) -> bool:
    """Whether few enough lattice points reach the patch for `sum_by_point` to be the faster way."""
    west, east, north, south = whole_box(boxes)
    area = ((east - west) * scale + _DIAMETER) * ((south - north) * scale + _DIAMETER)
    return bool(area < _DIAMETER**2 + _AREA_PER_VECTOR * mask.count)


@inline
def _gap(least: Floats, greatest: Floats, offset: float) -> Floats:
    """The way from 0 to the nearest of a range of positions, once they are moved by `offset`."""
    return smaller(larger(-offset, least), greatest) + offset


@inline
def _vectors_in_reach(boxes: Array, dx: float, dz: float, radius_squared: float) -> int:
    sides, bits = register(boxes, 0), 0
    for k in range(0, VECTORS, WIDTH):
        gap_x = _gap(sides[k], sides[BOX_SIZE + k], dx)
        gap_z = _gap(sides[2 * BOX_SIZE + k], sides[3 * BOX_SIZE + k], dz)
        bits |= to_bits(mul_add(gap_x, gap_x, gap_z * gap_z) < radius_squared) << k
    return bits


@inline
def _list_points(points: Array, scale: float, u: float, v: float, boxes: Array) -> int:
    """Lists the lattice points that reach the whole box, and gives their number."""
    west, east, north, south = whole_box(boxes)
    west, east, north, south = west * scale, east * scale, north * scale, south * scale
    near, far = SKEW * (west + north) - _REACH, SKEW * (east + south) + _REACH
    count = 0
    for i in range(math.ceil(u + west + near), math.floor(u + east + far) + 1):
        for j in range(math.ceil(v + north + near), math.floor(v + south + far) + 1):
            shift = UNSKEW * ((u - i) + (v - j))
            dx, dz = u - i + shift, v - j + shift
            gap_x, gap_z = max(0.0, west + dx, -dx - east), max(0.0, north + dz, -dz - south)
            point = points[np.uint64(count)]
            point.i, point.j, point.dx, point.dz = i % PERIOD, j % PERIOD, dx, dz
            count += gap_x * gap_x + gap_z * gap_z < _RADIUS_SQUARED
    return count


@routine
def sum_by_point(
    out: Register,
    mask: Record,
    points: Array,
    table: Array,
    scale: float,
    origin: tuple[float, float],
    xs: Register,
    zs: Register,
    boxes: Array,
) -> None:
    """The noise at blocks (xs, zs), whose (0, 0) has the lattice position `origin`.

    Each lattice point is looked up once, and added to the vectors that it reaches. Distances are in blocks.
    """
    count = _list_points(points, scale, origin[0], origin[1], boxes)
    in_use = 0
    for start in vectors(mask):
        out[start] = 0.0
        in_use |= 1 << start // WIDTH
    cell = 1.0 / scale
    radius_squared, gain = _RADIUS_SQUARED * cell * cell, scale**9
    west, east, north, south = whole_box(boxes)
    is_tiny = (east - west + south - north) * scale < _TINY_PATCH
    for point in points[:count]:
        row = register(_GRADIENTS, _gradient_start(table, point.i, point.j))
        gx, gz = get_lane(row, 0), get_lane(row, 1)
        point.dx, point.dz, point.gx, point.gz = point.dx * cell, point.dz * cell, gx * gain, gz * gain
        point.reached = in_use
        if not is_tiny:
            point.reached &= _vectors_in_reach(boxes, point.dx, point.dz, radius_squared)
    for point in points[:count]:
        dx, dz, gx, gz, reached = point.dx, point.dz, splat(point.gx), splat(point.gz), point.reached
        while reached:
            k = trailing_zeros(reached) * WIDTH
            out[k] = _add_point(out[k], xs[k] + dx, zs[k] + dz, gx, gz, radius_squared)
            reached &= reached - 1


@inline
def _add_hashed(total: Floats, dx: Floats, dz: Floats, table: Array, patch: Record, at: int) -> Floats:
    cells, starts = register(patch.cells, at), view_ints(splat(0.0))
    for lane in range(WIDTH):
        start = _gradient_start(table, get_int_lane(cells, lane), get_int_lane(cells, WIDTH + lane))
        starts = with_element(starts, lane, start)
    gx, gz = gather_pairs(_GRADIENTS, starts)
    return _add_point(total, dx, dz, gx, gz, _RADIUS_SQUARED)


@routine
def simplex2(out: Register, mask: Record, patch: Record, table: Array) -> None:
    """The noise at the patch's lattice positions u and v, however far apart.

    Four points take part: (0, 0), (1, 1), (third, n) and (n, fourth). Finding them has a pass of its own,
    so that the look-ups never wait for their indexes.
    """
    us, vs = register(patch.u, 0), register(patch.v, 0)
    for i in vectors(mask):
        cells, kept = register(patch.cells, 8 * i), register(patch.kept, 5 * i)
        u, v = floor(us[i]), floor(vs[i])
        p, q = us[i] - u, vs[i] - v
        n = where(p + q >= 1.0, 1.0, 0.0)
        third = n - 1.0 + where(mul_add(p, 2.0, -q) >= n, 2.0, 0.0)
        fourth = n - 1.0 + where(mul_add(q, 2.0, -p) >= n, 2.0, 0.0)
        u, v = u + ROUNDER, v + ROUNDER
        cells[0], cells[WIDTH] = wrap(u), wrap(v)
        cells[2 * WIDTH], cells[3 * WIDTH] = wrap(u + 1.0), wrap(v + 1.0)
        cells[4 * WIDTH], cells[5 * WIDTH] = wrap(u + third), wrap(v + n)
        cells[6 * WIDTH], cells[7 * WIDTH] = wrap(u + n), wrap(v + fourth)
        kept[0], kept[WIDTH] = mul_add(p + q, UNSKEW, p), mul_add(p + q, UNSKEW, q)
        kept[2 * WIDTH], kept[3 * WIDTH], kept[4 * WIDTH] = n, third, fourth
    for i in vectors(mask):
        kept = register(patch.kept, 5 * i)
        x, z, n, third, fourth = kept[0], kept[WIDTH], kept[2 * WIDTH], kept[3 * WIDTH], kept[4 * WIDTH]
        total = _add_hashed(splat(0.0), x, z, table, patch, 8 * i)
        total = _add_hashed(
            total, x - (1 + 2 * UNSKEW), z - (1 + 2 * UNSKEW), table, patch, 8 * i + 2 * WIDTH
        )
        shift = (third + n) * UNSKEW
        total = _add_hashed(total, x - third - shift, z - n - shift, table, patch, 8 * i + 4 * WIDTH)
        shift = (n + fourth) * UNSKEW
        out[i] = _add_hashed(total, x - n - shift, z - fourth - shift, table, patch, 8 * i + 6 * WIDTH)
