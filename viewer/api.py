"""The functions that `import viewer` offers."""

import operator
from collections.abc import Iterable
from os import PathLike, fspath

from viewer.core.world import World

Location = str | PathLike[str]


def open_world(world: Location | Iterable[Location] = "broad", seed: int | None = None) -> World:
    """Open a bundled world by its name, or a path. `seed` replaces the world's own."""
    from viewer.sources.source import Source

    locations = [world] if isinstance(world, str | PathLike) else world
    return Source(
        tuple(fspath(each) for each in locations), None if seed is None else operator.index(seed)
    ).open()
