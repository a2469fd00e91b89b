"""The registry of engines: Seamscope's own, and those that other packages add through an entry point."""

import logging
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path

from viewer.engines.engine import Engine, Location
from viewer.engines.minecraft import MinecraftEngine
from viewer.engines.omnigrid import OmniGridEngine
from viewer.engines.options import Options, Pairing
from viewer.engines.python import PythonEngine
from viewer.engines.raster import RasterEngine

ENTRY_POINT_GROUP = "seamscope.engines"
_OWN = (OmniGridEngine, MinecraftEngine, RasterEngine, PythonEngine)


@cache
def engines() -> tuple[Engine, ...]:
    """Return every engine, highest priority first."""
    found: list[Engine] = [kind() for kind in _OWN]
    for entry in entry_points(group=ENTRY_POINT_GROUP):
        try:
            found.append(entry.load()())
        except Exception as error:  # another package's fault must not keep every world from opening
            logging.getLogger(__name__).warning("The engine %r cannot be loaded: %r", entry.name, error)
    return tuple(sorted(found, key=lambda engine: -engine.priority))


def engine_for(location: Location) -> Engine | None:
    """Return the engine that opens a location, if any does."""
    if isinstance(location, Path):
        return next((engine for engine in engines() if engine.detect(location)), None)
    return next((engine for engine in engines() if engine.is_name(location)), None)


def option_groups() -> tuple[type[Options], ...]:
    return (*(group for engine in engines() for group in engine.options), Pairing)


def bundled_worlds() -> dict[str, Location]:
    return {name: location for engine in engines() for name, location in engine.bundled.items()}
