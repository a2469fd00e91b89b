"""Marking a seam as intended, for the window and the command alike."""

from viewer.analysis.seams import Finding, Scan
from viewer.analysis.seams.intended import mark, marks_file, unmark, with_marks
from viewer.core.problems import InputError
from viewer.core.saving import is_bundled
from viewer.core.world import World


def intend_seam(world: World, found: Scan, finding: Finding, intended: bool) -> Scan:
    """Mark or unmark a finding in the file beside the world, and return the scan as it reads now."""
    if world.path is None or is_bundled(world.path):
        raise InputError(
            "is built in, so its seams cannot be marked as intended: it has no folder of its own for "
            "the marks",
            world.name,
        )
    file = marks_file(world.path)
    (mark if intended else unmark)(file, finding, world=world)
    return with_marks(found, world)
