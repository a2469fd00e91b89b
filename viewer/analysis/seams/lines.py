"""What a survey keeps of a layer: a few numbers for each line between two samples."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from viewer.analysis.seams.kernels.layout import LIVE, MEASURES
from viewer.analysis.seams.plan import AXES, ScanSite, oriented, other, span
from viewer.core.grid import Area, Axis, GridLevel
from viewer.core.regions import joined

Numbers = NDArray[np.float64]
Indexes = NDArray[np.int64]
Mask = NDArray[np.bool_]

CLIFFS, CLIFF_BULK, STRAIGHT, ROWS = range(MEASURES, MEASURES + 4)
"""A profile's rows are those of `measure_lines`, then the three that `trace_runs` adds up."""
BUSY = 2.5
"""A line whose shares add up to this varies in at least three segments, and usually in five."""
GAP = 40
"""Dead lines between one site's lines and the next's, so that no border has another site's as neighbours."""


@dataclass(frozen=True, eq=False)
class Lines:
    """One layer's lines across one axis of a site. Line i is the border just before the block `across[i]`."""

    site: ScanSite
    axis: Axis
    across: range
    along: range
    profile: Numbers
    runs: NDArray[Any]
    """With the fields of `RUN`, whose places are indexes into `across` and `along`."""
    chains: NDArray[Any]
    """With the fields of `CHAIN`, placed likewise."""
    patches: Sequence[tuple[range, range]]
    """The parts that have any values, as indexes into `across` and `along`."""
    is_full: bool
    """Whether every sample has a value."""

    def stored_along(self, line: int) -> range:
        """The longest part of `along` with data on both sides of the line, or else on either."""
        if len(self.site.held) == 1:
            return self.along
        cell = self.along.step
        border = self.across.start + line * cell
        before, after = (
            joined(span(area, other(self.axis)) for area in self.site.held if block in span(area, self.axis))
            for block in (border - cell, border)
        )
        both = (range(max(a.start, b.start), min(a.stop, b.stop)) for a, b in product(before, after))
        longest = max(list(filter(None, both)) or before + after, key=len, default=self.along)
        return _touching(self.along, longest)

    def within(self, area: Area) -> tuple[range, range]:
        """The parts of `across` and of `along` that an area touches."""
        across, along = span(area, self.axis), span(area, other(self.axis))
        return _touching(self.across, across), _touching(self.along, along)

    def area(self, first: int, last: int, start: int = 0, stop: int | None = None) -> Area:
        """The blocks on both sides of the lines from `first` to `last`."""
        return oriented(self.axis, self.across[max(first - 1, 0) : last + 1], self.along[start:stop])


class LineSurvey:
    """All of a layer's lines laid end to end, so that one index names a line of any site and axis."""

    def __init__(self, parts: Sequence[Lines], distinct: int) -> None:
        self.parts = parts
        self.distinct = distinct
        """How many different values the layer has, counted no further than 2."""
        self.sites = list(dict.fromkeys(part.site for part in parts))
        self.pairs = [i for i, part in enumerate(parts) if part.site.axes == AXES and part.axis == "x"]
        """For each site that is examined on both axes, its part across x. The next part is across z."""
        *self.starts, total = accumulate((len(part.across) + GAP for part in parts), initial=GAP)
        self.profile = np.zeros((ROWS, total))
        self.across_x = np.zeros(total, bool)
        self.side = np.zeros(total, np.int8)
        """-1 for a line at a negative coordinate, 1 at a positive one, and 0 at or next to zero."""
        for part, start in zip(parts, self.starts, strict=True):
            count = len(part.across)
            self.profile[:, start : start + count] = part.profile
            self.across_x[start : start + count] = part.axis == "x"
            zero = min(max(-part.across.start // part.across.step, -2), count + 2)
            self.side[start : start + count] = np.sign(np.trunc((np.arange(count) - zero) / 2))
        self.live: Numbers = self.profile[LIVE]
        self.count = sum(len(part.across) for part in parts)
        self._frame = tuple(
            (part.axis, part.across, start) for part, start in zip(parts, self.starts, strict=True)
        )

    @cached_property
    def main(self) -> Sequence[Lines]:
        """The two parts of the site where the layer varies most."""
        first = max(self.pairs, key=lambda pair: self.parts[pair].profile[LIVE].sum())
        return self.parts[first : first + 2]

    def on(self, level: GridLevel) -> Indexes:
        return _borders_in(self._frame, level)

    def by_axis(self, lines: Indexes) -> tuple[Indexes, Indexes]:
        """Those across x, and those across z."""
        across_x = self.across_x[lines]
        return lines[across_x], lines[~across_x]

    def near(self, level: GridLevel, slack: int) -> Mask:
        """For every line, whether it is within `slack` lines of one of the level's borders."""
        marked = np.zeros(len(self.live), bool)
        marked[self.on(level)[:, None] + np.arange(-slack, slack + 1)] = True
        return marked

    def locate(self, index: int) -> tuple[Lines, int]:
        part = bisect_right(self.starts, index) - 1
        return self.parts[part], int(index) - self.starts[part]

    def of_part(self, values: Numbers, part: int) -> Numbers:
        return values[self.starts[part] :][: len(self.parts[part].across)]


def _touching(samples: range, blocks: range) -> range:
    first, cell = samples.start, samples.step
    return samples[max((blocks.start - first) // cell, 0) : -((first - blocks.stop) // cell)]


def border_indexes(level: GridLevel, axis: Axis, blocks: range) -> Indexes:
    """The first sample after each border that lies among the samples."""
    borders = level.borders(axis, blocks.start + 1, blocks[-1] + 1)
    if not borders:
        return np.zeros(0, np.int64)
    offsets = borders.start - blocks.start + np.arange(len(borders)) * (borders.step if borders[1:] else 0)
    return np.asarray(-(-offsets // blocks.step), np.int64)


@lru_cache(maxsize=64)  # every layer of a scan asks the same
def _borders_in(frame: tuple[tuple[Axis, range, int], ...], level: GridLevel) -> Indexes:
    return np.concatenate([start + border_indexes(level, axis, across) for axis, across, start in frame])
