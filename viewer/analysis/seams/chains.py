"""A layer's chains of sharp jumps, in one table."""

import numpy as np

from viewer.analysis.seams.kernels.layout import FOLD, RIDGE, STEP
from viewer.analysis.seams.lines import Lines, LineSurvey, Mask, Numbers
from viewer.analysis.seams.plan import AXES
from viewer.analysis.seams.sections import Stretch
from viewer.core.grid import Area

_DIAGONAL = 1.02  # lines a row; a chain that leans more is seen better across the other axis
_ON_ONE_LINE = 0.01  # samples of scatter


class Chains:
    """The chains of all sites and both axes. Masks have an entry for each."""

    def __init__(self, survey: LineSurvey) -> None:
        self._survey = survey
        table = np.concatenate([part.chains for part in survey.parts])
        part = np.repeat(np.arange(len(survey.parts)), [len(part.chains) for part in survey.parts])
        across_x = np.array([part.axis == AXES[0] for part in survey.parts])[part]
        kept = np.abs(table["slope"]) < np.where(across_x, _DIAGONAL, 1 / _DIAGONAL)
        self.table, self._part, self.across_x = table[kept], part[kept], across_x[kept]
        slope = self.table["slope"]
        self.lengths: Numbers = (self.table["stop"] - self.table["start"]) * np.hypot(1, slope)
        self.angles: Numbers = np.where(self.across_x, np.arctan2(1, slope), np.arctan(slope))
        """In radians, from east toward south."""
        self.is_step, self.is_ridge, self.is_fold = (
            self.table["shape"] == each for each in (STEP, RIDGE, FOLD)
        )
        self.on_one_line: Mask = (self.table["scatter"] < _ON_ONE_LINE) & (np.abs(slope) < _ON_ONE_LINE)
        self.index = np.array(survey.starts)[self._part] + np.rint(self.table["line"]).astype(np.int64)
        """The survey's index of the line at each chain's middle."""

    def lines(self, chain: int) -> Lines:
        return self._survey.parts[int(self._part[chain])]

    def stretch(self, chain: int, shift: int = 0) -> Stretch:
        """The part of a line that a chain on one line follows, or of the line `shift` after it."""
        line, start, stop = map(round, self.table[chain].tolist()[:3])
        return Stretch.of(self.lines(chain), line + shift, start, stop)

    def area(self, chain: int) -> Area:
        """The box around a straight chain."""
        line, start, stop, slope = self.table[chain].tolist()[:4]
        aside = abs(slope) * (stop - start) / 2
        return self.lines(chain).area(round(line - aside), round(line + aside), int(start), int(stop))
