"""Mosaics as a `World`."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from viewer.core.layer import NO_CATEGORY, Kind, Layer, StoredTile
from viewer.core.world import Samples, World
from viewer.engines.raster.formats.image import Pixels
from viewer.engines.raster.mosaic import Mosaic
from viewer.engines.raster.readings import LayerDecoder


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class RasterWorld(World):
    """A world of stored pictures. A block has the value of the pixel that covers it, at every y."""

    sources: Mapping[str, tuple[Mosaic, LayerDecoder]]

    def read_tile(self, layer: str, tile: StoredTile) -> Pixels:
        mosaic, reading = self.sources[layer]
        pixels, flips = mosaic.tiles.tile(mosaic.files[tile]), mosaic.arrangement
        pixels = pixels[:: -1 if flips.flip_z else 1, :: -1 if flips.flip_x else 1]
        return reading.read(pixels).astype(_type(reading.layer, True))

    def _sample_grid(
        self, layers: Sequence[Layer], xs: range, zs: range, y: int | None, precise: bool
    ) -> Samples:
        samples = {layer.name: np.empty((len(zs), len(xs)), _type(layer, precise)) for layer in layers}
        for mosaic, readings in self._by_mosaic(layers).items():
            for reading in readings:
                if not mosaic.covers(xs, zs):
                    samples[reading.layer.name].fill(_gap(reading.layer))
            for part, pixels, absent in mosaic.grid(xs, zs):
                for reading in readings:
                    target = samples[reading.layer.name][part]
                    with np.errstate(over="ignore"):  # a float64 beyond float32
                        target[...] = reading.read(pixels)
                    if absent is not None:
                        target[absent] = _gap(reading.layer)
        return samples

    def _sample_points(
        self, layers: Sequence[Layer], xs: Sequence[int], zs: Sequence[int], y: int | None
    ) -> Samples:
        samples: Samples = {}
        for mosaic, readings in self._by_mosaic(layers).items():
            pixels, absent = mosaic.points(xs, zs)
            for reading in readings:
                values = samples[reading.layer.name] = reading.read(pixels).astype(_type(reading.layer, True))
                values[absent] = _gap(reading.layer)
        return {layer.name: samples[layer.name] for layer in layers}

    def _by_mosaic(self, layers: Sequence[Layer]) -> dict[Mosaic, list[LayerDecoder]]:
        grouped = defaultdict(list)
        for layer in layers:
            mosaic, reading = self.sources[layer.name]
            grouped[mosaic].append(reading)
        return grouped


def _type(layer: Layer, precise: bool) -> type[np.generic]:
    if layer.kind is Kind.CATEGORY:
        return np.int16
    return np.float64 if precise else np.float32


def _gap(layer: Layer) -> float:
    return NO_CATEGORY if layer.kind is Kind.CATEGORY else np.nan
