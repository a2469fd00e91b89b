"""What the legend says, as plain values."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from viewer.core.formatting import value_text
from viewer.core.layer import Kind, Layer
from viewer.render.colormaps import ramp
from viewer.render.spec import CURVATURE_COLORMAP, GRADIENT_COLORMAP, RenderSpec
from viewer.render.style import Mode, Style


class Swatch(NamedTuple):
    """One colour of the legend, with its name."""

    color: str
    text: str
    weight: int = 0
    """If the list must be cut, the heaviest stay."""


@dataclass(frozen=True)
class LegendEntry:
    """What the legend says about one layer: a colour ramp with its ends, or a list of swatches."""

    title: str
    ramp: NDArray[np.uint32] | None = None
    ends: tuple[str, str] = ("", "")
    cutoffs: tuple[float, ...] = ()
    """Where on the ramp, from 0 to 1."""
    swatches: tuple[Swatch, ...] = ()
    note: str = ""


def layer_entries(spec: RenderSpec, categories: Mapping[str, Counter[int]]) -> list[LegendEntry]:
    """List the legend's entries, top layer first. Only the categories in the view are named."""
    return [
        _entry(spec.world.layers[style.layer], style, _listed(spec, style.layer, categories))
        for style in reversed(spec.styles)
        if style.mode is not Mode.SHADE or len(spec.styles) == 1
    ]


def _listed(spec: RenderSpec, name: str, categories: Mapping[str, Counter[int]]) -> Counter[int]:
    known = spec.world.layers[name].categories
    highlighted = Counter(known.index(each) for each in spec.highlighted if each in known)
    return highlighted or categories.get(name, Counter())


def _entry(layer: Layer, style: Style, present: Counter[int]) -> LegendEntry:
    if layer.kind is Kind.CATEGORY:
        if style.mode is not Mode.COLOR:
            return LegendEntry(f"{layer.name} borders")
        titles = layer.category_labels
        swatches = (
            Swatch("#" + bytes(layer.category_colors[index]).hex(), titles[index], present[index])
            for index in sorted(present)
            if index < len(titles)
        )
        return LegendEntry(style.title, swatches=tuple(swatches))
    if style.mode is Mode.CONTOURS:
        return LegendEntry(f"{style.title}, every {value_text(style.interval)}")
    if style.mode is Mode.GRADIENT:
        return LegendEntry(style.title, ramp(GRADIENT_COLORMAP), ("flat", "steep"))
    if style.mode is Mode.CURVATURE:
        return LegendEntry(style.title, ramp(CURVATURE_COLORMAP), ("hollow", "crest"))
    if style.mode is Mode.SHADE or layer.channels:
        return LegendEntry(style.title)
    edges = layer.cutoff_edges if style.cutoffs else ()
    return LegendEntry(
        style.title,
        ramp(style.colormap, style.fade_in),
        (value_text(style.low), value_text(style.high)),
        tuple(
            (edge - style.low) / (style.high - style.low) for edge in edges if style.low <= edge <= style.high
        ),
        note=f"outline at {', '.join(map(value_text, edges))}" if edges else "",
    )
