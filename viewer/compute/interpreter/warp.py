"""Where a patch's samples are, once OmniGrid's macro warp has moved them.

The warp is value noise on cells of 8192 blocks, whose corners are hashed from their exact indexes.
"""

import numpy as np

from viewer.compute.interpreter.seeds import mix
from viewer.compute.jit.compiler import inline, routine
from viewer.compute.jit.layout import CORNER_WORDS, REGISTER_SIZE, WIDTH, Array, Record
from viewer.compute.jit.machine_types import Wide, lanes_from, load_wide, low_word, register, wide

_U = np.uint64
_CELL_BITS = 13
_REACH = 64.0
_ROOT = 3_000_000_000  # its square is the sections in a region, and the regions in a sector
_LIMB = 30  # bits, so that a remainder and a limb fit one word


@routine
def _divide_by_root(value: Wide) -> tuple[Wide, int]:
    """Long division, rounding down, of a value below 2^240 in size."""
    sign = value >> 255
    value = value ^ sign
    quotient, rest = wide(0), 0
    for shift in range(7 * _LIMB, -1, -_LIMB):
        part = rest << _LIMB | low_word(value >> shift) & ((1 << _LIMB) - 1)
        quotient, rest = quotient << _LIMB | part // _ROOT, part % _ROOT
    return quotient ^ sign, _ROOT - 1 - rest if low_word(sign) else rest


@inline
def _divide_by_radix(value: Wide) -> tuple[Wide, int]:
    value, low = _divide_by_root(value)
    value, high = _divide_by_root(value)
    return value, high * _ROOT + low


@routine
def _spell(corners: Array, index: int, cell: Wide) -> None:
    """Writes how many words the engine hashes for a cell's index, and then those words but two last zeros."""
    upper, lower = cell >> 8, low_word(cell) & 255
    if upper == low_word(upper):
        words = (5, low_word(upper), lower >> 4, lower & 15, 0, 0)
    else:
        regions, section = _divide_by_radix(upper)
        sector, region = _divide_by_radix(regions)
        words = (6, low_word(sector), region, section, lower, 0)
    for k in range(CORNER_WORDS):
        corners[index, k] = words[k]


@routine
def find_corners(axis: Array, corners: Array) -> None:
    """Lists the cell corners along an axis. Neighbours in the same or in touching cells share theirs."""
    count, previous = 0, wide(0)
    for i in range(len(axis)):
        position = load_wide(axis[i].words)
        cell = position >> _CELL_BITS
        if i == 0 or cell != previous:
            if i == 0 or cell != previous + 1:
                _spell(corners, count, cell)
                count += 1
            _spell(corners, count, cell + 1)
            count += 1
        previous = cell
        t = (low_word(position) & ((1 << _CELL_BITS) - 1)) / (1 << _CELL_BITS)
        axis[i].corner = count - 2
        axis[i].ease = t * t * t * (t * (6.0 * t - 15.0) + 10.0)


@inline
def _absorb(state: np.uint64, corners: Array, index: int) -> np.uint64:
    for k in range(1, CORNER_WORDS):
        state = mix(state ^ _U(corners[index, k]))
    return mix(state) if corners[index, 0] == 6 else state


@inline
def _unit(state: np.uint64) -> float:
    return float(np.int64(mix(state) >> _U(11))) * 2.0**-52 - 1.0


@inline
def _distance(position: Wide, origin: Wide) -> float:
    """Returns a distance modulo 2^128, which is a whole number of periods of any noise."""
    difference = position - origin
    low = low_word(difference)
    return float(low_word((difference - low) >> 64)) * 2.0**64 + float(low)


@routine
def _warp_block(patch: Record, axes: Array, column: int, row: int, lane: int) -> None:
    """Places a block of a grid, or one point, from `lane` on."""
    xs, zs, x_corners, z_corners = axes
    width, height = (patch.width, patch.height) if patch.is_grid else (1, 1)
    first = xs[column].corner
    corner_count = xs[column + width - 1].corner + 2 - first
    seed = mix(mix(patch.world ^ _U(0x4D4143524F325741)) ^ _U(0xA24BAED4963EE407))
    # A point in the same cell as the one before it finds its corners still in the patch.
    is_hashed = lane > 0 and first == xs[column - 1].corner and zs[row].corner == zs[row - 1].corner
    for k in range(0 if is_hashed else corner_count):
        patch.corner_hashes[k] = mix(_absorb(seed, x_corners, first + k) ^ _U(0x9FB21C651E98DF25))
    for i in range(width):
        patch.column_offsets[i] = _distance(
            load_wide(xs[column + i].words), load_wide(xs[patch.column].words)
        )

    offsets, done = register(patch.column_offsets, 0), -1
    for j in range(height):
        here = zs[row + j]
        # A line is the warp along one row of corners. Even and odd rows of corners take turns in two buffers.
        for corner in range(max(done + 1, here.corner), here.corner + 2):
            corner_x, corner_z = patch.corner_x[corner & 1], patch.corner_z[corner & 1]
            for k in range(0 if is_hashed else corner_count):
                state = _absorb(patch.corner_hashes[k], z_corners, corner)
                corner_x[k] = _unit(state ^ _U(0x58574152504C4F57))
                corner_z[k] = _unit(state ^ _U(0x5A574152504C4F57))
            line = (corner & 1) * 2 * REGISTER_SIZE
            for i in range(width):
                k, t = xs[column + i].corner - first, xs[column + i].ease
                patch.lines[line + i] = _lerp(corner_x[k], corner_x[k + 1], t)
                patch.lines[line + REGISTER_SIZE + i] = _lerp(corner_z[k], corner_z[k + 1], t)
        done = here.corner + 1
        north = register(patch.lines, (here.corner & 1) * 2 * REGISTER_SIZE)
        south = register(patch.lines, (done & 1) * 2 * REGISTER_SIZE)
        down = _distance(load_wide(here.words), load_wide(zs[patch.row].words))
        start = lane + j * width
        for i in range(0, width, WIDTH):  # may run into the next row, which is written later
            warp_x = _lerp(north[i], south[i], here.ease) * _REACH
            warp_z = _lerp(north[REGISTER_SIZE + i], south[REGISTER_SIZE + i], here.ease) * _REACH
            lanes_from(patch.warp_x, start)[i], lanes_from(patch.x, start)[i] = warp_x, warp_x + offsets[i]
            lanes_from(patch.warp_z, start)[i], lanes_from(patch.z, start)[i] = warp_z, warp_z + down


@inline
def _lerp(a: float, b: float, t: float) -> float:
    return a + (b - a) * t


@inline
def warp(patch: Record, axes: Array, world: np.uint64) -> None:
    """Fills the patch's x, z, warp_x and warp_z. Spare lanes of the last vector repeat the first sample."""
    patch.world, patch.is_warped = world, True
    for lane in range(1 if patch.is_grid else patch.width):
        _warp_block(patch, axes, patch.column + lane, patch.row + lane, lane)
    end = patch.width * patch.height
    register(patch.x, 0)[end], register(patch.z, 0)[end] = patch.x[0], patch.z[0]
