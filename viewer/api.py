"""The functions that `import viewer` offers. They load their machinery when first called."""

import operator
import warnings
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike, fspath
from typing import TYPE_CHECKING, Any

from viewer.core.grid import Area, GridLevel
from viewer.core.problems import InputError
from viewer.core.world import World

if TYPE_CHECKING:
    from viewer.analysis.seams import Finding

Location = str | PathLike[str]


def open_world(
    world: Location | Iterable[Location] = "broad",
    seed: int | str | None = None,
    *,
    knobs: Mapping[str, float] | None = None,
    **options: Any,
) -> World:
    """Open a bundled world by its name, a path, or a list of them. `seed` replaces the world's own.

    The options are those of the command line, such as `origin=(0, 0)` or `blocks_per_pixel=4`.
    """
    from viewer.engines.source import Source

    locations = [world] if isinstance(world, str | PathLike) else world
    typed = seed if seed is None or isinstance(seed, str) else str(operator.index(seed))
    source = Source(tuple(fspath(each) for each in locations), typed, tuple((knobs or {}).items()))
    return source.with_options(**options).open()


def find_seams(
    world: World,
    grid: int | str | GridLevel | Sequence[int | str | GridLevel] | None = None,
    layers: str | Sequence[str] | None = None,
    area: Area | Sequence[int] | None = None,
    y: int | None = None,
) -> "list[Finding]":
    """The seams found, worst first; empty when clean. With no grid, it uses the world's and seeks others.

    `area` is an `Area` or (x, z, width, height). Warns if something could not be examined, and raises
    `InputError` if nothing could.
    """
    from viewer.analysis.seams import scan

    found = scan(world, grid, layers, area, y)
    if not (found.layers or found.findings):
        raise InputError(found.verdict, world.name)
    for problem in found.problems:
        warnings.warn(str(problem), stacklevel=2)
    if found.omissions:
        warnings.warn(f"{world.name}: {found.verdict}", stacklevel=2)
    return list(found.findings)
