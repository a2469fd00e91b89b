"""Sums of Perlin octaves: fast on a plane, where nearly all climate lies, and plain in three dimensions."""

import numpy as np
from numba import carray

from viewer.compute.jit.compiler import helper, inline
from viewer.compute.jit.layout import LANES, Array, Record
from viewer.compute.jit.machine_types import (
    ROUNDER,
    Floats,
    Register,
    floor,
    gather_rows,
    get_int,
    get_int_lane,
    get_lane,
    greatest,
    mul_add,
    register,
    set_lane,
    splat,
    to_bits,
    view_floats,
    view_ints,
    where,
)
from viewer.compute.jit.masks import vectors
from viewer.compute.jit.native import (
    Call,
    File,
    Lanes,
    each_lane,
    length,
    mask_of,
    operand,
    result,
    scratch,
    table,
)
from viewer.engines.minecraft.kernels.tables import EDGE_OF_HASH, EDGES, PLANE, SIDE, VOLUME, WRAP

_SMEAR_SLACK = float(np.float32(1e-7))


@inline
def _ease(t: Floats) -> Floats:
    return t * t * t * mul_add(t, mul_add(t, 6.0, -15.0), 10.0)


@inline
def _lerp(t: Floats, a: Floats, b: Floats) -> Floats:
    return mul_add(t, b - a, a)


@inline
def _reach(us: Register, ws: Register, mask: Record) -> float:
    highest = splat(0.0)
    for i in vectors(mask):
        size = abs(us[i]) + abs(ws[i])
        highest = where(size > highest, size, highest)
    return float(greatest(highest))


@inline
def _locate(room: Array, plane: Record, us: Register, ws: Register, mask: Record, wraps: bool) -> None:
    """Leaves each lane's place within its cell, and the cell's place in `codes`: in range even for NaN."""
    frequency, u0, w0 = plane.frequency, plane.origin[0], plane.origin[1]
    for i in vectors(mask):
        u, w = us[i] * frequency, ws[i] * frequency
        if wraps:
            u, w = u - floor(u * (1 / WRAP) + 0.5) * WRAP, w - floor(w * (1 / WRAP) + 0.5) * WRAP
        u, w = u + u0, w + w0
        column, row = floor(u), floor(w)
        register(room, 0)[i], register(room, LANES)[i] = u - column, w - row
        line = view_ints(row + ROUNDER) & 255
        register(room, 2 * LANES)[i] = view_floats((line << 8) + line + (view_ints(column + ROUNDER) & 255))


@inline
def _shared_corner(plane: Record, place: int, u: Floats, w: Floats) -> Floats:
    row = register(plane.rows, 3 * get_int(plane.codes, place))
    return mul_add(u, get_lane(row, 0), mul_add(w, get_lane(row, 1), get_lane(row, 2)))


@inline
def _own_corners(plane: Record, places: Register, shift: int, u: Floats, w: Floats) -> Floats:
    along_u, along_w, level = gather_rows(plane.rows, plane.codes, places, shift)
    return mul_add(u, along_u, mul_add(w, along_w, level))


@inline
def _add_plane(out: Register, room: Array, plane: Record, mask: Record) -> None:
    """Both branches round alike, so a value never depends on its neighbours."""
    for i in vectors(mask):
        u, w, places = register(room, 0)[i], register(room, LANES)[i], register(room, 2 * LANES + i)
        first, eased = get_int_lane(places, 0), _ease(u)
        if to_bits(view_ints(places[0]) == first) == 255:
            near = _lerp(
                eased, _shared_corner(plane, first, u, w), _shared_corner(plane, first + 1, u - 1.0, w)
            )
            far = _lerp(
                eased,
                _shared_corner(plane, first + SIDE, u, w - 1.0),
                _shared_corner(plane, first + SIDE + 1, u - 1.0, w - 1.0),
            )
        else:
            near = _lerp(
                eased, _own_corners(plane, places, 0, u, w), _own_corners(plane, places, 1, u - 1.0, w)
            )
            far = _lerp(
                eased,
                _own_corners(plane, places, SIDE, u, w - 1.0),
                _own_corners(plane, places, SIDE + 1, u - 1.0, w - 1.0),
            )
        out[i] = out[i] + _lerp(_ease(w), near, far)


@helper
def perlin_planes(call: Call, file: File, lanes: Lanes) -> None:
    """Operands: u and w. Table: PLANE."""
    out, us, ws, mask = result(call, file), operand(call, file, 0), operand(call, file, 1), mask_of(lanes)
    room = carray(scratch(), 3 * LANES, np.float64)
    reach = _reach(us, ws, mask)
    for i in vectors(mask):
        out[i] = 0.0
    for plane in carray(table(call, 0), length(call, 0), PLANE):
        _locate(room, plane, us, ws, mask, reach * plane.frequency > WRAP / 4)
        _add_plane(out, room, plane, mask)


@inline
def _split(position: float, origin: float) -> tuple[int, float]:
    moved = position - np.floor(position / WRAP + 0.5) * WRAP + origin
    whole = np.floor(moved)
    return int(np.float64(whole + ROUNDER).view(np.int64)) & 255, moved - whole


@inline
def _blend(t: float, a: float, b: float) -> float:
    return a + t * t * t * (t * (t * 6.0 - 15.0) + 10.0) * (b - a)


@inline
def _corner(order: Array, place: int, u: float, v: float, w: float) -> float:
    edge = register(EDGES, 3 * get_int(EDGE_OF_HASH, get_int(order, place & 255) & 15))
    return float(get_lane(edge, 0) * u + get_lane(edge, 1) * v + get_lane(edge, 2) * w)


@inline
def _sample(volume: Record, x: float, y: float, z: float) -> float:
    (i, u), (j, v), (k, w) = (
        _split(x, volume.origin[0]),
        _split(y, volume.origin[1]),
        _split(z, volume.origin[2]),
    )
    order, rise = volume.permutation, v
    if volume.smear != 0.0:
        rise -= np.floor((y if 0.0 <= y < v else v) / volume.smear + _SMEAR_SLACK) * volume.smear
    west, east = get_int(order, i) + j, get_int(order, (i + 1) & 255) + j
    near = far = below = above = 0.0
    for c in range(2):
        for b in range(2):
            left = _corner(order, get_int(order, (west + b) & 255) + k + c, u, rise - b, w - c)
            right = _corner(order, get_int(order, (east + b) & 255) + k + c, u - 1.0, rise - b, w - c)
            below, above = above, _blend(u, left, right)
        near, far = far, _blend(v, below, above)
    return _blend(w, near, far)


@helper
def perlin_volumes(call: Call, file: File, lanes: Lanes) -> None:
    """Operands: x, y and z. Table: VOLUME."""
    xs, ys, zs = operand(call, file, 0), operand(call, file, 1), operand(call, file, 2)
    volumes = carray(table(call, 0), length(call, 0), VOLUME)
    for lane in each_lane(lanes, scratch()):
        x, y, z, total = get_lane(xs, lane), get_lane(ys, lane), get_lane(zs, lane), 0.0
        for volume in volumes:
            scale = volume.frequency
            total += volume.amplitude * _sample(volume, x * scale, y * scale, z * scale)
        set_lane(result(call, file), lane, total)
