"""Where a pack keeps its targets. Apart from `targets`, so that opening a world loads no analysis."""

from pathlib import Path

from viewer.core.editing import EditableWorld
from viewer.core.files import read_text
from viewer.core.problems import InputError
from viewer.core.world import World

FILE_NAME = "seamscope-targets.toml"
MAX_BYTES = 100_000


def targets_path(world: World) -> Path | None:
    """Where a pack's targets belong, whether or not the file exists. Other worlds have no such place."""
    return (
        world.path / FILE_NAME
        if isinstance(world, EditableWorld) and world.path and world.path.is_dir()
        else None
    )


def own_targets_text(world: World) -> str | None:
    path = targets_path(world)
    if not path or not path.exists():
        return None
    if not path.resolve().is_relative_to(path.parent.resolve()):
        raise InputError("is a link to a place outside the pack", FILE_NAME)
    return read_text(path, MAX_BYTES)
