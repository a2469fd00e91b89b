"""Masks: the lanes at which an instruction's value is needed."""

from viewer.kernels.interpreter.layout import Array, Record
from viewer.kernels.interpreter.machine_types import WIDTH, Register, to_bits
from viewer.kernels.jit import helper, inline, routine

_ALL_LANES = (1 << WIDTH) - 1


@helper
def vectors(mask: Record) -> Array:
    """The first lane of each vector that has a needed lane."""
    return mask.starts[: mask.count]


@inline
def keep(mask: Record, count: int, start: int, bits: int) -> int:
    """Appends a vector to the `count` so far, unless it has no lanes. Gives the new count."""
    mask.starts[count] = start
    mask.bits[start // WIDTH] = bits
    return count + (bits != 0)


@routine
def fill(mask: Record, lanes: int) -> None:
    count = 0
    for start in range(0, lanes, WIDTH):
        count = keep(mask, count, start, _ALL_LANES >> max(0, start + WIDTH - lanes))
    mask.count = count


@inline
def narrow(mask: Record, parent: Record, truth: Register, wanted: int) -> None:
    flip = 0 if wanted else _ALL_LANES
    count = 0
    for i in vectors(parent):
        count = keep(mask, count, i, parent.bits[i // WIDTH] & (to_bits(truth[i] != 0.0) ^ flip))
    mask.count = count


@helper
def list_lanes(mask: Record, room: Array) -> Array:
    """Each needed lane, for work that is done one sample at a time."""
    count = 0
    for i in vectors(mask):
        for lane in range(WIDTH):
            room[count] = i + lane
            count += (mask.bits[i // WIDTH] >> lane) & 1
    return room[:count]
