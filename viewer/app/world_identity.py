"""Recognising a world under any spelling of its locations."""

import os
from collections.abc import Iterable
from pathlib import Path

from viewer.engines.registry import bundled_worlds, engine_for
from viewer.engines.source import root_of


def real_location(location: str) -> Path | None:
    """Return the file or folder of a location, with links followed. It need not exist. A name has none."""
    if engine_for(location):
        return None
    return Path(os.path.realpath(bundled_worlds().get(location) or root_of(Path(location))))


def world_places(locations: Iterable[str]) -> tuple[str, ...]:
    """Return the sorted real paths of a world. Bundled worlds keep their names, as an upgrade moves them."""
    names = {real_location(name): name for name in bundled_worlds()}
    places = set()
    for location in locations:
        if path := real_location(location):
            places.add(names.get(path, os.path.normcase(path)))
        elif engine := engine_for(location):  # all of an engine's worlds without files share their notes
            places.add(engine.name)
    return tuple(sorted(places))
