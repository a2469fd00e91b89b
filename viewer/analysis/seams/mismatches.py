"""Shared tile edges whose two copies differ. These are certain, so nothing else may hide them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from viewer.analysis.seams.counting import count_edges
from viewer.analysis.seams.finding import Evidence, Finding
from viewer.analysis.seams.kinds import SeamKind, lod
from viewer.analysis.seams.levels import coarsest_holding
from viewer.analysis.seams.lines import Numbers
from viewer.analysis.seams.plan import FADE, ScanSite, other, padded, span
from viewer.analysis.seams.scanned import ScannedLayer
from viewer.analysis.seams.sections import AWAY, Probe, Stretch, mean_size
from viewer.analysis.seams.walls import MOST_LISTED, join
from viewer.core.grid import Area
from viewer.core.layer import StoredTile
from viewer.core.regions import enclosing
from viewer.core.shared_edges import EdgeMismatch

_ONE_TILE = 4  # edges; so many may be one file's fault, however small the set
_MOST_READ = 4  # edges whose tiles are read again


def with_mismatches(
    layer: ScannedLayer, area: Area, sites: Sequence[ScanSite], found: Sequence[Finding]
) -> list[Finding]:
    """Add a finding for each group of differing edges, in place of the walls on those edges.

    If most edges differ and the grid has passed a kind's test, the finding takes that kind's name.
    """
    probe, cell = layer.probe, layer.probe.layer.cell
    compared = (edge for site in sites for edge in probe.world.compare_edges(probe.layer, site.area))
    edges = [edge for edge in dict.fromkeys(compared) if _stretch(edge, cell).area.intersection(area)]
    groups = join([_stretch(edge, cell).area for edge in edges], FADE * cell)
    groups = groups if len(groups) <= MOST_LISTED else [list(range(len(edges)))]
    left, certain = list(found), []
    for group in groups:
        seam = _finding(layer, sorted((edges[index] for index in group), key=lambda edge: -edge.size))
        same = [each for each in left if _is_same(each, seam, cell)]
        named = [each for each in same if each.whole_grid and each.kind is not SeamKind.UNKNOWN]
        if named and seam.kind is SeamKind.EDGE_MISMATCH and not seam.own_cause:
            seam = replace(seam, kind=named[0].kind)
        certain.append(seam)
        left = [each for each in left if each not in same]
    return [*certain, *left]


def _stretch(edge: EdgeMismatch, cell: int) -> Stretch:
    return Stretch(edge.axis, edge.border, range(edge.start, edge.stop, cell))


def _is_same(found: Finding, mismatch: Finding, cell: int) -> bool:
    """Whether a finding is the same fault as a mismatch, less exactly measured."""
    if not found.whole_grid:
        is_elsewhere = found.kind in (SeamKind.DIAGONAL, SeamKind.WRAP)
        return not is_elsewhere and padded(mismatch.extent, FADE * cell).holds(found.extent)
    return mismatch.whole_grid and found.level == mismatch.level and not found.crease


def _finding(layer: ScannedLayer, edges: Sequence[EdgeMismatch]) -> Finding:
    """The edges come worst first."""
    probe, cell, worst = layer.probe, layer.probe.layer.cell, edges[0]
    stretch = _stretch(worst, cell)
    x, z = stretch.place(len(stretch.along) // 2)
    usual = mean_size(probe.steps(probe.section(stretch))[:, AWAY])
    level = coarsest_holding(probe.world.grids, ((edge.axis, edge.border) for edge in edges), cell)
    in_all = count_edges(probe, layer.survey, level) if level else 0
    found = Finding(
        layer=probe.layer.name,
        kind=SeamKind.EDGE_MISMATCH,
        level=level,
        axis=worst.axis,
        x=x,
        z=z,
        extent=enclosing([_stretch(edge, cell).area for edge in edges]),
        whole_grid=len(edges) >= min(_ONE_TILE + 1, max(in_all, _ONE_TILE)) and 2 * len(edges) > in_all,
        edges=len(edges),
        size=worst.size,
        contrast=worst.size / max(usual, 1e-3 * worst.size),
        evidence=Evidence.CERTAIN,
        categorical=probe.categorical,
    )
    pairs = [] if probe.categorical else [_tiles_at(probe, edge) for edge in edges[:_MOST_READ]]
    if not pairs or not all(map(lambda pair, edge: _is_lod(probe, pair, edge), pairs, edges)):
        return found
    # Files of one size are no longer at different levels, so there the level is only the likely cause.
    is_mixed = any(len({tile.scale for tile in pair}) > 1 for pair in pairs)
    kind = SeamKind.LOD if is_mixed else found.kind
    return replace(found, kind=kind, own_cause=lod.CAUSE, own_remedy=lod.REMEDY)


def _tiles_at(probe: Probe, edge: EdgeMismatch) -> list[StoredTile]:
    """The files that hold a copy of the edge."""
    along = _stretch(edge, probe.layer.cell)
    return [
        tile
        for tile in probe.layer.tiles
        if tile.area.contains(*along.place(0)) and tile.area.contains(*along.place(-1))
    ]


def _is_lod(probe: Probe, tiles: Sequence[StoredTile], edge: EdgeMismatch) -> bool:
    if len(tiles) != 2 or span(tiles[0].area, other(edge.axis)) != span(tiles[1].area, other(edge.axis)):
        return False
    return lod.is_coarser_copy(*(_copy(probe, tile, edge) for tile in tiles))


def _copy(probe: Probe, tile: StoredTile, edge: EdgeMismatch) -> Numbers:
    line = (edge.border - span(tile.area, edge.axis).start) // probe.layer.cell
    values = probe.world.read_tile(probe.layer.name, tile)
    return np.asarray(values[:, line] if edge.axis == "x" else values[line], float)
