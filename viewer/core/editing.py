"""Worlds whose files can be changed in memory: by turning a knob, or by typing."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import ClassVar, NamedTuple

from viewer.core.explanation import Explanation
from viewer.core.problems import InputError, Problem
from viewer.core.world import World

EDITED = "edited"
"""In the `variant` of a world that is not as its files are, so that no picture passes for theirs."""


class KnobKind(StrEnum):
    """What a knob's number controls."""

    FORMULA = "formula"  # a number in a script
    NOISE = "noise"  # a scale of a noise
    CUTOFF = "cut-off"  # a pass's condition
    WEIGHT = "weight"
    RULE = "rule"  # a biome's selection rule or sharpness
    TERRAIN = "terrain"


class KnobLocation(NamedTuple):
    """The characters that spell a knob's number in one file."""

    file: str
    line: int
    start: int
    stop: int


@dataclass(frozen=True)
class Knob:
    """A number in a world's files that a slider can change."""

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
    """Whether a slider should step by 1."""
    spots: tuple[KnobLocation, ...]
    """The spot of a default that its file omits is empty."""
    layers: frozenset[str]
    """The layers that it may change."""
    shapes_climate: bool = False
    """Whether it is part of a noise or formula that temperature, rainfall or mountains are made of."""
    logarithmic: bool = False
    """Whether equal ratios, not equal steps, feel alike. If so, `low` is above 0."""


@dataclass(frozen=True)
class Conversion:
    """An edit that makes a world's ignored biome weights act."""

    weights: tuple[float, ...]
    """The weights in the file, in the order of the biome layer's categories."""
    with_weights: Callable[[Sequence[float]], Mapping[str, str]]
    """Gives the edited files for any such weights, ready for `EditableWorld.edited`."""
    explanation: str
    possible: bool = True
    """If it is not, `explanation` says why, and `with_weights` edits nothing."""

    @property
    def texts(self) -> Mapping[str, str]:
        """The edited files, with the weights left as they are."""
        return self.with_weights(self.weights)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class EditableWorld(World):
    """A world whose files can be changed in memory, which gives a new world."""

    texts: Mapping[str, str]
    """What it was read from, edits included, by path within its pack."""
    saves_overlay: ClassVar[bool] = False
    """Whether edits that are saved elsewhere become a pack to lie over it, and not a copy of it."""

    @abstractmethod
    def knobs(self) -> Mapping[str, Knob]:
        """Return the knobs by id, in reading order. It is slow the first time: call from a worker."""

    @abstractmethod
    def turned(self, values: Mapping[str, float]) -> dict[str, str]:
        """The new texts of the files that change when these knobs get these values.

        Values are rounded to six digits. Raises `InputError` for an unknown id or a value the engine refuses.
        """

    @abstractmethod
    def edited(self, texts: Mapping[str, str]) -> "EditableWorld":
        """This world with some of its texts replaced. Nothing is written."""

    @abstractmethod
    def explain(self, layer: str, x: int, z: int, y: int | None = None) -> Explanation:
        """Why the layer has its value at this block. Call from a worker."""

    def overlay_files(self) -> dict[str, str]:
        """The files that turn its edits into a pack to lie over it, if it `saves_overlay`."""
        return {}

    def idle_parameters(self) -> list[Problem]:
        """Warnings about what is set in its files but ignored by the engine."""
        return []

    def weight_conversion(self) -> Conversion | None:
        """An edit that makes ignored biome weights act, if there are any."""
        return None


def with_knobs(world: World, values: Mapping[str, float]) -> World:
    if not values:
        return world
    if not isinstance(world, EditableWorld):
        raise InputError("has no knobs", world.name)
    return world.edited(world.turned(values))


def knob_changes(before: EditableWorld, after: EditableWorld) -> dict[str, float]:
    """The values in `after` of the knobs that both have, where they differ."""
    if before.texts == after.texts:
        return {}
    old = before.knobs()
    return {
        name: knob.value
        for name, knob in after.knobs().items()
        if name in old and knob.value != old[name].value
    }


def differs_only_by_knobs(before: EditableWorld, after: EditableWorld) -> bool:
    """Whether turning `before` by the `knob_changes` gives exactly the texts of `after`."""
    changes = knob_changes(before, after)
    try:
        return {**before.texts, **(before.turned(changes) if changes else {})} == after.texts
    except InputError:
        return False
