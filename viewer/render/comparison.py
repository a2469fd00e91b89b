"""What changed between two worlds, as a world of its own."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from viewer.core.layer import NO_CATEGORY, Kind, Layer
from viewer.core.world import Samples, World

CHANGE = "change in "


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class ChangeWorld(World):
    """A world with the layers of `after`, and one more that shows how a layer differs from `before`.

    That is after − before for numbers, and the new category wherever it has changed.
    """

    before: World
    after: World
    compared: str

    def _sample_grid(
        self, layers: Sequence[Layer], xs: range, zs: range, y: int | None, precise: bool
    ) -> Samples:
        place = (xs.start, zs.start, len(xs), len(zs), xs.step, y)
        return self._collect(layers, lambda world, names: world.sample(names, *place, precise=precise))

    def _sample_points(
        self, layers: Sequence[Layer], xs: Sequence[int], zs: Sequence[int], y: int | None
    ) -> Samples:
        return self._collect(layers, lambda world, names: world.sample_points(names, xs, zs, y))

    def _collect(self, layers: Sequence[Layer], sample: Callable[[World, list[str]], Samples]) -> Samples:
        name, names = self.compared, [layer.name for layer in layers]
        found = sample(self.after, [name if each == CHANGE + name else each for each in names])
        if CHANGE + name in names:
            old, new = sample(self.before, [name])[name], found[name]
            ids = self.after.layers[name].categories
            if ids:  # by id, since the two worlds may list them in other orders
                known = self.before.layers[name].categories
                same = np.array([*(ids.index(id) if id in ids else len(ids) for id in known), NO_CATEGORY])
                found[CHANGE + name] = np.where(same[old] == new, np.int16(NO_CATEGORY), new)
            else:
                found[CHANGE + name] = new - old
        return {each: found[each] for each in names}


def comparable(before: World, after: World, name: str) -> bool:
    kinds = [world.layers[name].kind is Kind.CATEGORY for world in (before, after) if name in world.layers]
    return len(kinds) == 2 and kinds[0] == kinds[1]


def change_world(before: World, after: World, name: str) -> ChangeWorld:
    old, new = before.layers[name], after.layers[name]
    digest = f"{new.digest} - {old.digest}"
    change = replace(
        new, name=CHANGE + name, digest=digest, cutoffs=(), channels=(), has_gaps=True, lod_layer=""
    )
    return ChangeWorld(
        name=after.name,
        digest=after.digest,
        layers={**after.layers, change.name: replace(change, uses_y=old.uses_y or new.uses_y)},
        bounds=after.bounds,
        finite=after.finite,
        before=before,
        after=after,
        compared=name,
    )
