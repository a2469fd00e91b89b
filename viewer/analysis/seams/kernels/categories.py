"""The boundaries between categories, marked at two samples a cell so that none hides the one beside it."""

import numpy as np

from viewer.analysis.seams.kernels.layout import SEGMENT, Floats, Hits
from viewer.compute.jit.compiler import kernel, routine

_CELLS = SEGMENT // 2  # rows of cells in a segment
_REACH = 4  # cells on each side that make up a line's noise
_QUIET = np.float32(2.0**-19)  # the noise where no other boundary is near


@kernel
def mark_boundaries(values: Floats) -> tuple[Hits, Floats]:
    """Return the hits and the noise [segment, line] of the patch with every row and column doubled.

    Only even lines lie between cells. Their noise is the share of samples that change on the lines nearby.
    """
    rows, columns = values.shape
    segments = -(-rows // _CELLS)
    hits = np.zeros((segments, 2 * columns), np.uint16)
    noise = np.ones((segments, 2 * columns), np.float32)
    bits, changes = np.empty(columns, np.uint16), np.empty(columns + 2 * _REACH, np.float32)
    for segment in range(segments):
        block = values[segment * _CELLS : (segment + 1) * _CELLS]
        bits[:], changes[:] = 0, 0
        for row in range(len(block)):
            _add_row(block[row], np.uint16(3 << 2 * row), bits[1:], changes[_REACH + 1 :])
        _spread(bits, changes, np.float32(1 / len(block)), hits[segment], noise[segment])
    return hits, noise


@routine
def _add_row(row: Floats, bit: np.uint16, bits: Hits, changes: Floats) -> None:
    after = row[1:]
    for i in range(len(after)):
        differs = abs(after[i] - row[i]) > 0  # false where either has no value
        bits[i] |= bit if differs else np.uint16(0)
        changes[i] += np.float32(differs)


@routine
def _spread(bits: Hits, changes: Floats, per_row: np.float32, hits: Hits, noise: Floats) -> None:
    """The weights are those of the doubled lines 3 to 8 away. `changes` starts `_REACH` cells early."""
    for i in range(len(bits)):
        inner = changes[i + 1] + changes[i + 2] + changes[i + 6] + changes[i + 7] + changes[i + 8]
        level = (changes[i] + changes[i + 3] + inner + inner) * per_row / np.float32(12) + _QUIET
        hits[2 * i], noise[2 * i] = bits[i] if level < 1 else np.uint16(0), level
