"""The two ways to search down columns for the first y at which a value is not 0.

In a plain search each column keeps its lane, and all go down one y in each round. That wastes most lanes once
few columns are left. A search by column deals the vectors out to the unfinished columns anew in each round.
A vector then holds WIDTH heights of one column, which mostly lie in the same cell of a noise.
"""

import numpy as np

from viewer.compute.jit.compiler import inline, routine
from viewer.compute.jit.layout import VECTORS, WIDTH, Record
from viewer.compute.jit.machine_types import (
    Floats,
    Register,
    from_bits,
    get_lane,
    register,
    set_lane,
    splat,
    to_bits,
    trailing_zeros,
    where,
)
from viewer.compute.jit.masks import keep, list_lanes, list_vectors, vectors

_LANE_NUMBERS = np.arange(float(WIDTH))
# A column gains a vector for so many heights that it has searched. More vectors save rounds, but those below
# the answer are wasted.
_DEPTH_PER_VECTOR = 32


@inline
def open_search(out: Register, start: Register, y: Register, mask: Record, searching: Record) -> None:
    kept = 0
    for i in vectors(mask):
        is_finite = abs(start[i]) < np.inf
        y[i], out[i] = start[i], where(is_finite, 0.0, np.nan)
        kept |= keep(searching, i, mask.bits[i // WIDTH] & to_bits(is_finite))
    list_vectors(searching, kept)


@inline
def step_down(out: Register, body: Register, y: Register, searching: Record) -> None:
    kept = 0
    for i in vectors(searching):
        bits = searching.bits[i // WIDTH]
        found = bits & to_bits(body[i] != 0.0)
        y[i], out[i] = y[i] - 1.0, where(from_bits(found), body[i], out[i])
        kept |= keep(searching, i, bits ^ found)
    list_vectors(searching, kept)


@inline
def list_columns(searching: Record, patch: Record) -> None:
    """Turns a search that has just been opened into one by column."""
    patch.pending_count = len(list_lanes(searching, patch.pending))
    for k in range(patch.pending_count):
        patch.depths[k] = 0


@inline
def collect_columns(out: Register, body: Register, steps: int, searching: Record, patch: Record) -> None:
    """Writes the answers of a round, and drops the columns that are finished."""
    for k in range(searching.count - 1, -1, -1):  # upwards, so that a column's highest answer is the last
        found = to_bits(body[k * WIDTH] != 0.0) & searching.bits[k]
        if found:
            set_lane(out, patch.columns[k], get_lane(body, k * WIDTH + trailing_zeros(found)))
    count = 0
    for k in range(patch.pending_count):
        column, depth = patch.pending[k], patch.depths[k]
        patch.pending[np.uint64(count)], patch.depths[np.uint64(count)] = column, depth
        count += (get_lane(out, column) == 0.0) & (depth < steps)
    patch.pending_count = count


@routine
def deal_vectors(start: Register, y: Register, steps: int, searching: Record, patch: Record) -> None:
    """Gives the first unfinished columns one or more vectors each, and fills these with their next y."""
    count, dealt = min(patch.pending_count, VECTORS), 0
    share = VECTORS // max(count, 1)
    for k in range(count):
        column, depth = patch.pending[k], patch.depths[k]
        patch.depths[k] = min(steps, depth + WIDTH * min(share, 1 + depth // _DEPTH_PER_VECTOR))
        for first in range(depth, patch.depths[k], WIDTH):
            patch.columns[np.uint64(dealt)] = column
            y[dealt * WIDTH] = get_lane(start, column) - (register(_LANE_NUMBERS, 0)[0] + float(first))
            searching.bits[np.uint64(dealt)] = (1 << min(WIDTH, steps - first)) - 1
            dealt += 1
    list_vectors(searching, (1 << dealt) - 1)


@inline
def spread(values: Register, start: int, patch: Record) -> Floats:
    """Returns the value of the column that was dealt the vector at lane `start`, in every lane."""
    return splat(get_lane(values, patch.columns[start // WIDTH]))
