"""Mosaics as a `World`."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from viewer.core.grid import Area
from viewer.core.layer import NO_CATEGORY, Kind, Layer, StoredTile
from viewer.core.world import Samples, World
from viewer.engines.raster.decoders import LayerDecoder
from viewer.engines.raster.formats.image import Image, Pixels
from viewer.engines.raster.mosaic import Mosaic


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class RasterWorld(World):
    """A world of stored pictures. A block has the value of the pixel that covers it, at every y."""

    engine = "raster"
    sources: Mapping[str, tuple[Mosaic, LayerDecoder]]

    def read_tile(self, layer: str, tile: StoredTile, area: Area | None = None) -> Pixels:
        mosaic, decoder = self.sources[layer]
        return decoder.read(mosaic.placed_pixels(tile, area or tile.area)).astype(_type(decoder.layer, True))

    def image(self, layer: str, tile: StoredTile) -> Image:
        """Return the header of a tile's file."""
        mosaic, _ = self.sources[layer]
        return mosaic.originals.headers.images[mosaic.files[tile]]

    def file_pixels(self, layer: str, tile: StoredTile) -> Pixels:
        """Return a view of a tile's [row, column, channel], as its file holds it."""
        mosaic, _ = self.sources[layer]
        pixels = mosaic.originals.tile(mosaic.files[tile])
        mosaic.originals.store.touch(pixels.nbytes)
        return pixels

    def flips(self, layer: str) -> tuple[bool, bool]:
        """Whether a layer's files are mirrored on the map, along x and along z."""
        arrangement = self.sources[layer][0].arrangement
        return arrangement.flip_x, arrangement.flip_z

    def details_at(self, x: int, z: int) -> dict[str, str]:
        tiled = list(dict.fromkeys(mosaic for mosaic, _ in self.sources.values() if mosaic.files))
        found = {mosaic.name: name for mosaic in tiled if (name := mosaic.file_at(x, z))}
        return {"file" if len(tiled) == 1 else f"{title} file": name for title, name in found.items()}

    def _sample_grid(
        self, layers: Sequence[Layer], xs: range, zs: range, y: int | None, precise: bool
    ) -> Samples:
        samples = {layer.name: np.empty((len(zs), len(xs)), _type(layer, precise)) for layer in layers}
        for mosaic, decoders in self._by_mosaic(layers).items():
            for decoder in () if mosaic.covers(xs, zs) else decoders:
                samples[decoder.layer.name].fill(_gap(decoder.layer))
            for part, pixels, absent in mosaic.grid(xs, zs):
                for decoder in decoders:
                    target = samples[decoder.layer.name][part]
                    with np.errstate(over="ignore"):  # a float64 beyond float32
                        target[...] = decoder.read(pixels)
                    if absent is not None:
                        target[absent] = _gap(decoder.layer)
        return samples

    def _sample_points(
        self, layers: Sequence[Layer], xs: Sequence[int], zs: Sequence[int], y: int | None
    ) -> Samples:
        samples: Samples = {}
        for mosaic, decoders in self._by_mosaic(layers).items():
            pixels, absent = mosaic.points(xs, zs)
            for decoder in decoders:
                values = samples[decoder.layer.name] = decoder.read(pixels).astype(_type(decoder.layer, True))
                values[absent] = _gap(decoder.layer)
        return {layer.name: samples[layer.name] for layer in layers}

    def _by_mosaic(self, layers: Sequence[Layer]) -> dict[Mosaic, list[LayerDecoder]]:
        grouped = defaultdict(list)
        for layer in layers:
            mosaic, decoder = self.sources[layer.name]
            grouped[mosaic].append(decoder)
        return grouped


def _type(layer: Layer, precise: bool) -> type[np.generic]:
    if layer.kind is Kind.CATEGORY:
        return np.int16
    return np.float64 if precise else np.float32


def _gap(layer: Layer) -> float:
    return NO_CATEGORY if layer.kind is Kind.CATEGORY else np.nan
