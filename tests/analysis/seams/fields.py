"""Seamless fields of several makes and styles, and a world that holds plain arrays."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import fft, ndimage, spatial

from viewer.core.grid import Area
from viewer.core.layer import NO_CATEGORY, Kind, Layer
from viewer.core.world import Samples, World

Array = NDArray[Any]
STYLES = ("smooth", "rough", "rounded", "terraced", "clamped")
MAKES = ("spectral", "gradient", "value", "sines")


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class ArrayWorld(World):
    arrays: Mapping[str, Array]

    def _sample_grid(
        self, layers: Sequence[Layer], xs: range, zs: range, y: int | None, precise: bool
    ) -> Samples:
        samples = {}
        for layer in layers:
            array = self.arrays[layer.name]
            rows, from_rows = _overlap(zs, self.bounds.z, layer.cell, array.shape[0])
            columns, from_columns = _overlap(xs, self.bounds.x, layer.cell, array.shape[1])
            if layer.kind is Kind.CATEGORY:
                values = np.full((len(zs), len(xs)), NO_CATEGORY, np.int16)
            else:
                values = np.full((len(zs), len(xs)), np.nan, np.float64 if precise else np.float32)
            values[rows, columns] = array[from_rows, from_columns]
            samples[layer.name] = values
        return samples

    def _sample_points(
        self, layers: Sequence[Layer], xs: Sequence[int], zs: Sequence[int], y: int | None
    ) -> Samples:
        names = [layer.name for layer in layers]
        points = [self.sample(names, x, z, 1, 1, precise=True) for x, z in zip(xs, zs, strict=True)]
        return {name: np.array([point[name][0, 0] for point in points]) for name in names}


def _overlap(blocks: range, origin: int, cell: int, count: int) -> tuple[slice, slice]:
    """Where samples a whole number of cells apart meet the array: among the samples, and in the array."""
    first, stride = (blocks.start - origin) // cell, blocks.step // cell
    start = min(max(-(first // stride), 0), len(blocks))
    stop = max(min(-((first - count) // stride), len(blocks)), start)
    return slice(start, stop), slice(first + start * stride, first + stop * stride, stride)


def array_world(
    arrays: Array | Mapping[str, Array], x: int = 0, z: int = 0, cell: int = 1, **details: Any
) -> ArrayWorld:
    """An int16 array is categorical. A lone array is called "height"."""
    named = {"height": arrays} if isinstance(arrays, np.ndarray) else arrays
    layers = {
        name: Layer(
            name,
            name,
            Kind.CATEGORY if array.dtype == np.int16 else Kind.VALUE,
            cell=cell,
            has_gaps=True,
            stored=True,
        )
        for name, array in named.items()
    }
    height, width = next(iter(named.values())).shape
    bounds = Area(x, z, width * cell, height * cell)
    return ArrayWorld(
        name="arrays", digest="", layers=layers, bounds=bounds, finite=True, arrays=named, **details
    )


def ground(make: str, rough: bool, size: int, rng: np.random.Generator) -> Array:
    """Terrain with a mean of 0 and a standard deviation of 1, whose hills are 64 to 200 samples apart."""
    wavelength = float(rng.choice([64, 96, 128, 200]))
    gain = rng.uniform(0.55, 0.7) if rough else rng.uniform(0.35, 0.5)
    octaves = int(np.log2(wavelength)) if rough else 3
    octave = {"spectral": _spectral, "gradient": _gradient, "value": _value, "sines": _sines}[make]
    field = sum(gain**index * octave(size, wavelength / 2**index, rng) for index in range(octaves))
    return (field - field.mean()) / field.std()


def finish(style: str) -> Callable[[Array], Array]:
    """What an engine does last to turn `ground` into a layer."""
    return {
        "smooth": lambda field: 64 + 20 * field,
        "rough": lambda field: 64 + 20 * field,
        "rounded": lambda field: np.floor(64 + 20 * field),
        "terraced": lambda field: 4 * np.floor(16 + 5 * field),
        "clamped": lambda field: np.clip(0.4 + 0.5 * field, 0, 1),
        "8-bit": lambda field: np.clip(np.round(128 + 36 * field), 0, 255),
        "categories": lambda field: np.floor(2.5 * field % 7).astype(np.int16),
    }[style]


def voronoi(size: int, rng: np.random.Generator) -> Array:
    """Categories around points on whole coordinates, so that some boundaries are exactly straight."""
    points = rng.integers(0, size, ((size // int(rng.integers(16, 80))) ** 2, 2))
    places = np.indices((size, size)).reshape(2, -1).T
    nearest = spatial.KDTree(points).query(places)[1]
    return rng.integers(0, 8, len(points)).astype(np.int16)[nearest].reshape(size, size)


def eroded(field: Array) -> Array:
    """Slopes cut back to an angle of rest, which leaves facets and sharp ridges."""
    distance = np.hypot(*np.mgrid[-2:3, -2:3])
    for _ in range(4):
        field = ndimage.grey_erosion(field, structure=-0.04 * distance, mode="nearest")
    return field


def _spectral(size: int, wavelength: float, rng: np.random.Generator) -> Array:
    padded = fft.next_fast_len(size + 64, real=True)
    frequency = np.hypot(*np.meshgrid(fft.rfftfreq(padded), fft.fftfreq(padded))) * wavelength
    spectrum = fft.rfft2(rng.standard_normal((padded, padded))) * np.exp(-((frequency / 0.7) ** 2))
    field = fft.irfft2(spectrum, (padded, padded))[:size, :size]
    return field / field.std()


def _lattice(size: int, wavelength: float) -> tuple[Array, Array]:
    cells, within = np.divmod(np.arange(size) / wavelength, 1)
    return cells.astype(int), within


def _value(size: int, wavelength: float, rng: np.random.Generator) -> Array:
    cells, t = _lattice(size, wavelength)
    weights = np.zeros((size, cells[-1] + 2))
    weights[np.arange(size), cells + 1] = t * t * (3 - 2 * t)
    weights[np.arange(size), cells] = 1 - t * t * (3 - 2 * t)
    return weights @ rng.uniform(-1, 1, (cells[-1] + 2,) * 2) @ weights.T


def _gradient(size: int, wavelength: float, rng: np.random.Generator) -> Array:
    cells, t = _lattice(size, wavelength)
    fade = t**3 * (10 + t * (6 * t - 15))
    weights, ramps = np.zeros((2, size, cells[-1] + 2))
    for corner, weight in enumerate((1 - fade, fade)):
        weights[np.arange(size), cells + corner] = weight
        ramps[np.arange(size), cells + corner] = weight * (t - corner)
    angles = rng.integers(0, 8, (cells[-1] + 2,) * 2) * np.pi / 4
    return weights @ np.cos(angles) @ ramps.T + ramps @ np.sin(angles) @ weights.T


def _sines(size: int, wavelength: float, rng: np.random.Generator) -> Array:
    waves = 6
    turn = 2 * np.pi / wavelength * rng.uniform(0.4, 1, waves) * np.exp(2j * np.pi * rng.random(waves))
    along_x = np.exp(1j * (np.outer(turn.real, np.arange(size)) + rng.uniform(0, 7, (waves, 1))))
    return (np.exp(1j * np.outer(np.arange(size), turn.imag)) @ along_x).real
