"""How many edges of a grid a layer has: those with values on both sides."""

from collections.abc import Iterator

import numpy as np

from viewer.analysis.seams.levels import lies_on
from viewer.analysis.seams.lines import Lines, LineSurvey, Mask, border_indexes
from viewer.analysis.seams.plan import oriented, other, span
from viewer.analysis.seams.sections import Probe
from viewer.core.grid import GridLevel
from viewer.core.world import is_missing


def count_edges(probe: Probe, survey: LineSurvey, level: GridLevel, reach: int = 1) -> int:
    """An edge counts if, anywhere along it, the samples `reach` away on both sides have values."""
    return sum(_count(probe, lines, level, reach) for lines in survey.parts)


def _count(probe: Probe, lines: Lines, level: GridLevel, reach: int) -> int:
    axis, side = lines.axis, other(lines.axis)
    across, along = (_without_far_edge(probe, lines, level, turned) for turned in (False, True))
    if not (across and along and level.borders(axis, across.start + 1, across[-1] + 1)):
        return 0
    if not probe.layer.stored or lines.is_full:
        cells = level.index(side, along[-1]) - level.index(side, along.start) + 1
        return len(level.borders(axis, across.start + 1, across[-1] + 1)) * cells
    total, shared = 0, set[tuple[int, int]]()
    borders = border_indexes(level, axis, across)
    for columns, rows in lines.patches:
        own = borders[np.searchsorted(borders, columns.start) : np.searchsorted(borders, columns.stop)]
        blocks = along[rows.start : rows.stop]
        if not (len(own) and blocks):
            continue
        known = _known(probe, lines, range(columns.start - reach, columns.stop + reach), blocks)
        both = known[:, own - columns.start] & known[:, own - columns.start + 2 * reach - 1]
        edges = np.logical_or.reduceat(both, np.r_[0, border_indexes(level, side, blocks)])
        total += int(edges[1:-1].sum())
        shared.update(
            _at_ends(edges, own.tolist(), level.index(side, blocks[0]), level.index(side, blocks[-1]))
        )
    return total + len(shared)


def _at_ends(edges: Mask, borders: list[int], first: int, last: int) -> Iterator[tuple[int, int]]:
    """The first and last edges along each border may go on in another patch, so they are named."""
    for cell, exist in ((first, edges[0]), (last, edges[-1])):
        yield from ((border, cell) for border, exists in zip(borders, exist, strict=True) if exists)


def _known(probe: Probe, lines: Lines, columns: range, along: range) -> Mask:
    """[along, across], true where there is a value."""
    cell, name = along.step, probe.layer.name
    first = lines.across.start + columns.start * cell
    area = oriented(lines.axis, range(first, first + len(columns) * cell), along)
    values = probe.world.sample(
        [name], area.x, area.z, area.width // cell, area.height // cell, cell, probe.y
    )
    known = ~is_missing(values[name])
    return known if lines.axis == "x" else known.T


def _without_far_edge(probe: Probe, lines: Lines, level: GridLevel, turned: bool) -> range:
    """Tiles that share their edges end with the first line of a tile that is not there."""
    axis, blocks = (other(lines.axis), lines.along) if turned else (lines.axis, lines.across)
    is_last = blocks.stop >= span(lines.site.whole, axis).stop
    return (
        blocks[:-1] if probe.world.shared_edges and is_last and lies_on(level, axis, blocks[-1]) else blocks
    )
