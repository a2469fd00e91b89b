"""The one question that every source answers: these layers, at these blocks."""

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from viewer.core.formatting import short_block_text
from viewer.core.grid import Area, GridLevel
from viewer.core.layer import NO_CATEGORY, Kind, Layer, Role, StoredTile
from viewer.core.problems import InputError, Problem, did_you_mean
from viewer.core.regions import disjoint
from viewer.core.shared_edges import EdgeMismatch

Samples = dict[str, NDArray[Any]]
"""By layer name. Numeric arrays are float, with NaN for no value; categorical ones are int16 indexes."""

_TYPICAL_AREA = Area(-500_000, -500_000, 1_000_000, 1_000_000)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class World(ABC):
    """An open world, which gives its layers' values at any block.

    It is immutable, so any thread may call it. Coordinates are integers of any size; y=None is the surface.
    """

    engine: ClassVar[str] = ""
    """The name of its engine, by which that engine's own panels know it without importing its class."""
    name: str
    digest: str
    """A hash of the content that it was read from, the same on every machine."""
    variant: tuple[str, ...] = ()
    """What tells it from others of its name and seed, such as a game version."""
    layers: Mapping[str, Layer]
    bounds: Area
    finite: bool = False
    """Whether `bounds` is small enough to show or scan whole. It may be mostly gaps: see `stored_areas`."""
    home: Area | None = None
    """Where its stored data lies, if that is only a part of `bounds`."""
    seed: int | None = None
    grids: tuple[GridLevel, ...] = ()
    """The ways in which it is cut up, finest first."""
    roles: Mapping[Role, str] = field(default_factory=dict)
    problems: tuple[Problem, ...] = ()
    unread: tuple[Problem, ...] = ()
    """The files and parts that may belong to the world but were not read. Every verdict names them."""
    broken: Mapping[str, Problem] = field(default_factory=dict)
    """Layers that are missing from `layers` because of an error."""
    path: Path | None = None
    """The folder or file that it was opened from, and that notes about it are kept beside."""
    files: tuple[Path, ...] = ()
    """What it was read from, for watching."""
    read_with: tuple[str, ...] = ()
    """The flags that changed how its stored values were read. Reports state them."""
    y_range: range | None = None
    """The y of its blocks, if it has a bottom and a top."""
    surface_name: str = "at the surface"
    """What a caption says of a 3D layer that is shown with no y."""
    block_metres: float | None = None
    """The side of a block, if it is known."""
    wrap: str = ""
    """Which opposite edges must meet: "x" for west and east, "z", "both" or nothing."""
    shared_edges: int = 0
    """How many tile edges were stored twice, and so compared."""
    edge_mismatches: tuple[EdgeMismatch, ...] = ()
    """The shared edges whose copies differ. Samples hold only one copy, so they cannot show this."""

    def __repr__(self) -> str:
        return f"<World {self.name!r}, seed {self.seed}, {len(self.layers)} layers>"

    @property
    def extent(self) -> Area | None:
        """The area to show, measure or scan when none is named. A generated world has none."""
        return self.home or (self.bounds if self.finite else None)

    def stored_areas(self, layers: Iterable[str] | None = None) -> tuple[Area, ...]:
        """Where these layers, or any, have stored values, as rectangles that do not overlap.

        Sample these rather than `extent`, which is only the box around them. Computed layers have none.
        """
        chosen = self.layers.values() if layers is None else self._resolve(layers)
        shapes = {layer.areas or (self.bounds,) * layer.stored for layer in chosen}
        return shapes.pop() if len(shapes) == 1 else disjoint([area for each in shapes for area in each])

    def typical_areas(self, layer: str) -> tuple[Area, ...]:
        """Return the fixed areas in which a layer's usual range and steepness are measured."""
        return self.stored_areas([layer]) or (_TYPICAL_AREA,)

    def compare_edges(self, layer: Layer, area: Area) -> Iterable[EdgeMismatch]:
        """Return the layer's shared edges whose two copies differ, at least those within the area."""
        return (edge for edge in self.edge_mismatches if edge.layer == layer.name)

    def layer(self, name: str) -> Layer:
        """The layer, or an `InputError` that says why there is none."""
        if name in self.layers:
            return self.layers[name]
        if problem := self.broken.get(name):
            cause = f"{problem.cause} (so there is no layer {name!r})"
            raise InputError(cause, problem.file, problem.line, detail=problem.detail)
        raise InputError(f"{self.name} has no layer {name!r}{did_you_mean(name, self.layers)}")

    def require_inside(self, x: int, z: int) -> None:
        """Raise an `InputError` that gives the world's extent, unless it holds the block."""
        if not (area := self.bounds).contains(x, z):
            ends = (x, z, area.x, area.x + area.width - 1, area.z, area.z + area.height - 1)
            place = "({}, {}) lies outside the world, whose x runs from {} to {} and z from {} to {}"
            raise InputError(place.format(*map(short_block_text, ends)), self.name)

    def sample(
        self,
        layers: Iterable[str],
        x: int = 0,
        z: int = 0,
        width: int = 256,
        height: int = 256,
        step: int = 1,
        y: int | None = None,
        *,
        precise: bool = False,
    ) -> Samples:
        """Arrays whose [j, i] is the value at block (x + i*step, z + j*step); float64 if `precise`.

        Computes on the calling thread and keeps no values.
        """
        x, z, width, height, step = map(_whole, (x, z, width, height, step))
        if min(width, height, step) < 1:
            raise InputError(f"width, height and step must be at least 1, not {width}, {height} and {step}")
        xs, zs = range(x, x + width * step, step), range(z, z + height * step, step)
        return self._sample_grid(self._resolve(layers), xs, zs, _exact(y), precise)

    def sample_points(
        self, layers: Iterable[str], xs: Iterable[int], zs: Iterable[int], y: int | None = None
    ) -> Samples:
        """One-dimensional arrays whose [i] is the value at block (xs[i], zs[i]), in full precision."""
        exact_xs, exact_zs = _wholes(xs), _wholes(zs)
        if len(exact_xs) != len(exact_zs):
            raise InputError(f"there are {len(exact_xs)} values of x but {len(exact_zs)} of z")
        return self._sample_points(self._resolve(layers), exact_xs, exact_zs, _exact(y))

    def probe(
        self, x: int, z: int, y: int | None = None, layers: Iterable[str] | None = None
    ) -> dict[str, float | str | None]:
        """Every layer at one block: a float or a category's id. No value is NaN, or None for a category."""
        found: dict[str, float | str | None] = {}
        names = layers or [name for name, layer in self.layers.items() if not layer.on_demand]
        for name, (value,) in self.sample_points(names, [x], [z], y).items():
            layer = self.layers[name]
            if layer.kind is not Kind.CATEGORY:
                found[name] = float(value)
            else:
                found[name] = None if value == NO_CATEGORY else layer.categories[value]
        return found

    def read_tile(self, layer: str, tile: StoredTile, area: Area | None = None) -> NDArray[Any]:
        """Read one of a layer's `tiles` as placed, [z, x] in full precision, with its own copy of overlaps.

        There is one value to a pixel of the set's finest tiles. `area` chooses a part of the tile, in blocks.
        """
        raise InputError("is not made of tiles", self.name)

    def details_at(self, x: int, z: int) -> dict[str, str]:
        """Facts about a block that are no layer's value, such as the file that holds it, by their titles."""
        return {}

    def faults_at(self, x: int, z: int, y: int | None = None) -> list[Problem]:
        """Why layers have no value at a block, for a world whose scripts can fail from place to place."""
        return []

    def common_faults(self) -> list[Problem]:
        """The script errors that occur at a fixed set of places, spread over a million blocks."""
        return []

    def reseeded(self, seed: int) -> "World":
        """The same world from another seed."""
        raise InputError("has no seed", self.name)

    def seed_sampler(
        self, layers: Sequence[str], xs: range, zs: range, y: int | None = None
    ) -> Callable[[int], Samples]:
        """Return a function that samples one grid for any seed. Engines override it to share the setup."""
        return lambda seed: self.reseeded(seed).sample(
            layers, xs.start, zs.start, len(xs), len(zs), xs.step, y
        )

    def _resolve(self, names: Iterable[str]) -> list[Layer]:
        return [self.layer(name) for name in dict.fromkeys([names] if isinstance(names, str) else names)]

    @abstractmethod
    def _sample_grid(
        self, layers: Sequence[Layer], xs: range, zs: range, y: int | None, precise: bool
    ) -> Samples:
        """Arrays of shape (len(zs), len(xs)). The ranges may reach outside `bounds`."""

    @abstractmethod
    def _sample_points(
        self, layers: Sequence[Layer], xs: Sequence[int], zs: Sequence[int], y: int | None
    ) -> Samples: ...


def blank_samples(layers: Iterable[Layer], shape: tuple[int, ...], precise: bool) -> Samples:
    """Return an array without values for each layer."""
    return {
        layer.name: np.full(shape, NO_CATEGORY, np.int16)
        if layer.kind is Kind.CATEGORY
        else np.full(shape, np.nan, np.float64 if precise else np.float32)
        for layer in layers
    }


def is_missing(values: NDArray[Any]) -> NDArray[np.bool_]:
    """Where a sampled array has no value."""
    return np.asarray(np.isnan(values) if values.dtype.kind == "f" else values == NO_CATEGORY)


def _exact(y: int | None) -> int | None:
    return None if y is None else _whole(y)


def _wholes(numbers: Iterable[Any]) -> list[int]:
    if isinstance(numbers, np.ndarray) and numbers.dtype.kind in "iu" and numbers.ndim == 1:
        return list(numbers.tolist())
    listed = list(numbers)
    try:
        return list(map(operator.index, listed))  # several times as fast as `_whole`
    except TypeError:
        return list(map(_whole, listed))


def _whole(number: Any) -> int:
    """Convert a coordinate to an integer. A float must be exact: 1e30 is trillions of blocks from 10**30."""
    if isinstance(number, float) and number.is_integer() and abs(number) <= 2**53:
        return int(number)
    try:
        return operator.index(number)
    except TypeError:
        raise InputError(
            f"blocks are counted in integers, such as 10**30, and {number!r} is not one"
        ) from None
