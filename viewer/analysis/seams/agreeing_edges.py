"""Findings on borders whose two stored copies agree, which is strong evidence that nothing is wrong there.

A tile's border is also a line of every noise's lattice, since both have a pitch that is a power of two.
"""

from collections.abc import Sequence

import numpy as np

from viewer.analysis.seams.finding import Evidence, Finding
from viewer.analysis.seams.kinds import SeamKind
from viewer.analysis.seams.lattices import PROVED
from viewer.analysis.seams.lines import Numbers
from viewer.analysis.seams.plan import padded
from viewer.analysis.seams.scanned import ScannedLayer
from viewer.analysis.seams.sections import Stretch
from viewer.core.grid import GridLevel

_ONE_TILE = 4  # edges; a seam around one tile is no lattice
_MOST_BORDERS, _REACH = 32, 7  # that are read, and samples on each side
_ALIKE = 0.4  # of the borders' excess, that the lattice's other lines have


def without_refuted(layer: ScannedLayer, found: Sequence[Finding]) -> list[Finding]:
    """Drop what the tile grid only seems to show, where the tiles' shared edges agree."""
    return [each for each in found if not _is_refuted(layer, each)]


def _is_refuted(layer: ScannedLayer, found: Finding) -> bool:
    world, own = layer.probe.world, layer.probe.layer
    if not (own.tiles and found.level and found.level in world.grids) or found.evidence is Evidence.CERTAIN:
        return False
    is_shared = max(tile.area.width for tile in own.tiles) > found.level.pitch_x
    differing = sum(edge.layer == own.name for edge in world.edge_mismatches)
    if not is_shared or 2 * differing >= found.edges or found.kind in (*PROVED, SeamKind.DUPLICATED_EDGE):
        return False
    if found.kind is SeamKind.SKIPPED_EDGE:  # both tiles hold the row that would be missing
        return True
    return (
        found.edges > _ONE_TILE
        and not layer.probe.categorical
        and _is_like_the_lattice(layer, found, found.level)
    )


def _is_like_the_lattice(layer: ScannedLayer, found: Finding, level: GridLevel) -> bool:
    """Whether the lines at each quarter of the tiles stand out much as their borders do."""
    around, cell = padded(found.extent, layer.probe.layer.cell), layer.probe.layer.cell
    borders = [Stretch.whole(*layer.survey.locate(index)) for index in layer.survey.on(level)]
    borders = [each for each in borders if each.area.intersection(around)][:_MOST_BORDERS]
    if not borders:
        return False
    inside = [
        each._replace(border=each.border + quarters * (level.pitch(each.axis) // 4 // cell * cell))
        for each in borders
        for quarters in (-2, -1, 1, 2)
    ]
    own, others = _excess(layer, borders), _excess(layer, inside)
    line = own.argmax()
    return bool(others[line] >= _ALIKE * own[line])


def _excess(layer: ScannedLayer, lines: Sequence[Stretch]) -> Numbers:
    """By what share the second differences at each sample near these lines exceed their usual size."""
    sections = np.concatenate([_agreeing_rows(layer, line) for line in lines])
    sizes = np.abs(np.diff(sections[np.isfinite(sections).all(axis=1)], 2, axis=1)).sum(axis=0)
    return np.asarray(sizes / (np.median(sizes) or sizes.mean() or 1) - 1)


def _agreeing_rows(layer: ScannedLayer, line: Stretch) -> Numbers:
    """A line's section without the rows whose copies differ: a faulty tile has a finding of its own."""
    along, agrees = np.array(line.along, object), np.ones(len(line.along), bool)
    for edge in layer.probe.world.edge_mismatches:
        if (edge.layer, edge.axis, edge.border) == (layer.probe.layer.name, line.axis, line.border):
            agrees &= (along < edge.start) | (along >= edge.stop)
    return np.asarray(layer.probe.section(line, _REACH)[agrees])
