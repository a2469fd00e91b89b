"""Seamscope: a map viewer for procedural worlds. See docs/commands.md."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["Area", "GridLevel", "InputError", "Layer", "World", "find_seams", "open_world"]

if TYPE_CHECKING:
    from viewer.api import find_seams, open_world
    from viewer.core.grid import Area, GridLevel
    from viewer.core.layer import Layer
    from viewer.core.problems import InputError
    from viewer.core.world import World
else:
    # These load on first use, so that the command can take charge of Ctrl+C before NumPy is imported.
    _HOMES = {
        "Area": "core.grid",
        "GridLevel": "core.grid",
        "InputError": "core.problems",
        "Layer": "core.layer",
        "World": "core.world",
        "find_seams": "api",
        "open_world": "api",
    }

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'viewer' has no attribute {name!r}")
        return getattr(import_module(f"viewer.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return [*globals(), *__all__]
