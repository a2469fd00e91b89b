"""OmniGrid's noise calls: from blocks to lattice positions, exactly at any distance, and on to a kernel.

A position is an exact phase, (block * coefficient) mod 2048, plus a small rest in floats. Usually one phase
serves a whole patch. If the rest would be too large to be precise, each sample gets its own.
"""

import numpy as np

from viewer.compute.interpreter.boxes import bound, farthest
from viewer.compute.interpreter.seeds import shuffle
from viewer.compute.interpreter.simplex2 import SKEW, UNSKEW, is_compact, simplex2, sum_by_point
from viewer.compute.interpreter.simplex3 import simplex3
from viewer.compute.interpreter.warp import warp
from viewer.compute.jit.compiler import inline, routine, spliced
from viewer.compute.jit.layout import PERIOD, WIDTH, Array, Record
from viewer.compute.jit.machine_types import (
    Register,
    Wide,
    from_bits,
    get_int_lane,
    get_lane,
    greatest,
    larger,
    load_wide,
    low_word,
    mul_add,
    register,
    splat,
    to_bits,
    view_ints,
    where,
    wide,
)
from viewer.compute.jit.masks import keep, list_lanes, list_vectors, vectors

_TILT = 0.577350269189626
_LARGEST_REST = 4096.0  # in lattice cells, where a float's last bit is 1e-12
_LEAST_SCALE = 2.0**-64
_TOO_FAR, _LOCATED, _SUMMED = range(3)

Triple = tuple[float, float, float]


@inline
def _fixed_point(value: float, fraction_bits: int) -> Wide:
    """value * 2^fraction_bits, cut to an integer. Only its lowest 128 bits are right, or matter."""
    bits = int(np.float64(value).view(np.int64))
    shift = (bits >> 52 & 2047) - 1075 + fraction_bits
    digits = (bits & (2**52 - 1) | 2**52) >> min(max(-shift, 0), 63)
    return wide(-digits if bits < 0 else digits) << min(max(shift, 0), 128)


@routine
def _phase(x: Wide, y: Wide, z: Wide, row: Triple) -> float:
    """(x, y, z) · row, modulo the period, from -1024 to 1024.

    With 117 bits of fraction, any coefficient from 2^-64 up is exact, and 128 bits wrap at the period.
    """
    total = x * _fixed_point(row[0], 117) + z * _fixed_point(row[2], 117)
    if row[1] != 0.0:
        total = total + y * _fixed_point(row[1], 117)
    return float(low_word(total >> 64)) * 2.0**-53


@inline
def _coefficients(is_3d: bool, sx: float, sy: float, sz: float) -> tuple[Triple, Triple, Triple]:
    """For u, v and w. Each must be rounded just as the engine rounds it."""
    if is_3d:
        return (
            (sx * (1.0 + UNSKEW), sy * -_TILT, sz * UNSKEW),
            (sx * _TILT, sy * _TILT, sz * _TILT),
            (sx * UNSKEW, sy * -_TILT, sz * (1.0 + UNSKEW)),
        )
    a, b = sx * (1.0 + SKEW), sx * SKEW
    return (a, 0.0, b), (b, 0.0, a), (0.0, 0.0, 0.0)


@inline
def _is_zero(file: Array, operand: int) -> bool:
    return operand < 0 and bool(file[~operand] == 0.0)


@routine
def _locate_each(call: Record, is_3d: bool, mask: Record, patch: Record, file: Array, axes: Array) -> None:
    """Fills u, v and w one sample at a time, for any scales, offsets and distances."""
    for lane in list_lanes(mask, patch.lane_list):
        across, down = (lane % patch.width, lane // patch.width) if patch.is_grid else (lane, lane)
        x, z = load_wide(axes[0][patch.column + across].words), load_wide(axes[1][patch.row + down].words)
        y = _fixed_point(get_lane(register(file, call.y), lane), 0)
        if call.at_request_y:
            y = load_wide(patch.y)
        rest_x = (low_word(x) & 255) + patch.warp_x[lane] + get_lane(register(file, call.ox), lane)
        rest_y = (low_word(y) & 255) + get_lane(register(file, call.oy), lane)
        rest_z = (low_word(z) & 255) + patch.warp_z[lane] + get_lane(register(file, call.oz), lane)
        sx, sy = get_lane(register(file, call.sx), lane), get_lane(register(file, call.sy), lane)
        rows = _coefficients(is_3d, sx, sy, get_lane(register(file, call.sz), lane))
        for axis in range(2 + is_3d):
            row = rows[axis]
            phase = _phase(x & -256, y & -256, z & -256, row)
            phase += (
                PERIOD if phase < 0.0 else 0
            )  # the engine's, so that a huge offset rounds as it does there
            position = phase + row[0] * rest_x + row[1] * rest_y + row[2] * rest_z
            (patch.u, patch.v, patch.w)[axis][lane] = position - PERIOD * np.floor(position / PERIOD)


@spliced
def _locate_together(
    out: Register,
    call: Record,
    is_3d: bool,
    mask: Record,
    patch: Record,
    file: Array,
    axes: Array,
    tables: Array,
) -> int:
    """Fills u, v and w from one phase, or goes straight to the noise. Tells which it did, if either."""
    if max(call.sx, call.sy, call.sz) >= 0:
        return _TOO_FAR
    sx, sy, sz = file[~call.sx], file[~call.sy], file[~call.sz]
    xs, zs, boxes = register(patch.x, 0), register(patch.z, 0), patch.boxes
    rest = farthest(boxes, sx, sz)
    if not (_is_zero(file, call.ox) and _is_zero(file, call.oz)):
        moved_x, moved_z = register(patch.moved_x, 0), register(patch.moved_z, 0)
        for i in vectors(mask):
            moved_x[i], moved_z[i] = xs[i] + register(file, call.ox)[i], zs[i] + register(file, call.oz)[i]
        xs, zs, boxes = moved_x, moved_z, patch.moved_boxes
        bound(boxes, xs, zs, mask)
        rest = max(rest, farthest(boxes, sx, sz))
    ys, y_offsets = register(file, call.y), register(file, call.oy)
    if is_3d:
        highest = splat(0.0)
        for i in vectors(mask):
            highest = larger(highest, abs(ys[i]) + abs(y_offsets[i]))
        rest += sy * greatest(highest)
    if not (rest < _LARGEST_REST and min(sx, sz) > _LEAST_SCALE):
        return _TOO_FAR

    x, z = load_wide(axes[0][patch.column].words), load_wide(axes[1][patch.row].words)
    y = load_wide(patch.y) if call.at_request_y else wide(0)
    rows = _coefficients(is_3d, sx, sy, sz)
    phases = _phase(x, y, z, rows[0]), _phase(x, y, z, rows[1]), _phase(x, y, z, rows[2]) if is_3d else 0.0
    if not is_3d and call.table >= 0 and is_compact(boxes, sx, mask):
        sum_by_point(out, mask, patch.points, tables[call.table], sx, phases[:2], xs, zs, boxes)
        return _SUMMED
    for axis in range(2 + is_3d):
        (cx, cy, cz), positions = rows[axis], register((patch.u, patch.v, patch.w)[axis], 0)
        for i in vectors(mask):
            along_y = mul_add(ys[i] + y_offsets[i], cy, phases[axis])
            positions[i] = mul_add(xs[i], cx, mul_add(zs[i], cz, along_y))
    return _LOCATED


@spliced
def _simplex(out: Register, is_3d: bool, mask: Record, patch: Record, table: Array) -> None:
    if is_3d:
        simplex3(out, mask, patch, table)
    else:
        simplex2(out, mask, patch, table)


@spliced
def _salt_by_salt(
    out: Register, call: Record, is_3d: bool, mask: Record, patch: Record, file: Array, spare: Record
) -> None:
    """Builds the table of each salt in the patch once, and runs the kernel on the lanes that have it."""
    salts, part = register(file, call.salt), register(patch.part, 0)
    lanes = list_lanes(mask, patch.lane_list)
    for k in range(len(lanes)):
        salt = get_int_lane(salts, lanes[k])
        first = 0
        while get_int_lane(salts, lanes[first]) != salt:
            first += 1
        if first < k:
            continue
        kept = 0
        for i in vectors(mask):
            kept |= keep(spare, i, mask.bits[i // WIDTH] & to_bits(view_ints(salts[i]) == salt))
        list_vectors(spare, kept)
        shuffle(patch.table, call.field, np.uint64(salt))
        _simplex(part, is_3d, spare, patch, patch.table)
        for i in vectors(spare):
            out[i] = where(from_bits(spare.bits[i // WIDTH]), part[i], out[i])


@routine
def noise(
    out: Register,
    call: Record,
    is_3d: bool,
    mask: Record,
    masks: Array,
    patch: Record,
    file: Array,
    axes: Array,
    tables: Array,
) -> None:
    """`out` must not be one of the call's operands. The last of `masks` is free for use."""
    if not patch.is_warped or patch.world != call.world:
        warp(patch, axes, call.world)
        bound(patch.boxes, register(patch.x, 0), register(patch.z, 0), masks[0])
    state = _locate_together(out, call, is_3d, mask, patch, file, axes, tables)
    if state == _SUMMED:
        return
    if state == _TOO_FAR:
        _locate_each(call, is_3d, mask, patch, file, axes)
    if call.table >= 0:
        _simplex(out, is_3d, mask, patch, tables[call.table])
    else:
        _salt_by_salt(out, call, is_3d, mask, patch, file, masks[-1])
