"""An export laid over its pack, and subtracted from it: where an engine departs from its scripts."""

import math
import re
from collections import ChainMap
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, product
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from viewer.core.grid import Area, GridLevel
from viewer.core.layer import DIFFERENCE_PREFIX, EXPORT_PREFIX, Kind, Layer, Role, StoredTile, digest_of
from viewer.core.problems import InputError, Problem, Severity, warning
from viewer.core.regions import block_count
from viewer.core.world import Samples, World, is_missing

_Values = tuple[NDArray[Any], NDArray[Any]]

_RANGE_SAMPLES = 128
_NEGLIGIBLE = 1e-4
"""The least range of a difference, as a share of the values: float32 rounding is not drawn as relief."""


@dataclass(frozen=True)
class _Pair:
    """An exported layer and the layer that it is compared with."""

    exported: Layer
    original: Layer
    gain: float
    offset: float
    agreement: NDArray[np.float64] | None
    """For categories, the result by [exported index, original index]."""

    def subtract(self, exported: NDArray[Any], original: NDArray[Any]) -> NDArray[Any]:
        if self.agreement is None:
            return np.asarray(exported * self.gain + self.offset - original)
        missing = is_missing(exported) | is_missing(original)
        return np.where(missing, np.nan, self.agreement[exported, original])


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class OverlayWorld(World):
    """A world with an export laid over it, and the differences between the two."""

    base: World
    over: World
    pairs: Mapping[str, _Pair]

    def read_tile(self, layer: str, tile: StoredTile, area: Area | None = None) -> NDArray[Any]:
        return self.over.read_tile(layer.removeprefix(EXPORT_PREFIX), tile, area)

    def details_at(self, x: int, z: int) -> dict[str, str]:
        return self.base.details_at(x, z) | self.over.details_at(x, z)

    def faults_at(self, x: int, z: int, y: int | None = None) -> list[Problem]:
        return self.base.faults_at(x, z, y)

    def common_faults(self) -> list[Problem]:
        return self.base.common_faults()

    def _sample_grid(
        self, layers: Sequence[Layer], xs: range, zs: range, y: int | None, precise: bool
    ) -> Samples:
        def sample(world: World, names: list[str]) -> Samples:
            return world.sample(names, xs.start, zs.start, len(xs), len(zs), xs.step, y, precise=precise)

        def difference(pair: _Pair) -> NDArray[Any]:
            values = _grid_difference(self.base, self.over, pair, xs, zs, y)
            return values if precise else values.astype(np.float32)

        return self._collect(layers, sample, difference)

    def _sample_points(
        self, layers: Sequence[Layer], xs: Sequence[int], zs: Sequence[int], y: int | None
    ) -> Samples:
        def sample(world: World, names: list[str]) -> Samples:
            return world.sample_points(names, xs, zs, y)

        def difference(pair: _Pair) -> NDArray[Any]:
            exported, original, bounds = pair.exported, pair.original.name, self.over.bounds
            corners = _corners(xs, bounds.x, exported.cell), _corners(zs, bounds.z, exported.cell)
            originals = self.base.sample_points([original], *corners, y)[original]
            return pair.subtract(sample(self.over, [exported.name])[exported.name], originals)

        return self._collect(layers, sample, difference)

    def _collect(
        self,
        layers: Sequence[Layer],
        sample: Callable[[World, list[str]], Samples],
        difference: Callable[[_Pair], NDArray[Any]],
    ) -> Samples:
        names = [layer.name for layer in layers]
        found = {name: difference(self.pairs[name]) for name in names if name in self.pairs}
        for world, prefix in (self.over, EXPORT_PREFIX), (self.base, ""):
            own = [name for name in world.layers if prefix + name in names and prefix + name not in found]
            if own:
                found |= {prefix + name: values for name, values in sample(world, own).items()}
        return {name: found[name] for name in names}


def overlay(
    base: World, over: World, pairs: Mapping[str, str] | None = None, gain: float = 1.0, offset: float = 0.0
) -> OverlayWorld:
    """Return `base` with `export:<name>` for each layer of `over`, and `difference:<name>` for each match.

    `pairs` maps layers of `over` to layers of `base`. A difference is export × gain + offset − base;
    between categories it is 0 where they agree and 1 where they do not. Samples both worlds, so it is not
    for the GUI thread.
    """
    if not (math.isfinite(gain) and math.isfinite(offset)):
        raise InputError(f"the gain and the offset must be numbers, not {gain} and {offset}")
    matched, unmatched = _match(base, over, pairs or {}, gain, offset)
    added = [_export_layer(layer, over.stored_areas([layer.name])) for layer in over.layers.values()]
    hints = []
    for pair in matched:
        values = _coarse_values(base, over, pair) if pair.agreement is None else None
        added.append(_difference_layer(pair, _largest_difference(pair, values) if values else 1.0))
        if values and (hint := _scale_hint(pair, values)):
            hints.append(hint)
    bounds = _aligned_bounds(base, over)
    added = [
        replace(a, cell=math.gcd(a.cell, over.bounds.x - bounds.x, over.bounds.z - bounds.z)) for a in added
    ]
    return OverlayWorld(
        name=f"{over.name} over {base.name}",
        digest=digest_of((base.digest, over.digest, [layer.digest for layer in added])),
        layers=ChainMap({layer.name: layer for layer in added}, cast(Any, base.layers)),
        bounds=bounds,
        finite=base.finite,
        home=over.extent,
        path=over.path,
        read_with=over.read_with,
        block_metres=over.block_metres,
        wrap=over.wrap,
        seed=base.seed,
        grids=_grids(base, over),
        roles=base.roles,
        problems=(*base.problems, *over.problems, *unmatched.values(), *hints),
        unread=base.unread + over.unread,
        broken={**base.broken, **{EXPORT_PREFIX + n: why for n, why in over.broken.items()}, **unmatched},
        files=base.files + over.files,
        shared_edges=base.shared_edges + over.shared_edges,
        edge_mismatches=base.edge_mismatches
        + tuple(replace(m, layer=EXPORT_PREFIX + m.layer) for m in over.edge_mismatches),
        base=base,
        over=over,
        pairs={DIFFERENCE_PREFIX + pair.exported.name: pair for pair in matched},
    )


def _match(
    base: World, over: World, chosen: Mapping[str, str], gain: float, offset: float
) -> tuple[list[_Pair], dict[str, Problem]]:
    """The pairs, and why each other difference is missing. A chosen pair that cannot be made is an error."""
    partners = {over.layer(name).name: base.layer(partner) for name, partner in chosen.items()}
    matched, unmatched = [], {}
    for name, layer in over.layers.items():
        if layer.parent and name not in partners:
            continue
        try:
            matched.append(_pair(layer, partners.get(name) or _partner(base, over, layer), gain, offset))
        except InputError as error:
            if name in partners:
                raise
            unmatched[DIFFERENCE_PREFIX + name] = replace(error.problem, severity=Severity.WARNING)
    return matched, unmatched


def _partner(base: World, over: World, layer: Layer) -> Layer:
    """Find the matching layer: by name, else by the end of the name ("broad_desert_mask"), else by role."""
    if layer.name in base.layers:
        return base.layers[layer.name]
    words = _words(layer.name)
    by_words = {_words(name): other for name, other in base.layers.items()}
    for start in range(len(words)):
        if words[start:] in by_words:
            return by_words[words[start:]]
    for role, name in over.roles.items():
        is_guess = role is Role.HEIGHT and layer.kind is not Kind.HEIGHT  # from its bit depth alone
        if name == layer.name and not is_guess and base.roles.get(role) in base.layers:
            return base.layers[base.roles[role]]
    cause = f"{layer.name!r} matches no layer of {base.name}, so nothing is subtracted from it"
    raise InputError(cause, layer.file)


def _words(name: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W_]+", name.casefold()))


def _pair(exported: Layer, original: Layer, gain: float, offset: float) -> _Pair:
    categorical = [layer.kind is Kind.CATEGORY for layer in (exported, original)]
    if not any(categorical):
        return _Pair(exported, original, gain, offset, None)
    if not all(categorical):
        cause = f"{exported.name!r} cannot be compared with {original.name!r}"
        raise InputError(f"{cause}: only one of them is categorical", exported.file)
    return _Pair(exported, original, 1, 0, _agreement(exported, original))


def _agreement(exported: Layer, original: Layer) -> NDArray[np.float64]:
    """Match categories by id, else by colour. One that the base does not know cannot be judged."""
    table = np.full((len(exported.categories), len(original.categories)), np.nan)
    for index, category in enumerate(exported.categories):
        same = [category == other for other in original.categories]
        if not any(same) and exported.category_colors:
            same = [exported.category_colors[index] == color for color in original.category_colors]
        if any(same):
            table[index] = np.logical_not(same)
    if np.isnan(table).all():
        cause = f"{exported.name!r} has no id or colour in common with {original.name!r}"
        raise InputError(cause, exported.file)
    return table


def _export_layer(layer: Layer, areas: tuple[Area, ...]) -> Layer:
    return replace(
        layer,
        name=EXPORT_PREFIX + layer.name,
        group="Export",
        areas=areas,
        parent=layer.parent and EXPORT_PREFIX + layer.parent,
        channels=tuple(EXPORT_PREFIX + channel for channel in layer.channels),
    )


def _difference_layer(pair: _Pair, reach: float) -> Layer:
    exported, original = pair.exported, pair.original
    return Layer(
        DIFFERENCE_PREFIX + exported.name,
        digest_of((exported.digest, original.digest, pair.gain, pair.offset, original.category_colors)),
        title=f"{exported.name} − {original.title or original.name}",
        group="Export",
        value_range=(-reach, reach),
        uses_y=original.uses_y,
        cell=exported.cell,
        has_gaps=True,
        stored=original.stored,
        areas=exported.areas,
        file=exported.file,
    )


def _coarse_values(base: World, over: World, pair: _Pair) -> _Values:
    """Sample the export and its original at evenly spread pixels of the export."""
    areas, cell = over.stored_areas([pair.exported.name]) or (over.bounds,), pair.exported.cell
    step = (math.isqrt(block_count(areas)) // cell // _RANGE_SAMPLES | 1) * cell
    lattices = (product(range(a.z, a.z + a.height, step), range(a.x, a.x + a.width, step)) for a in areas)
    zs, xs = zip(*chain(*lattices), strict=True)
    exported = over.sample_points([pair.exported.name], xs, zs)[pair.exported.name]
    originals = base.sample_points([pair.original.name], xs, zs)[pair.original.name]
    known = np.isfinite(exported) & np.isfinite(originals)
    return exported[known], originals[known]


def _largest_difference(pair: _Pair, values: _Values) -> float:
    sizes = np.abs(pair.subtract(*values))
    largest_value = max(abs(end * pair.gain + pair.offset) for end in pair.exported.value_range or (0,))
    return float(sizes[np.isfinite(sizes)].max(initial=_NEGLIGIBLE * largest_value)) or 1.0


def _scale_hint(pair: _Pair, values: _Values) -> Problem | None:
    """Warn of an export that follows its original closely, but on quite another scale."""
    if not all(each.size and each.std() for each in values) or not np.corrcoef(*values)[0, 1] > 0.9:
        return None
    gain, offset = np.polyfit(*values, 1)
    if 0.5 < pair.gain / gain < 2:
        return None
    cause = f"{pair.exported.name!r} is on another scale than {pair.original.name!r}: "
    cause += f"it fits best with a gain of {gain:.6g} and an offset of {offset:.6g}"
    return warning(cause, pair.exported.file)


def _grid_difference(
    base: World, over: World, pair: _Pair, xs: range, zs: range, y: int | None
) -> NDArray[Any]:
    name, cell = pair.exported.name, pair.exported.cell
    exported = over.sample([name], xs.start, zs.start, len(xs), len(zs), xs.step, y, precise=True)[name]
    result = np.full(exported.shape, np.nan)
    present = ~is_missing(exported)
    if present.any():  # the base is costly, so it is sampled only under the export
        rows, columns = (_span(np.flatnonzero(present.any(axis=axis))) for axis in (1, 0))
        corners = _corners(xs[columns], over.bounds.x, cell), _corners(zs[rows], over.bounds.z, cell)
        originals = _sample_lattice(base, pair.original.name, *corners, y)
        result[rows, columns] = pair.subtract(exported[rows, columns], originals)
    return result


def _span(found: NDArray[np.intp]) -> slice:
    return slice(int(found[0]), int(found[-1]) + 1)


def _corners(blocks: Iterable[int], start: int, cell: int) -> list[int]:
    """Move each block to the first block of its pixel, which is the one that the pixel stands for."""
    return [block - (block - start) % cell for block in blocks]


def _sample_lattice(world: World, name: str, xs: list[int], zs: list[int], y: int | None) -> NDArray[Any]:
    """Sample every x with every z. Both ascend, but may repeat and be unevenly spaced."""
    step = math.gcd(*(x - xs[0] for x in xs), *(z - zs[0] for z in zs)) or 1
    columns, rows = [(x - xs[0]) // step for x in xs], [(z - zs[0]) // step for z in zs]
    width, height = columns[-1] + 1, rows[-1] + 1
    if width * height <= 4 * len(xs) * len(zs):
        lattice = world.sample([name], xs[0], zs[0], width, height, step, y, precise=True)[name]
        return lattice[np.ix_(rows, columns)]
    points = world.sample_points([name], xs * len(zs), [z for z in zs for _ in xs], y)
    return points[name].reshape(len(zs), len(xs))


def _aligned_bounds(base: World, over: World) -> Area:
    """Bounds that hold both. Cells count from the corner, so it is put on both worlds' cells if possible."""
    own, other = (math.lcm(*(layer.cell for layer in world.layers.values())) for world in (base, over))

    def start(first: int, second: int) -> int:
        latest = min(first, second - (second - first) % own)
        common = math.gcd(own, other)
        if (latest - second) % common:
            return latest
        period = other // common
        return latest - own * ((latest - second) // common * pow(own // common, -1, period) % period)

    a, b = base.bounds, over.bounds
    x, z = start(a.x, b.x), start(a.z, b.z)
    return Area(x, z, max(a.x + a.width, b.x + b.width) - x, max(a.z + a.height, b.z + b.height) - z)


def _grids(base: World, over: World) -> tuple[GridLevel, ...]:
    renamed = {level.name: EXPORT_PREFIX + level.name for level in base.grids}
    added = [replace(level, name=renamed.get(level.name, level.name)) for level in over.grids]
    return tuple(sorted([*base.grids, *added], key=lambda level: level.pitch_x))
