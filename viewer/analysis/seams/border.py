"""The sections across a faulty border, and the measures of them that several kinds' tests share."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from viewer.analysis.seams.lines import Numbers
from viewer.analysis.seams.sections import AWAY, REACH, Probe, Stretch, mean_size
from viewer.analysis.seams.signals import Signal
from viewer.core.grid import GridLevel

BORDER = REACH - 1
"""The border's own column in a section's steps."""
RAISED = 1.15
"""A step this many times the usual one is more than chance and a noise's lattice make."""
GROOVED = 1.25
"""Steps this many times the usual one, just beside the border, are the sides of a groove."""
_AVERAGED = 8  # rows along the border, over which roughness and rounding fade
_EQUAL = 0.02  # of the usual step; copies may differ by rounding
_LASTING = 0.25  # of a turn, still there 2 and 3 samples away
_KINKED = 1.5  # times as much turning back as turning on


@dataclass(frozen=True)
class FaultyBorder:
    """The worst stretches of one seam, read as sections and stacked."""

    probe: Probe
    level: GridLevel | None
    stretches: Sequence[Stretch]
    signal: Signal = Signal.BROKEN
    """What gave it away."""

    @cached_property
    def values(self) -> Numbers:
        """The samples [along, across], with the border before column `REACH`."""
        return np.concatenate([self.probe.section(stretch) for stretch in self.stretches])

    @cached_property
    def steps(self) -> Numbers:
        """The differences between the columns of `values`."""
        return self.probe.steps(self.values)

    @cached_property
    def sizes(self) -> Numbers:
        """The mean size of each column of `steps`, where 1 is usual away from the border."""
        sizes = np.array([mean_size(column) for column in self.steps.T])
        return np.asarray(sizes / max(np.median(sizes[AWAY]), 1e-6 * sizes.max(), 1e-300))

    @cached_property
    def averaged(self) -> Numbers:
        """The steps with their signs, averaged along the border. Rows with a gap are left out."""
        return along_mean(self.steps[np.isfinite(self.steps).all(1)])

    @property
    def has_shape(self) -> bool:
        """Whether it has numbers, and enough of them, for the tests of its shape."""
        return not self.probe.categorical and len(self.averaged) > 0

    @property
    def across(self) -> float:
        """The size of the step across the border, where 1 is usual."""
        return float(self.sizes[BORDER])

    def beside(self, distance: int = 1) -> Numbers:
        """The sizes of the two steps at this distance from the border, where 1 is usual."""
        return self.sizes[[BORDER - distance, BORDER + distance]]

    def turn(self, distance: int) -> Numbers:
        """How much the averaged slope at this distance after the border exceeds that before it."""
        return self.averaged[:, BORDER + distance] - self.averaged[:, BORDER - distance]

    @property
    def turn_lasts(self) -> bool:
        """Whether the slope stays turned, as after a crease. After a groove it turns back."""
        return share_of(self.turn(1), (self.turn(2) + self.turn(3)) / 2) > _LASTING

    @property
    def is_grooved(self) -> bool:
        """Whether the slope turns at the border far more than it does elsewhere."""
        elsewhere = self.averaged[:, [2, -1]] - self.averaged[:, [0, -3]]
        return mean_size(self.turn(1)) > GROOVED * mean_size(elsewhere)

    @property
    def jumps(self) -> bool:
        """Whether the values themselves break, and not only their slope."""
        if self.signal.faint:
            return False
        # At a break the slope turns one way and at once back again; otherwise it turns one way only.
        before, after = np.diff(self.averaged[:, BORDER - 1 : BORDER + 2]).T
        return self.across > RAISED or mean_size(after - before) > _KINKED * mean_size(after + before)

    def neighbour(self, way: int) -> "FaultyBorder | None":
        """The same stretches on the grid's next border (1) or the one before (-1), if there is a grid."""
        if not (level := self.level):
            return None
        moved = [one._replace(border=one.border + way * level.pitch(one.axis)) for one in self.stretches]
        return replace(self, stretches=moved)

    def are_equal(self, first: Numbers, second: Numbers) -> bool:
        """Whether two sets of samples agree, to far less than the usual step."""
        differences = self.probe.difference(first, second)
        is_known = bool(np.isfinite(differences).any())
        return is_known and mean_size(differences) <= _EQUAL * mean_size(self.steps)


def along_mean(rows: Numbers) -> Numbers:
    """Average each few rows along the border."""
    whole = len(rows) // _AVERAGED
    return np.asarray(rows[: whole * _AVERAGED].reshape(whole, _AVERAGED, *rows.shape[1:]).mean(1))


def share_of(whole: Numbers, part: Numbers) -> float:
    """How much of `whole` is found again in `part`: the slope of a line through zero fitted to the pairs."""
    return float(whole @ part) / max(float(whole @ whole), 1e-300)


def correlation(first: Numbers, second: Numbers) -> float:
    """The cosine between two series, from -1 to 1."""
    return float(first @ second) / max(float(np.linalg.norm(first) * np.linalg.norm(second)), 1e-300)
