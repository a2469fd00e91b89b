"""How a layer is stored, where that would pass for a seam: in small cells, or within a flat margin.

A flat or smeared band at a raster's edge is left out, if such bands take at most half of that side. One that
starts on a known border, with no twin opposite, is taken for lost tiles and reported. Categories whose
boundaries keep to cells of 2 to 8 samples are judged cell by cell.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from viewer.analysis.seams.kernels.layout import LIVE, SLOPE
from viewer.analysis.seams.levels import lies_on
from viewer.analysis.seams.lines import Lines, LineSurvey
from viewer.analysis.seams.plan import ScanSite, oriented, span
from viewer.analysis.seams.sections import Probe
from viewer.analysis.seams.survey import RIM, survey
from viewer.core.grid import Area, GridLevel
from viewer.core.progress import Progress, part
from viewer.core.regions import clipped

_LARGEST_CELL = 8  # samples; categories that change only every 16 are chosen by the chunk
_FEWEST_LINES = 6
_ON_THE_CELLS = 0.9  # of the lines that anything changes across; a wall may lie on any other
_ABRUPT = 0.3  # a coast touches its outermost line in one place, and a margin does so all along


class Framed(NamedTuple):
    """A layer with the survey that was made of it."""

    probe: Probe
    survey: LineSurvey


def reframed(first: Framed, levels: Sequence[GridLevel], progress: Progress) -> Framed:
    """Surveyed again without the layer's margins, and at its true cell size, if it has either."""
    trimmed = _trimmed(first, levels, part(progress, 0, 0.9))
    return in_cells(trimmed, part(progress, 0.9, 1)) if first.probe.categorical else trimmed


def in_cells(framed: Framed, progress: Progress) -> Framed:
    """Surveyed again at one sample a cell, if the layer changes only between cells of several samples."""
    probe, fine = framed
    if not (cells := _cells(fine.main)):
        return framed
    size, corner = cells
    layer = replace(probe.layer, cell=size)
    coarse = survey(probe.world, [layer], fine.sites, probe.y, progress, corner)[layer.name]
    return Framed(replace(probe, layer=layer), coarse)


def _trimmed(framed: Framed, levels: Sequence[GridLevel], progress: Progress) -> Framed:
    probe, first = framed
    if not (probe.layer.stored or probe.layer.areas):
        return framed
    sites = [_without_margins(first.parts[pair : pair + 2], levels) for pair in first.pairs]
    if sites == first.sites:
        return framed
    return Framed(probe, survey(probe.world, [probe.layer], sites, probe.y, progress)[probe.layer.name])


def _without_margins(parts: Sequence[Lines], levels: Sequence[GridLevel]) -> ScanSite:
    site = parts[0].site
    xs, zs = (_within_margins(lines, site.area, site.whole, levels) for lines in parts)
    inside = oriented("x", xs, zs)
    held = clipped(site.held, inside)
    return ScanSite(inside, held, inside) if held and inside != site.area else site


def _cells(parts: Sequence[Lines]) -> tuple[int, tuple[int, int]] | None:
    """The size and a corner of the cells, in blocks, on whose borders nearly all boundaries lie."""
    moving = [np.flatnonzero(lines.profile[SLOPE]) for lines in parts]
    if min(map(len, moving)) < _FEWEST_LINES:
        return None
    size = int(np.bincount(np.concatenate([np.diff(lines) for lines in moving])).argmax())
    phases = [np.bincount(lines % size) for lines in moving]
    if not 1 < size <= _LARGEST_CELL or any(each.max() < _ON_THE_CELLS * each.sum() for each in phases):
        return None
    x, z = (lines.across[int(each.argmax())] for lines, each in zip(parts, phases, strict=True))
    return size * parts[0].across.step, (x, z)


def _within_margins(lines: Lines, area: Area, extent: Area, levels: Sequence[GridLevel]) -> range:
    """The area's blocks on one axis, less any band at the map's edge across which nothing changes."""
    blocks, whole, slope = span(area, lines.axis), span(extent, lines.axis), lines.profile[SLOPE]
    moving = np.flatnonzero(slope)
    if len(moving) < _FEWEST_LINES:
        return blocks
    first, last = int(moving[0]), int(moving[-1])
    start, stop = lines.across[first], lines.across[last]
    before, after = start - whole.start, whole.stop - stop

    def is_margin(line: int, samples: int, at_the_edge: bool) -> bool:
        # Blank chunks on one side only were more likely lost than added.
        is_lost = before != after and any(lies_on(level, lines.axis, lines.across[line]) for level in levels)
        is_abrupt = slope[line] >= _ABRUPT * lines.profile[LIVE].max()
        return at_the_edge and samples > RIM + 1 and is_abrupt and not is_lost

    start = start if is_margin(first, first, blocks.start <= whole.start) else blocks.start
    stop = stop if is_margin(last, len(slope) - last, blocks.stop >= whole.stop) else blocks.stop
    margins = start - blocks.start + blocks.stop - stop
    return range(start, stop) if 2 * margins <= whole.stop - whole.start else blocks
