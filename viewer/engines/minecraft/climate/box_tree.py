"""Builds the tables in which the kernel finds a list's nearest box, and the nodes that ask for it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from viewer.compute.evaluate import Program
from viewer.compute.graph import Node, Operand, Routine, X
from viewer.compute.jit.layout import WIDTH
from viewer.compute.look_up import look_up
from viewer.engines.minecraft.climate.model import AXES, DEPTH, Integers, Nearest, ParameterList
from viewer.engines.minecraft.kernels import nearest_box
from viewer.engines.minecraft.kernels.tables import BANDS, FORK, MOST_EDGES, NONE

_BATCH = 1 << 16  # points, so that their tables do not push others out of the cache
_LEAST_BANDED = 16  # boxes, below which the tree is as fast as a table
_CELLS_PER_BOX, _CELLS_PER_TABLE = 64, 100_000  # a table may have the sum
_MOST_CELLS_PER_BOX = 256  # or a long, irregular list would fill the memory with small branches' tables


def winner(parameters: ParameterList, point: Sequence[Node]) -> Node:
    """Twice the rank of the nearest entry, plus 1 in a tie."""
    return _search(parameters)(*point, 0, NONE)


def squared_distance(parameters: ParameterList, point: Sequence[Node], left_out: Operand = NONE) -> Node:
    """The squared distance to the nearest entry, without those of the biome whose index is `left_out`."""
    return _search(parameters)(*point, 1, left_out)


def nearest(parameters: ParameterList, points: ArrayLike) -> Nearest:
    """The winning entry for each of the points [n, axis]."""
    rows = np.asarray(points, np.int64).reshape(-1, len(AXES))
    found = np.empty(len(rows), np.int64)
    for start in range(0, len(rows), _BATCH):
        batch = rows[start : start + _BATCH]
        search = Program([winner(parameters, [look_up(values, X) for values in batch.T])])
        found[start : start + _BATCH] = search.on_grid(range(len(batch)), range(1)).ravel()
    return Nearest(np.argsort(parameters.ranks)[found >> 1], (found & 1).astype(bool))


def _search(parameters: ParameterList) -> Routine:
    return Routine(nearest_box, parameters.digest, lambda: _Tree(parameters).tables())


class _Tree:
    """Builds the search tree of one list. Boxes are known by their rank."""

    def __init__(self, parameters: ParameterList) -> None:
        by_rank = np.argsort(parameters.ranks)
        self._boxes, self._offsets = parameters.boxes[by_rank], parameters.offsets[by_rank]
        self._biomes = parameters.biomes[by_rank]
        self._forks: list[NDArray[Any]] = []
        self._fork_count = 1
        self._bands: list[tuple[Any, ...]] = []
        self._cells = [np.zeros(0, np.int32)]

    def tables(self) -> list[NDArray[Any]]:
        root = _empty_forks(1)
        self._forks.append(root)
        for branch, ranks in enumerate(self._sheets()):
            self._bound(root, np.array([branch]), ranks, np.array([0]))
            root["child"][0, branch] = self._fork_count
            root["bands"][0, branch] = banded = self._band(ranks)
            self._grow(ranks, banded != NONE)
        forks, bands = np.concatenate(self._forks), np.array(self._bands, BANDS)
        return [forks, bands, np.concatenate(self._cells).astype(np.int32), self._biomes.astype(np.int32)]

    def _sheets(self) -> list[Integers]:
        """The largest groups of boxes with one depth and offset, since those tend to tile; and the rest."""
        keys = np.column_stack([self._boxes[:, DEPTH], self._offsets]) + 2**19
        _, groups, sizes = np.unique(keys @ [2**40, 2**20, 1], return_inverse=True, return_counts=True)
        large = [group for group in np.argsort(-sizes)[: WIDTH - 1] if sizes[group] >= _LEAST_BANDED]
        sheets = [*[groups == group for group in large], ~np.isin(groups, large)]
        return [np.flatnonzero(sheet) for sheet in sheets if sheet.any()]

    def _grow(self, ranks: Integers, is_banded: bool) -> None:
        """Adds a balanced tree, a level of forks at a time."""
        halvings = ((len(ranks) - 1) // WIDTH).bit_length()
        for done in range(halvings):
            ranks = self._halved(ranks, _starts(len(ranks), done))
        covered, above = np.array([is_banded]), 0
        for level in range(halvings % 3 or 3, halvings + 1, 3):
            starts, fan_out = _starts(len(ranks), level), 2 ** (level - above)
            forks, numbers = self._add_forks(2**above), np.arange(len(starts))
            slots = numbers // fan_out * WIDTH + numbers % fan_out
            self._bound(forks, slots, ranks, starts)
            forks["child"].flat[slots] = self._fork_count + numbers
            covered, parts = np.repeat(covered, fan_out), np.split(ranks, starts[1:])
            for number in np.flatnonzero(~covered):
                forks["bands"].flat[slots[number]] = banded = self._band(parts[number])
                covered[number] = banded != NONE
            above = level
        starts, places = _starts(len(ranks), halvings), np.arange(len(ranks))
        leaves = np.searchsorted(starts, places, "right") - 1
        forks, slots = self._add_forks(len(starts)), leaves * WIDTH + places - starts[leaves]
        self._bound(forks, slots, ranks, places)
        forks["child"].flat[slots] = ~ranks

    def _add_forks(self, count: int) -> NDArray[Any]:
        self._forks.append(_empty_forks(count))
        self._fork_count += count
        return self._forks[-1]

    def _halved(self, ranks: Integers, starts: Integers) -> Integers:
        """Sorts each run along the axis on which its boxes lie farthest apart for their size."""
        boxes, sizes = self._boxes[ranks], np.diff(starts, append=len(ranks))
        middles, widths = (boxes[..., 0] + boxes[..., 1]) / 2, boxes[..., 1] - boxes[..., 0]
        mean, square, width = (
            np.add.reduceat(each, starts) / sizes[:, None] for each in (middles, middles**2, widths)
        )
        spread = np.sqrt(np.maximum(square - mean**2, 0))
        axes = np.repeat((spread**2 / (spread + width + 1)).argmax(axis=1), sizes)
        return ranks[np.lexsort([middles[np.arange(len(ranks)), axes], np.repeat(starts, sizes)])]

    def _bound(self, forks: NDArray[Any], slots: Integers, ranks: Integers, starts: Integers) -> None:
        fork, branch = divmod(slots, WIDTH)
        forks["low"][fork, :, branch] = np.minimum.reduceat(self._boxes[ranks, :, 0], starts)
        forks["high"][fork, :, branch] = np.maximum.reduceat(self._boxes[ranks, :, 1], starts)
        forks["cost"][fork, branch] = np.minimum.reduceat(self._offsets[ranks] ** 2, starts)

    def _band(self, ranks: Integers) -> int:
        """Adds a band table for these boxes and gives its number, unless it would be wrong or too large."""
        if len(ranks) < _LEAST_BANDED or np.ptp(self._offsets[ranks]):
            return NONE
        boxes = self._boxes[ranks].swapaxes(0, 1)
        edges = [np.unique(ends) for ends in boxes]
        shape = [max(len(each) - 1, 1) for each in edges]
        most = min(_CELLS_PER_TABLE + _CELLS_PER_BOX * len(ranks), _MOST_CELLS_PER_BOX * len(ranks))
        if max(shape) > MOST_EDGES + 1 or np.prod(shape) > most:
            return NONE
        spans = [np.searchsorted(each, ends) for each, ends in zip(edges, boxes, strict=True)]
        for each, span in zip(edges, spans, strict=True):
            if len(each) == 1:
                span[:, 1] = 1
            elif (span[:, 1] == 0).any() or (span[:, 0] == len(each) - 1).any():
                return NONE  # a flat box on an outer face ties with every point beyond that face
        inner = np.full((len(edges), MOST_EDGES), np.inf)
        for row, each in zip(inner, edges, strict=True):
            row[: len(each[1:-1])] = each[1:-1]
        self._bands.append((inner, np.subtract(shape, 1), sum(map(len, self._cells))))
        self._cells.append(_sole_boxes(spans, shape, ranks).ravel())
        return len(self._bands) - 1


def _empty_forks(count: int) -> NDArray[Any]:
    forks = np.zeros(count, FORK)
    forks["cost"], forks["bands"] = np.inf, NONE
    return forks


def _starts(count: int, halvings: int) -> Integers:
    return np.arange(1 << halvings) * count >> halvings


def _sole_boxes(spans: list[Any], shape: list[int], ranks: Integers) -> NDArray[Any]:
    """For each cell, the rank of the one box that covers it, or NONE. Marks corners, and sums along axes."""
    marks = (1 << 40) + ranks  # a count, and a sum of ranks
    places, signs = np.zeros((len(ranks), 1), np.int64), np.ones((len(ranks), 1), np.int64)
    for span, size in zip(spans, shape, strict=True):
        places = (places[:, :, None] * size + np.minimum(span, size - 1)[:, None]).reshape(len(ranks), -1)
        signs = (signs[:, :, None] * np.where(span < size, [1, -1], 0)[:, None]).reshape(len(ranks), -1)
    totals = np.zeros(shape, np.int64)
    np.add.at(totals.reshape(-1), places.ravel(), (signs * marks[:, None]).ravel())
    for axis in range(len(shape)):
        np.cumsum(totals, axis, out=totals)
    return np.where(totals >> 40 == 1, totals - (1 << 40), NONE)
