"""Folding a row of line scores at every pitch."""

import numpy as np
from numpy.typing import NDArray

from viewer.analysis.seams.kernels.layout import Floats
from viewer.compute.jit.compiler import kernel, routine

_Totals = NDArray[np.int32]
_UNIT = 1024  # whole numbers, since the search for the highest float does not vectorise


@kernel
def best_phases(scores: Floats, smallest: int, largest: int) -> tuple[Floats, NDArray[np.int64]]:
    """By pitch: the highest sum of the scores at one phase, over the root of their number, and that phase."""
    best, phases = np.zeros(largest + 1, np.float32), np.zeros(largest + 1, np.int64)
    whole = (scores * _UNIT).astype(np.int32)
    totals = np.empty(largest, np.int32)
    for longest in range(largest // 2 + 1, largest + 1):
        totals[:longest] = 0
        for start in range(0, len(whole), longest):
            _add(whole[start : start + longest], totals)
        pitch = longest
        while pitch >= smallest:
            turns, extra = divmod(len(scores), pitch)
            for first, last, count in ((0, extra, turns + 1), (extra, pitch, turns)):
                phase = first + _highest(totals[first:last])
                fit = totals[phase] / (_UNIT * max(count, 1) ** 0.5)
                if last > first and fit > best[pitch]:
                    best[pitch], phases[pitch] = fit, phase
            if pitch % 2:
                break
            pitch //= 2  # its totals are those of the two halves
            _add(totals[pitch : 2 * pitch], totals)
    return best, phases


@routine
def _add(turn: _Totals, totals: _Totals) -> None:
    for phase in range(len(turn)):
        totals[phase] += turn[phase]


@routine
def _highest(totals: _Totals) -> int:
    """The first place of the highest, or 0."""
    highest = np.int32(-(2**31))
    for index in range(len(totals)):
        highest = max(highest, totals[index])
    for index in range(len(totals)):
        if totals[index] == highest:
            return index
    return 0
