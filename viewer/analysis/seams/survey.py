"""The one pass over a world's samples, patch by patch. All that is kept is a few numbers for each line."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from viewer.analysis.seams.plan import AXES, Site, oriented, other, span
from viewer.core.grid import Area, Axis, GridLevel
from viewer.core.layer import Kind, Layer
from viewer.core.progress import Progress
from viewer.core.world import World, is_missing
from viewer.kernels.seams.lines import BEND, LIVE, SEGMENT, SLOPE, measure_lines, transpose
from viewer.kernels.seams.runs import RUN, trace_runs

Numbers = NDArray[np.float64]
Indexes = NDArray[np.int64]

_PATCH = 1024
_APRON = 2 * SEGMENT
_COMPUTED_RESOLUTION = 1e-9  # a script's own rounding errors are not relative to its result


@dataclass(frozen=True, eq=False)
class Lines:
    """One layer's lines across one axis of a site. Line i is the border just before the block `across[i]`."""

    axis: Axis
    across: range
    along: range
    profile: NDArray[np.float32]
    runs: NDArray[Any]
    """With the fields of `RUN`, whose places are indexes into `across` and `along`."""

    @cached_property
    def slope(self) -> Numbers:
        """The first difference's share, summed over the line's segments."""
        return self.profile[SLOPE].astype(float)

    @cached_property
    def bend(self) -> Numbers:
        """The same for the second difference at the sample after the line."""
        return self.profile[BEND].astype(float)

    @cached_property
    def live(self) -> Numbers:
        """How many of the line's segments lie where the layer varies."""
        return self.profile[LIVE].astype(float)

    def on(self, level: GridLevel) -> Indexes:
        return border_indexes(level, self.axis, self.across)

    def area(self, first: int, last: int, start: int = 0, stop: int | None = None) -> Area:
        """The blocks on both sides of the lines from `first` to `last`."""
        return oriented(self.axis, self.across[max(first - 1, 0) : last + 1], self.along[start:stop])


def border_indexes(level: GridLevel, axis: Axis, blocks: range) -> Indexes:
    """The first sample after each border that lies among the samples."""
    borders = level.borders(axis, blocks.start + 1, blocks[-1] + 1)
    if not borders:
        return np.zeros(0, np.int64)
    offsets = borders.start - blocks.start + np.arange(len(borders)) * (borders.step if borders[1:] else 0)
    return np.asarray(-(-offsets // blocks.step), np.int64)


def survey(
    world: World, layers: Sequence[Layer], sites: Sequence[Site], y: int | None, progress: Progress
) -> dict[str, list[Lines]]:
    """By layer name, in the order of the sites. The layers have one cell size, and are sampled together."""
    surveyed: dict[str, list[Lines]] = {layer.name: [] for layer in layers}
    resolution = 0.0 if world.finite else _COMPUTED_RESOLUTION
    done, total = 0, sum(site.area.width * site.area.height for site in sites)
    for site in sites:
        blocks = {axis: _cells(world, site.area, axis, layers[0].cell) for axis in AXES}
        tallies = {(layer, axis): _Tally(len(blocks[axis])) for layer in layers for axis in site.axes}
        for rows, columns in product(_cut(len(blocks["z"])), _cut(len(blocks["x"]))):
            progress(min(done / total, 1), "Looking for seams")
            xs, zs = blocks["x"][columns.whole], blocks["z"][rows.whole]
            samples = world.sample(surveyed, xs.start, zs.start, len(xs), len(zs), xs.step, y)
            for (layer, axis), tally in tallies.items():
                values, categorical = as_numbers(samples[layer.name]), layer.kind is Kind.CATEGORY
                if axis == "x":
                    tally.add(values, categorical, resolution, columns, rows)
                else:
                    tally.add(transpose(values), categorical, resolution, rows, columns)
            done += len(rows.core) * len(columns.core) * xs.step**2
        for (layer, axis), tally in tallies.items():
            runs = np.concatenate(tally.runs)
            surveyed[layer.name].append(Lines(axis, blocks[axis], blocks[other(axis)], tally.profile, runs))
    return surveyed


def as_numbers(samples: NDArray[Any]) -> NDArray[np.float32]:
    """With NaN for no value, in categorical layers too."""
    if samples.dtype.kind != "f":
        return np.where(is_missing(samples), np.float32(np.nan), samples.astype(np.float32))
    return np.require(samples, np.float32, ["C", "W"])


def _cells(world: World, area: Area, axis: Axis, cell: int) -> range:
    """The first block of each of a layer's cells that the area touches."""
    blocks = span(area, axis)
    first = blocks.start - (blocks.start - span(world.bounds, axis).start) % cell
    return range(first, blocks.stop + (first - blocks.stop) % cell, cell)


@dataclass(frozen=True)
class _Cut:
    """A patch's extent on one axis: its own samples, and those with the apron that it reads besides."""

    core: range
    whole: slice

    @property
    def inner(self) -> slice:
        return slice(self.core.start - self.whole.start, self.core.stop - self.whole.start)


def _cut(count: int) -> Iterator[_Cut]:
    """Equal parts, so that no patch is a sliver."""
    parts = -(-count // _PATCH)
    starts = [count * part // parts // SEGMENT * SEGMENT for part in range(parts)]
    for start, stop in pairwise([*starts, count]):
        yield _Cut(range(start, stop), slice(max(start - _APRON, 0), stop + _APRON))


class _Tally:
    def __init__(self, count: int) -> None:
        self.profile = np.zeros((3, count), np.float32)
        self.runs: list[NDArray[Any]] = []

    def add(
        self, values: NDArray[np.float32], categorical: bool, resolution: float, across: _Cut, along: _Cut
    ) -> None:
        profile, hits, noise = measure_lines(
            values, categorical, resolution, along.inner.start, along.inner.stop
        )
        self.profile[:, across.core.start : across.core.stop] += profile[:, across.inner]
        runs = trace_runs(values, categorical, hits, noise).view(RUN)[:, 0]
        runs["line"] += across.whole.start
        runs["start"] += along.whole.start
        runs["stop"] += along.whole.start
        self.runs.append(
            runs[_within(runs["line"], across.core) & _within((runs["start"] + runs["stop"]) / 2, along.core)]
        )


def _within(places: Numbers, core: range) -> NDArray[np.bool_]:
    return (core.start <= places) & (places < core.stop)
