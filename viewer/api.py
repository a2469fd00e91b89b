"""Every name that `import viewer` offers. docs/reference/python.md describes them."""

import operator
import warnings
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from os import PathLike, fspath
from typing import Any
from weakref import WeakKeyDictionary

from viewer.analysis.seams import Finding, scan
from viewer.core.grid import Area, GridLevel
from viewer.core.layer import Layer
from viewer.core.problems import InputError
from viewer.core.system_libraries import require_qt
from viewer.core.world import World
from viewer.engines.python import offer, withdraw
from viewer.engines.python.arrays import array_world
from viewer.engines.python.chunks import chunk_world
from viewer.engines.python.generator import Generate
from viewer.engines.python.values import Categories
from viewer.engines.source import Source

__all__ = [
    "Area",
    "Finding",
    "GridLevel",
    "InputError",
    "Layer",
    "World",
    "find_seams",
    "from_arrays",
    "from_chunks",
    "open_world",
    "show",
]

_sources = WeakKeyDictionary[World, Source]()
"""What each world of `open_world` was opened from, so that the window can follow its files."""


def open_world(
    world: str | PathLike[str] | Iterable[str | PathLike[str]] = "broad",
    seed: int | str | None = None,
    *,
    knobs: Mapping[str, float] | None = None,
    **options: Any,
) -> World:
    """Open a bundled world by its name, a path, or a list of them. `seed` replaces the world's own.

    The options are those of the command line, such as `origin=(0, 0)` or `blocks_per_pixel=4`.
    """
    locations = [world] if isinstance(world, str | PathLike) else world
    typed = seed if seed is None or isinstance(seed, str) else str(operator.index(seed))
    named = tuple(fspath(each) for each in locations) or Source().locations
    source = Source(named, typed, tuple((knobs or {}).items())).with_options(**options)
    opened = source.open()
    _sources[opened] = source.absolute()
    return opened


def from_arrays(
    arrays: Mapping[str, Any] | Any,
    *,
    name: str = "arrays",
    origin: Sequence[int] = (0, 0),
    categories: Categories | None = None,
) -> World:
    """Make a world from copies of arrays [z, x], by layer name. A single array is the layer `height`.

    `origin` is the block (x, z) of element [0, 0]. `categories` names the layers whose numbers are ids, as in
    `{"ground": ["sand", "rock"]}`.
    """
    return array_world(arrays, name, origin, categories)


def from_chunks(
    generate: Generate, size: int = 32, *, name: str | None = None, categories: Categories | None = None
) -> World:
    """Make an endless world from `generate(cx, cz)`, which returns an array [z, x] or a dict of them.

    An array has `size` values each way, or `size + 1` if neighbours share an edge. The function is called
    now to learn the layers, and later from one thread at a time. Its results are cached.
    """
    return chunk_world(generate, size, name, categories)


def find_seams(
    world: World,
    grid: int | str | GridLevel | Sequence[int | str | GridLevel] | None = None,
    layers: str | Sequence[str] | None = None,
    area: Area | Sequence[int] | None = None,
    y: int | None = None,
) -> list[Finding]:
    """Return the world's seams, worst first. With no grid, it tests the world's own and looks for others.

    `area` is an `Area` or (x, z, width, height). Warns if something could not be examined, and raises
    `InputError` if nothing could.
    """
    found = scan(world, grid, layers, area, y)
    if not (found.layers or found.findings):
        raise InputError(found.verdict, world.name)
    for problem in found.problems:
        warnings.warn(str(problem), stacklevel=2)
    if found.omissions:
        warnings.warn(f"{world.name}: {found.verdict}", stacklevel=2)
    return list(found.findings)


def show(world: World, *, block: bool | None = None) -> None:
    """Open a window on a world. Call it from the main thread.

    It waits until the window is closed, unless Qt's event loop is already running, as it is after `%gui qt`.
    `block` overrides that.
    """
    if not isinstance(world, World):
        raise InputError(f"show needs a world, such as from_arrays returns, not a {type(world).__name__}")
    require_qt(window=True)
    from viewer.gui.embedding import show_window

    source = _sources.get(world)
    if source is None or not source.exists():
        source = Source((offer(world),))
    show_window(source, block, on_close=partial(withdraw, source.locations[0]))
