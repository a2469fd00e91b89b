"""OpenSimplex2S in three dimensions, with a permutation table.

Two cubic lattices interlock, and four points of each take part: the nearest, and for each axis the point that
is flipped along that axis alone, or else along the other two. To flip is to step towards the sample. The rule
leaves out some points that are in range, so there is no short cut over whole patches as in two dimensions.

All samples in one octant of a cell choose among the same 14 points. A vector that lies in one octant looks
these up once. Any other looks up eight points for each lane. Both ways give the same bits.
"""

from collections.abc import Callable
from typing import Any, TypeAlias, cast

import numpy as np

from viewer.compute.jit.compiler import inline, routine
from viewer.compute.jit.layout import LANES, PERIOD, WIDTH, Array, Record
from viewer.compute.jit.machine_types import (
    ROUNDER,
    Floats,
    Ints,
    Register,
    Truths,
    element,
    floor,
    from_bits,
    gather_quads,
    get_int,
    get_int_lane,
    get_lane,
    lanes_from,
    larger,
    mul_add,
    register,
    splat,
    to_bits,
    trailing_zeros,
    view_floats,
    view_ints,
    where,
    with_element,
)
from viewer.compute.jit.masks import vectors

Triple: TypeAlias = tuple[Any, Any, Any]
"""Along u, v and w: vectors, or plain integers that hold for all lanes."""
Point: TypeAlias = tuple[Triple, Triple]
"""A lattice point: its cell, and the way from it to the sample."""

_U, _V, _W = cast(list[int], np.arange(3))  # Numba would compile a function anew for each plain integer
_RADIUS_SQUARED = 0.75
_SECOND_LATTICE = 1 + PERIOD // 2  # its point (1, 1, 1), as it is hashed
_NOTE_SIZE = 7 * WIDTH  # floats that `_note_point` writes
_OCTANTS = 2.0**16  # more than lie along one axis of any patch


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
    return np.ravel([(*row, 0) for row in rows]) / 0.2781926117527186


_GRADIENTS = _gradient_table()


@inline
def _offsets(position: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """Returns the way to the sample along one axis, from each of `_cells`."""
    part = position - floor(position)
    way = where(part < 0.5, 1.0, -1.0)
    first, second = where(part < 0.5, part, part - 1.0), part - 0.5
    return first, first - way, second, second + way


@inline
def _cells(octant: Ints) -> tuple[Ints, Ints, Ints, Ints]:
    """Returns each lattice's nearest and flipped cell along one axis. `octant` counts half cells."""
    second, last = (octant >> 1) + _SECOND_LATTICE, PERIOD - 1
    return (
        (octant + 1) >> 1 & last,
        ((octant ^ 1) + 1) >> 1 & last,
        second & last,
        (second - 1 + ((octant & 1) << 1)) & last,
    )


@inline
def _mixed(triple: Triple, other: Triple, axis: int) -> Triple:
    """Returns a triple with one of its parts taken from another."""
    return (
        other[0] if axis == 0 else triple[0],
        other[1] if axis == 1 else triple[1],
        other[2] if axis == 2 else triple[2],
    )


@inline
def _falloff(offset: Triple) -> Floats:
    u, v, w = offset
    return mul_add(-u, u, mul_add(-v, v, mul_add(-w, w, _RADIUS_SQUARED)))


@inline
def _weight(falloff: Floats) -> Floats:
    t = larger(0.0, falloff)
    return (t * t) * (t * t)


@inline
def _dot(offset: Triple, gradient: Triple) -> Floats:
    return mul_add(offset[0], gradient[0], mul_add(offset[1], gradient[1], offset[2] * gradient[2]))


@inline
def _gradient_start(table: Array, i: int, j: int, k: int) -> int:
    return int(get_int(table, PERIOD + (get_int(table, get_int(table, i) ^ j) ^ k)))


@inline
def _slope(table: Array, point: Point) -> Floats:
    (i, j, k), offset = point
    row = register(_GRADIENTS, _gradient_start(table, i, j, k))
    return _dot(offset, (get_lane(row, 0), get_lane(row, 1), get_lane(row, 2)))


@inline
def _add_point(
    total: Floats, table: Array, weight: Floats, is_first: Truths, first: Point, second: Point
) -> Floats:
    """Adds one point in some lanes, and another in the rest."""
    return mul_add(weight, where(is_first, _slope(table, first), _slope(table, second)), total)


@inline
def _note_point(at: int, notes: Array, weight: Floats, is_first: Truths, first: Point, second: Point) -> int:
    """Writes down the cell, the offset and the weight of each lane's point, for `_add_noted`."""
    note = lanes_from(notes, at)
    for axis in range(3):
        note[axis * WIDTH] = where(is_first, view_floats(first[0][axis]), view_floats(second[0][axis]))
        note[(3 + axis) * WIDTH] = where(is_first, first[1][axis], second[1][axis])
    note[6 * WIDTH] = weight
    return at + _NOTE_SIZE


@inline
def _add_noted(total: Floats, table: Array, note: Register) -> Floats:
    starts = view_ints(splat(0.0))
    for lane in range(WIDTH):
        i, j, k = (
            get_int_lane(note, lane),
            get_int_lane(note, WIDTH + lane),
            get_int_lane(note, 2 * WIDTH + lane),
        )
        starts = with_element(starts, lane, _gradient_start(table, i, j, k))
    offset = note[3 * WIDTH], note[4 * WIDTH], note[5 * WIDTH]
    return mul_add(note[6 * WIDTH], _dot(offset, gather_quads(_GRADIENTS, starts)), total)


def _over_points(visit: Callable[..., Any]) -> Callable[..., Any]:
    """Makes the function that picks the eight points, and passes a state through `visit` for each."""

    @inline
    def visit_flipped(
        state: Any, array: Array, near: Point, far: Point, axis: int, may_be_alone: Truths
    ) -> Any:
        """Returns the state, and where the point that is flipped along this axis alone is out of range."""
        alone = _mixed(near[0], far[0], axis), _mixed(near[1], far[1], axis)
        others = _mixed(far[0], near[0], axis), _mixed(far[1], near[1], axis)
        falloff = _falloff(alone[1])
        is_alone = may_be_alone & (falloff >= 0.0)
        weight = _weight(where(is_alone, falloff, _falloff(others[1])))
        return visit(state, array, weight, is_alone, alone, others), falloff < 0.0

    @inline
    def visit_axis(state: Any, array: Array, points: tuple[Point, ...], axis: int) -> Any:
        state, is_too_far = visit_flipped(state, array, points[0], points[1], axis, from_bits(-1))
        return visit_flipped(state, array, points[2], points[3], axis, is_too_far)[0]

    @inline
    def visit_all(state: Any, array: Array, position: Triple, octant: Triple) -> Any:
        u, v, w = _offsets(position[0]), _offsets(position[1]), _offsets(position[2])
        i, j, k = _cells(octant[0]), _cells(octant[1]), _cells(octant[2])
        a, far_a = ((i[0], j[0], k[0]), (u[0], v[0], w[0])), ((i[1], j[1], k[1]), (u[1], v[1], w[1]))
        b, far_b = ((i[2], j[2], k[2]), (u[2], v[2], w[2])), ((i[3], j[3], k[3]), (u[3], v[3], w[3]))
        state = visit(state, array, _weight(_falloff(a[1])), from_bits(-1), a, a)
        state = visit(state, array, _weight(_falloff(b[1])), from_bits(-1), b, b)
        points = a, far_a, b, far_b
        state = visit_axis(state, array, points, _U)
        state = visit_axis(state, array, points, _V)
        return visit_axis(state, array, points, _W)

    return visit_all


_add_points, _note_points = _over_points(_add_point), _over_points(_note_point)


@inline
def _octant(position: Floats) -> Floats:
    return floor(position + position)


@inline
def _whole(number: Floats) -> Ints:
    """Returns an integer whose lowest bits are those of a whole float."""
    return view_ints(number + ROUNDER)


@routine
def simplex3(out: Register, mask: Record, patch: Record, table: Array) -> None:
    """Computes the noise at the patch's lattice positions u, v and w."""
    us, vs, ws = register(patch.u, 0), register(patch.v, 0), register(patch.w, 0)
    octants = register(patch.cells, 0)
    shared = mixed = 0  # a bit for each vector; one loop that branched would often guess wrong
    for i in vectors(mask):
        u, v, w = _octant(us[i]), _octant(vs[i]), _octant(ws[i])
        octants[i], octants[LANES + i], octants[2 * LANES + i] = (
            view_floats(_whole(u)),
            view_floats(_whole(v)),
            view_floats(_whole(w)),
        )
        keys, needed = mul_add(mul_add(u, _OCTANTS, v), _OCTANTS, w), mask.bits[i // WIDTH]
        is_shared = int(to_bits(keys == element(keys, trailing_zeros(needed))) & needed == needed)
        shared |= is_shared << i // WIDTH
        mixed |= (1 - is_shared) << i // WIDTH
    while shared:
        i = trailing_zeros(shared) * WIDTH
        first = lanes_from(patch.cells, i + trailing_zeros(mask.bits[i // WIDTH]))
        octant = get_int_lane(first, 0), get_int_lane(first, LANES), get_int_lane(first, 2 * LANES)
        out[i] = _add_points(splat(0.0), table, (us[i], vs[i], ws[i]), octant)
        shared &= shared - 1
    while mixed:
        i = trailing_zeros(mixed) * WIDTH
        each = view_ints(octants[i]), view_ints(octants[LANES + i]), view_ints(octants[2 * LANES + i])
        total = splat(0.0)
        for at in range(0, _note_points(np.int64(0), patch.kept, (us[i], vs[i], ws[i]), each), _NOTE_SIZE):
            total = _add_noted(total, table, lanes_from(patch.kept, at))
        out[i] = total
        mixed &= mixed - 1
