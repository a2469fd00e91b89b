"""A second, close look at the few borders that turned out faulty."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from viewer.analysis.seams.kernels.layout import Floats
from viewer.analysis.seams.lines import Lines, Numbers
from viewer.analysis.seams.plan import oriented
from viewer.core.grid import Area, Axis
from viewer.core.layer import Kind, Layer
from viewer.core.world import World, is_missing

Shape = Literal["jump", "turn", "groove"]
"""What is measured as the size of a seam."""
REACH = 8
"""Samples on each side of the border in a section."""
AWAY = np.r_[: REACH - 4, REACH + 3 : 2 * REACH - 1]
"""The columns of a section's steps that a fault of the border leaves alone."""
LONGEST = 1024
"""Samples along the border in a section."""
_SPOT = 5  # rows over which a jump must last


class Stretch(NamedTuple):
    """A part of the border just before the block `border`."""

    axis: Axis
    border: int
    along: range

    @classmethod
    def of(cls, lines: Lines, line: int, start: int = 0, stop: int | None = None) -> "Stretch":
        """Without a `stop`, it lies where the line has data, and `start` counts from there."""
        along = lines.stored_along(line) if stop is None else lines.along
        return cls(lines.axis, lines.across[line], along[start:stop][:LONGEST])

    @classmethod
    def whole(cls, lines: Lines, line: int) -> "Stretch":
        """All of the line that has data, however long that is."""
        return cls(lines.axis, lines.across[line], lines.stored_along(line))

    @property
    def area(self) -> Area:
        """The blocks on both sides of it."""
        cell, first = self.along.step, self.along.start
        across = range(self.border - cell, self.border + cell)
        return oriented(self.axis, across, range(first, first + len(self.along) * cell))

    def place(self, row: int) -> tuple[int, int]:
        return (self.border, self.along[row]) if self.axis == "x" else (self.along[row], self.border)


class Spot(NamedTuple):
    """The place where a seam is largest."""

    axis: Axis
    x: int
    z: int
    size: float
    contrast: float


@dataclass(frozen=True)
class Probe:
    """Reads sections across one layer's borders."""

    world: World
    layer: Layer
    y: int | None

    @property
    def categorical(self) -> bool:
        return self.layer.kind is Kind.CATEGORY

    @property
    def is_normal_map(self) -> bool:
        """Whether the layer is a channel of a normal map."""
        return self.world.layers.get(self.layer.parent, self.layer).picture == "normal"

    def section(self, stretch: Stretch, reach: int = REACH) -> Numbers:
        """[along, across], with the border before column `reach`."""
        cell, along = self.layer.cell, stretch.along
        area = oriented(
            stretch.axis,
            range(stretch.border - reach * cell, stretch.border + reach * cell),
            range(along.start, along.start + len(along) * cell),
        )
        name = self.layer.name
        samples = self.world.sample(
            [name], area.x, area.z, area.width // cell, area.height // cell, cell, self.y
        )
        values = as_numbers(samples[name]).astype(float)
        values[np.isinf(values)] = np.nan
        return values if stretch.axis == "x" else values.T

    def difference(self, before: Numbers, after: Numbers) -> Numbers:
        return np.minimum(np.abs(after - before), 1) if self.categorical else after - before

    def steps(self, section: Numbers) -> Numbers:
        """The differences across each line of a section. The border's is column REACH - 1."""
        return self.difference(section[:, :-1], section[:, 1:])

    def usual_jump(self, stretches: Sequence[Stretch]) -> float:
        """The mean difference across the median of these borders."""
        return float(np.median([mean_size(self.steps(self.section(each, reach=1))) for each in stretches]))

    def worst_spot(self, stretches: Sequence[Stretch], shape: Shape = "jump") -> Spot:
        return max((self._worst_of(stretch, shape) for stretch in stretches), key=lambda spot: spot.size)

    def _worst_of(self, stretch: Stretch, shape: Shape) -> Spot:
        steps = self.steps(self.section(stretch))
        # Two lines away, since the next ones may be part of the fault.
        before, across, after = steps[:, REACH - 3], steps[:, REACH - 2 : REACH + 1], steps[:, REACH + 1]
        if self.categorical:
            sizes = across[:, 1]
        elif shape == "turn":
            sizes = np.abs(after - before)
        elif shape == "groove":
            # The lower side of the groove. The highest jump would be where a ridge crosses the border.
            into, out = across[:, 0] - before, across[:, 2] - after
            sizes = np.minimum(np.abs(into), np.abs(out)) * (into * out < 0)
        else:
            sizes = np.abs(across - ((before + after) / 2)[:, None]).max(1)
        lasting = np.lib.stride_tricks.sliding_window_view(np.pad(np.nan_to_num(sizes), _SPOT // 2), _SPOT)
        smoothed = lasting.mean(1) if self.categorical else np.median(lasting, axis=1)
        if not smoothed.any():
            smoothed = np.nan_to_num(sizes)
        best = np.flatnonzero(smoothed == smoothed.max())
        row = int(best[len(best) // 2])
        size = float(smoothed[row])
        usual = mean_size(steps[:, AWAY])
        x, z = stretch.place(row)
        return Spot(stretch.axis, x, z, size, size / max(usual, size * 1e-3) if size else 0.0)


def as_numbers(samples: NDArray[Any]) -> Floats:
    """Convert samples to float32, with NaN for no value in categorical layers too."""
    if samples.dtype.kind != "f":
        numbers = samples.astype(np.float32)
        numbers[is_missing(samples)] = np.nan
        return numbers
    return np.require(samples, np.float32, ["C", "W"])


def mean_size(values: Numbers) -> float:
    """The mean absolute value of the finite numbers, or 0 if there are none."""
    known = np.isfinite(values)
    return float(np.abs(values).sum(where=known)) / max(int(np.count_nonzero(known)), 1)


def rounding_of(values: Numbers) -> float:
    """The difference that float32's rounding can make among such values. It is never quite 0."""
    return 4 * float(np.finfo(np.float32).eps) * mean_size(values) + 1e-300
