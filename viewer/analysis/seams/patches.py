"""One patch's profiles and runs, across each axis."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from viewer.analysis.seams.kernels.categories import mark_boundaries
from viewer.analysis.seams.kernels.chains import trace_chains
from viewer.analysis.seams.kernels.layout import CHAIN, MEASURES, RUN, Floats, Hits
from viewer.analysis.seams.kernels.lines import measure_lines, transpose
from viewer.analysis.seams.kernels.runs import trace_runs
from viewer.analysis.seams.lines import ROWS, Numbers
from viewer.analysis.seams.plan import AXES, other
from viewer.core.grid import Axis

# What the scores of a doubled patch count for. A polygon has high, straight sides and the odd right angle,
# but seldom one at both ends of a side, with arms at least half as long, as a chunk has.
_HEIGHT, _STRAIGHTNESS, _ONE_CORNER, _TWO_CORNERS = 0.15, 0.7, 0.55, 1.75


class ScanPatch:
    """The measured lines of one patch. Its profiles take in only the `inner` samples along each line."""

    def __init__(
        self, values: Floats, categorical: bool, resolution: float, inner: Mapping[Axis, slice]
    ) -> None:
        self._categorical, self._resolution, self._inner = categorical, resolution, inner
        self._values = dict(zip(AXES, (values, transpose(values)), strict=True))
        self._profiles: dict[Axis, Floats] = {}
        self._marks: dict[Axis, tuple[Hits, Floats]] = {}
        for axis, turned in self._values.items():
            along = inner[other(axis)]
            self._profiles[axis], hits, noise = measure_lines(
                turned, categorical, resolution, along.start, along.stop
            )
            self._marks[axis] = mark_boundaries(turned) if categorical else (hits, noise)

    def across(self, axis: Axis) -> tuple[Numbers, NDArray[Any]]:
        """A profile and runs, as `Lines` holds them."""
        values, (hits, noise) = self._values[axis], self._marks[axis]
        cliffs, crossing = np.zeros((ROWS - MEASURES, hits.shape[1])), self._marks[other(axis)][0]
        runs = trace_runs(values, self._categorical, hits, noise, crossing, cliffs).view(RUN)[:, 0]
        if self._categorical:
            cliffs = cliffs[:, ::2]
            _rescale_to_cells(runs)
        return np.vstack([self._profiles[axis], cliffs]), runs

    def chains(self, axis: Axis) -> NDArray[Any]:
        """The chains among its inner samples."""
        rows, lines = self._inner[other(axis)], self._inner[axis]
        place = rows.start, rows.stop, lines.start, lines.stop
        return trace_chains(self._values[axis], self._resolution, *place).view(CHAIN)[:, 0]


def _rescale_to_cells(runs: NDArray[Any]) -> None:
    runs["height"] *= _HEIGHT
    runs["straightness"] *= _STRAIGHTNESS
    arm = np.minimum(runs["start_corner"], runs["stop_corner"])
    is_square = 2 * arm >= runs["stop"] - runs["start"]
    for corner in ("start_corner", "stop_corner"):
        runs[corner] = np.maximum(_ONE_CORNER * runs[corner], _TWO_CORNERS * arm * is_square)
    for place in ("line", "start", "stop"):
        runs[place] //= 2
