"""Worlds that a Python program makes from its own arrays or functions. See docs/reference/python.md."""

from pathlib import Path
from uuid import uuid4

from viewer.core.problems import InputError
from viewer.core.progress import Progress
from viewer.core.world import World
from viewer.engines.engine import Engine, OpenRequest

_PREFIX = "python:"
_offered: dict[str, World] = {}


class PythonEngine(Engine):
    """Opens the worlds that this process has offered. A location is only a key, so it can run no code."""

    name = "python"
    title = "a Python program's world"
    transient = True

    def detect(self, location: Path) -> bool:
        return False

    def is_name(self, location: str) -> bool:
        return location.startswith(_PREFIX)

    def open(self, request: OpenRequest, progress: Progress) -> World:
        if (world := _offered.get(str(request.locations[0]))) is None:
            raise InputError(
                "this world was made by a Python program, and is only there while that program shows it"
            )
        if request.seed is None or request.seed == str(world.seed):
            return world
        try:
            seed = int(request.seed)
        except ValueError:
            raise InputError(f"the seed must be a whole number, not {request.seed!r}", world.name) from None
        return world.reseeded(seed)


def offer(world: World) -> str:
    """Return a location under which the engine opens this world, until it is withdrawn."""
    location = f"{_PREFIX}{uuid4().hex[:12]}"
    _offered[location] = world
    return location


def withdraw(location: str) -> None:
    _offered.pop(location, None)
