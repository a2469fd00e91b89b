"""Small pictures of single layers, for the layer list."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from viewer.core.grid import Area
from viewer.core.layer import Kind, Layer
from viewer.core.world import Samples, World, is_missing
from viewer.render.colormaps import RAMP_SIZE, category_palette, pack, picture_colors, ramp
from viewer.render.kernels import Pixels
from viewer.render.spec import CURVATURE_COLORMAP, GRADIENT_COLORMAP
from viewer.render.style import Mode, Style

WIDTH, HEIGHT = 48, 32


def sample_thumbnails(world: World, names: Sequence[str], area: Area, y: int | None) -> Samples:
    """Sample layers on a small grid that fills the middle of an area. Call it from a worker."""
    step = max(min(area.width // WIDTH, area.height // HEIGHT), 1)
    x, z = area.x + (area.width - WIDTH * step) // 2, area.z + (area.height - HEIGHT * step) // 2
    return world.sample(names, x, z, WIDTH, HEIGHT, step, y)


def thumbnail(layer: Layer, style: Style, samples: Samples) -> Pixels:
    """Colour a layer's samples as its style would, as 0xAARRGGBB. Slopes are only a rough likeness."""
    values = samples[layer.name]
    with np.errstate(all="ignore"):
        pixels = _colors(layer, style, samples) if style.mode is Mode.COLOR else _slopes(style.mode, values)
    return np.ascontiguousarray(np.where(is_missing(values), np.uint32(0), pixels))


def _colors(layer: Layer, style: Style, samples: Samples) -> Pixels:
    def shares(name: str) -> NDArray[Any]:
        return np.asarray(np.nan_to_num((samples[name] - style.low) / (style.high - style.low)).clip(0, 1))

    if layer.kind is Kind.CATEGORY:
        return pack(category_palette(layer, ())).take(samples[layer.name])
    if layer.channels:
        return picture_colors(layer, np.dstack([*map(shares, layer.channels)]))
    return _ramped(shares(layer.name), ramp(style.colormap, style.fade_in))


def _slopes(mode: Mode, values: NDArray[Any]) -> Pixels:
    south, east = np.gradient(np.nan_to_num(values.astype(float)))
    steep = 2 * np.hypot(east, south).mean() or 1.0
    if mode is Mode.SHADE:
        return _ramped(0.55 + (east + south) / (3 * steep), ramp("grey"))
    if mode is Mode.GRADIENT:
        return _ramped(np.hypot(east, south) / (2 * steep), ramp(GRADIENT_COLORMAP))
    if mode is Mode.CURVATURE:
        bend = np.gradient(east, axis=1) + np.gradient(south, axis=0)
        return _ramped(0.5 - bend / (2 * steep), ramp(CURVATURE_COLORMAP))
    bands = np.floor(np.nan_to_num(values) / (3 * steep))
    return _ramped(np.where(bands != np.roll(bands, (1, 1), (0, 1)), 0.2, 0.85), ramp("grey"))


def _ramped(shares: NDArray[Any], colors: Pixels) -> Pixels:
    return np.asarray(colors[(np.nan_to_num(shares).clip(0, 1) * (RAMP_SIZE - 1)).astype(np.intp)])
