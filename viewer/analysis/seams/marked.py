"""A scan that knows which seams the world's owner has marked as intended."""

from collections.abc import Sequence
from dataclasses import replace

from viewer.analysis.seams.finding import Scan
from viewer.analysis.seams.intended import apply_marks, load_marks, marks_file
from viewer.analysis.seams.scanning import Grid, scan
from viewer.core.grid import Area
from viewer.core.progress import Progress, silent
from viewer.core.world import World


def marked_scan(
    world: World,
    grid: Sequence[Grid] | None = None,
    layers: Sequence[str] | None = None,
    area: Area | None = None,
    y: int | None = None,
    progress: Progress = silent,
) -> Scan:
    """Scan the world, and set `intended` on the seams that its owner has marked."""
    marks = load_marks(marks_file(world.path)) if world.path else []
    found = scan(world, grid, layers or world.stored_layers, area or world.extent, y, progress)
    return replace(found, findings=tuple(apply_marks(found.findings, marks)))
