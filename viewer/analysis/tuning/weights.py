"""Biome weights with which a converted pack keeps each biome's share of the world."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from viewer.analysis.coverage import QUICK, Is, SampleDomain, Scope, percent
from viewer.analysis.coverage.scope import choose_domain
from viewer.analysis.coverage.survey import sample_domain, take_survey
from viewer.core.editing import Conversion, EditableWorld
from viewer.core.layer import WEIGHT_PREFIX, Layer, Role
from viewer.core.problems import InputError
from viewer.core.progress import Progress, part, silent
from viewer.core.table import Table
from viewer.core.world import World

_SCOPE = Scope(seeds=3, samples=2**16)
_CANDIDATES = np.unique(np.geomspace(1 / 8, 8, 1001).round(2))
_MOST_ROUNDS = 40
_FEW_SAMPLES = 10  # added to each biome's count, so that one that was hardly seen cannot steer the fit
_PULL_TO_ONE = 20  # weights also blend heights, so none strays from 1 for a gain that is only noise
_NOTABLE_LOSS, _NOTABLE_SHARE = 0.1, 0.001  # of a biome's own area, and of the world


@dataclass(frozen=True)
class BiomeShares:
    """The share of the world on which each biome is dominant: as it is, and after each of some edits."""

    biomes: tuple[str, ...]
    before: tuple[float, ...]
    after: Mapping[str, tuple[float, ...]]
    domain: SampleDomain

    def worst_loss(self, edit: str) -> str:
        """Name the biome that loses the largest part of its area, or nothing if none loses much.

        If that one is rare, the worst loss that also shows on the map is named after it.
        """
        losses = sorted(
            (new / old, old - new, f"{biome} shrinks from {percent(old)} to {percent(new)} of the world.")
            for biome, old, new in zip(self.biomes, self.before, self.after[edit], strict=True)
            if old - new > _NOTABLE_LOSS * old
        )
        notable = [text for _, lost, text in losses if lost > _NOTABLE_SHARE]
        return " ".join(dict.fromkeys([losses[0][2], notable[0]])) if notable else ""


def fit_weights(world: EditableWorld, conversion: Conversion, progress: Progress = silent) -> list[float]:
    """Find the weights for `conversion` that keep each biome's share of the world. Takes seconds."""
    biomes = _biomes(world)
    before = take_survey(world, [biomes.name], _SCOPE, part(progress, 0, 0.4))
    level = world.edited(conversion.with_weights([1.0] * len(conversion.weights)))
    names = [WEIGHT_PREFIX + biome for biome in _biomes(level).categories]
    after = sample_domain(level, names, before.domain, _SCOPE.samples, part(progress, 0.4, 0.8))
    # With equal weights the shares are in proportion to the scores, so any weights can be tried on them.
    scores = np.column_stack([after.samples[name].ravel() for name in names])
    dominant = before.samples[biomes.name].ravel()
    known = (dominant >= 0) & np.isfinite(scores).all(axis=1)
    wanted = np.bincount(dominant[known], minlength=len(names))
    weights = np.ones(len(names))
    for number in range(_MOST_ROUNDS):
        earlier = weights.copy()
        for biome in range(len(names)):
            progress(0.8 + 0.2 * number / _MOST_ROUNDS, "Fitting the weights")
            weights[biome] = _best_weight(scores[known], weights, biome, wanted)
        if (weights == earlier).all():
            break
    return [float(weight) for weight in weights]


def biome_shares(world: World, edited: Mapping[str, World], progress: Progress = silent) -> BiomeShares:
    """Measure all the worlds at the same places, which the fit has not seen. Takes seconds."""
    domain = choose_domain(world, [_biomes(world).name], QUICK)

    def measure(each: World) -> tuple[float, ...]:
        layer = _biomes(each)
        survey = sample_domain(each, [layer.name], domain, QUICK.samples, progress)
        return tuple(float(survey.holds(Is(layer.name, biome)).mean()) for biome in layer.categories)

    after = {name: measure(each) for name, each in edited.items()}
    return BiomeShares(_biomes(world).category_labels, measure(world), after, domain)


def shares_table(shares: BiomeShares, weights: Mapping[str, Sequence[float]]) -> Table:
    """Lists each biome's share now, and its share and weight after each edit."""
    rows = []
    for index, (biome, old) in enumerate(zip(shares.biomes, shares.before, strict=True)):
        cells = [biome, percent(old)]
        for edit, after in shares.after.items():
            change = round(100 * (after[index] / old - 1)) if old else 0
            cells += [percent(after[index]) + f" ({change:+}%)" * bool(change), f"{weights[edit][index]:g}"]
        rows.append(tuple(cells))
    headings = ("Biome", "Now", *(heading for edit in shares.after for heading in (edit, "Weight")))
    note = f"In brackets: the change in the biome's own area. {shares.domain}."
    return Table("Where each biome is dominant", headings, tuple(rows), note)


def _biomes(world: World) -> Layer:
    if Role.BIOMES not in world.roles:
        raise InputError(
            "has an error that keeps its biomes from being measured, so fix that first", world.name
        )
    return world.layer(world.roles[Role.BIOMES])


def _best_weight(scores: NDArray[Any], weights: NDArray[Any], biome: int, wanted: NDArray[Any]) -> float:
    """Tries every candidate for one biome at once. `scores` is [sample, biome]; `wanted` counts samples."""
    present = scores[:, biome] > 0
    settled = np.bincount((scores[~present] * weights).argmax(axis=1), minlength=len(weights))
    others = scores[present] * weights
    others[:, biome] = -1
    winners = others.argmax(axis=1)
    needed = others.max(axis=1) / scores[present, biome]
    # Masks often tie at 1, and then the biome that is listed first wins.
    first_win = np.searchsorted(_CANDIDATES, needed * np.where(biome < winners, 1 - 1e-9, 1 + 1e-9))
    flips = np.zeros((len(_CANDIDATES) + 1, len(weights)), np.int64)
    np.add.at(flips, (first_win, winners), 1)
    taken = flips.cumsum(axis=0)  # [candidate, biome]. The last row is all that could be taken.
    counts = settled + taken[-1] - taken[:-1]
    counts[:, biome] = taken[:-1].sum(axis=1)
    misfit = ((counts - wanted) ** 2 / (wanted + _FEW_SAMPLES)).sum(axis=1)
    return float(_CANDIDATES[np.argmin(misfit + _PULL_TO_ONE * np.log(_CANDIDATES) ** 2)])
