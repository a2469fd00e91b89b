"""Worlds whose files can be changed in memory: by turning a knob, or by typing."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple, Self

from viewer.core.problems import InputError
from viewer.core.world import World


class KnobKind(StrEnum):
    FORMULA = "formula"  # a number in a script
    NOISE = "noise"  # a scale of a noise
    CUTOFF = "cut-off"  # a pass's condition
    WEIGHT = "weight"
    RULE = "rule"  # a biome's selection rule or sharpness
    TERRAIN = "terrain"


class Spot(NamedTuple):
    """The characters that spell a knob's number in one file."""

    file: str
    line: int
    start: int
    stop: int


@dataclass(frozen=True)
class Knob:
    id: str
    """Short enough to type, and the same after any knob is turned or a comment is added."""
    title: str
    group: str
    kind: KnobKind
    value: float
    low: float
    high: float
    """A useful range for a slider, within what the engine accepts."""
    whole: bool
    spots: tuple[Spot, ...]
    layers: frozenset[str]
    """The layers that it may change."""
    shapes_climate: bool = False
    """Whether it is part of a noise or formula that the climate itself, or several masks, are made of."""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class EditableWorld(World):
    folder: Path
    texts: Mapping[str, str]
    """What it was read from, edits included, by path within the folder."""

    @abstractmethod
    def knobs(self) -> Mapping[str, Knob]:
        """By id, in reading order. Slow the first time: call from a worker."""

    @abstractmethod
    def turned(self, values: Mapping[str, float]) -> dict[str, str]:
        """The new texts of the files that change when these knobs get these values."""

    @abstractmethod
    def edited(self, texts: Mapping[str, str]) -> Self:
        """This world with some of its texts replaced. Nothing is written."""


def with_knobs(world: World, values: Mapping[str, float]) -> World:
    if not values:
        return world
    if not isinstance(world, EditableWorld):
        raise InputError("has no knobs", world.name)
    return world.edited(world.turned(values))
