"""Ranking a world's seeds by the share of an area in which a condition holds.

Every seed is measured at a few places, and the best are measured again more finely.
"""

import heapq
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np

from viewer.analysis.coverage import Condition, percent
from viewer.analysis.coverage.conditions import Flags
from viewer.core.formatting import block_text, counted
from viewer.core.grid import Area
from viewer.core.problems import InputError
from viewer.core.progress import Progress, part, silent
from viewer.core.table import Table
from viewer.core.world import World

USUAL_SIDE, USUAL_COUNT, USUAL_TOP = 4096, 1000, 12
MAX_COUNT, MAX_TOP = 1_000_000, 1000
_FIRST_SIDE, _CLOSE_SIDE = 64, 256  # samples along a side
_FINALISTS = 4  # for each place in the ranking; the first pass can misjudge a share by a percent or two
_BATCH = 8  # seeds to a job, which is as long as a cancelled search may go on


@dataclass(frozen=True)
class SeedRanking:
    """The best seeds of a search, best first, each with its share."""

    world: str
    condition: Condition
    area: Area
    y: int | None
    tried: range
    fewest: bool
    shares: dict[int, float]

    @property
    def caption(self) -> str:
        area = self.area
        place = f"{block_text(area.x + area.width // 2)}, {block_text(area.z + area.height // 2)}"
        where = f"{block_text(area.width)} × {block_text(area.height)} blocks around ({place})"
        where += "" if self.y is None else f" at y {self.y}"
        seeds = f"{counted(len(self.tried), 'seed')} from {self.tried.start}"
        if not self.shares:
            return f"None of {seeds} has {self.condition} in the {where}."
        amount = "least" if self.fewest else "most"
        return f"Of {seeds}, these have the {amount} {self.condition} in the {where}."

    def table(self) -> Table:
        rows = tuple((str(seed), percent(share)) for seed, share in self.shares.items())
        return Table(f"Seeds of {self.world}", ("Seed", "Share"), rows, self.caption)

    def to_json(self) -> dict[str, Any]:
        return {
            "world": self.world,
            "condition": str(self.condition),
            "area": {name: str(value) for name, value in vars(self.area).items()},
            "y": None if self.y is None else str(self.y),
            "first_seed": str(self.tried.start),
            "count": len(self.tried),
            "seeds": [{"seed": str(seed), "share": share} for seed, share in self.shares.items()],
        }


def rank_seeds(
    world: World,
    condition: Condition,
    area: Area,
    y: int | None = None,
    *,
    count: int = USUAL_COUNT,
    top: int = USUAL_TOP,
    fewest: bool = False,
    progress: Progress = silent,
) -> SeedRanking:
    """Try `count` seeds from the world's own upwards, coarsely, and then measure the best of them closely."""
    if world.seed is None or world.extent:
        raise InputError("is not generated from a seed, so there are no other seeds to try", world.name)
    if not (1 <= count <= MAX_COUNT and 1 <= top <= MAX_TOP):
        raise InputError(f"try from 1 to {MAX_COUNT:,} seeds, and list from 1 to {MAX_TOP:,} of them")
    if min(area.width, area.height) < 1 or not world.bounds.holds(area):
        raise InputError("the area is empty, or reaches outside the world", world.name)
    last = 2**63 if world.seed < 2**63 else 2**64  # engines differ in whether seeds have a sign
    tried = range(world.seed, min(world.seed + count, last))

    def best(seeds: Sequence[int], side: int, keep: int, stage: Progress) -> dict[int, float]:
        shares = _shares(world, condition, lattice(area, side), y, seeds, stage)
        return dict(heapq.nsmallest(keep, shares.items(), lambda pair: pair[1] * (1 if fewest else -1)))

    finalists: Sequence[int] = tried
    if len(tried) > _FINALISTS * top:
        finalists = sorted(best(tried, _FIRST_SIDE, _FINALISTS * top, part(progress, 0, 0.8)))
    shares = best(finalists, _CLOSE_SIDE, top, part(progress, 0.8, 1))
    found = {seed: share for seed, share in shares.items() if share or fewest}
    return SeedRanking(world.name, condition, area, y, tried, fewest, found)


def lattice(area: Area, side: int) -> tuple[range, range]:
    """The x and z of about side² samples, centred in an area. An odd step never follows a chunk grid."""
    step = max(int((area.width * area.height) ** 0.5 / side), max(area.width, area.height) // side**2) | 1
    xs, zs = (
        range(start + (length - 1) % step // 2, start + length, step)
        for start, length in ((area.x, area.width), (area.z, area.height))
    )
    return xs, zs


def _shares(
    world: World,
    condition: Condition,
    grid: tuple[range, range],
    y: int | None,
    seeds: Sequence[int],
    progress: Progress,
) -> dict[int, float]:
    sample = world.seed_sampler(condition.layers, *grid, y)

    def measure(batch: Sequence[int]) -> list[float]:
        flags: list[Flags] = [condition.holds(world, sample(seed)) for seed in batch]
        return [np.count_nonzero(each) / each.size for each in flags]

    size = _BATCH if len(grid[0]) * len(grid[1]) < _CLOSE_SIDE**2 // 2 else 1
    shares: list[float] = []
    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        for batch in pool.map(measure, (seeds[start : start + size] for start in range(0, len(seeds), size))):
            shares += batch
            progress(len(shares) / len(seeds), "Trying seeds")
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    return dict(zip(seeds, shares, strict=True))
