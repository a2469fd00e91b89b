"""The one pass over a world's samples, patch by patch."""

import operator
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from viewer.analysis.sampling import sample_in_strips, workers_for
from viewer.analysis.seams.kernels.layout import BEND, CHAIN, LIVE, RUN, SEGMENT
from viewer.analysis.seams.lines import ROWS, Lines, LineSurvey, Mask, Numbers
from viewer.analysis.seams.patches import ScanPatch
from viewer.analysis.seams.plan import AXES, ScanSite, other, span
from viewer.analysis.seams.sections import as_numbers
from viewer.core.grid import Area, Axis
from viewer.core.layer import Kind, Layer
from viewer.core.parallel import parallel_map
from viewer.core.progress import Progress
from viewer.core.regions import block_count, enclosing
from viewer.core.world import World

_PATCH = 1024
_THIN_PATCH = 256  # where the data fills less than half of its site
_STRIP_PATCH = 8192  # along a narrow strip, whose patches would otherwise be many and tiny
_APRON = 2 * SEGMENT
RIM = 3  # a map's outermost lines are often clamped or padded, so they have a test of their own
_COMPUTED_RESOLUTION = 1e-9  # a script's own rounding errors are not relative to its result


def survey(
    world: World,
    layers: Sequence[Layer],
    sites: Sequence[ScanSite],
    y: int | None,
    progress: Progress,
    corner: tuple[int, int] | None = None,
) -> dict[str, LineSurvey]:
    """By layer name. The layers are sampled together, in cells of one size that start at `corner`."""
    corner = corner or (world.bounds.x, world.bounds.z)
    parts: dict[str, list[Lines]] = {layer.name: [] for layer in layers}
    seen: dict[str, set[float]] = {layer.name: set() for layer in layers}
    resolution = 0.0 if layers[0].stored or layers[0].areas else _COMPUTED_RESOLUTION
    cell, done, total = layers[0].cell, 0, sum(block_count(site.held) for site in sites)
    workers = workers_for(world, parts)
    for site in sites:
        frame = {axis: _Samples.of(site, axis, at, cell) for axis, at in zip(AXES, corner, strict=True)}
        tallies = {layer.name: _Tally(site, frame, layer, seen[layer.name]) for layer in layers}
        patches, size = _patches(site, frame), block_count(site.held)
        for number, (rows, columns) in enumerate(patches):
            progress((done + size * number / len(patches)) / total, "Looking for seams")
            xs, zs = frame["x"].blocks_of(columns.whole), frame["z"].blocks_of(rows.whole)
            sampled = sample_in_strips(world, parts, xs, zs, y)
            cuts: dict[Axis, _Cut] = {"x": columns, "z": rows}
            adding = [partial(tallies[name].add, each, cuts, resolution) for name, each in sampled.items()]
            list(parallel_map(operator.call, adding, workers))
        done += size
        for name, tally in tallies.items():
            parts[name].extend(tally.lines())
    return {name: LineSurvey(lines, min(len(seen[name]), 2)) for name, lines in parts.items()}


def _cells(blocks: range, corner: int, cell: int) -> range:
    """The first block of each cell that the blocks touch."""
    first = blocks.start - (blocks.start - corner) % cell
    return range(first, blocks.stop + (first - blocks.stop) % cell, cell)


@dataclass(frozen=True)
class _Cut:
    """A patch's extent on one axis: its own samples, and those with the apron that it reads besides."""

    core: range
    whole: range

    @property
    def inner(self) -> slice:
        return slice(self.core.start - self.whole.start, self.core.stop - self.whole.start)

    def owns(self, places: Numbers) -> Mask:
        return (self.core.start <= places) & (places < self.core.stop)


@dataclass(frozen=True)
class _Samples:
    """A site's samples on one axis, and how many more the data has before and after them."""

    blocks: range
    before: int
    after: int

    @classmethod
    def of(cls, site: ScanSite, axis: Axis, corner: int, cell: int) -> "_Samples":
        blocks, whole = _cells(span(site.area, axis), corner, cell), span(site.whole, axis)
        spare = blocks.start - whole.start, whole.stop - blocks.stop
        return cls(blocks, *(min(max(each // cell, 0), _APRON) for each in spare))

    def block(self, index: int) -> int:
        return self.blocks.start + index * self.blocks.step

    def blocks_of(self, indexes: range) -> range:
        return range(self.block(indexes.start), self.block(indexes.stop), self.blocks.step)

    def cores(self, longest: int) -> list[range]:
        """Equal parts, so that no patch is a sliver. Each starts a whole number of segments in."""
        count = len(self.blocks)
        parts = -(-count // longest)
        starts = [count * part // parts // SEGMENT * SEGMENT for part in range(parts)]
        return [range(start, stop) for start, stop in pairwise([*starts, count])]

    def cut(self, core: range, data: range) -> _Cut:
        """The part of a core that touches these blocks, with its apron."""
        origin, cell = self.blocks.start, self.blocks.step
        start = max(core.start, (data.start - origin) // cell // SEGMENT * SEGMENT)
        stop = min(core.stop, -((origin - data.stop) // cell))
        first, last = -self.before // SEGMENT * SEGMENT, len(self.blocks) + self.after
        return _Cut(range(start, stop), range(max(start - _APRON, first), min(stop + _APRON, last)))


def _patches(site: ScanSite, frame: Mapping[Axis, _Samples]) -> list[tuple[_Cut, _Cut]]:
    """The rows and columns of each patch that has data, found without visiting those that have none."""
    is_thin = 2 * block_count(site.held) < block_count([site.area])
    is_strip = min(len(samples.blocks) for samples in frame.values()) <= _PATCH**2 // _STRIP_PATCH
    longest = _THIN_PATCH if is_thin else _STRIP_PATCH if is_strip else _PATCH
    cores = {axis: frame[axis].cores(longest) for axis in AXES}
    starts = {axis: [frame[axis].block(core.start) for core in cores[axis]] for axis in AXES}

    def touched(area: Area, axis: Axis) -> range:
        blocks = span(area, axis)
        return range(bisect_right(starts[axis], blocks.start) - 1, bisect_left(starts[axis], blocks.stop))

    def cut(areas: Sequence[Area], axis: Axis, index: int) -> _Cut:
        return frame[axis].cut(cores[axis][index], span(enclosing(areas), axis))

    held = defaultdict(list)
    for area in site.held:
        for place in product(touched(area, "z"), touched(area, "x")):
            held[place].append(area)
    return [
        (cut(held[row, column], "z", row), cut(held[row, column], "x", column))
        for row, column in sorted(held)
    ]


@dataclass
class _Tally:
    """One layer at one site."""

    site: ScanSite
    frame: Mapping[Axis, _Samples]
    layer: Layer
    seen: set[float]
    """Some of the layer's values: two, as soon as it has two."""
    _patches: list[Mapping[Axis, _Cut]] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._profiles = {axis: np.zeros((ROWS, len(self.frame[axis].blocks))) for axis in self.site.axes}
        self._runs: dict[Axis, list[NDArray[Any]]] = {axis: [np.zeros(0, RUN)] for axis in self.site.axes}
        self._chains: dict[Axis, list[NDArray[Any]]] = {axis: [np.zeros(0, CHAIN)] for axis in self.site.axes}
        # Every boundary between categories would be a chain, and a pack's noise is the engine's own.
        self._has_chains = self.layer.kind is not Kind.CATEGORY and bool(
            self.layer.stored or self.layer.chunking
        )
        self._is_full = len(self.site.held) == 1

    def add(self, samples: NDArray[Any], cuts: Mapping[Axis, _Cut], resolution: float) -> None:
        values = as_numbers(samples)
        core = values[cuts["z"].inner, cuts["x"].inner]
        known = np.isfinite(core)
        self._is_full &= bool(known.all())
        if not known.any():
            return
        if len(self.seen) < 2:
            some = core if self._is_full else core[known]
            self.seen.update((float(some.min()), float(some.max())))
        self._patches.append(cuts)
        patch = ScanPatch(
            values,
            self.layer.kind is Kind.CATEGORY,
            resolution,
            {axis: cut.inner for axis, cut in cuts.items()},
        )
        for axis, total in self._profiles.items():
            across, along = cuts[axis], cuts[other(axis)]
            profile, runs = patch.across(axis)
            total[:, across.core.start : across.core.stop] += profile[:, across.inner]
            self._chains[axis].append(
                chains := patch.chains(axis) if self._has_chains else np.zeros(0, CHAIN)
            )
            for table in (runs, chains):
                table["line"] += across.whole.start
                table["start"] += along.whole.start
                table["stop"] += along.whole.start
            self._runs[axis].append(
                runs[across.owns(runs["line"]) & along.owns((runs["start"] + runs["stop"]) / 2)]
            )

    def lines(self) -> Iterator[Lines]:
        for axis, profile in self._profiles.items():
            across, along = self.frame[axis], self.frame[other(axis)].blocks
            first, stop = 1 + max(RIM - across.before, 0), len(across.blocks) - max(RIM - across.after, 0)
            profile[:, :first] = profile[:, max(stop, 0) :] = 0
            if across.after < RIM < stop:  # a line's bend takes in the next step, which may be onto a frame
                profile[BEND, stop - 1] = profile[LIVE, stop - 1] / 2
            runs = np.concatenate(self._runs[axis])
            runs = runs[(first <= runs["line"]) & (runs["line"] < stop)]
            runs["start"], runs["stop"] = runs["start"].clip(min=0), runs["stop"].clip(max=len(along))
            patches = [(cuts[axis].core, cuts[other(axis)].core) for cuts in self._patches]
            chains = np.concatenate(self._chains[axis])
            yield Lines(self.site, axis, across.blocks, along, profile, runs, chains, patches, self._is_full)
