"""What undoes a tile's fault exactly: a turn of the whole tile, and new levels for each channel."""

import math
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


class Side(IntEnum):
    """A side of a tile. The lowest bit tells opposite sides apart, and the next one the axes."""

    WEST = 0
    EAST = 1
    NORTH = 2
    SOUTH = 3

    @property
    def opposite(self) -> "Side":
        return Side(self ^ 1)

    def facing(self, values: NDArray[Any]) -> NDArray[Any]:
        """View a tile's [z, x, ...] as [depth from this side, along it, ...]."""
        return (values.swapaxes(0, 1) if self < Side.NORTH else values)[:: -1 if self & 1 else 1]


class Turn(NamedTuple):
    """One of the eight ways to lay a square down: perhaps transposed, and then perhaps flipped."""

    transposed: bool = False
    flip_x: bool = False
    flip_z: bool = False

    def apply(self, values: NDArray[Any]) -> NDArray[Any]:
        """View [z, x, ...] turned."""
        values = values.swapaxes(0, 1) if self.transposed else values
        return values[:: -1 if self.flip_z else 1, :: -1 if self.flip_x else 1]

    def source(self, side: Side) -> tuple[Side, bool]:
        """Which side of the unturned tile comes to lie here, and whether it runs backwards."""
        across, along = (self.flip_x, self.flip_z) if side < Side.NORTH else (self.flip_z, self.flip_x)
        return Side(side ^ across ^ 2 * self.transposed), along


UNTURNED = Turn()
TURNS = sorted((Turn(*flags) for flags in product((False, True), repeat=3)), key=sum)
"""The simplest come first."""


class Levels(NamedTuple):
    """One channel's right value is its stored one × gain + offset. A gain of -1 flips the channel."""

    gain: float = 1.0
    offset: float = 0.0
    kept: float = math.nan
    """A value that is right as it is, such as a sea that was cut off at 0."""

    @property
    def is_flip(self) -> bool:
        return self.gain < 0

    @property
    def is_rescale(self) -> bool:
        return self.gain > 0 and (self.gain, self.offset) != (1, 0)

    def apply(self, values: Floats) -> Floats:
        return np.where(values == self.kept, values, values * self.gain + self.offset)


SAME = Levels()


@dataclass(frozen=True)
class Correction:
    """The inverse of one tile's fault."""

    turn: Turn
    levels: tuple[Levels, ...]
    """By channel."""

    @property
    def complexity(self) -> int:
        """How many separate mistakes it assumes."""
        flips, rescales = (
            any(each.is_flip for each in self.levels),
            any(each.is_rescale for each in self.levels),
        )
        return (self.turn != UNTURNED) + flips + rescales

    def with_levels(self, channel: int, levels: Levels) -> "Correction":
        return replace(self, levels=(*self.levels[:channel], levels, *self.levels[channel + 1 :]))
