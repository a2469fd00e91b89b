"""The one pass over a world's samples, patch by patch."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from viewer.analysis.seams.lines import ROWS, Lines, Mask, Numbers, Survey
from viewer.analysis.seams.patches import Patch
from viewer.analysis.seams.plan import AXES, Site, other, span
from viewer.core.grid import Axis
from viewer.core.layer import Kind, Layer
from viewer.core.progress import Progress
from viewer.core.world import World, is_missing
from viewer.kernels.seams.lines import SEGMENT, Floats

_PATCH = 1024
_APRON = 2 * SEGMENT
RIM = 3  # a map's outermost lines are often clamped or padded, and border no other chunk
_COMPUTED_RESOLUTION = 1e-9  # a script's own rounding errors are not relative to its result


def survey(
    world: World,
    layers: Sequence[Layer],
    sites: Sequence[Site],
    y: int | None,
    progress: Progress,
    corner: tuple[int, int] | None = None,
) -> dict[str, Survey]:
    """By layer name. The layers are sampled together, in cells of one size that start at `corner`."""
    corner = corner or (world.bounds.x, world.bounds.z)
    parts: dict[str, list[Lines]] = {layer.name: [] for layer in layers}
    resolution = 0.0 if world.finite else _COMPUTED_RESOLUTION
    done, total = 0, sum(site.area.width * site.area.height for site in sites)
    for site in sites:
        blocks = {
            axis: _cells(span(site.area, axis), start, layers[0].cell)
            for axis, start in zip(AXES, corner, strict=True)
        }
        tallies = {layer.name: _Tally(blocks, site.axes, layer.kind is Kind.CATEGORY) for layer in layers}
        for rows, columns in product(_cut(len(blocks["z"])), _cut(len(blocks["x"]))):
            progress(min(done / total, 1), "Looking for seams")
            xs, zs = blocks["x"][columns.whole], blocks["z"][rows.whole]
            for name, samples in world.sample(
                parts, xs.start, zs.start, len(xs), len(zs), xs.step, y
            ).items():
                tallies[name].add(as_numbers(samples), {"x": columns, "z": rows}, resolution)
            done += len(rows.core) * len(columns.core) * xs.step**2
        for name, tally in tallies.items():
            parts[name].extend(tally.lines())
    return {name: Survey(lines) for name, lines in parts.items()}


def as_numbers(samples: NDArray[Any]) -> Floats:
    """With NaN for no value, in categorical layers too."""
    if samples.dtype.kind != "f":
        return np.where(is_missing(samples), np.float32(np.nan), samples.astype(np.float32))
    return np.require(samples, np.float32, ["C", "W"])


def _cells(blocks: range, corner: int, cell: int) -> range:
    """The first block of each cell that the blocks touch."""
    first = blocks.start - (blocks.start - corner) % cell
    return range(first, blocks.stop + (first - blocks.stop) % cell, cell)


@dataclass(frozen=True)
class _Cut:
    """A patch's extent on one axis: its own samples, and those with the apron that it reads besides."""

    core: range
    whole: slice

    @property
    def inner(self) -> slice:
        return slice(self.core.start - self.whole.start, self.core.stop - self.whole.start)

    def owns(self, places: Numbers) -> Mask:
        return (self.core.start <= places) & (places < self.core.stop)


def _cut(count: int) -> Iterator[_Cut]:
    """Equal parts, so that no patch is a sliver."""
    parts = -(-count // _PATCH)
    starts = [count * part // parts // SEGMENT * SEGMENT for part in range(parts)]
    for start, stop in pairwise([*starts, count]):
        yield _Cut(range(start, stop), slice(max(start - _APRON, 0), stop + _APRON))


class _Tally:
    """One layer at one site."""

    def __init__(self, blocks: Mapping[Axis, range], axes: Sequence[Axis], categorical: bool) -> None:
        self._blocks, self._categorical = blocks, categorical
        self._profiles = {axis: np.zeros((ROWS, len(blocks[axis]))) for axis in axes}
        self._runs: dict[Axis, list[NDArray[Any]]] = {axis: [] for axis in axes}

    def add(self, values: Floats, cuts: Mapping[Axis, _Cut], resolution: float) -> None:
        patch = Patch(values, self._categorical, resolution, {axis: cut.inner for axis, cut in cuts.items()})
        for axis, total in self._profiles.items():
            across, along = cuts[axis], cuts[other(axis)]
            profile, runs = patch.across(axis)
            total[:, across.core.start : across.core.stop] += profile[:, across.inner]
            runs["line"] += across.whole.start
            runs["start"] += along.whole.start
            runs["stop"] += along.whole.start
            self._runs[axis].append(
                runs[across.owns(runs["line"]) & along.owns((runs["start"] + runs["stop"]) / 2)]
            )

    def lines(self) -> Iterator[Lines]:
        for axis, profile in self._profiles.items():
            across, runs = self._blocks[axis], np.concatenate(self._runs[axis])
            profile[:, : RIM + 1] = profile[:, -RIM:] = 0
            inside = (runs["line"] > RIM) & (runs["line"] < len(across) - RIM)
            yield Lines(axis, across, self._blocks[other(axis)], profile, runs[inside])
