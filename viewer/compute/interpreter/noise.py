"""OmniGrid's noise calls: from blocks to lattice positions, exactly at any distance, and on to a kernel.

A position is an exact phase, (block * coefficient) mod 2048, plus a small rest in floats. Usually one phase
serves a whole patch. If the rest would be too large to be precise, each sample gets its own.
"""

import numpy as np

from viewer.compute.interpreter.boxes import bound, farthest
from viewer.compute.interpreter.search import spread
from viewer.compute.interpreter.seeds import shuffle
from viewer.compute.interpreter.simplex2 import SKEW, UNSKEW, is_compact, simplex2, sum_by_point
from viewer.compute.interpreter.simplex3 import simplex3
from viewer.compute.interpreter.warp import warp
from viewer.compute.jit.compiler import inline, routine
from viewer.compute.jit.layout import PERIOD, WIDTH, Array, Record
from viewer.compute.jit.machine_types import (
    Floats,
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
    store_wide,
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


@inline
def _coefficients(is_3d: bool, sx: float, sy: float, sz: float) -> tuple[Triple, Triple, Triple]:
    """Returns the coefficients of u, v and w. Each must be rounded just as the engine rounds it."""
    if is_3d:
        return (
            (sx * (1.0 + UNSKEW), sy * -_TILT, sz * UNSKEW),
            (sx * _TILT, sy * _TILT, sz * _TILT),
            (sx * UNSKEW, sy * -_TILT, sz * (1.0 + UNSKEW)),
        )
    a, b = sx * (1.0 + SKEW), sx * SKEW
    return (a, 0.0, b), (b, 0.0, a), (0.0, 0.0, 0.0)


@routine
def _set_scales(patch: Record, is_3d: bool, sx: float, sy: float, sz: float) -> None:
    """Keeps a call's coefficients for `_phase`.

    With 117 bits of fraction, any coefficient from 2^-64 up is exact, and 128 bits wrap at the period.
    """
    rows = _coefficients(is_3d, sx, sy, sz)
    for axis in range(2 + is_3d):
        for k in range(0, 3, 2 - is_3d):
            store_wide(patch.coefficients[axis, k], _fixed_point(rows[axis][k], 117))


@inline
def _phase(x: Wide, y: Wide, z: Wide, patch: Record, axis: int) -> float:
    """Returns (x, y, z) times one axis's coefficients, modulo the period, from -1024 to 1024."""
    row = patch.coefficients[axis]
    total = x * load_wide(row[0]) + y * load_wide(row[1]) + z * load_wide(row[2])
    return float(low_word(total >> 64)) * 2.0**-53


@inline
def _is_zero(file: Array, operand: int) -> bool:
    return operand < 0 and bool(file[~operand] == 0.0)


@routine
def _locate_each(call: Record, is_3d: bool, mask: Record, patch: Record, file: Array, axes: Array) -> None:
    """Fills u, v and w one sample at a time, for any scales, offsets and distances."""
    scales = np.nan, np.nan, np.nan
    for lane in list_lanes(mask, patch.lane_list):
        column = patch.columns[lane // WIDTH] if patch.pending_count else lane
        across, down = (column % patch.width, column // patch.width) if patch.is_grid else (column, column)
        x, z = load_wide(axes[0][patch.column + across].words), load_wide(axes[1][patch.row + down].words)
        y = load_wide(patch.y) if call.at_request_y else wide(0)
        if not _is_zero(file, call.y):
            y = _fixed_point(get_lane(register(file, call.y), lane), 0)
        rest_x = (low_word(x) & 255) + patch.warp_x[column] + get_lane(register(file, call.ox), lane)
        rest_y = (low_word(y) & 255) + get_lane(register(file, call.oy), lane)
        rest_z = (low_word(z) & 255) + patch.warp_z[column] + get_lane(register(file, call.oz), lane)
        sx, sy = get_lane(register(file, call.sx), lane), get_lane(register(file, call.sy), lane)
        sz = get_lane(register(file, call.sz), lane)
        if (sx, sy, sz) != scales:
            scales = sx, sy, sz
            _set_scales(patch, is_3d, sx, sy, sz)
        rows = _coefficients(is_3d, sx, sy, sz)
        for axis in range(2 + is_3d):
            row = rows[axis]
            phase = _phase(x & -256, y & -256, z & -256, patch, axis)
            phase += PERIOD * (phase < 0.0)  # as the engine does, so that a huge offset rounds alike
            position = phase + row[0] * rest_x + row[1] * rest_y + row[2] * rest_z
            (patch.u, patch.v, patch.w)[axis][lane] = position - PERIOD * np.floor(position / PERIOD)


@inline
def _moved(places: Array, offsets: Register, start: int, patch: Record) -> Floats:
    """Returns a vector of the patch's x or z, with a call's offsets added."""
    values = register(places, 0)
    return (spread(values, start, patch) if patch.pending_count else values[start]) + offsets[start]


@inline
def _position(block: tuple[Floats, Floats, Floats], row: Triple, phase: float) -> Floats:
    return mul_add(block[0], row[0], mul_add(block[2], row[2], mul_add(block[1], row[1], phase)))


@inline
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
    if not (farthest(patch.boxes, sx, sz) < _LARGEST_REST and min(sx, sz) > _LEAST_SCALE):
        return _TOO_FAR
    x, z = load_wide(axes[0][patch.column].words), load_wide(axes[1][patch.row].words)
    y = load_wide(patch.y) if call.at_request_y else wide(0)
    _set_scales(patch, is_3d, sx, sy, sz)
    third = _phase(x, y, z, patch, 2) if is_3d else 0.0
    phases = _phase(x, y, z, patch, 0), _phase(x, y, z, patch, 1), third
    ox, oy, oz = register(file, call.ox), register(file, call.oy), register(file, call.oz)

    if not is_3d and call.table >= 0:
        xs, zs, boxes = register(patch.x, 0), register(patch.z, 0), patch.boxes
        if not (_is_zero(file, call.ox) and _is_zero(file, call.oz)):
            xs, zs, boxes = register(patch.moved_x, 0), register(patch.moved_z, 0), patch.moved_boxes
            for i in vectors(mask):
                xs[i], zs[i] = _moved(patch.x, ox, i, patch), _moved(patch.z, oz, i, patch)
            bound(boxes, xs, zs, mask)
        if farthest(boxes, sx, sz) < _LARGEST_REST and is_compact(boxes, sx, mask):
            sum_by_point(out, mask, patch.points, tables[call.table], sx, phases[:2], xs, zs, boxes)
            return _SUMMED

    rows, ys, rest = _coefficients(is_3d, sx, sy, sz), register(file, call.y), splat(0.0)
    us, vs, ws = register(patch.u, 0), register(patch.v, 0), register(patch.w, 0)
    for i in vectors(mask):
        block = _moved(patch.x, ox, i, patch), ys[i] + oy[i], _moved(patch.z, oz, i, patch)
        height = (abs(ys[i]) + abs(oy[i])) * sy
        rest = larger(rest, mul_add(abs(block[0]), sx, mul_add(abs(block[2]), sz, height)))
        us[i], vs[i] = _position(block, rows[0], phases[0]), _position(block, rows[1], phases[1])
        if is_3d:
            ws[i] = _position(block, rows[2], phases[2])
    return _LOCATED if greatest(rest) < _LARGEST_REST else _TOO_FAR


@routine
def _simplex(out: Register, is_3d: bool, mask: Record, patch: Record, table: Array) -> None:
    if is_3d:
        simplex3(out, mask, patch, table)
    else:
        simplex2(out, mask, patch, table)


@inline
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
        _simplex(part, is_3d, spare, patch, patch.table[:])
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
    """Runs a noise instruction.

    `out` must not be one of the call's operands. The last of `masks` is free for use.
    """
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
