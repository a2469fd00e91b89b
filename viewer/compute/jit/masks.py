"""Masks: the lanes at which an instruction's value is needed."""

import numpy as np

from viewer.compute.jit.compiler import helper, inline, routine
from viewer.compute.jit.layout import WIDTH, Array, Record
from viewer.compute.jit.machine_types import Register, to_bits, trailing_zeros

_ALL_LANES = (1 << WIDTH) - 1


@helper
def vectors(mask: Record) -> Array:
    """The first lane of each vector that has a needed lane."""
    return mask.starts[: mask.count]


@inline
def keep(mask: Record, start: int, bits: int) -> int:
    """Sets the lanes of one vector. Gives its bit for `list_vectors`, or 0 if it has no lanes."""
    mask.bits[start // WIDTH] = bits
    return int(bits != 0) << start // WIDTH


@inline
def list_vectors(mask: Record, kept: int) -> None:
    """Completes a mask. In the loop that keeps the vectors, this would make each wait for the one before."""
    count = 0
    while kept:
        mask.starts[np.uint64(count)] = trailing_zeros(kept) * WIDTH
        count, kept = count + 1, kept & kept - 1
    mask.count = count


@routine
def fill(mask: Record, lanes: int) -> None:
    kept = 0
    for start in range(0, lanes, WIDTH):
        kept |= keep(mask, start, _ALL_LANES >> max(0, start + WIDTH - lanes))
    list_vectors(mask, kept)


@inline
def narrow(mask: Record, parent: Record, truth: Register, wanted: int) -> None:
    flip = 0 if wanted else _ALL_LANES
    kept = 0
    for i in vectors(parent):
        kept |= keep(mask, i, parent.bits[i // WIDTH] & (to_bits(truth[i] != 0.0) ^ flip))
    list_vectors(mask, kept)


@helper
def list_lanes(mask: Record, room: Array) -> Array:
    """Each needed lane, for work that is done one sample at a time."""
    count = 0
    for i in vectors(mask):
        for lane in range(WIDTH):
            room[np.uint64(count)] = i + lane
            count += (mask.bits[i // WIDTH] >> lane) & 1
    return room[:count]
