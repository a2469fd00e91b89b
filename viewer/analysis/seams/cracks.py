"""Borders along which a line or two have no data, though there is some on both sides."""

from collections.abc import Iterator, Sequence

import numpy as np

from viewer.analysis.seams.finding import Finding
from viewer.analysis.seams.kinds import SeamKind
from viewer.analysis.seams.levels import finest_first
from viewer.analysis.seams.lines import Survey
from viewer.analysis.seams.plan import Site, count_edges
from viewer.analysis.seams.sections import Probe, Stretch
from viewer.core.grid import GridLevel

_MOST_BORDERS = 12
_REACH = 3
_LEAST_ROWS = 16


def cracks(
    probe: Probe, survey: Survey, sites: Sequence[Site], levels: Sequence[GridLevel]
) -> Iterator[Finding]:
    """At most one, for the finest level that is cracked nearly all along one axis."""
    for level in finest_first(levels) if probe.world.finite else ():
        for lines in survey.by_axis(survey.on(level)):
            chosen = lines[
                np.unique(np.linspace(0, len(lines) - 1, min(len(lines), _MOST_BORDERS), dtype=int))
            ]
            spots = [_gap(probe, Stretch.of(*survey.locate(index))) for index in chosen]
            found = [spot for spot in spots if spot]
            if len(found) > 0.75 * len(spots):
                stretch, row, width = found[0]
                x, z = stretch.place(row)
                yield Finding(
                    layer=probe.layer.name,
                    kind=SeamKind.CRACK,
                    level=level,
                    axis=stretch.axis,
                    x=x,
                    z=z,
                    extent=sites[0].area,
                    whole_grid=True,
                    edges=count_edges(level, sites),
                    size=width,
                    contrast=width,
                    confidence=1.0,
                )
                return


def _gap(probe: Probe, stretch: Stretch) -> tuple[Stretch, int, float] | None:
    """With a row of it, and its width in samples."""
    missing = np.isnan(probe.section(stretch, reach=_REACH))
    rows = np.flatnonzero(~missing[:, 0] & ~missing[:, -1])
    widths = missing[rows].sum(axis=1)
    if len(rows) < _LEAST_ROWS or (widths > 0).mean() < 0.9:
        return None
    middle = np.flatnonzero(widths)[np.count_nonzero(widths) // 2]
    return stretch, int(rows[middle]), float(widths[middle])
