"""Which ways the two indexes of a set's tiles grow, going by the fit of their edges.

Tiles whose names differ by one in an index are neighbours, on one of four sides. Each side is scored for each
index, and a tile order is a side for the first and a side for the second.

Names with x and y are never swapped, since an engine that swaps x and z inside each chunk writes the same
files. A set whose edges say little, such as a mask, follows the set beside it.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from viewer.core.problems import Problem, note, warning
from viewer.engines.options import NeedsOption
from viewer.engines.raster.edges import CLOSE, FITS, OPPOSITE, EdgeFit, EdgeReader
from viewer.engines.raster.name_patterns import Convention
from viewer.engines.raster.options import is_row_first

_PAIRS_TRIED, _PAIRS_WANTED = 128, 16
_COPY_SCORE = 2.0
_WORST_SHAPE, _WORST_LEVEL = 16, 8  # so that one gross seam does not outweigh many joints that fit
_MARGIN, _MARGIN_PER_JOINT = 0.6, 0.1


@dataclass(frozen=True)
class SideEvidence:
    """The fits of some tiles, if each next one along an index lies on one certain side."""

    fits: list[EdgeFit]

    @property
    def score(self) -> float:
        """Positive where the edges speak for it, and negative where they speak against it."""
        return sum(map(_score, self.fits))

    @property
    def fits_in_shape(self) -> bool:
        return sum(fit.is_good for fit in self.fits) > 0.6 * len(self.fits)

    @property
    def fits_plainly(self) -> bool:
        return self.fits_in_shape and any(fit.overlap or fit.shape < CLOSE for fit in self.fits)

    @property
    def fits_in_level(self) -> bool:
        return sum(bool(fit.overlap) or fit.level < FITS for fit in self.fits) > 0.4 * len(self.fits)

    @property
    def fits_in_part(self) -> bool:
        """Whether some joints fit closely, as those do that a faulty tile has no part in."""
        return sum(fit.is_close and not fit.is_one_sided for fit in self.fits) > 0.3 * len(self.fits)


class OrderEvidence(NamedTuple):
    """For the first index and the second, what speaks for each side. An index without neighbours has none."""

    first: dict[str, SideEvidence]
    second: dict[str, SideEvidence]

    def of(self, order: str) -> list[SideEvidence]:
        return [sides[side] for sides, side in zip(self, order.split("-"), strict=True) if sides]

    def score(self, order: str) -> float:
        return sum(side.score for side in self.of(order))

    def fits(self, order: str) -> list[EdgeFit]:
        return [fit for side in self.of(order) for fit in side.fits]


class Ordering(NamedTuple):
    """A tile order, how far the edges bear it out, and what the user should be told of it."""

    order: str
    shown: tuple[bool, ...]
    """For each index, whether the edges show which way it grows."""
    remark: Problem | None = None

    def allows(self, order: str) -> bool:
        """Whether another order agrees with all that the edges show."""
        sides = zip(self.order.split("-"), order.split("-"), self.shown, strict=True)
        return all(own == other for own, other, is_shown in sides if is_shown)


def gather(readers: Sequence[EdgeReader]) -> OrderEvidence:
    """Measure the fits of some neighbours, from sets that are placed alike."""
    return OrderEvidence(_gather(readers, 1, 0), _gather(readers, 0, 1))


def choose_order(
    evidence: OrderEvidence, orders: Sequence[str], convention: Convention, file: str
) -> Ordering:
    """Choose among `orders`, whose first is what the names suggest. Raises `NeedsOption` if in doubt."""
    usual = orders[0]
    best = _best_orders(evidence, orders)
    order, shown = best[0], _shown(evidence, best)
    if convention is Convention.XY and is_row_first(order) and not is_row_first(usual):
        # A fault that the scan must be left to report looks just the same.
        cause = (
            "the tiles fit only with their two indexes swapped: either x and z are swapped inside each tile, "
            f"or the names give the row first, and need --tile-order {order}"
        )
        return Ordering(usual, (False, False), warning(cause, file))
    ordering = Ordering(order, shown)
    rivals = [
        rival
        for rival in _partly_fitting(evidence, orders, order)
        if ordering.allows(rival)
        and (convention is not Convention.XY or is_row_first(rival) == is_row_first(usual))
    ]
    is_thin = any(
        not side.fits[0].is_close if len(side.fits) == 1 else side.fits and not side.fits_plainly
        for side in _changed(evidence, order, usual)
    )
    if rivals or is_thin or (order != usual and len(best) > 1):
        reason = "the tiles' edges do not fit as their names suggest, and do not plainly show another order"
        choices = [each for each in dict.fromkeys([*rivals, *best]) if each != usual]
        raise NeedsOption(reason, file, "tile_order", [*choices[:3], usual], assumed=usual)
    words = _words(order, convention)
    if order != usual:
        cause = f"the tiles are placed as their edges fit: {words} (--tile-order {order})"
    elif any(
        sides and not is_shown and not is_stated
        for sides, is_shown, is_stated in zip(evidence, shown, convention.states, strict=True)
    ):
        cause = f"the edges do not show how the tiles lie, so it is assumed that {words}; see --tile-order"
    else:
        return ordering
    return Ordering(order, shown, note(cause, file))


def _shown(evidence: OrderEvidence, best: Sequence[str]) -> tuple[bool, ...]:
    """Tell for each index whether its edges fit on one side, on which all the best orders agree."""
    ways = zip(*(order.split("-") for order in best), strict=True)
    return tuple(
        bool(sides) and len(set(way)) == 1 and sides[way[0]].fits_plainly
        for sides, way in zip(evidence, ways, strict=True)
    )


def _partly_fitting(evidence: OrderEvidence, orders: Sequence[str], chosen: str) -> list[str]:
    """List the different placements in which some joints fit closely, where the chosen one does not fit."""
    found: dict[tuple[int, ...], str] = {}
    for order in sorted(orders, key=lambda order: (-evidence.score(order), _distance(order, chosen))):
        gained, lost = _changed(evidence, order, chosen), _changed(evidence, chosen, order)
        if (
            evidence.score(order) > evidence.score(chosen)
            and all(side.fits_in_part for side in gained)
            and not any(side.fits_in_shape for side in lost)
        ):
            found.setdefault(tuple(map(id, gained)), order)
    return list(found.values())


def _gather(readers: Sequence[EdgeReader], right: int, down: int) -> dict[str, SideEvidence]:
    pairs = [
        (reader, (i, j), (i + right, j + down))
        for reader in readers
        for i, j in reader.tiles.starts
        if (i + right, j + down) in reader.tiles.starts
    ]
    sides, telling = {side: SideEvidence([]) for side in OPPOSITE if pairs}, 0
    # A fixed stride could land on the sea that surrounds a map, every time.
    for number in np.random.default_rng(0).permutation(len(pairs))[:_PAIRS_TRIED]:
        reader, before, after = pairs[number]
        fits = {side: fit for side in sides if (fit := reader.fit(before, side, after))}
        for side, fit in fits.items():
            sides[side].fits.append(fit)
        if (telling := telling + (len(fits) == len(sides))) == _PAIRS_WANTED:
            break
    return sides


def _score(fit: EdgeFit) -> float:
    if fit.overlap:
        return _COPY_SCORE
    shape, level = min(max(fit.shape, 1), _WORST_SHAPE), min(max(fit.level, 1), _WORST_LEVEL)
    return math.log(FITS / shape) + math.log(FITS / level) / 2


def _changed(evidence: OrderEvidence, order: str, usual: str) -> list[SideEvidence]:
    return [
        side
        for side, before in zip(evidence.of(order), evidence.of(usual), strict=True)
        if side is not before
    ]


def _best_orders(evidence: OrderEvidence, orders: Sequence[str]) -> list[str]:
    """List the different placements that fit about as well as any, those like the first order first."""
    usual, scores = orders[0], dict[tuple[int, ...], tuple[str, float]]()
    for order in sorted(orders, key=lambda order: _distance(order, usual)):
        pairs = [
            (s, before)
            for s, before in zip(evidence.of(order), evidence.of(usual), strict=True)
            if s is not before
        ]
        # Swapping the indexes moves both, even if only one has anything to say.
        telling = [
            (side, before)
            for side, before in pairs
            if side.fits or is_row_first(order) == is_row_first(usual)
        ]
        is_better = [
            side.fits_in_shape and (side.fits_in_level or not before.fits_in_shape)
            for side, before in telling
        ]
        if order == usual or (telling and all(is_better)):
            scores.setdefault(
                tuple(id(side) for side in evidence.of(order) if side.fits), (order, evidence.score(order))
            )
    top, best = max(scores.values(), key=lambda scored: scored[1])
    margin = _MARGIN + _MARGIN_PER_JOINT * len(evidence.fits(top))
    return [order for order, score in scores.values() if score >= best - margin]


def _distance(order: str, usual: str) -> int:
    return sum(side not in usual for side in order.split("-")) + (is_row_first(order) != is_row_first(usual))


def _words(order: str, convention: Convention) -> str:
    first, second = order.split("-")
    if convention is Convention.XY:
        return f"x in the names grows {first}, and y {second}"
    return f"the first index grows {first}, and the second {second}"
