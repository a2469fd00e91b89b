"""Tiles of values, cached by content: after an edit, layers that did not change are not computed again."""

from collections.abc import Hashable, Sequence
from fractions import Fraction
from typing import Any

from numpy.typing import NDArray

from viewer.core.cache import ByteCache
from viewer.core.layer import Layer
from viewer.core.world import Samples, World
from viewer.render.tiles.tile import TILE, Tile

BUDGET = 176 << 20


class ValueTiles:
    """Samples layers tile by tile, and caches the values. Any thread may call it."""

    def __init__(self, budget: int = BUDGET) -> None:
        self.cache: ByteCache[Any] = ByteCache(budget)

    def has(self, layers: Sequence[Layer], tile: Tile, y: int | None) -> bool:
        return all(self.cache.get(_key(layer, tile, y, (0, 0))) is not None for layer in layers)

    def get(
        self,
        world: World,
        layers: Sequence[Layer],
        tile: Tile,
        y: int | None,
        shift: tuple[int, int] = (0, 0),
    ) -> Samples:
        """The layers at the blocks of `tile.axes()`, moved by `shift`. All missing ones share one pass."""
        found: Samples = {}
        for layer in layers:
            if (values := self.cache.get(_key(layer, tile, y, shift))) is not None:
                found[layer.name] = values
        if missing := [layer.name for layer in layers if layer.name not in found]:
            (xs, _), (zs, _) = tile.axes()
            x, z = xs.start + shift[0], zs.start + shift[1]
            # Single precision would draw its rounding as ripples in the slope of a slow field.
            sampled = world.sample(missing, x, z, len(xs), len(zs), tile.step, y, precise=True)
            for name, values in sampled.items():
                found[name] = values.copy()  # a view would keep its siblings alive, outside the budget
                self.put(world.layers[name], tile, y, found[name], shift)
        return found

    def value_at(self, layer: Layer, scale: Fraction, x: int, z: int, y: int | None) -> float | None:
        """Return the value at the pixel (x, z) from the world's origin, if its tile is cached."""
        (column, across), (row, down) = divmod(x, TILE), divmod(z, TILE)
        tile = Tile(scale.as_integer_ratio(), column, row)
        if (values := self.cache.get(_key(layer, tile, y, (0, 0)))) is None:
            return None
        (_, columns), (_, rows) = tile.axes()
        if columns is None or rows is None:
            return float(values[down + 1, across + 1])
        return float(values[rows[down + 1], columns[across + 1]])

    def put(
        self, layer: Layer, tile: Tile, y: int | None, values: NDArray[Any], shift: tuple[int, int] = (0, 0)
    ) -> None:
        self.cache.put(_key(layer, tile, y, shift), values)


def _key(layer: Layer, tile: Tile, y: int | None, shift: tuple[int, int]) -> Hashable:
    return layer.digest, y if layer.uses_y else None, tile, shift
