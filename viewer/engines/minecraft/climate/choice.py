"""How a climate point becomes a biome. One list is the game's way; regions are another."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import numpy as np

from viewer.compute.graph import Node, apply
from viewer.compute.jit.ops import Op
from viewer.compute.look_up import look_up
from viewer.core.layer import Layer, Rgb
from viewer.engines.minecraft.climate.box_tree import squared_distance, winner
from viewer.engines.minecraft.climate.model import SCALE, ParameterList

# Moves a point off every face, and off the middle of every gap. Depth stays, since most boxes are flat in it.
_NUDGES = (1 / 32, 3 / 32, 5 / 32, 7 / 32, 0, 11 / 32)


class BiomeNodes(NamedTuple):
    """The graphs of a cell's biome, and of how clearly it wins."""

    biome: Node
    """An index into the biome ids of the whole choice."""
    tied: Node
    margin: Node
    contested: Node
    """Tied within an overlap, and not just on a shared face."""


def outcome_in(parameters: ParameterList, point: Sequence[Node], biome_ids: Sequence[str]) -> BiomeNodes:
    """The graphs of a search in one list. `biome_ids` holds at least the list's own."""
    numbers = {biome: number for number, biome in enumerate(biome_ids)}
    shared = np.array([numbers[biome] for biome in parameters.biome_ids])
    own = np.repeat(parameters.biomes[np.argsort(parameters.ranks)], 2)
    found = winner(parameters, point)
    nearest, next_nearest = (
        squared_distance(parameters, point),
        squared_distance(parameters, point, look_up(own, found)),
    )
    return BiomeNodes(
        biome=look_up(shared[own], found),
        tied=_is_odd(found),
        margin=(apply(Op.SQRT, next_nearest) - apply(Op.SQRT, nearest)) / SCALE,
        contested=_is_odd(
            winner(parameters, [value + nudge for value, nudge in zip(point, _NUDGES, strict=True)])
        ),
    )


def _is_odd(number: Node) -> Node:
    return number - apply(Op.FLOOR, number * 0.5) * 2


class BiomeSource(Protocol):
    """What turns a climate point into a biome."""

    @property
    def parameters(self) -> ParameterList:
        """The list that stands for the world."""

    @property
    def digest(self) -> bytes: ...

    @property
    def biome_ids(self) -> tuple[str, ...]: ...

    @property
    def colors(self) -> Mapping[str, Rgb]:
        """In place of the usual ones."""

    def outcome(self, point: Sequence[Node]) -> BiomeNodes: ...

    def layers(self) -> Sequence[tuple[Layer, Node]]:
        """Any that it adds to the world. Their digests are filled in later."""


@dataclass(frozen=True)
class OneList:
    """The game's own biome source: the nearest box of one list wins everywhere."""

    parameters: ParameterList
    colors: Mapping[str, Rgb] = field(default_factory=dict)

    @property
    def digest(self) -> bytes:
        return self.parameters.digest

    @property
    def biome_ids(self) -> tuple[str, ...]:
        return self.parameters.biome_ids

    def outcome(self, point: Sequence[Node]) -> BiomeNodes:
        return outcome_in(self.parameters, point, self.biome_ids)

    def layers(self) -> Sequence[tuple[Layer, Node]]:
        return ()
