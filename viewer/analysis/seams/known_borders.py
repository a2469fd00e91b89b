"""A closer look at the borders of known grids, which need less evidence than lines that nobody named."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from viewer.analysis.seams.border import FaultyBorder
from viewer.analysis.seams.contrast import WIDE_REACH, Contrast, contrast_of
from viewer.analysis.seams.counting import count_edges
from viewer.analysis.seams.finding import Finding
from viewer.analysis.seams.kinds import SeamKind, kind_of
from viewer.analysis.seams.lattices import is_lattice
from viewer.analysis.seams.levels import finest_first, lies_on, nests
from viewer.analysis.seams.lines import border_indexes
from viewer.analysis.seams.plan import other
from viewer.analysis.seams.scanned import MOST_STRETCHES, ScannedLayer
from viewer.analysis.seams.sections import Stretch
from viewer.core.grid import GridLevel
from viewer.core.regions import enclosing

_MOST_BORDERS = 64  # with more, folding them is the stronger test
_MOST_EDGES, _LONGEST_EDGE = 24, 192  # that are read, in samples
_SHORTEST_EDGE = 16
_FAULTY = 0.4  # of the mean contrast, that one edge must have
_MOST = 0.7  # of the edges; one stale tile of four has half
_FEWEST_EDGES = 4  # on flat ground, one faulty edge may be the only one that varies
_ALIKE = 0.5  # of the borders' contrast, that lines between them have if the lattice is a finer one


def with_known_borders(layer: ScannedLayer, found: Sequence[Finding]) -> list[Finding]:
    """Add the known grids whose few borders stand out. A whole grid takes the place of the walls on it."""
    found = list(found)
    if layer.probe.categorical or not layer.probe.layer.stored:
        return found
    for level in finest_first(layer.levels):
        is_explained = any(each.whole_grid and each.level and nests(each.level, level) for each in found)
        if not is_explained and (seam := _seam_on(layer, level)):
            walls = [each for each in found if not each.whole_grid and _is_on(each, level)]
            if seam.whole_grid or not walls:
                found = [seam, *(each for each in found if each not in walls)]
    return found


def _is_on(found: Finding, level: GridLevel) -> bool:
    return lies_on(level, found.axis, found.x if found.axis == "x" else found.z, slack=2)


def _seam_on(layer: ScannedLayer, level: GridLevel) -> Finding | None:
    probe, cell = layer.probe, layer.probe.layer.cell
    if min(level.pitch_x, level.pitch_z) < (WIDE_REACH + 4) * cell or not (
        edges := _some_edges(layer, level)
    ):
        return None
    if not (contrast := _contrast(layer, edges)):
        return None
    halfway = [edge._replace(border=edge.border - level.pitch(edge.axis) // 2) for edge in edges]
    if (between := _contrast(layer, halfway)) and between.mean > _ALIKE * contrast.mean:
        return None
    order = np.argsort(-contrast.by_section)
    faulty = [edges[index] for index in order if contrast.by_section[index] > _FAULTY * contrast.mean]
    border = FaultyBorder(probe, level, faulty[:MOST_STRETCHES])
    # A valley may follow a few borders, so a crease needs the evidence of a whole fold.
    if (kind := kind_of(border)) is SeamKind.CREASE or is_lattice(border, kind, is_known=True):
        return None
    varying = max(int(np.isfinite(contrast.by_section).sum()), min(len(edges), _FEWEST_EDGES))
    if len(faulty) < _MOST * varying:
        extent = enclosing([edge.area for edge in faulty])
        kind = SeamKind.WALL if kind in (SeamKind.STEP, SeamKind.TRANSPOSED) else kind
        return layer.finding(kind, level, border.stretches, extent, len(faulty))
    extent, count = (
        enclosing([site.area for site in layer.survey.sites]),
        count_edges(probe, layer.survey, level),
    )
    return layer.finding(kind, level, border.stretches, extent, count, whole_grid=True)


def _contrast(layer: ScannedLayer, edges: Sequence[Stretch]) -> Contrast | None:
    return contrast_of([layer.probe.section(edge, WIDE_REACH) for edge in edges])


def _some_edges(layer: ScannedLayer, level: GridLevel) -> list[Stretch]:
    """Single edges, spread over the map."""
    borders = layer.survey.on(level)
    borders = borders[layer.survey.live[borders] > 0]
    if len(borders) > _MOST_BORDERS:
        return []
    edges = [edge for index in borders for edge in _edges(Stretch.whole(*layer.survey.locate(index)), level)]
    return [edges[index] for index in np.random.default_rng(0).permutation(len(edges))[:_MOST_EDGES]]


def _edges(border: Stretch, level: GridLevel) -> Iterator[Stretch]:
    corners = border_indexes(level, other(border.axis), border.along).tolist()
    for start, stop in pairwise([0, *corners, len(border.along)]):
        for first in range(start, stop - _SHORTEST_EDGE + 1, _LONGEST_EDGE):
            yield border._replace(along=border.along[first:stop][:_LONGEST_EDGE])
