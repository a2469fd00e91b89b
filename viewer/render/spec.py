"""A world and the styles that it is drawn in: all that a tile's pixels depend on."""

from copy import copy
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from hashlib import blake2b

from viewer.analysis.coverage import Condition, parse_condition
from viewer.core.layer import Layer
from viewer.core.problems import InputError
from viewer.core.world import World
from viewer.render.state import OVER_CLAY, ViewState
from viewer.render.style import Mode, Style
from viewer.render.view_kinds import FACTORS, Light, ViewKind, clamped

BACKGROUND = 0xFF1B1F26
CLAY = 0xFFB0ABA3
OUTLINE = 0xFF19F0FF
FAULT = 0xFFFF00C8
GRADIENT_COLORMAP = "magma"
CURVATURE_COLORMAP = "below and above"


class RenderSpec:
    """A world and the visible styles of a view: all that a tile's pixels depend on.

    It is immutable, and specs with equal keys draw equal pixels.
    """

    def __init__(self, world: World, state: ViewState) -> None:
        self.world, self._state = world, state
        shown = [style for style in state.styles if style.visible and style.layer in world.layers]
        light = _light(state)
        shading = [style for style in shown if style.mode is Mode.SHADE]
        if state.kind is ViewKind.TERRAIN and not shading and (name := state.relief_layer(world)):
            shown += (shading := [Style(name, Mode.SHADE)])
        self.relief = _at_scale(shading[-1], world, state.camera.scale) if light and shading else None
        """The shading that the movable light takes over. The compositor leaves it out."""
        self.light = light if self.relief else None
        if self.light and self.light.clay:
            shown = [style for style in shown if style.mode in OVER_CLAY]
        self.on_clay = bool(self.relief) or (state.kind is ViewKind.PANES and bool(shown))
        """Whether clay shows where the layers are transparent."""
        self.styles = tuple(_at_scale(style, world, state.camera.scale) for style in shown)
        self.highlighted = state.highlighted
        self.outline = _outline(world, state.outline)
        outlined = [world.layers[name] for name in self.outline.layers] if self.outline else []
        marked = (self.highlighted, self.outline, [layer.digest for layer in outlined])
        names = (name for style in self.styles for name in (style.layer, *world.layers[style.layer].channels))
        self.layers = tuple(world.layers[name] for name in dict.fromkeys(names))
        self.chunk = max((layer.chunking.chunk for layer in self.layers if layer.chunking), default=0)
        """The side of a chunk, if a layer is slow to make and so is drawn gradually. Otherwise 0."""
        self.uses_y = any(layer.uses_y for layer in (*self.layers, *outlined))
        self.y = state.y if self.uses_y else None
        self._chosen = (shown, self.y, marked, self.on_clay)
        # Faults are drawn only within the bounds, and a stored layer's shading may be measured over them.
        place = (world.bounds, [layer.stored for layer in self.layers])
        content = (self.styles, list(map(_drawn_from, self.layers)), self.y, marked, place)
        self._colors_key = blake2b(
            ascii((content, self.relief, self.on_clay)).encode(), digest_size=16
        ).digest()
        self.key = self._colors_key + (repr(self.light).encode() if self.light else b"")

    @property
    def unlit(self) -> "RenderSpec":
        """The same colours and heights before they are lit. Moving the light leaves its key as it is."""
        return self._without_light if self.light else self

    @cached_property
    def _without_light(self) -> "RenderSpec":
        unlit = copy(self)
        unlit.light, unlit.key = None, self._colors_key
        return unlit

    @cached_property
    def shading_alone(self) -> "RenderSpec | None":
        """The shaded heights on clay, if they can be shown well before a slow layer is."""
        layers = self.world.layers
        shading = tuple(
            each for each in self.styles if each.mode is Mode.SHADE and not layers[each.layer].slow
        )
        if not (shading and any(layer.slow for layer in self.layers)):
            return None
        return RenderSpec(self.world, replace(self._state, styles=shading, light=None, kind=ViewKind.PANES))

    def shows_same(self, other: "RenderSpec") -> bool:
        """Whether both draw the same layers, though in another light, or with coarser ones from afar."""
        return self._colors_key == other._colors_key or (
            self.world is other.world and self._chosen == other._chosen
        )

    @property
    def top_layer(self) -> str:
        """The topmost layer in colour, which is what the map is mostly about. Empty if there is none."""
        return next((style.layer for style in reversed(self.styles) if style.mode is Mode.COLOR), "")


def _light(state: ViewState) -> Light | None:
    """Return a view's light. A terrain always has one, and its shading steepens with its heights."""
    if state.kind is not ViewKind.TERRAIN:
        return state.light
    light = state.light or Light()
    return replace(light, strength=clamped(light.strength * state.orbit.exaggeration, FACTORS))


def _outline(world: World, text: str) -> Condition | None:
    """Read a view's outline. The other side of a comparison may lack its layers, and then has none."""
    try:
        return parse_condition(text, world) if text else None
    except InputError:
        return None


def _drawn_from(layer: Layer) -> tuple[object, ...]:
    """All of a layer that its pixels depend on. The digest stands for its values and for where they lie."""
    colors = (layer.categories, layer.category_colors, layer.channels, layer.picture)
    return layer.name, layer.digest, layer.kind, layer.cell, layer.has_gaps, layer.cutoffs, colors


def _at_scale(style: Style, world: World, scale: Fraction) -> Style:
    coarser = world.layers.get(world.layers[style.layer].lod_layer)
    return replace(style, layer=coarser.name) if coarser and scale >= coarser.cell else style
