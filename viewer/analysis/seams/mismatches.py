"""Shared tile edges whose two copies differ, as findings."""

from collections.abc import Iterator, Sequence

from viewer.analysis.seams.finding import Evidence, Finding
from viewer.analysis.seams.kinds import SeamKind
from viewer.analysis.seams.levels import coarsest_holding, lies_on
from viewer.analysis.seams.plan import FADE, ScanSite, oriented, padded
from viewer.analysis.seams.sections import Probe, Stretch, mean_size
from viewer.analysis.seams.walls import MOST_LISTED, join
from viewer.core.grid import Area
from viewer.core.regions import enclosing
from viewer.core.shared_edges import EdgeMismatch


def with_mismatches(
    probe: Probe, area: Area, sites: Sequence[ScanSite], findings: Sequence[Finding]
) -> Iterator[Finding]:
    """One layer's findings, and one for each group of differing edges that no faulty grid covers.

    A wall on such edges is the same fault, less exactly measured.
    """
    cell = probe.layer.cell
    compared = (edge for site in sites for edge in probe.world.compare_edges(probe.layer, site.area))
    edges = [edge for edge in dict.fromkeys(compared) if _area(edge, cell).intersection(area)]
    groups = [[edges[i] for i in group] for group in join([_area(edge, cell) for edge in edges], FADE * cell)]
    whole = [found for found in findings if found.whole_grid]
    groups = [group for group in groups if not any(_covers(found, group, cell) for found in whole)]
    around = [padded(enclosing([_area(edge, cell) for edge in group]), FADE * cell) for group in groups]
    yield from (
        found
        for found in findings
        if found.whole_grid or not any(each.holds(found.extent) for each in around)
    )
    if len(groups) > MOST_LISTED:
        groups = [[edge for group in groups for edge in group]]
    yield from (_finding(probe, group) for group in groups)


def _area(edge: EdgeMismatch, cell: int) -> Area:
    return oriented(edge.axis, range(edge.border - cell, edge.border + cell), range(edge.start, edge.stop))


def _covers(found: Finding, edges: Sequence[EdgeMismatch], cell: int) -> bool:
    """Whether the finding is a break on at least half of these edges."""
    on_its_grid = [edge for edge in edges if not found.level or lies_on(found.level, edge.axis, edge.border)]
    touched = sum(bool(_area(edge, cell).intersection(found.extent)) for edge in on_its_grid)
    return not found.crease and 2 * touched >= len(edges)


def _finding(probe: Probe, edges: Sequence[EdgeMismatch]) -> Finding:
    world, cell = probe.world, probe.layer.cell
    worst = max(edges, key=lambda edge: edge.size)
    stretch = Stretch(worst.axis, worst.border, range(worst.start, worst.stop, cell))
    x, z = stretch.place(len(stretch.along) // 2)
    usual = mean_size(probe.steps(probe.section(stretch)))
    return Finding(
        layer=probe.layer.name,
        kind=SeamKind.EDGE_MISMATCH,
        level=coarsest_holding(world.grids, ((edge.axis, edge.border) for edge in edges), cell),
        axis=worst.axis,
        x=x,
        z=z,
        extent=enclosing([_area(edge, cell) for edge in edges]),
        whole_grid=len(edges) > 4 and 2 * len(edges) > world.shared_edges / len(world.layers),
        edges=len(edges),
        size=worst.size,
        contrast=worst.size / max(usual, 1e-3 * worst.size),
        evidence=Evidence.CERTAIN,
        categorical=probe.categorical,
    )
