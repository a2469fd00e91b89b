"""A world as it would be after mending, so that it can be drawn before anything is written."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from functools import lru_cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from viewer.core.grid import Area
from viewer.core.layer import NO_CATEGORY, Kind, Layer, StoredTile, digest_of
from viewer.core.world import Samples, World
from viewer.engines.raster.mend.plan import TileChange

_KEPT_PLANES = 12  # a tile and two neighbours, of four channels


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class MendedWorld(World):
    """The original's samples, with those of the changed tiles replaced. Use it from one thread at a time."""

    original: World
    changed: dict[str, dict[StoredTile, Callable[[], NDArray[Any]]]]
    """By layer and tile, what gives the new values."""

    def read_tile(self, layer: str, tile: StoredTile, area: Area | None = None) -> NDArray[Any]:
        if not (read := self.changed.get(layer, {}).get(tile)):
            return self.original.read_tile(layer, tile, area)
        area, cell = area or tile.area, self.layers[layer].cell
        top, left = (area.z - tile.area.z) // cell, (area.x - tile.area.x) // cell
        return read()[top : top + area.height // cell, left : left + area.width // cell]

    def _sample_grid(
        self, layers: Sequence[Layer], xs: range, zs: range, y: int | None, precise: bool
    ) -> Samples:
        own = [self.original.layers[layer.name] for layer in layers]
        return self._replaced(self.original._sample_grid(own, xs, zs, y, precise), xs, zs, is_grid=True)

    def _sample_points(
        self, layers: Sequence[Layer], xs: Sequence[int], zs: Sequence[int], y: int | None
    ) -> Samples:
        samples = self.original.sample_points([layer.name for layer in layers], xs, zs, y)
        return self._replaced(samples, xs, zs, is_grid=False)

    def _replaced(self, samples: Samples, xs: Sequence[int], zs: Sequence[int], is_grid: bool) -> Samples:
        seen = Area.between((min(xs), min(zs)), (max(xs), max(zs)))
        for name, target in samples.items():
            for tile, read in self.changed.get(name, {}).items():
                if (area := tile.area).intersection(seen):
                    values = read()
                    columns = _pixels(xs, area.x, area.width, values.shape[1])
                    rows = _pixels(zs, area.z, area.height, values.shape[0])
                    rows = rows[:, None] if is_grid else rows
                    np.copyto(target, values[rows, columns], "unsafe", (rows >= 0) & (columns >= 0))
        return samples


def mended_world(world: World, changes: Sequence[TileChange]) -> MendedWorld:
    """A picture's own layer keeps its old values, since it is drawn from its channels."""

    @lru_cache(_KEPT_PLANES)
    def plane(number: int, channel: int) -> NDArray[Any]:
        repair = changes[number].repair
        values = repair.values(changes[number].tile, channel)
        if repair.tile_set.channels[channel].kind is Kind.CATEGORY:
            return np.nan_to_num(values, nan=NO_CATEGORY).astype(np.int16)
        return values

    changed: dict[str, dict[StoredTile, Callable[[], NDArray[Any]]]] = {}
    for number, change in enumerate(changes):
        for channel, layer in enumerate(change.repair.tile_set.channels):
            changed.setdefault(layer.name, {})[change.stored] = partial(plane, number, channel)
    mark = [(change.name, change.repair.band) for change in changes]
    own = {each.name: getattr(world, each.name) for each in fields(World)}
    own["layers"] = {
        name: replace(each, digest=digest_of((each.digest, mark))) for name, each in world.layers.items()
    }
    own["digest"] = digest_of((world.digest, mark))
    return MendedWorld(**own, original=world, changed=changed)


def _pixels(blocks: Sequence[int], start: int, length: int, count: int) -> NDArray[np.intp]:
    """The pixel of a tile that each block falls on, or -1."""
    return np.array(
        [(b - start) * count // length if 0 <= b - start < length else -1 for b in blocks], np.intp
    )
