"""Areas and grid levels, in exact blocks: x east, z south."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

Axis = Literal["x", "z"]


@dataclass(frozen=True)
class Area:
    """The blocks from (x, z) up to, but without, (x + width, z + height)."""

    x: int
    z: int
    width: int
    height: int

    @staticmethod
    def between(a: tuple[int, int], b: tuple[int, int]) -> "Area":
        """Make the area that has two blocks as opposite corners."""
        return Area(min(a[0], b[0]), min(a[1], b[1]), abs(a[0] - b[0]) + 1, abs(a[1] - b[1]) + 1)

    def contains(self, x: int, z: int) -> bool:
        return 0 <= x - self.x < self.width and 0 <= z - self.z < self.height

    def holds(self, other: "Area") -> bool:
        return self.intersection(other) == other

    def intersection(self, other: "Area") -> "Area | None":
        x, z = max(self.x, other.x), max(self.z, other.z)
        width = min(self.x + self.width, other.x + other.width) - x
        height = min(self.z + self.height, other.z + other.height) - z
        return Area(x, z, width, height) if width > 0 and height > 0 else None


@dataclass(frozen=True)
class GridLevel:
    """One way in which a world is cut up. The border at b lies between the blocks b - 1 and b."""

    name: str
    pitch_x: int
    pitch_z: int
    offset_x: int = 0
    offset_z: int = 0

    @property
    def title(self) -> str:
        """A name that is only a pitch would run into a number beside it."""
        return f"pitch-{self.name}" if self.name[:1].isdigit() else self.name

    def pitch(self, axis: Axis) -> int:
        return self.pitch_x if axis == "x" else self.pitch_z

    def offset(self, axis: Axis) -> int:
        return self.offset_x if axis == "x" else self.offset_z

    def index(self, axis: Axis, block: int) -> int:
        """Which cell of this level holds the block."""
        return (block - self.offset(axis)) // self.pitch(axis)

    def border(self, axis: Axis, index: int) -> int:
        """The first block of a cell."""
        return self.offset(axis) + index * self.pitch(axis)

    def borders(self, axis: Axis, start: int, stop: int) -> range:
        """Every border b with start <= b < stop."""
        return range(self.border(axis, self.index(axis, start - 1) + 1), stop, self.pitch(axis))

    def next_border(self, axis: Axis, block: int, forward: bool) -> int:
        """The nearest border strictly after the block, or strictly before it."""
        return self.border(axis, self.index(axis, block) + 1 if forward else self.index(axis, block - 1))


def address(levels: Sequence[GridLevel], axis: Axis, block: int) -> list[int]:
    """The block's place in its finest cell, then its cell at each level, finest first.

    A cell is counted inside the next coarser one where the two nest, as the engine's own digits are.
    """
    digits = [(block - level.offset(axis)) % level.pitch(axis) for level in levels[:1]]
    for level, outer in zip(levels, [*levels[1:], None], strict=False):
        index = level.index(axis, block)
        if outer and _nests(level, outer, axis):
            index -= level.index(axis, outer.border(axis, outer.index(axis, block)))
        digits.append(index)
    return digits


def _nests(inner: GridLevel, outer: GridLevel, axis: Axis) -> bool:
    pitch = inner.pitch(axis)
    return outer.pitch(axis) % pitch == 0 and (outer.offset(axis) - inner.offset(axis)) % pitch == 0
