"""The arguments of `render` that choose the kind of view, and its light."""

import math
from dataclasses import replace
from typing import Annotated, Any, TypeVar

from typer import Option

from viewer.core.parsing import parse_seed
from viewer.core.problems import InputError
from viewer.core.world import World
from viewer.render.border_sheet import plan_sheet
from viewer.render.panes import pane_content, pane_styles
from viewer.render.state import ViewState
from viewer.render.view_kinds import (
    ELEVATIONS,
    FACTORS,
    MAX_PANES,
    TILTS,
    Light,
    Orbit,
    PaneContent,
    Panes,
    ViewKind,
)

Settings = TypeVar("Settings", Light, Orbit)
Angles = tuple[float, float] | None


def _option(flag: str, metavar: str | None, help: str) -> Any:
    return Option(flag, metavar=metavar, help=help, rich_help_panel="Light, panes and 3D")


LightAngles = Annotated[
    Angles,
    _option(
        "--light",
        "AZIMUTH ELEVATION",
        "Place the sun, in degrees: clockwise from north, and above the horizon (1 to 90).",
    ),
]
Relief = Annotated[float | None, _option("--relief", "FACTOR", "Scale the shading, by 0.1 to 20.")]
Shadows = Annotated[
    bool | None, _option("--shadows/--no-shadows", None, "Whether the light casts shadows. Default: yes.")
]
Clay = Annotated[bool | None, _option("--clay/--no-clay", None, "Light the ground in one plain colour.")]
InPanes = Annotated[
    bool, _option("--panes", None, "Draw the layers side by side. Default: the terrain and five masks.")
]
Borders = Annotated[bool, _option("--borders", None, "Draw close-ups of places where grid lines cross.")]
PaneSeeds = Annotated[list[str] | None, _option("--pane-seed", "SEED", "Add a pane that shows this seed.")]
OrbitAngles = Annotated[
    Angles,
    _option(
        "--3d", "TURN TILT", "Draw in 3D, looking this many degrees clockwise from north, and down (5 to 90)."
    ),
]
Exaggeration = Annotated[
    float | None, _option("--exaggeration", "FACTOR", "Scale the heights in 3D, by 0.1 to 20.")
]


def with_kind(
    state: ViewState, panes: bool, seeds: list[str] | None, angles: Angles, exaggeration: float | None
) -> ViewState:
    """Apply the flags for panes and for 3D. Whatever they leave unsaid is as it was."""
    if angles and (panes or seeds):
        raise InputError("give --panes or --3d, not both")
    if seeds:
        if len(seeds) >= MAX_PANES or state.comparison:
            raise InputError(f"--pane-seed may be given {MAX_PANES - 1} times, and not in a comparison")
        return replace(
            state, kind=ViewKind.PANES, panes=Panes(PaneContent.SEEDS, tuple(map(parse_seed, seeds)))
        )
    if panes and state.kind is not ViewKind.PANES:
        content = PaneContent.COMPARISON if state.comparison else PaneContent.LAYERS
        state = replace(state, kind=ViewKind.PANES, panes=Panes(content))
    if angles:
        turn, tilt = _bearing(angles[0], "--3d"), _within(angles[1], TILTS, "the tilt of --3d")
        state = replace(state, kind=ViewKind.TERRAIN, orbit=_changed(state.orbit, turn=turn, tilt=tilt))
    if exaggeration is not None and state.kind is not ViewKind.TERRAIN:
        raise InputError("--exaggeration needs --3d; on a map, --relief makes the relief stronger")
    exaggeration = _within(exaggeration, FACTORS, "--exaggeration")
    return replace(state, orbit=_changed(state.orbit, exaggeration=exaggeration))


def as_border_sheet(world: World, state: ViewState) -> ViewState:
    if not plan_sheet(world, state):
        raise InputError("no border of a grid lies within it; name one with --grid", world.name)
    return replace(state, kind=ViewKind.BORDERS)


def with_lighting(
    state: ViewState, angles: Angles, relief: float | None, shadows: bool | None, clay: bool | None
) -> ViewState:
    """Apply the flags for the light. Any of them switches it on."""
    if (angles, relief, shadows, clay) == (None,) * 4:
        return state
    light = _changed(
        state.light or Light(),
        azimuth=angles and _bearing(angles[0], "--light"),
        elevation=angles and _within(angles[1], ELEVATIONS, "the elevation of --light"),
        strength=_within(relief, FACTORS, "--relief"),
        shadows=shadows,
        clay=clay,
    )
    return replace(state, light=light)


def require_panes(world: World, state: ViewState) -> None:
    """Raise an `InputError` unless the view has the panes that were asked for."""
    if state.panes.content is PaneContent.SEEDS and world.seed is None:
        raise InputError("has no seed, so --pane-seed does not apply", world.name)
    count = len(pane_styles(world, state))
    if pane_content(world, state) is PaneContent.LAYERS and not 2 <= count <= MAX_PANES:
        raise InputError(f"--panes needs from 2 to {MAX_PANES} layers, not {count}; give --layer for each")


def _changed(settings: Settings, **given: Any) -> Settings:
    return replace(settings, **{name: value for name, value in given.items() if value is not None})


def _bearing(degrees: float, flag: str) -> float:
    if not math.isfinite(degrees):
        raise InputError(f"{flag} needs angles in degrees, not {degrees}")
    return degrees % 360


def _within(value: float | None, limits: tuple[float, float], what: str) -> float | None:
    if value is not None and not limits[0] <= value <= limits[1]:
        raise InputError(f"{what} must be from {limits[0]:g} to {limits[1]:g}, not {value:g}")
    return value
