"""Seamscope: a map viewer for procedural worlds. See docs/commands.md."""

from viewer.api import find_seams, open_world
from viewer.core.grid import Area, GridLevel
from viewer.core.layer import Layer
from viewer.core.problems import InputError
from viewer.core.world import World

__all__ = ["Area", "GridLevel", "InputError", "Layer", "World", "find_seams", "open_world"]
