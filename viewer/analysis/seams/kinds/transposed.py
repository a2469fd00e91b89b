"""Transposed chunks: they fit once each is flipped about its diagonal."""

import numpy as np

from viewer.analysis.seams.border import BORDER, FaultyBorder
from viewer.analysis.seams.kinds.rule import SeamKind, SeamRule
from viewer.analysis.seams.plan import other
from viewer.analysis.seams.sections import AWAY, LONGEST, Stretch, mean_size

_SPOILT = 2  # times the usual step; a transposed chunk is sound right up to its edge
_HEALED = 0.6  # of the break, at most, may remain
_ORDINARY = 1.2  # times the sum of two usual steps, so that a chance gain is no proof


def fits(border: FaultyBorder) -> bool:
    """Flipped back, one chunk's last row would meet the next chunk's first row."""
    probe, level = border.probe, border.level
    if not level or (pitch := level.pitch_x) != level.pitch_z or border.beside().min() > _SPOILT:
        return False
    broken = healed = usual = 0.0
    for stretch in border.stretches:
        axis, line, along = other(stretch.axis), stretch.border, stretch.along
        steps, length = probe.steps(probe.section(stretch)), min(pitch, LONGEST * along.step)
        for row in (int(np.abs(np.nan_to_num(steps[:, BORDER])).argmax()), len(along) // 2):
            start = level.border(axis, level.index(axis, along[row]))
            edge, last, first = (
                probe.section(Stretch(across, at, range(begin, begin + length, along.step)), reach=1)
                for across, at, begin in (
                    (stretch.axis, line, start),
                    (axis, start + pitch, line - pitch),
                    (axis, start, line),
                )
            )
            if np.isfinite(flipped := probe.difference(last[:, 0], first[:, 1])).any():
                broken += mean_size(probe.steps(edge))
                healed += mean_size(flipped)
                usual += mean_size(probe.steps(last.T)) + mean_size(steps[:, AWAY])
    return healed < min(_HEALED * broken, _ORDINARY * usual)


RULE = SeamRule(
    SeamKind.TRANSPOSED,
    cause="The chunks fit when flipped about their diagonal, so x and z are probably swapped inside "
    "each chunk.",
    remedy="Swap the two indexes where a chunk's samples are written or read.",
    fits=fits,
)
