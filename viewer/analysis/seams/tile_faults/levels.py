"""Gains and offsets by least squares over all edges at once, with the sound tiles held fixed."""

from collections.abc import Collection, Sequence
from itertools import product

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import spsolve

from viewer.analysis.seams.tile_faults.borders import Borders
from viewer.analysis.seams.tile_faults.correction import SAME, Floats, Levels
from viewer.analysis.seams.tile_faults.edges import Edge, excess, fits, mean, run_means
from viewer.analysis.seams.tile_faults.islands import Island, is_related, linked_groups
from viewer.analysis.seams.tile_faults.tile_set import Joint

_ROUNDS = 6  # of Gauss-Newton, which starts close to the answer
_DAMPING = 1e-6  # holds still what no edge decides, such as the gain of a flat tile
_FEWEST = 4  # samples or tiles that say anything
_LEAST_VARIANCE = 1e-4  # of the tolerance squared, lest a perfect fit make any gain significant
_SIGNIFICANT = 4  # standard errors by which a gain must differ from 1


def refine_levels(borders: Borders, islands: Sequence[Island]) -> list[Island]:
    """Return the islands with their rescales refined, and with those taken back that are only noise."""
    islands = [dict(island) for island in islands]
    main, channels = islands[0], range(len(borders.tile_set.channels))
    # Where estimated borders must carry levels across a whole set, a tile may fit, or fail to, by chance.
    is_loose = not borders.tile_set.overlap and any(2 * len(_rescaled(main, c)) > len(main) for c in channels)
    if is_loose:
        _adopt(borders, main, islands[1:])
    for island, channel in product(islands, channels):
        if (free := _rescaled(island, channel)) and is_loose and island is main:
            sound = max(linked_groups(borders, main.keys() - free), key=len, default=set())
            fixed = sound if len(sound) >= _FEWEST else set(sorted(sound or main)[:1])
            flipped = {tile for tile in main if main[tile].levels[channel].is_flip}
            _Adjustment(borders, main, channel, main.keys() - fixed - flipped).solve()
        elif free:
            (adjustment := _Adjustment(borders, island, channel, free)).solve()
            adjustment.simplify()
    return [island for island in islands if island]


def _rescaled(island: Island, channel: int) -> set[int]:
    return {tile for tile, correction in island.items() if correction.levels[channel].is_rescale}


def _adopt(borders: Borders, main: Island, others: Sequence[Island]) -> None:
    """Move into the main island each tile whose edges mostly have the shape of its neighbours'."""
    for island in others:
        for tile, correction in list(island.items()):
            joints = borders.joints_of(tile)
            turns = ((joint, main.get(joint.other(tile), correction).turn) for joint in joints)
            pairs = (
                (borders.edge(tile, j, correction.turn), borders.edge(j.other(tile), j, turn))
                for j, turn in turns
            )
            if 2 * sum(is_related(*pair) for pair in pairs) > len(joints):
                main[tile] = island.pop(tile)


class _Adjustment:
    """The least-squares problem of one channel. It changes the island in place."""

    def __init__(self, borders: Borders, island: Island, channel: int, free: set[int]) -> None:
        self._borders, self._island, self._channel, self._free = borders, island, channel, free
        # Sums over values of about 1 keep their precision.
        self._middle = float(borders.low[channel] + borders.high[channel]) / 2
        self._scale = float(borders.high[channel] - borders.low[channel]) or 1.0
        joints = (j for j in borders.joints if free & set(j.tiles) and set(j.tiles) <= island.keys())
        self._samples = {joint: self._sample(joint) for joint in joints if self._is_usable(joint)}

    def solve(self) -> None:
        self._solve(self._free, self._free)

    def simplify(self) -> None:
        """Take back the gains, or whole rescales, that the edges do not call for, and solve again."""
        for tile in sorted(self._free):
            if self._fits_as_it_is(tile):
                self._set(tile, SAME)
                self._free.remove(tile)
        steep = {tile for tile in self._free if self._has_gain(tile)}
        for tile in self._free - steep:
            gain, offset, _ = self._levels(tile)
            self._set(
                tile, Levels(1.0, offset + (gain - 1) * self._borders.summaries[tile].mean[self._channel])
            )
        self._solve(steep, self._free)
        for tile in self._free:
            self._set(tile, self._levels(tile)._replace(kept=self._kept_limit(tile)))

    def _levels(self, tile: int) -> Levels:
        return self._island[tile].levels[self._channel]

    def _set(self, tile: int, levels: Levels) -> None:
        self._island[tile] = self._island[tile].with_levels(self._channel, levels)

    def _stored(self, tile: int, joint: Joint) -> Edge:
        return self._borders.edge(tile, joint, self._island[tile].turn)

    def _corrected(self, tile: int, joint: Joint) -> Edge:
        return self._borders.corrected(tile, joint, self._island[tile])

    def _joints_of(self, tile: int) -> list[Joint]:
        return [joint for joint in self._borders.joints_of(tile) if joint in self._samples]

    def _is_usable(self, joint: Joint) -> bool:
        before, after = (self._corrected(tile, joint) for tile in joint.tiles)
        return fits(before, after) or is_related(self._stored(joint.before, joint), after)

    def _sample(self, joint: Joint) -> Floats:
        """Rows of (one tile's value, the other's, 1), over their tolerance. Cut-off values are left out."""
        columns, tolerance = [], 0.0
        for tile in joint.tiles:
            edge, is_free = self._stored(tile, joint), tile in self._free
            edge = edge if is_free else self._corrected(tile, joint)
            values = np.where(edge.at_limit[:, self._channel], np.nan, edge.values[:, self._channel])
            columns.append((values - self._middle) / self._scale)
            tolerance = max(tolerance, edge.tolerance[1, self._channel] / self._scale)
        rows = np.column_stack([*columns, np.ones_like(columns[0])])
        rows = rows if self._borders.tile_set.overlap else run_means(rows)
        return np.asarray(rows[~np.isnan(rows).any(axis=1)] / tolerance)

    def _unknowns(self, tile: int) -> tuple[float, float]:
        """A tile's gain and offset, for values that are measured from the middle in units of the scale."""
        gain, offset, _ = self._levels(tile) if tile in self._free else SAME
        return gain, (offset + (gain - 1) * self._middle) / self._scale

    def _solve(self, with_gain: Collection[int], with_offset: Collection[int]) -> None:
        """Minimise the differences, each over the geometric mean of its two gains, lest all gains shrink."""
        if not (with_offset and self._samples):
            return
        tiles = sorted({tile for joint in self._samples for tile in joint.tiles} | self._free)
        numbers = {tile: number for number, tile in enumerate(tiles)}
        unknowns = np.array([self._unknowns(tile) for tile in tiles])
        moving = np.flatnonzero([(tile in with_gain, tile in with_offset) for tile in tiles])
        ends = np.array([[numbers[tile] for tile in joint.tiles] for joint in self._samples])
        # Three rows have the same sums of squares as all of a joint's samples.
        rows = np.array(
            [np.linalg.qr(np.vstack([each, np.zeros((3, 3))]), "r") for each in self._samples.values()]
        )
        for _ in range(_ROUNDS):
            residuals, slopes = _linearised(rows, unknowns, ends)
            slopes = slopes[:, moving]
            normal = slopes.T @ slopes
            normal += sparse.diags_array(_DAMPING + _DAMPING**2 * normal.diagonal())
            step = spsolve(normal.tocsc(), slopes.T @ residuals)
            least_gains = unknowns[:, 0] / 2
            unknowns.ravel()[moving] -= step
            unknowns[:, 0] = np.maximum(unknowns[:, 0], least_gains)
        for tile in with_offset:
            gain, offset = unknowns[numbers[tile]].tolist()
            self._set(tile, Levels(gain, offset * self._scale - (gain - 1) * self._middle))

    def _fits_as_it_is(self, tile: int) -> bool:
        plain = self._island[tile].with_levels(self._channel, SAME)
        pairs = (
            (self._borders.corrected(tile, j, plain), self._corrected(j.other(tile), j))
            for j in self._joints_of(tile)
        )
        return all(excess(*pair)[:, self._channel].max() <= 1 for pair in pairs)

    def _has_gain(self, tile: int) -> bool:
        """Whether a gain explains significantly more than an offset alone, with the neighbours fixed."""
        parts = []
        for joint in self._joints_of(tile):
            samples = self._samples[joint]
            own, other = samples[:, joint.tiles.index(tile)], samples[:, joint.tiles.index(joint.other(tile))]
            gain, offset = self._unknowns(joint.other(tile))
            rows = np.column_stack([own, samples[:, 2], gain * other + offset * samples[:, 2] - own])
            # Rounding errors of neighbouring samples are alike, so single ones would overstate the evidence.
            parts.append(run_means(rows) if self._borders.tile_set.overlap and len(rows) else rows)
        rows = np.concatenate([np.empty((0, 3)), *parts])
        if len(rows) < _FEWEST:
            return self._levels(tile).gain != 1
        with_gain, without = (_unexplained(rows[:, first:2], rows[:, 2]) for first in (0, 1))
        return without - with_gain > _SIGNIFICANT**2 * max(with_gain / (len(rows) - 2), _LEAST_VARIANCE)

    def _kept_limit(self, tile: int) -> float:
        """The set's lowest or highest value, if where this tile has it, its neighbours mostly have it too."""
        pairs = [(self._stored(tile, j), self._stored(j.other(tile), j)) for j in self._joints_of(tile)]
        for sign, limit in ((-1, self._borders.low), (1, self._borders.high)):
            theirs = [
                b.at_limit[a.at_limit[:, self._channel] == sign, self._channel] == sign for a, b in pairs
            ]
            if sum(map(len, theirs)) >= _FEWEST and mean(np.concatenate(theirs).astype(float)) > 0.5:
                return float(limit[self._channel])
        return SAME.kept


def _linearised(rows: Floats, unknowns: Floats, ends: NDArray[np.intp]) -> tuple[Floats, sparse.csc_array]:
    """The residuals of all joints, and their derivatives by each tile's gain and offset."""
    before, after = ends.T
    (gain_a, offset_a), (gain_b, offset_b) = unknowns[before].T[..., None], unknowns[after].T[..., None]
    x, y, one = np.moveaxis(rows, 2, 0) / np.sqrt(gain_a * gain_b)
    residuals = gain_a * x - gain_b * y + (offset_a - offset_b) * one
    slopes = np.array([x - residuals / (2 * gain_a), one, -y - residuals / (2 * gain_b), -one])
    columns = np.array([2 * before, 2 * before + 1, 2 * after, 2 * after + 1]).repeat(3, axis=1)
    places = np.tile(np.arange(residuals.size), 4), columns.ravel()
    return residuals.ravel(), sparse.csc_array((slopes.ravel(), places), (residuals.size, unknowns.size))


def _unexplained(columns: Floats, wanted: Floats) -> float:
    """The sum of squares that is left after a linear fit."""
    return float(np.square(columns @ np.linalg.lstsq(columns, wanted)[0] - wanted).sum())
