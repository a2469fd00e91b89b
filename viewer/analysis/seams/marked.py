"""A scan that knows which seams the world's owner has marked as intended."""

from dataclasses import replace

from viewer.analysis.seams.arguments import Box, Grids, Names, require_world
from viewer.analysis.seams.finding import Scan
from viewer.analysis.seams.intended import apply_marks, marks_file, read_marks
from viewer.analysis.seams.scanning import scan
from viewer.core.progress import Progress, silent
from viewer.core.world import World


def marked_scan(
    world: World,
    grid: Grids = None,
    layers: Names = None,
    area: Box = None,
    y: int | None = None,
    progress: Progress = silent,
) -> Scan:
    """Scan the world, and set `intended` on the seams that its owner has marked."""
    require_world(world)
    marks, problems = read_marks(marks_file(world.path), world) if world.path else ([], [])
    found = scan(world, grid, layers, area, y, progress)
    return replace(found, findings=tuple(apply_marks(found.findings, marks)), problems=tuple(problems))
