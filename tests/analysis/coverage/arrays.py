"""Worlds made of NumPy functions or arrays, whose true figures are known."""

from dataclasses import dataclass, replace

import numpy as np

from viewer.core.grid import Area
from viewer.core.layer import NO_CATEGORY, Kind, Layer
from viewer.core.world import World


@dataclass(frozen=True, kw_only=True, eq=False)
class FunctionWorld(World):
    functions: dict

    def reseeded(self, seed):
        return replace(self, seed=seed)

    def _sample_grid(self, layers, xs, zs, y, precise):
        return self._sample_points(layers, *np.meshgrid(xs, zs), y)

    def _sample_points(self, layers, xs, zs, y):
        return {
            layer.name: np.asarray(
                self.functions[layer.name](np.asarray(xs), np.asarray(zs), self.seed),
                np.int16 if layer.kind is Kind.CATEGORY else float,
            )
            for layer in layers
        }


def endless(seed=None, **functions):
    """A mask for each function of x, z and the seed."""
    layers = {name: Layer(name, name, Kind.MASK) for name in functions}
    bounds = Area(-(10**12), -(10**12), 2 * 10**12, 2 * 10**12)
    return FunctionWorld(
        name="endless", digest="", layers=layers, bounds=bounds, seed=seed, functions=functions
    )


def raster(values, name="v", **layer):
    height, width = values.shape

    def read(x, z, seed):
        inside = (x >= 0) & (x < width) & (z >= 0) & (z < height)
        gap = NO_CATEGORY if layer.get("categories") else np.nan
        return np.where(inside, values[z.clip(0, height - 1), x.clip(0, width - 1)], gap)

    layers = {name: Layer(name, name, **{"kind": Kind.MASK, "has_gaps": True, "stored": True, **layer})}
    return FunctionWorld(
        name="raster",
        digest="",
        layers=layers,
        bounds=Area(0, 0, width, height),
        finite=True,
        functions={name: read},
    )


def random_cells(size):
    """Uniform in [0, 1), and the same all over each square of this size."""

    def value(x, z, seed):
        mixed = (x // size * 1_000_003 + z // size * 7_919_777 + (seed or 0) * 104_729_001).astype(np.uint64)
        for factor in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB, 0x9E3779B97F4A7C15):
            mixed = (mixed ^ mixed >> np.uint64(31)) * np.uint64(factor)
        return mixed / 2.0**64

    return value
