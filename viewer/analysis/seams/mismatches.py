"""Shared tile edges whose two copies differ, as findings."""

from collections.abc import Iterator, Sequence

from viewer.analysis.seams.finding import Finding
from viewer.analysis.seams.kinds import SeamKind
from viewer.analysis.seams.plan import enclosing, oriented
from viewer.analysis.seams.sections import Probe, Stretch, mean_size
from viewer.analysis.seams.walls import join
from viewer.core.grid import Area
from viewer.core.shared_edges import EdgeMismatch

_MOST_LISTED = 12


def with_mismatches(probe: Probe, area: Area, findings: Sequence[Finding]) -> Iterator[Finding]:
    """One layer's findings, and one more for each group of differing edges that none of them covers."""
    yield from findings
    cell = probe.layer.cell
    edges = [
        edge
        for edge in probe.world.edge_mismatches
        if edge.layer == probe.layer.name and _area(edge, cell).intersection(area)
    ]
    groups = [[edges[i] for i in group] for group in join([_area(edge, cell) for edge in edges], 16 * cell)]
    groups = [group for group in groups if not any(_covers(found, group, cell) for found in findings)]
    for group in [[edge for group in groups for edge in group]] if len(groups) > _MOST_LISTED else groups:
        yield _finding(probe, group)


def _area(edge: EdgeMismatch, cell: int) -> Area:
    return oriented(edge.axis, range(edge.border - cell, edge.border + cell), range(edge.start, edge.stop))


def _on(edge: EdgeMismatch, found: Finding) -> bool:
    return (
        found.level is None
        or (edge.border - found.level.offset(edge.axis)) % found.level.pitch(edge.axis) == 0
    )


def _covers(found: Finding, edges: Sequence[EdgeMismatch], cell: int) -> bool:
    touched = sum(_on(edge, found) and bool(_area(edge, cell).intersection(found.extent)) for edge in edges)
    return not found.crease and 2 * touched >= len(edges)


def _finding(probe: Probe, edges: Sequence[EdgeMismatch]) -> Finding:
    world, cell = probe.world, probe.layer.cell
    worst = max(edges, key=lambda edge: edge.size)
    along = range(worst.start, worst.stop, cell)
    middle = along[len(along) // 2]
    usual = mean_size(probe.steps(probe.section(Stretch(worst.axis, worst.border, along))))
    holding = [
        level
        for level in world.grids
        if all((edge.border - level.offset(edge.axis)) % level.pitch(edge.axis) == 0 for edge in edges)
    ]
    return Finding(
        layer=probe.layer.name,
        kind=SeamKind.EDGE_MISMATCH,
        level=holding[-1] if holding else None,
        axis=worst.axis,
        x=worst.border if worst.axis == "x" else middle,
        z=middle if worst.axis == "x" else worst.border,
        extent=enclosing([_area(edge, cell) for edge in edges]),
        whole_grid=len(edges) > 4 and 2 * len(edges) > world.shared_edges / len(world.layers),
        edges=len(edges),
        size=worst.size,
        contrast=worst.size / max(usual, 1e-3 * worst.size),
        confidence=1.0,
    )
