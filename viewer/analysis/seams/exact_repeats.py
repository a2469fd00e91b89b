"""Faults that repeat samples exactly: stairs, a row that is there twice, and a mirror."""

import numpy as np

from viewer.analysis.seams.kernels.lines import LIVE, SLOPE
from viewer.analysis.seams.lines import GAP, Indexes, Lines, LineSurvey
from viewer.analysis.seams.plan import AXES, padded
from viewer.analysis.seams.sections import REACH, Probe, Stretch, mean_size
from viewer.core.grid import Area

_WIDEST_STAIR = 128
_BUSY = 2.5  # a summed share that takes at least three segments, and usually five


def stair_risers(lines: Lines) -> Indexes:
    """The lines between stairs, where the layer changes across some lines and not at all across others."""
    slope, live = lines.profile[SLOPE], lines.profile[LIVE]
    moving = np.flatnonzero(slope > 0)
    widths = np.diff(moving)
    # Rounded heights also leave lines flat, but only among lines that are nearly so.
    busy = slope[moving] >= np.maximum(_BUSY, 0.25 * live[moving])
    stairs = np.flatnonzero(busy[:-1] & busy[1:] & (widths > 1) & (widths <= _WIDEST_STAIR))
    if len(stairs) < 4:
        return moving[:0]
    risers = moving[stairs[0] : stairs[-1] + 2]
    flat = (widths[stairs] - 1).sum()
    return risers if flat >= max(16, 0.15 * (risers[-1] - risers[0])) else moving[:0]


def is_cracked(probe: Probe, stretch: Stretch) -> bool:
    """Whether a line or two nearby have no data. The lines that this leaves unmeasured pass for stairs."""
    return bool(0 < np.isnan(probe.section(stretch)).all(0).sum() <= 2)


def is_rounded_ramp(probe: Probe, survey: LineSurvey) -> bool:
    """A layer that varies along one axis only has perfectly straight contours, which are no seams."""
    varying = [part for part in survey.parts if part.site.axes == AXES and part.profile[SLOPE].any()]
    return len({part.axis for part in varying}) == 1 and all(
        _is_ramp(probe, part, area) for part in varying for area in part.site.held
    )


def _is_ramp(probe: Probe, lines: Lines, area: Area) -> bool:
    along = lines.within(area)[1]
    across = lines.within(padded(area, 2 * along.step))[0]  # into the areas beside it
    half = len(across) // 2
    steps = probe.steps(probe.section(Stretch(lines.axis, across[half], along[:1]), reach=half))[0]
    moves = steps[np.abs(steps) > 0]
    if len(moves) < 4 or np.mean(moves[1:] * moves[:-1] > 0) < 0.6:
        return False
    return bool(np.nanmax(np.abs(np.diff(steps))) <= 1.01 * np.abs(moves).min())


def doubled_lines(survey: LineSurvey) -> Indexes:
    """Flat lines between busy ones."""
    slope = survey.profile[SLOPE]
    busy = slope >= np.maximum(2 * _BUSY, 0.38 * survey.live)
    flat = (slope == 0) & (survey.live > 0)
    return np.flatnonzero(flat[2:-2] & busy[:-4] & busy[1:-3] & busy[3:-1] & busy[4:]) + 2


def mirror_lines(probe: Probe, survey: LineSurvey) -> list[int]:
    """Lines about which the layer is symmetric, or about the sample after which it is.

    The profile is then symmetric too, which finds them. A pattern with many such axes is no fault.
    """
    slope = survey.profile[SLOPE]
    found = []
    for on_sample in (0, 1):
        at = GAP + np.flatnonzero(slope[GAP + 2 : -GAP] > 0)
        for depth in range(1, 2 * REACH):
            at = at[np.abs(slope[at - depth + on_sample] - slope[at + depth]) <= 1e-4 * slope[at + depth]]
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
    return int(changes) >= 32 and near > 0.45 * far and lopsided <= 1e-3 * near
