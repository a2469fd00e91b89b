"""All that decides what the map shows, as one frozen value. It is also what is stored of a view."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import reduce
from typing import Annotated

from pydantic import Field

from viewer.core.grid import GridLevel
from viewer.core.layer import DIFFERENCE_PREFIX, EXPORT_PREFIX, Role
from viewer.core.parsing import parse_grid
from viewer.core.problems import InputError
from viewer.core.stored import ExactInteger, Items
from viewer.core.world import World
from viewer.engines.source import Source
from viewer.render.camera import Camera
from viewer.render.marks import Mark
from viewer.render.style import Mode, Style, default_style, modes_for
from viewer.render.view_kinds import Light, Orbit, Panes, ViewKind

Ranges = dict[str, tuple[float, float]]
AS_SAVED = "as saved"
"""The title of a comparison with the files on disk."""
OVER_CLAY = (Mode.SHADE, Mode.CONTOURS)
"""The modes that have no colours of their own. They stay on clay, and lie over every pane."""


class CompareMode(StrEnum):
    """The way in which two worlds are shown against each other."""

    SWIPE = "swipe"
    BLINK = "blink"
    DIFFERENCE = "difference"


@dataclass(frozen=True)
class Comparison:
    """The settings of a view that compares its world with another."""

    source: Source
    """The world that counts as "before"."""
    title: str
    mode: CompareMode = CompareMode.SWIPE
    split: Annotated[float, Field(ge=0, le=1)] = 0.5
    """The share of the view, from the left, that shows "before". A blink turns it between 0 and 1."""


@dataclass(frozen=True)
class ViewState:
    """All that decides what a view shows: its world, camera, layers, grids and notes."""

    source: Source = field(default_factory=Source)
    camera: Camera = field(default_factory=Camera)
    styles: Items[Style] = ()
    """The stack of layers, bottom first."""
    y: ExactInteger | None = None
    grids: Items[str] = ()
    """The names of the levels that are shown."""
    own_grids: Items[str] = ()
    """The user's own levels, as typed."""
    ticks_only: bool = False
    legend: bool = True
    bindings: Items[tuple[Role, str]] = ()
    """The number keys that the user has given other layers."""
    highlighted: Items[str] = ()
    """Category ids. In a layer that has any of them, the others are dimmed."""
    outline: Annotated[str, Field(max_length=10_000)] = ""
    """A condition, such as a target's, whose places are outlined."""
    comparison: Comparison | None = None
    notes: Items[Mark] = ()
    """What the user has drawn on the map."""
    kind: ViewKind = ViewKind.MAP
    light: Light | None = None
    """Takes over the topmost shading. Without it, a map has the fixed hill shading."""
    panes: Panes = field(default_factory=Panes)
    orbit: Orbit = field(default_factory=Orbit)

    @property
    def is_lit(self) -> bool:
        """Whether it has the movable light, as a 3D view always does."""
        return self.light is not None or self.kind is ViewKind.TERRAIN

    def without_light(self) -> "ViewState":
        return replace(self, light=None, kind=ViewKind.MAP if self.kind is ViewKind.TERRAIN else self.kind)

    def roles(self, world: World) -> dict[Role, str]:
        return {**_map_roles(world), **{role: name for role, name in self.bindings if name in world.layers}}

    def levels(self, world: World) -> list[GridLevel]:
        """List the world's grid levels and the user's own, finest first."""
        own = [parse_grid(text, ()) for text in self.own_grids]
        return sorted(
            {level.name: level for level in (*own, *world.grids)}.values(), key=lambda level: level.pitch_x
        )

    def with_grid(self, world: World, text: str) -> "ViewState":
        """Show a level that is given by its name, or by its pitch and offset."""
        levels = self.levels(world)
        level = parse_grid(text, levels)
        if level not in levels and level.name in [known.name for known in world.grids]:
            raise InputError(f"{world.name} has a grid called {level.name!r} already; choose another name")
        own = self.own_grids if level in levels else (*self.own_grids, text)
        return replace(self, grids=tuple(dict.fromkeys((*self.grids, level.name))), own_grids=own)

    def shows(self, layer: str) -> bool:
        """Whether the layer's colours are on the map."""
        return any(
            style.layer == layer and style.mode is Mode.COLOR and style.visible for style in self.styles
        )

    def with_layer(self, world: World, ranges: Ranges, name: str, mode: Mode = Mode.COLOR) -> "ViewState":
        """Show a layer on top, though under whatever it would hide, with the settings that it had."""
        if mode not in modes_for(world.layer(name)):
            raise InputError(f"{name} holds categories, not numbers, so it has no {mode}")
        others = [style for style in self.styles if (style.layer, style.mode) != (name, mode)]
        earlier = next((style for style in self.styles if style not in others), None)
        style = earlier or default_style(world.layer(name), mode, ranges.get(name), self.roles(world), others)
        place = len(others)
        while place and others[place - 1].z_order > style.z_order and not others[place - 1].covers:
            place -= 1
        others.insert(place, replace(style, visible=True))
        light = replace(self.light, clay=False) if self.light and mode not in OVER_CLAY else self.light
        return replace(self, styles=tuple(others), light=light)

    def with_layers(self, world: World, ranges: Ranges, wanted: Iterable[tuple[str, Mode]]) -> "ViewState":
        return reduce(lambda state, entry: state.with_layer(world, ranges, *entry), wanted, self)

    def relief_layer(self, world: World) -> str:
        """Name the layer whose heights are lit: the topmost shaded one, or else the world's own, if any."""
        shaded = (
            style.layer for style in reversed(self.styles) if style.visible and style.mode is Mode.SHADE
        )
        names = (*shaded, self.roles(world).get(Role.HEIGHT, ""))
        known = (world.layers[name] for name in names if name in world.layers)
        return next((layer.name for layer in known if Mode.SHADE in modes_for(layer)), "")

    def with_relief(self, world: World, name: str) -> "ViewState":
        """Shade one layer and no other. With no name, none is shaded."""
        styles = (replace(each, visible=False) if each.mode is Mode.SHADE else each for each in self.styles)
        state = replace(self, styles=tuple(styles))
        return state.with_layer(world, {}, name, Mode.SHADE) if name else state

    def with_light(self, world: World, light: Light) -> "ViewState":
        """Switch the light on. If no layer is shaded, the heights are, or else the top numeric layer."""
        state = replace(self, light=light)
        shown = [style for style in reversed(self.styles) if style.visible and style.layer in world.layers]
        if any(style.mode is Mode.SHADE for style in shown):
            return state
        numeric = (style.layer for style in shown if Mode.SHADE in modes_for(world.layers[style.layer]))
        return state.with_relief(world, self.relief_layer(world) or next(numeric, ""))

    def without_layer(self, name: str) -> "ViewState":
        """Hide a layer's colours. They are not removed, so that they come back as they were."""
        styles = (
            replace(style, visible=False) if (style.layer, style.mode) == (name, Mode.COLOR) else style
            for style in self.styles
        )
        return replace(self, styles=tuple(styles))


def _map_roles(world: World) -> dict[Role, str]:
    """On the map, a layer gives way to its finer twin, which turns into it again from afar."""
    finer = {layer.lod_layer: name for name, layer in world.layers.items()}
    return {role: finer.get(name, name) for role, name in world.roles.items()}


def first_layers(world: World) -> list[tuple[str, Mode]]:
    """What a world shows at first: its most map-like layer, with hill shading if it has heights."""
    differences = (name for name in world.layers if name.startswith(DIFFERENCE_PREFIX))
    if name := next(differences, None) or next(
        (name for name in world.layers if name.startswith(EXPORT_PREFIX)), None
    ):
        return [(name, Mode.COLOR)]
    best = (_map_roles(world).get(role) for role in (Role.TOP_BLOCK, Role.BIOMES, Role.HEIGHT))
    layers = [(name, Mode.COLOR) for name in (*best, *world.layers) if name][:1]
    if backdrop := layers and world.layers[layers[0][0]].backdrop:
        layers.insert(0, (backdrop, Mode.COLOR))
    if height := world.roles.get(Role.HEIGHT):
        layers.append((height, Mode.SHADE))
    return layers
