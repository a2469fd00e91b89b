"""A mirror: the layer is symmetric about a line."""

import numpy as np

from viewer.analysis.seams.kernels.layout import SLOPE
from viewer.analysis.seams.kinds.rule import SeamKind, SeamRule
from viewer.analysis.seams.lines import GAP, LineSurvey
from viewer.analysis.seams.sections import REACH, Probe, Stretch, mean_size

_EQUAL = 1e-4  # two sums of the same shares differ by this much through rounding
_SYMMETRIC = 1e-3  # of the usual step
_STEEP = 0.45  # of the slope further off
_FEWEST_ROWS = 32  # that vary; flat ground is symmetric too


def mirror_lines(probe: Probe, survey: LineSurvey) -> list[int]:
    """Find the lines about which the layer is symmetric, or about the sample after which it is.

    The profile is then symmetric too, which finds them. A pattern with many such axes is no fault.
    """
    slope = survey.profile[SLOPE]
    found = []
    for on_sample in (0, 1):
        at = GAP + np.flatnonzero(slope[GAP + 2 : -GAP] > 0)
        for depth in range(1, 2 * REACH):
            at = at[np.abs(slope[at - depth + on_sample] - slope[at + depth]) <= _EQUAL * slope[at + depth]]
        if len(at) <= 2:
            found += [
                index
                for index in at.tolist()
                if _is_mirror(probe, Stretch.of(*survey.locate(index)), on_sample)
            ]
    return found


def _is_mirror(probe: Probe, stretch: Stretch, on_sample: int) -> bool:
    """A smooth shape can be symmetric too, but it levels off toward its axis."""
    section = probe.section(stretch)[:, on_sample:]
    steps = probe.steps(section)
    near, far = mean_size(steps[:, -REACH + 1 : -REACH + 3]), mean_size(steps[:, -3:])
    changes = np.count_nonzero(np.nan_to_num(steps[:, -REACH + 1 :]).any(1))
    lopsided = mean_size(probe.difference(section, section[:, ::-1]))
    return int(changes) >= _FEWEST_ROWS and near > _STEEP * far and lopsided <= _SYMMETRIC * near


RULE = SeamRule(
    SeamKind.MIRROR,
    cause="One side is the mirror image of the other, so a tile is probably flipped. If this line is "
    "the engine's own zero, negative coordinates probably lose their minus sign.",
    remedy="Flip the tile back, or keep the sign of coordinates.",
)
