"""What to measure over: which area, which seeds, and how finely.

A whole world is measured in a window around the origin, on its own seed and then on a fixed list. If a
layer's values are still alike 1/256 of the window apart, the window grows fourfold, up to five times.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b
from itertools import count, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from viewer.core.formatting import counted, short_block_text
from viewer.core.grid import Area
from viewer.core.problems import InputError
from viewer.core.regions import block_count, clipped
from viewer.core.world import World, is_missing

WINDOW = 1_000_000
MAX_SEEDS = 32
_WIDER_WINDOWS = [WINDOW * 4**power for power in range(6)]
_FEATURES_ACROSS = 256
_PILOT_SIDE = 40
_SECOND_SEED = 42


@dataclass(frozen=True)
class Scope:
    """What a measurement is asked to cover: the area, the seeds and the number of samples."""

    area: Area | None = None
    """The area whose own figures are wanted. None asks for the world as a whole."""
    seeds: int = 3
    y: int | None = None
    samples: int = 2**18
    """About how many samples are taken for each seed."""
    patch_side: int = 1024
    """Samples along the side of the grid that patches are found on. 0 leaves patches out of a coverage."""
    skipped_seeds: int = 0
    """Starts this far along the fixed list of seeds, to get ones that no fit has seen."""
    area_seeds: int = 1
    """Takes the place of `seeds` for an area, which is usually asked about on the world's own seed."""


QUICK = Scope(seeds=1, samples=2**15, patch_side=384)
"""The scope of figures that follow a slider. The points are fixed, so only an edit moves them."""


@dataclass(frozen=True)
class SampleDomain:
    """What some figures were measured on."""

    area: Area
    seeds: tuple[int | None, ...]
    representative: bool
    """Whether the figures stand for the whole world, and not just for `area`."""
    y: int | None
    parts: tuple[Area, ...] = ()
    """Where the stored data lies, if it does not fill `area`."""

    def __str__(self) -> str:
        area = self.area
        size = f"{short_block_text(area.width)} × {short_block_text(area.height)} blocks"
        seeds = ", ".join(str(seed) for seed in self.seeds if seed is not None)
        if self.representative:
            parts = [f"The whole world, from a window of {size}"]
        else:
            parts = [f"This area only: {size} from ({short_block_text(area.x)}, {short_block_text(area.z)})"]
        parts += [f"of which {short_block_text(block_count(self.parts))} hold data"] if self.parts else []
        parts += [f"{counted(len(self.seeds), 'seed')} ({seeds})"] if seeds else []
        return ", ".join(parts + ([] if self.y is None else [f"y {self.y}"]))

    def worlds(self, world: World) -> list[World]:
        return [world if seed is None or seed == world.seed else world.reseeded(seed) for seed in self.seeds]


def choose_domain(world: World, layers: Sequence[str], scope: Scope) -> SampleDomain:
    if not 1 <= scope.seeds <= MAX_SEEDS:
        raise InputError(f"the number of seeds must be from 1 to {MAX_SEEDS}, not {scope.seeds}")
    if scope.area_seeds > 1 and world.seed is None:
        raise InputError(f"has no seed, so it cannot be measured on {scope.area_seeds} seeds", world.name)
    if asked := scope.area or world.extent:
        if not (area := asked.intersection(world.bounds)):
            raise InputError("the area to measure is empty, or lies outside the world", world.name)
        seeds = _seeds(world.seed, replace(scope, seeds=scope.area_seeds, skipped_seeds=0))
        parts = clipped(data_areas(world, layers, everywhere=bool(scope.area)), area)
        return SampleDomain(
            area, seeds, False, scope.y, () if block_count(parts) == block_count([area]) else parts
        )
    windows = (square(world, side) for side in _WIDER_WINDOWS)
    # A layer that never forgets its value, such as a latitude, gains nothing from a wider window.
    window = next((each for each in windows if _is_ample(world, layers, each, scope.y)), None)
    return SampleDomain(window or square(world, WINDOW), _seeds(world.seed, scope), True, scope.y)


def data_areas(world: World, layers: Sequence[str], *, everywhere: bool = False) -> tuple[Area, ...]:
    """Where these layers are worth sampling, or nothing if that may be anywhere.

    Computed layers are taken where the world has stored data, unless they are wanted `everywhere`.
    """
    if all(world.stored_areas([name]) for name in layers):
        return world.stored_areas(layers)
    return () if everywhere else world.stored_areas()


def square(world: World, side: int, x: int = 0, z: int = 0) -> Area:
    """The world's part of the square around a block."""
    return Area(x - side // 2, z - side // 2, side, side).intersection(world.bounds) or world.bounds


def _seeds(own: int | None, scope: Scope) -> tuple[int | None, ...]:
    if own is None:
        return (None,)
    drawn = (int.from_bytes(blake2b(b"%d" % index, digest_size=3).digest()) for index in count())
    wanted = scope.skipped_seeds + scope.seeds
    return tuple(dict.fromkeys([own, _SECOND_SEED, *islice(drawn, wanted)]))[scope.skipped_seeds : wanted]


def _is_ample(world: World, layers: Sequence[str], window: Area, y: int | None) -> bool:
    """Whether the window is many times wider than the features of every layer."""
    pilot, lag = square(world, 8 * window.width), window.width // _FEATURES_ACROSS
    step = min(pilot.width, pilot.height) // (_PILOT_SIDE + 1) | 1
    here, there = (
        world.sample(layers, pilot.x + shift, pilot.z + shift, _PILOT_SIDE, _PILOT_SIDE, step, y)
        for shift in (0, lag)
    )
    return not any(_are_alike(here[name], there[name]) for name in layers)


def _are_alike(here: NDArray[Any], there: NDArray[Any]) -> bool:
    """Whether pairs differ less than half as much as unrelated places do."""
    known = ~(is_missing(here) | is_missing(there) | np.isinf(here) | np.isinf(there))
    here, there = here[known], there[known]
    unrelated = np.random.default_rng(0).permutation(there)
    if np.count_nonzero(here != unrelated) < _PILOT_SIDE:  # too rare to tell
        return False
    if here.dtype.kind != "f":
        return bool((here != there).sum() < (here != unrelated).sum() / 2)
    here = here.astype(float)
    return bool(((here - there) ** 2).sum() < ((here - unrelated) ** 2).sum() / 2)
