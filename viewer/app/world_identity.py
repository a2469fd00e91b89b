"""Recognising a world under any spelling of its locations."""

import os
from collections.abc import Iterable
from pathlib import Path

from viewer.engines.minecraft.locations import BUILT_IN, LEVEL, METADATA, is_built_in
from viewer.engines.source import BUNDLED


def real_location(location: str) -> Path:
    """Return the file or folder of a location, with links followed. It need not exist."""
    path = BUNDLED.get(location) or Path(location)
    return Path(os.path.realpath(path.parent if path.name in (METADATA, LEVEL) else path))


def world_places(locations: Iterable[str]) -> tuple[str, ...]:
    """Return the sorted real paths of a world. Bundled worlds keep their names, as an upgrade moves them."""
    names = {real_location(name): name for name in BUNDLED}
    paths = (None if is_built_in(name) else real_location(name) for name in locations)
    return tuple(sorted({names.get(path, os.path.normcase(path)) if path else BUILT_IN for path in paths}))
