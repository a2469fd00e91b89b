"""A finite world of arrays in memory."""

import operator
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b
from typing import Any

import numpy as np
from numpy.typing import NDArray

from viewer.core.chunking import overlap
from viewer.core.grid import Area
from viewer.core.layer import Layer
from viewer.core.problems import InputError
from viewer.core.world import Samples, World, blank_samples
from viewer.engines.python.values import Categories, named_arrays, readers_for
from viewer.engines.roles import find_roles


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class ArrayWorld(World):
    """A world with one array element to a block."""

    arrays: Mapping[str, NDArray[Any]]

    def _sample_grid(
        self, layers: Sequence[Layer], xs: range, zs: range, y: int | None, precise: bool
    ) -> Samples:
        area, samples = self.bounds, blank_samples(layers, (len(zs), len(xs)), precise)
        (rows, own_rows), (columns, own_columns) = (
            overlap(zs, area.z, area.height),
            overlap(xs, area.x, area.width),
        )
        with np.errstate(over="ignore"):  # a float64 beyond float32
            for name, values in samples.items():
                values[rows, columns] = self.arrays[name][own_rows, own_columns]
        return samples

    def _sample_points(
        self, layers: Sequence[Layer], xs: Sequence[int], zs: Sequence[int], y: int | None
    ) -> Samples:
        area, samples = self.bounds, blank_samples(layers, (len(xs),), precise=True)
        inside = [index for index, block in enumerate(zip(xs, zs, strict=True)) if area.contains(*block)]
        rows, columns = [zs[i] - area.z for i in inside], [xs[i] - area.x for i in inside]
        for name, values in samples.items():
            values[inside] = self.arrays[name][rows, columns]
        return samples


def array_world(given: object, name: str, origin: Sequence[int], categories: Categories | None) -> ArrayWorld:
    """Copy the arrays into a world, whose north-west block is `origin`."""
    try:
        x, z = map(operator.index, origin)
    except (TypeError, ValueError):
        raise InputError(f"the origin must be two integers (x, z), not {origin!r}") from None
    named = named_arrays(given, "from_arrays")
    if len(shapes := {array.shape for array in named.values()}) > 1:
        listed = ", ".join(f"{layer!r} is {array.shape}" for layer, array in named.items())
        raise InputError(f"the arrays must all have one shape, but {listed}")
    height, width = shapes.pop()
    bounds, readers = Area(x, z, width, height), readers_for(named, categories)
    arrays = {layer: reader.read(named[layer], "from_arrays") for layer, reader in readers.items()}
    layers = {}
    for layer in (reader.layer for reader in readers.values()):
        values = arrays[layer.name]
        digest = blake2b(ascii((bounds, values.dtype, layer.categories)).encode(), digest_size=16)
        digest.update(values.data)
        layers[layer.name] = replace(layer, digest=digest.hexdigest(), stored=True)
    content = ascii([(layer.name, layer.digest) for layer in layers.values()])
    return ArrayWorld(
        name=name,
        digest=blake2b(content.encode(), digest_size=16).hexdigest(),
        layers=layers,
        bounds=bounds,
        finite=True,
        roles=find_roles(layers.values()),
        arrays=arrays,
    )
