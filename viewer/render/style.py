"""How one layer is drawn, and how it is drawn until the artist says otherwise."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated

from pydantic import Field

from viewer.core.formatting import round_step
from viewer.core.layer import Kind, Layer, Role
from viewer.core.stored import Finite
from viewer.render.colormaps import COLORMAPS, MASK_COLORMAPS

_OVER_OTHERS = 0.85  # the opacity of colours that are laid over other colours
_ROLE_COLORMAPS = {
    Role.TEMPERATURE: "cold to hot",
    Role.RAINFALL: "dry to wet",
    Role.DESERT: "amber",
    Role.BADLANDS: "rose",
    Role.MOUNTAINS: "indigo",
}


class Mode(StrEnum):
    """What a style draws of its layer: the values as colours, or something derived from them."""

    COLOR = "colour"
    SHADE = "shading"
    CONTOURS = "contours"
    GRADIENT = "gradient"
    CURVATURE = "curvature"


@dataclass(frozen=True)
class Style:
    """How one layer is drawn, as an entry of a view's stack.

    A layer can have several, such as its colours and its contours.
    """

    layer: str
    mode: Mode = Mode.COLOR
    visible: bool = True
    opacity: Annotated[float, Field(ge=0, le=1)] = 1.0
    colormap: str = "viridis"
    low: Finite = 0.0
    high: Finite = 1.0
    fade_in: bool = False
    """Transparent at the low end of the range."""
    cutoffs: bool = False
    """Outline where the layer crosses the cut-offs of its passes."""
    interval: Annotated[Finite, Field(gt=0)] = 0.1
    """The difference in value from one contour to the next."""
    mutes_ground: bool = False
    """Whether the ground beneath is greyed, so that this mask stands out."""

    def __post_init__(self) -> None:
        if self.colormap not in COLORMAPS:
            raise ValueError(f"there is no colour map {self.colormap!r}")
        if self.low >= self.high:
            raise ValueError("the range must run from a lower value to a higher one")

    @property
    def z_order(self) -> int:
        """Its usual place in the stack: solid colours lowest, then masks, then all that is derived."""
        return int(self.fade_in) if self.mode is Mode.COLOR else 2

    @property
    def covers(self) -> bool:
        """Whether it hides what lies beneath it, wherever its layer has values."""
        is_solid = (
            not self.fade_in if self.mode is Mode.COLOR else self.mode in (Mode.GRADIENT, Mode.CURVATURE)
        )
        return self.visible and is_solid and self.opacity >= _OVER_OTHERS

    def label(self, layer: Layer) -> str:
        """Return its name for people, such as "Height shading"."""
        return layer.label if self.mode is Mode.COLOR else f"{layer.label} {self.mode}"

    @property
    def title(self) -> str:
        return self.layer if self.mode is Mode.COLOR else f"{self.layer} {self.mode}"


def modes_for(layer: Layer) -> tuple[Mode, ...]:
    """List the modes that a layer can be drawn in. Categories have no heights to shade."""
    return tuple(mode for mode in Mode if mode is not Mode.SHADE or layer.kind is not Kind.CATEGORY)


def muted_ground(
    styles: Sequence[Style], layers: Mapping[str, Layer], highlighted: Sequence[str]
) -> Style | None:
    """Return the lowest of the visible styles, if it shows the ground and a mask above has it greyed."""
    if not any(style.mutes_ground and style.fade_in and style.opacity for style in styles[1:]):
        return None
    ground, layer = styles[0], layers[styles[0].layer]
    is_ground = layer.kind in (Kind.CATEGORY, Kind.HEIGHT) or bool(layer.channels)
    is_pointed_at = any(each in layer.categories for each in highlighted)
    return ground if ground.mode is Mode.COLOR and is_ground and not is_pointed_at else None


def default_style(
    layer: Layer,
    mode: Mode,
    value_range: tuple[float, float] | None,
    roles: Mapping[Role, str],
    below: Sequence[Style],
) -> Style:
    """Return a style that suits the layer, and that can be told from the ones `below` it."""
    low, high = value_range or (0.0, 1.0)
    by_role = next((name for role, name in _ROLE_COLORMAPS.items() if roles.get(role) == layer.name), None)
    is_mask = by_role in MASK_COLORMAPS or (layer.kind is Kind.MASK and by_role is None)
    if by_role:
        colormap = by_role
    elif is_mask:
        colormap = min(MASK_COLORMAPS, key=[style.colormap for style in below].count)
    elif layer.kind is Kind.HEIGHT:
        colormap = "land"
    else:
        colormap = "below and above" if low == -high else "viridis"
    colored = {style.layer for style in below if style.visible and style.mode is Mode.COLOR}
    covers = mode is Mode.COLOR and bool(colored - {layer.backdrop})
    return Style(
        layer.name,
        mode,
        opacity=_OVER_OTHERS if covers and not layer.picture else 1.0,
        colormap=colormap,
        low=low,
        high=high,
        fade_in=is_mask,
        cutoffs=is_mask and bool(layer.cutoffs),
        interval=round_step(high / 10 - low / 10),
        mutes_ground=is_mask and mode is Mode.COLOR,
    )
