"""Borders along which a line or two have no data, though there is some on both sides."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from viewer.analysis.seams.counting import count_edges
from viewer.analysis.seams.finding import Evidence, Finding
from viewer.analysis.seams.kinds import SeamKind
from viewer.analysis.seams.levels import finest_first, found_level
from viewer.analysis.seams.lines import Lines, LineSurvey
from viewer.analysis.seams.sections import Probe, Stretch
from viewer.core.grid import GridLevel
from viewer.core.regions import enclosing

_MOST_BORDERS = 12
_FEWEST_GAPS = 3  # any two lie on some grid
_REACH = 3
_LEAST_ROWS = 16
_HOLE = 1000.0  # the highest contrast that any finding has; a hole shows in any light


def cracks(probe: Probe, survey: LineSurvey, levels: Sequence[GridLevel], discover: bool) -> list[Finding]:
    """At most one, for the finest level that is cracked nearly all along one axis."""
    if not (probe.layer.stored or probe.layer.chunking):  # no other layer is written piece by piece
        return []
    suggested = _suggested_levels(probe, survey.main) if discover else ()
    for level in finest_first([*levels, *suggested]):
        for lines in survey.by_axis(survey.on(level)):
            chosen = np.unique(np.linspace(0, len(lines) - 1, min(len(lines), _MOST_BORDERS), dtype=int))
            spots = [_gap(probe, Stretch.of(*survey.locate(index))) for index in lines[chosen]]
            if len(found := list(filter(None, spots))) > 0.75 * len(spots):
                evidence = Evidence.KNOWN_BORDER if level in levels else Evidence.DISCOVERED
                return [replace(_finding(probe, level, survey, *found[0]), evidence=evidence)]
    return []


def _suggested_levels(probe: Probe, parts: Sequence[Lines]) -> Iterator[GridLevel]:
    """The grid of the gaps in a band across the middle of the data. An axis with none takes the other's."""
    grids = []
    for part in parts:
        widest = max(part.site.held, key=lambda area: area.width * area.height)
        across, along = part.within(widest)
        half = len(across) // 2 + 1
        band, middle = along[len(along) // 2 :][:_LEAST_ROWS], across.start + half * across.step
        gone = np.isnan(np.fmax.reduce(probe.section(Stretch(part.axis, middle, band), reach=half)))
        if len(ends := np.flatnonzero(gone[:-1] & ~gone[1:]) + 1) >= _FEWEST_GAPS:
            pitch = int(np.bincount(np.diff(ends)).argmax())
            phase = int(np.bincount(ends % pitch).argmax())
            border = 0 if gone[::pitch].all() else phase  # a gap at the very start is a chunk's first line
            grids.append((pitch * across.step, across[border]))
    if grids:
        (pitch_x, x), (pitch_z, z) = grids[0], grids[-1]
        yield found_level(pitch_x, pitch_z, x, z)


def _gap(probe: Probe, stretch: Stretch) -> tuple[Stretch, int, float] | None:
    """With a row of it, and its width in samples."""
    missing = np.isnan(probe.section(stretch, reach=_REACH))
    rows = np.flatnonzero(~missing[:, 0] & ~missing[:, -1])
    widths = missing[rows].sum(axis=1)
    if len(rows) < _LEAST_ROWS or (widths > 0).mean() < 0.9:
        return None
    middle = np.flatnonzero(widths)[np.count_nonzero(widths) // 2]
    return stretch, int(rows[middle]), float(widths[middle])


def _finding(
    probe: Probe, level: GridLevel, survey: LineSurvey, stretch: Stretch, row: int, width: float
) -> Finding:
    x, z = stretch.place(row)
    return Finding(
        layer=probe.layer.name,
        kind=SeamKind.CRACK,
        level=level,
        axis=stretch.axis,
        x=x,
        z=z,
        extent=enclosing([site.area for site in survey.sites]),
        whole_grid=True,
        edges=count_edges(probe, survey, level, _REACH),
        size=width,
        contrast=_HOLE,
    )
