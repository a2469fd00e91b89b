"""Sampling an area evenly, and counting what the samples show.

The step has no small factor and each tile's lattice has its own random shift, so no grid or noise in the
world can bias a share. The points are the same in every run.
"""

import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, pairwise, product

import numpy as np
from numpy.typing import NDArray

from viewer.analysis.coverage.conditions import Condition, Flags
from viewer.analysis.coverage.estimate import Estimate, ratio_of_batches, unseen_share
from viewer.analysis.coverage.scope import SampleDomain, Scope, choose_domain
from viewer.analysis.sampling import workers_for
from viewer.core.grid import Area
from viewer.core.parallel import parallel_map
from viewer.core.progress import Progress, silent
from viewer.core.regions import block_count
from viewer.core.world import Samples, World

_SAMPLES_IN_A_TILE = 2048
_FEWEST_TILES_ACROSS, _MOST_TILES_ACROSS = 4, 8
_STEP_TOO_SHORT = 3  # an area that would need a shorter step is counted in full
_TRIAL_DIVISORS = range(2, 200)

Lattice = tuple[range, range]
"""The x and the z of a tile's samples."""


@dataclass(frozen=True, eq=False)
class CoverageSamples:
    """Evenly spread samples of some layers, from which shares are estimated."""

    world: World
    domain: SampleDomain
    samples: Samples
    """Arrays [seed, point]. Every seed has the same points, tile after tile."""
    lattices: tuple[Lattice, ...]

    @property
    def exact(self) -> bool:
        """Whether every block was looked at."""
        return not self.domain.representative and self.lattices[0][0].step == 1

    def holds(self, condition: Condition) -> Flags:
        return condition.holds(self.world, self.samples)

    def counted(self, condition: Condition) -> Flags:
        """The samples that a share is taken of: stored data without its gaps, or all of a generated world."""
        known = condition.known(self.samples)
        return known if self.world.extent else np.ones_like(known)

    def share(self, condition: Condition) -> Estimate:
        return self.ratio(self.holds(condition), self.counted(condition))

    def ratio(self, above: Flags, below: Flags) -> Estimate:
        starts = self._starts()
        estimate = ratio_of_batches(
            *(np.add.reduceat(flags, starts, axis=1, dtype=np.int64) for flags in (above, below))
        )
        if self.domain.representative or math.isnan(estimate.value):
            return estimate
        if self.exact:
            return replace(estimate, error=0.0)
        # That an area's tiles differ is no doubt about the area: only the blocks between samples are.
        total, value = int(below.sum()), estimate.value
        variance = above.sum() - 2 * value * (above & below).sum() + value**2 * total
        return replace(estimate, error=1.96 * math.sqrt(max(variance, 0)) / total or unseen_share(total))

    def places(self, flags: Flags, most: int) -> list[tuple[int, int]]:
        """Up to `most` blocks of the first seed where the flag is set, spread over the area."""
        found, starts = np.flatnonzero(flags[0]), self._starts()
        places = []
        for index in found[:: max(1, math.ceil(len(found) / most))]:
            tile = int(np.searchsorted(starts, index, "right")) - 1
            xs, zs = self.lattices[tile]
            row, column = divmod(int(index - starts[tile]), len(xs))
            places.append((xs[column], zs[row]))
        return places

    def _starts(self) -> NDArray[np.int64]:
        return np.cumsum([0, *(len(xs) * len(zs) for xs, zs in self.lattices[:-1])])


def take_survey(
    world: World, layers: Sequence[str], scope: Scope, progress: Progress = silent
) -> CoverageSamples:
    return sample_domain(world, layers, choose_domain(world, layers, scope), scope.samples, progress)


def sample_domain(
    world: World, layers: Sequence[str], domain: SampleDomain, samples: int, progress: Progress = silent
) -> CoverageSamples:
    lattices = tuple(_lattices(domain.parts or (domain.area,), samples))

    def sample(job: tuple[World, Lattice]) -> Samples:
        seeded, (xs, zs) = job
        return seeded.sample(layers, xs.start, zs.start, len(xs), len(zs), xs.step, domain.y)

    tiles: list[Samples] = []
    progress(0.0, "Measuring shares")
    for tile in parallel_map(sample, product(domain.worlds(world), lattices), workers_for(world, layers)):
        progress(len(tiles) / len(lattices) / len(domain.seeds), "Measuring shares")
        tiles.append(tile)
    joined = {
        name: np.concatenate([tile.pop(name).ravel() for tile in tiles]).reshape(len(domain.seeds), -1)
        for name in dict.fromkeys(layers)
    }
    return CoverageSamples(world, domain, joined, lattices)


def _lattices(areas: Sequence[Area], samples: int) -> Iterator[Lattice]:
    """Cut the areas into tiles, each with a randomly shifted lattice, so every block has the same chance.

    The step has no small factor, so it never divides into a chunk grid or an octave of noise. What
    beat remains differs from tile to tile, and so shows in the interval.
    """
    blocks, longest = block_count(areas), max(max(area.width, area.height) for area in areas)
    step = max(math.isqrt(blocks // samples), longest // samples)
    step = 1 if step < _STEP_TOO_SHORT else next(filter(_has_no_small_factor, count(step)))
    across = min(max(math.isqrt(samples // _SAMPLES_IN_A_TILE), _FEWEST_TILES_ACROSS), _MOST_TILES_ACROSS)
    shifts = random.Random(0)
    # All areas are shifted alike, so one narrower than the step may get no sample and is not overcounted.
    reaches = min(step, max(area.width for area in areas)), min(step, max(area.height for area in areas))
    for area in areas:
        pieces = math.isqrt(across**2 * block_count([area]) // blocks)
        for rows, columns in product(
            _cuts(area.z, area.height, pieces, step), _cuts(area.x, area.width, pieces, step)
        ):
            xs, zs = (
                range(start + shifts.randrange(reach), stop, step)
                for (start, stop), reach in zip((columns, rows), reaches, strict=True)
            )
            if xs and zs:
                yield xs, zs


def _cuts(start: int, length: int, pieces: int, step: int) -> Iterator[tuple[int, int]]:
    pieces = max(1, min(pieces, length // step))
    return pairwise(start + length * index // pieces for index in range(pieces + 1))


def _has_no_small_factor(number: int) -> bool:
    return all(number % divisor or number == divisor for divisor in _TRIAL_DIVISORS)
