"""The edges of all tiles of a set, each with the tolerance that rounding and its own roughness call for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from viewer.analysis.seams.tile_faults.correction import SAME, TURNS, UNTURNED, Correction, Floats, Side, Turn
from viewer.analysis.seams.tile_faults.edges import Edge, matching_levels, mean, rms, run_means, sizes
from viewer.analysis.seams.tile_faults.tile_set import Joint, TileSet
from viewer.core.progress import Progress, silent

T = TypeVar("T")
_DEPTH = 12  # rows that are kept of each side, past any overlap
# Weights of a tile's outer rows that estimate its border line, for rough, usual and smooth ground.
_ESTIMATORS = ((1.0,), (1.5, -0.5), (10 / 6, -5 / 6, 1 / 6))
_SAMPLED = 128  # strips or joints that are enough for a figure about the whole set
# By the scales of `edges.sizes`: multiples of what lines inside the tile show, and of one step of rounding.
_OVER_ROUGHNESS = np.array([[2.5], [3.0], [6.0]])
_OVER_ROUNDING = np.array([[0.9], [0.8], [0.7]])
_OVER_BACKGROUND = np.array([[2.5], [2.5], [1.25]])
_LEAST_ROUGHNESS = 0.01  # of the relief, so that a perfect plane's inner lines do not set a tolerance of 0
# A usual misfit above both this share of the relief and so many steps of rounding is a fault, not noise.
_MOST_NOISE, _MOST_ROUNDINGS = 0.3, 3
_MANY_VALUES = 16  # with fewer, as in a hard mask, the gaps between them are no sign of rounding


@dataclass(frozen=True)
class TileSummary:
    """A tile's lowest, mean and highest value, by channel."""

    low: Floats
    mean: Floats
    high: Floats


class Borders:
    """All that the diagnosis knows of a tile set. Making it reads each tile once."""

    def __init__(self, tile_set: TileSet, progress: Progress = silent) -> None:
        self.tile_set = tile_set
        self.summaries: dict[int, TileSummary] = {}
        self._strips: dict[tuple[int, Side], Floats] = {}
        for number, tile in enumerate(tile_set.tiles):
            progress(number / len(tile_set.tiles), f"Reading the edges of {tile.name}")
            self._read(number)
        self.joints = [joint for joint in tile_set.joints if set(joint.tiles) <= self.summaries.keys()]
        self.as_stored = Correction(UNTURNED, (SAME,) * len(tile_set.channels))
        if not self.joints:
            return
        self.low = np.fmin.reduce([summary.low for summary in self.summaries.values()])
        self.high = np.fmax.reduce([summary.high for summary in self.summaries.values()])
        sample = _spaced(list(self._strips.values()))
        self.relief = np.mean([_relief(strip) for strip in sample], axis=0)
        """By channel, the usual change from one pixel to the next."""
        self.rounding = np.array([self._rounding(sample, channel) for channel in range(len(self.low))])
        self._estimator = self._best_estimator(sample)
        self._edges = {key: self._edge(strip) for key, strip in self._strips.items()}
        self._background = np.zeros(1)
        self._background = self._usual_misfit()

    def joints_of(self, tile: int) -> list[Joint]:
        return [joint for joint in self.tile_set.joints_of[tile] if set(joint.tiles) <= self.summaries.keys()]

    def turns_for(self, tile: int) -> list[Turn]:
        height, width = self.tile_set.shape(tile)
        return [turn for turn in TURNS if height == width or not turn.transposed]

    def edge(self, tile: int, joint: Joint, turn: Turn, lenient: bool = True) -> Edge:
        """A turned tile's edge at a joint. If `lenient`, it tolerates the misfit that most joints have."""
        side = joint.side_of(tile)
        source, backwards = turn.source(side)
        edge = self._edges[tile, source]
        order = slice(None, None, -1 if side & 1 else 1), slice(None, None, -1 if backwards else 1)
        shape = -1, edge.values.shape[2]
        values, at_limit = edge.values[order].reshape(shape), edge.at_limit[order].reshape(shape)
        return Edge(values, np.maximum(edge.tolerance, self._background * lenient), at_limit)

    def corrected(self, tile: int, joint: Joint, correction: Correction, lenient: bool = True) -> Edge:
        return self.edge(tile, joint, correction.turn, lenient).corrected(correction.levels)

    def kink(self, tile: int, joint: Joint) -> float:
        """How far a tile's outermost row strays from the course of the two behind it."""
        return float(rms(np.diff(self._strips[tile, joint.side_of(tile)][:3], 2, axis=0).ravel()))

    def _read(self, number: int) -> None:
        """Keep a tile's rim and figures, unless it has another resolution than the set, or is tiny."""
        tile_set, rims, figures = self.tile_set, [], []
        for channel in range(len(tile_set.channels)):
            values = tile_set.read(tile_set.tiles[number], channel)
            if values.shape != tile_set.shape(number) or min(values.shape) < 2 * tile_set.overlap + 2:
                return
            rims.append([side.facing(values)[: tile_set.overlap + _DEPTH].copy() for side in Side])
            flat = values.ravel()
            figures.append((np.fmin.reduce(flat), mean(flat), np.fmax.reduce(flat)))
        self.summaries[number] = TileSummary(*np.array(figures).T)
        self._strips |= {(number, side): np.stack([rim[side] for rim in rims], axis=-1) for side in Side}

    def _rounding(self, strips: Sequence[Floats], channel: int) -> float:
        """The step between the values that the files can hold."""
        if self.tile_set.holds_ids:
            return 0.01
        distinct = [np.unique(strip[..., channel]) for strip in strips]
        distinct = [values[~np.isnan(values)] for values in distinct]
        pooled = np.concatenate([np.zeros(1), *distinct])
        largest = float(np.abs(pooled).max())
        if largest > 1 and np.array_equal(pooled, pooled.round()):
            least = 1.0
        else:
            with np.errstate(over="ignore"):
                is_half = np.array_equal(pooled, pooled.astype(np.float16))
            least = max(largest * 2.0 ** (-10 if is_half else -22), float(np.finfo(np.float32).tiny))
        gaps = [np.diff(values).min() for values in distinct if len(values) >= _MANY_VALUES]
        return max(least, float(np.quantile(gaps, 0.25)) if gaps else 0)

    def _best_estimator(self, strips: Sequence[Floats]) -> tuple[float, ...]:
        """The weights that leave the least on lines inside the tiles, where there is no seam."""
        depth = min(len(strip) for strip in self._strips.values())
        usable = [weights for weights in _ESTIMATORS if 2 * len(weights) <= depth]
        if self.tile_set.overlap or self.tile_set.holds_ids or any(map(self._repeats_edges, TURNS[1:])):
            return usable[0]
        scale = np.maximum(self.relief, self.rounding)
        return min(usable, key=lambda weights: sum((_roughness(s, weights)[1] / scale).sum() for s in strips))

    def _repeats_edges(self, turn: Turn) -> bool:
        """Whether most tiles share an edge once all are turned, which could not be seen as they lay."""

        def outer_row(tile: int, joint: Joint) -> Floats:
            source, backwards = turn.source(joint.side_of(tile))
            return self._strips[tile, source][0, :: -1 if backwards else 1]

        pairs = [[outer_row(tile, joint) for tile in joint.tiles] for joint in _spaced(self.joints)]
        return 2 * sum(np.array_equal(a, b) and bool(np.ptp(a, axis=0).any()) for a, b in pairs) > len(pairs)

    def _edge(self, strip: Floats) -> Edge:
        """An edge whose values are still [row, along, channel], from the outside in."""
        tolerance = _OVER_ROUNDING * self.rounding
        if overlap := self.tile_set.overlap:
            values = outer = strip[:overlap]
        else:
            values, outer = np.tensordot(self._estimator, strip[: len(self._estimator)], 1)[None], strip[:1]
            roughness = np.maximum(_roughness(strip, self._estimator), _LEAST_ROUGHNESS * _relief(strip))
            tolerance = np.maximum(tolerance, _OVER_ROUGHNESS * roughness)
        return Edge(values, tolerance, (outer == self.high).astype(np.int8) - (outer == self.low))

    def _usual_misfit(self) -> Floats:
        """A tolerance for what most joints show whatever their levels, as after JPEG or erosion by tile."""
        left = []
        for joint in _spaced(self.joints):
            own, other = (self.edge(tile, joint, UNTURNED) for tile in joint.tiles)
            own = own.corrected(matching_levels([own], [replace(other, at_limit=own.at_limit)]))
            left.append(sizes(other.values - own.values)[[0, 1, 1]])
        usual = np.quantile(left, 0.4, axis=0, method="lower")
        is_noise = usual[0] <= np.maximum(_MOST_NOISE * self.relief, _MOST_ROUNDINGS * self.rounding)
        return np.asarray(_OVER_BACKGROUND * usual * is_noise)


def _spaced(items: Sequence[T]) -> Sequence[T]:
    return items[:: len(items) // _SAMPLED | 1]


def _relief(strip: Floats) -> Floats:
    return rms(np.diff(strip, axis=0).reshape(-1, strip.shape[2]))


def _roughness(strip: Floats, weights: Sequence[float]) -> Floats:
    """The `sizes` of the difference between two estimates of a line, for the lines inside a strip."""
    kernel = np.concatenate([-np.array(weights[::-1]), weights])
    differences = (np.lib.stride_tricks.sliding_window_view(strip, len(kernel), axis=0) @ kernel).swapaxes(
        0, 1
    )
    runs, channels = run_means(differences), strip.shape[2]
    by_sample, by_run = (rms(each.reshape(-1, channels)) for each in (differences, runs))
    return np.array([by_sample, by_run, np.maximum(rms(mean(differences)), by_run / len(runs) ** 0.5)])
