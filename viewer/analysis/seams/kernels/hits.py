"""Reading the bits that say where a line jumps. Many at once, as a branch on each is a guess."""

import numpy as np

from viewer.analysis.seams.kernels.layout import SEGMENT, Hits
from viewer.compute.jit.compiler import inline, routine
from viewer.compute.jit.machine_types import leading_zeros, trailing_zeros

_WINDOW = 2 * SEGMENT
_STRIDE = _WINDOW - 4  # the rows of a window that can be judged without those beyond it
_JUDGED = (1 << _STRIDE) - 1


@routine
def five_in_a_row(hits: Hits, segment: int, seeds: Hits) -> None:
    last = segment + 1 == len(hits)
    here, below = hits[segment], hits[segment if last else segment + 1]
    for line in range(len(seeds)):
        bits = np.uint32(here[line]) | (np.uint32(0 if last else below[line]) << SEGMENT)
        seeds[line] = bits & (bits >> 1) & (bits >> 2) & (bits >> 3) & (bits >> 4)


@inline
def is_hit(hits: Hits, line: int, row: int) -> bool:
    return bool(_segment(hits, line, row // SEGMENT) >> (row % SEGMENT) & 1)


@inline
def streak(hits: Hits, line: int, row: int, way: int, limit: int) -> int:
    count = 0
    while count < limit and is_hit(hits, line, row + way * count):
        count += 1
    return count


@inline
def may_turn(crossing: Hits, line: int, row: int) -> bool:
    """Whether three hits in a row lead sideways from the line, just above this row."""
    bits = _window(crossing, row, line - 3)
    return bool((bits & 7 == 7) | (bits >> 3 & 7 == 7))


@inline
def run_through(hits: Hits, line: int, row: int) -> tuple[int, int]:
    """The start and stop of the run that holds this row. It crosses gaps of one or two rows."""
    first = last = row
    above = below = 0
    while not above:
        above, first = _gaps(hits, line, first - _WINDOW + 1), first - _STRIDE
    while not below:
        below, last = _gaps(hits, line, last), last + _STRIDE
    return first + 64 - leading_zeros(above), last - _STRIDE + 1 + trailing_zeros(below)


@inline
def _gaps(hits: Hits, line: int, row: int) -> int:
    """Bit i is set if the three rows after `row + i` have only lone hits, or none."""
    bits = _window(hits, line, row)
    paired = bits & (bits >> 1 | bits << 1)
    return ~(paired >> 1 | paired >> 2 | paired >> 3) & _JUDGED


@inline
def _window(hits: Hits, line: int, row: int) -> int:
    """The bits of at least `_WINDOW` rows, from this one on."""
    bits = 0
    for index in range(3):
        bits |= _segment(hits, line, row // SEGMENT + index) << index * SEGMENT
    return bits >> row % SEGMENT


@inline
def _segment(hits: Hits, line: int, segment: int) -> int:
    inside = min(max(segment, 0), len(hits) - 1)
    return int(np.int64(hits[inside, line]) * (inside == segment))
