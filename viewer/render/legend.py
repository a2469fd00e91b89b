"""What the legend says, as plain values."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from viewer.core.formatting import measure_text, value_text
from viewer.core.layer import Kind, Layer
from viewer.render.colormaps import SPLAT_COLORS, category_palette, muted, pack, ramp
from viewer.render.spec import CURVATURE_COLORMAP, GRADIENT_COLORMAP, OUTLINE, RenderSpec
from viewer.render.style import Mode, Style, muted_ground


class Swatch(NamedTuple):
    """One colour of the legend, with its name."""

    color: str
    text: str


@dataclass(frozen=True)
class LegendEntry:
    """What the legend says about one layer: a colour ramp with its ends, or a list of swatches."""

    title: str
    ramp: NDArray[np.uint32] | None = None
    ends: tuple[str, str] = ("", "")
    cutoffs: tuple[float, ...] = ()
    """Where on the ramp, from 0 to 1."""
    swatches: tuple[Swatch, ...] = ()
    """The most important come first, since a long list is cut."""
    note: str = ""
    is_minor: bool = False
    """Whether a few swatches are enough, as for greyed ground, whose colours are hard to tell apart."""


def layer_entries(spec: RenderSpec, categories: Mapping[str, Counter[int]]) -> list[LegendEntry]:
    """List the layers that can be seen, top first, with the categories that are in the view."""
    layers, entries = spec.world.layers, []
    if spec.outline:
        entries.append(
            LegendEntry("Outlined", swatches=(Swatch(f"#{OUTLINE & 0xFFFFFF:06x}", str(spec.outline)),))
        )
    ground = muted_ground(spec.styles, layers, spec.highlighted)
    for style in _in_sight(spec.styles, layers):
        layer = layers[style.layer]
        if layer.kind is Kind.CATEGORY and style.mode is Mode.COLOR:
            swatches = _swatches(
                layer, categories.get(layer.name, Counter()), spec.highlighted, style is ground
            )
            entries.append(LegendEntry(layer.label, swatches=swatches, is_minor=style is ground))
        elif style.mode is not Mode.SHADE or len(spec.styles) == 1:
            entry = _entry(layer, style)
            entries.append(
                replace(entry, ramp=muted(entry.ramp))
                if style is ground and entry.ramp is not None
                else entry
            )
    return entries


def _in_sight(styles: Sequence[Style], layers: Mapping[str, Layer]) -> Iterator[Style]:
    """Yield the styles from the top down to the first that hides all beneath it."""
    for style in reversed(styles):
        if style.opacity:
            yield style
        if style.covers and not layers[style.layer].has_gaps:
            return


def _swatches(
    layer: Layer, present: Counter[int], highlighted: tuple[str, ...], is_muted: bool
) -> tuple[Swatch, ...]:
    """List the highlighted categories, and then those in view by their area."""
    chosen = [layer.categories.index(each) for each in highlighted if each in layer.categories]
    # Sizes are compared roughly, or near neighbours would change places all through a pan.
    ranked = sorted(present, key=lambda index: (-(present[index] ** 4).bit_length(), index))
    colors, titles = _colors(layer, highlighted, is_muted), layer.category_labels
    return tuple(
        Swatch(colors[at], titles[at]) for at in dict.fromkeys([*chosen, *ranked]) if at < len(titles)
    )


@lru_cache(maxsize=16)
def _colors(layer: Layer, highlighted: tuple[str, ...], is_muted: bool) -> list[str]:
    palette = pack(category_palette(layer, highlighted))
    return [f"#{color & 0xFFFFFF:06x}" for color in (muted(palette) if is_muted else palette).tolist()]


def _entry(layer: Layer, style: Style) -> LegendEntry:
    title = style.label(layer)
    if layer.kind is Kind.CATEGORY:
        return LegendEntry(f"{layer.label} borders")
    if style.mode is Mode.CONTOURS:
        return LegendEntry(f"{title}, every {measure_text(style.interval, layer.unit)}")
    if style.mode is Mode.GRADIENT:
        return LegendEntry(title, ramp(GRADIENT_COLORMAP), ("flat", "steep"))
    if style.mode is Mode.CURVATURE:
        return LegendEntry(title, ramp(CURVATURE_COLORMAP), ("hollow", "crest"))
    if style.mode is Mode.COLOR and layer.picture == "splat":
        materials = zip(SPLAT_COLORS[: len(layer.channels)], ("red", "green", "blue", "alpha"), strict=False)
        return LegendEntry(
            title,
            swatches=tuple(
                Swatch(f"#{bytes(color).hex()}", f"weight in {name}") for color, name in materials
            ),
        )
    if style.mode is Mode.SHADE or layer.channels:
        return LegendEntry(title, note="normal map" * (layer.picture == "normal"))
    edges = layer.cutoff_edges if style.cutoffs else ()
    return LegendEntry(
        title,
        ramp(style.colormap, style.fade_in),
        (measure_text(style.low, layer.unit), measure_text(style.high, layer.unit)),
        tuple(
            (edge - style.low) / (style.high - style.low) for edge in edges if style.low <= edge <= style.high
        ),
        note=f"outline at {', '.join(map(value_text, edges))}" if edges else "",
    )
