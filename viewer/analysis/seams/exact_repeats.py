"""Lines across which nothing changes: a row that is there twice, or the flats of a rounded ramp."""

import numpy as np

from viewer.analysis.seams.kernels.layout import SLOPE
from viewer.analysis.seams.lines import BUSY, Indexes, Lines, LineSurvey
from viewer.analysis.seams.plan import AXES, padded
from viewer.analysis.seams.sections import Probe, Stretch
from viewer.core.grid import Area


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
    busy = slope >= np.maximum(2 * BUSY, 0.38 * survey.live)
    flat = (slope == 0) & (survey.live > 0)
    return np.flatnonzero(flat[2:-2] & busy[:-4] & busy[1:-3] & busy[3:-1] & busy[4:]) + 2
