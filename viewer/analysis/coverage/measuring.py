"""A world's coverage: every share, patch size and histogram of some layers."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType

import numpy as np

from viewer.analysis.coverage.conditions import Condition, Is, passing
from viewer.analysis.coverage.distributions import Histogram, Overlap, histogram, overlap
from viewer.analysis.coverage.estimate import Estimate
from viewer.analysis.coverage.ownership import biomes_of_masks
from viewer.analysis.coverage.patches import STEPS_ACROSS_SMALL, Patches, fitting_step, measure_patches
from viewer.analysis.coverage.scope import SampleDomain, Scope
from viewer.analysis.coverage.survey import CoverageSamples, take_survey
from viewer.core.layer import WEIGHT_PREFIX, Kind, Layer, Role
from viewer.core.problems import InputError
from viewer.core.progress import Progress, part, shared_among, silent
from viewer.core.world import World, is_missing

MASKS, BANDS, GAPS = "Masks", "Bands", "No value"
_MOST_CATEGORIES_WITH_PATCHES = 100


@dataclass(frozen=True)
class Share:
    """One row of a coverage: how much of the world meets a condition."""

    section: str
    """A categorical layer's title, or `MASKS`, `BANDS` or `GAPS`."""
    title: str
    condition: Condition | None
    """None for the share of a layer that has no value."""
    estimate: Estimate
    dominant: "Share | None" = None
    """For a mask that belongs to a biome, that biome's share."""


@dataclass(frozen=True)
class Coverage:
    """All that was measured of a world: shares, patches, overlaps and histograms."""

    world: str
    domain: SampleDomain
    samples: int
    exact: bool
    shares: tuple[Share, ...]
    patches: tuple[Patches, ...]
    overlaps: tuple[Overlap, ...]
    histograms: tuple[Histogram, ...]


def measure_coverage(
    world: World,
    layers: Sequence[str] = (),
    bands: Mapping[str, Condition] = MappingProxyType({}),
    overlaps: Sequence[tuple[Condition, Condition]] = (),
    scope: Scope = Scope(),  # noqa: B008 - frozen
    progress: Progress = silent,
) -> Coverage:
    """Measure these layers, or else `usual_layers`. Naming a categorical layer adds its patches."""
    chosen = [world.layer(name) for name in dict.fromkeys(layers or usual_layers(world))]
    if not chosen:
        raise InputError("has no layer that can be measured", world.name)
    masks = [layer for layer in chosen if layer.kind is Kind.MASK or layer.cutoffs]
    owners = biomes_of_masks(world, [layer.name for layer in masks], scope.y)
    conditions = [*owners.values(), *bands.values(), *(side for pair in overlaps for side in pair)]
    names = [*(layer.name for layer in chosen), *(name for each in conditions for name in each.layers)]
    survey = take_survey(world, list(dict.fromkeys(names)), scope, part(progress, 0, 0.4))

    categories = [share for layer in chosen for share in _category_shares(survey, layer)]
    passes = [share for layer in masks for share in _mask_shares(survey, layer, owners.get(layer.name))]
    named = [Share(BANDS, name, band, survey.share(band)) for name, band in bands.items()]
    if layers:
        patchy = [share.condition for share in (*categories[:_MOST_CATEGORIES_WITH_PATCHES], *passes, *named)]
    else:
        patchy = [passing(layer)[0] for layer in masks if layer.cutoffs or layer.name in world.roles.values()]
    found = (histogram(survey, layer.name) for layer in chosen if layer.kind is not Kind.CATEGORY)
    return Coverage(
        world.name,
        survey.domain,
        survey.samples[names[0]].size,
        survey.exact,
        (*categories, *passes, *named, *_gaps(survey, chosen)),
        _patches(survey, list(filter(None, patchy)), scope.patch_side, part(progress, 0.4, 1)),
        tuple(overlap(survey, *pair) for pair in overlaps),
        tuple(filter(None, found)),
    )


def usual_layers(world: World) -> list[str]:
    """The layers measured by default: biomes, blocks, masks and climate, or else whatever there is."""
    ready = [
        layer for layer in world.layers.values() if not (layer.on_demand or layer.parent or layer.channels)
    ]
    climate = [world.roles[role] for role in (Role.TEMPERATURE, Role.RAINFALL) if role in world.roles]
    return [layer.name for layer in ready if _is_usual(layer)] + climate or [layer.name for layer in ready]


def _is_usual(layer: Layer) -> bool:
    if layer.cutoffs:
        return layer.kind is Kind.MASK or (layer.kind is Kind.VALUE and not layer.uses_y)
    return layer.kind in (Kind.CATEGORY, Kind.MASK) and not layer.name.startswith(WEIGHT_PREFIX)


def _category_shares(survey: CoverageSamples, layer: Layer) -> list[Share]:
    """The share of each category, commonest first, including those that never occur."""
    categories = survey.world.layers[layer.name].categories  # sampling may have added some
    shares = [_category_share(survey, Is(layer.name, category)) for category in categories]
    if layer.stored and not survey.world.finite:  # most of the blocks that a save names lie underground
        shares = [share for share in shares if share.estimate.value]
    return sorted(shares, key=lambda share: -share.estimate.value)


def _category_share(survey: CoverageSamples, condition: Is) -> Share:
    layer = survey.world.layer(condition.layer)
    title = layer.category_labels[layer.categories.index(condition.category)]
    if layer.category_titles.count(title) > 1:
        title = f"{title} ({condition.category})"
    return Share(layer.title or layer.name, title, condition, survey.share(condition))


def _mask_shares(survey: CoverageSamples, layer: Layer, biome: Is | None) -> Iterator[Share]:
    dominant = _category_share(survey, biome) if biome else None
    for condition in passing(layer):
        yield Share(MASKS, str(condition), condition, survey.share(condition), dominant)


def _gaps(survey: CoverageSamples, layers: Sequence[Layer]) -> Iterator[Share]:
    for layer in layers:
        if (missing := is_missing(survey.samples[layer.name])).any():
            yield Share(GAPS, layer.title or layer.name, None, survey.ratio(missing, np.ones_like(missing)))


def _patches(
    survey: CoverageSamples, conditions: Sequence[Condition], side: int, progress: Progress
) -> tuple[Patches, ...]:
    if not side:
        return ()
    conditions = [each for each in dict.fromkeys(conditions) if survey.holds(each).any()]
    by_step = defaultdict(list)
    for condition in conditions:
        progress(0, "Choosing a step for patches")
        by_step[fitting_step(survey, condition)].append(condition)
    found: dict[Condition, Patches] = {}
    for (step, group), stage in shared_among(progress, by_step.items()):
        sized = measure_patches(survey.world, group, survey.domain, STEPS_ACROSS_SMALL * step, side, stage)
        found.update(zip(group, sized, strict=True))
    return tuple(found[condition] for condition in conditions)
