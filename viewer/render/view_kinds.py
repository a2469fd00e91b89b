"""The kinds of view, and the settings of each. They are a part of `ViewState`, and so are stored."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated

from pydantic import Field

from viewer.core.stored import ExactInteger, Items

MAX_PANES = 9
ELEVATIONS, TILTS = (1.0, 90.0), (5.0, 90.0)
FACTORS = (0.1, 20.0)
"""The limits of the relief strength and of the height exaggeration."""
RAKING_ELEVATION = 20.0

Bearing = Annotated[float, Field(ge=0, le=360)]
Factor = Annotated[float, Field(ge=FACTORS[0], le=FACTORS[1])]


class ViewKind(StrEnum):
    """What a view is: one map, several side by side, a 3D terrain, or the border sheet."""

    MAP = "map"
    PANES = "panes"
    TERRAIN = "3d"
    BORDERS = "borders"


@dataclass(frozen=True)
class Light:
    """A movable sun that lights the relief, in place of the fixed hill shading. Angles are in degrees."""

    azimuth: Bearing = 315.0
    """Where it shines from, clockwise from north."""
    elevation: Annotated[float, Field(ge=ELEVATIONS[0], le=ELEVATIONS[1])] = 30.0
    strength: Factor = 1.0
    """How steep the relief is made, as a multiple of the steepness that suits the layer at this zoom."""
    shadows: bool = True
    clay: bool = False
    """Whether one neutral colour takes the place of the layers' colours."""

    @property
    def side(self) -> str:
        """The nearest of the four sides that it may shine from."""
        return ("north", "east", "south", "west")[round(self.azimuth / 90) % 4]


class PaneContent(StrEnum):
    """What differs from one pane to the next."""

    LAYERS = "layers"
    SEEDS = "seeds"
    COMPARISON = "before and after"


@dataclass(frozen=True)
class Panes:
    """The settings of the view that shows several maps side by side."""

    content: PaneContent = PaneContent.LAYERS
    seeds: Annotated[Items[ExactInteger], Field(max_length=MAX_PANES - 1)] = ()
    """The seeds that are shown after the world's own."""


@dataclass(frozen=True)
class Orbit:
    """Where the 3D view is seen from, in degrees, and how tall its heights are drawn."""

    turn: Bearing = 30.0
    """The direction in which one looks, clockwise from north."""
    tilt: Annotated[float, Field(ge=TILTS[0], le=TILTS[1])] = 35.0
    """How far one looks down: 90 is straight down."""
    exaggeration: Factor = 1.0
    """A multiple of the height that suits the layer at this zoom."""


def clamped(value: float, limits: tuple[float, float]) -> float:
    return min(max(value, limits[0]), limits[1])
