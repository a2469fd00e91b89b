"""Folding a row of line scores at every pitch."""

import numpy as np
from numpy.typing import NDArray

from viewer.kernels.jit import kernel
from viewer.kernels.seams.lines import Floats


@kernel
def best_phases(scores: Floats, smallest: int, largest: int) -> tuple[Floats, NDArray[np.int64]]:
    """By pitch: the highest sum of the scores at one phase, over the root of their number, and that phase."""
    best, phases = np.zeros(largest + 1, np.float32), np.zeros(largest + 1, np.int64)
    totals = np.empty(largest, np.float32)
    for pitch in range(smallest, largest + 1):
        totals[:pitch] = 0
        for start in range(0, len(scores), pitch):
            turn = scores[start : start + pitch]
            for phase in range(len(turn)):
                totals[phase] += turn[phase]
        turns, extra = divmod(len(scores), pitch)
        for first, last, count in ((0, extra, turns + 1), (extra, pitch, turns)):
            scale = np.float32(max(count, 1) ** -0.5)
            for phase in range(first, last):
                if totals[phase] * scale > best[pitch]:
                    best[pitch], phases[pitch] = totals[phase] * scale, phase
    return best, phases
