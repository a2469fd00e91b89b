"""The remedies side by side: shares, patch sizes, vanilla's area and the cuts of region borders."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from viewer.analysis.coverage import Is, SampleDomain
from viewer.analysis.coverage.patches import measure_patches, sample_area
from viewer.core.grid import Area
from viewer.core.problems import InputError
from viewer.core.progress import Progress, part, silent
from viewer.core.table import Table
from viewer.engines.minecraft.climate.box_tree import nearest
from viewer.engines.minecraft.climate.model import AXES, BIOME, CONTESTED, REGION, Integers, Regions
from viewer.engines.minecraft.mods.boxes import Flags
from viewer.engines.minecraft.mods.climates import Climates, as_points
from viewer.engines.minecraft.mods.formatting import share_text
from viewer.engines.minecraft.mods.options import Remedy
from viewer.engines.minecraft.mods.remedies import with_options
from viewer.engines.minecraft.world import MinecraftWorld

_WIDE, _WIDE_STEP = Area(-(2**19), -(2**19), 2**20, 2**20), 2053
_WINDOW, _WINDOW_STEP = Area(-16384, -16384, 32768, 32768), 32
_SMALL_PATCH = 4 * _WINDOW_STEP
_CLOSE, _CLOSE_STEP = Area(-8192, -8192, 16384, 16384), 32
_MOST_SIZED = 40
SHOWN_SIDE = 3072
"""In blocks, of the part of the map that shows a comparison."""


@dataclass(frozen=True)
class RemedyResult:
    """What one remedy makes of the claims, as measured on the map."""

    world: MinecraftWorld
    remedy: Remedy
    shares: dict[str, float]
    patches: dict[str, float]
    """By biome: half of its area lies in patches larger than a square with this side, in blocks."""
    kept: float
    """The share of the surface whose biome is the one that it has without the claims."""
    kept_of_wished: float
    """The same, of the surface that any claim wants."""
    contested: float
    cut_share: float
    """The share of the regions' borders at which the biome changes only because the region does."""
    cut_length: float
    """Of those cuts, in blocks for each square of 1,000 blocks."""


def is_comparable(world: MinecraftWorld) -> bool:
    return any(not claim.depth for claim in world.modding.claims)


def compare(world: MinecraftWorld, progress: Progress = silent) -> list[RemedyResult]:
    setup = world.modding
    claims = [claim for claim in setup.claims if not claim.depth]
    if not is_comparable(world):
        raise InputError(
            "has no claims on the surface to compare; add a claims file, or merge its packs", world.name
        )
    points = as_points(sample_area(world, AXES, _WIDE, _WIDE_STEP, None, part(progress, 0, 0.05)))
    found = nearest(setup.base, points)
    before = np.array(setup.base.biome_ids)[setup.base.biomes[found.entries]]
    wished = float(_is_wished(world, points).mean())
    biomes, outcomes = list(dict.fromkeys(claim.biome for claim in claims)), []
    for number, remedy in enumerate(Remedy):
        share = part(progress, number / len(Remedy), (number + 1) / len(Remedy))
        modded = with_options(world, replace(setup.options, remedy=remedy), part(share, 0, 0.3))
        layer = modded.layer(BIOME)
        samples = sample_area(modded, [layer.name, CONTESTED], _WIDE, _WIDE_STEP, None, part(share, 0.3, 0.5))
        now = np.array(layer.categories)[samples[layer.name].ravel()]
        names, counts = np.unique(now, return_counts=True)
        shares = dict.fromkeys(biomes, 0.0) | dict(
            zip(names.tolist(), (counts / len(now)).tolist(), strict=True)
        )
        domain, sized = SampleDomain(_WINDOW, (world.seed,), False, None), biomes[:_MOST_SIZED]
        conditions = [Is(layer.name, biome) for biome in sized]
        side = _WINDOW.width // _WINDOW_STEP
        patches = measure_patches(modded, conditions, domain, _SMALL_PATCH, side, part(share, 0.5, 0.9))
        lost, regions = float(((now != before) & ~found.tied).mean()), modded.modding.regions
        outcomes.append(
            RemedyResult(
                modded,
                remedy,
                {biome: shares[biome] for biome in biomes},
                {biome: each.typical for biome, each in zip(sized, patches, strict=True)},
                1 - lost,
                max(0.0, 1 - lost / wished) if wished else 1.0,
                float(samples[CONTESTED].mean()),
                *(_cuts(modded, regions, part(share, 0.9, 1)) if regions else (0.0, 0.0)),
            )
        )
    return outcomes


def _cuts(world: MinecraftWorld, layout: Regions, progress: Progress) -> tuple[float, float]:
    """The share and length of the region borders that cut, by looking one climate up in both lists."""
    samples = sample_area(world, [*AXES, REGION], _CLOSE, _CLOSE_STEP, None, progress)
    regions, places = samples[REGION].ravel(), np.arange(samples[REGION].size).reshape(samples[REGION].shape)
    pairs = np.hstack([[each[1:].ravel(), each[:-1].ravel()] for each in (places, places.T)])
    pairs = pairs[:, regions[pairs[0]] != regions[pairs[1]]]
    points, biomes = np.tile(as_points(samples)[pairs[0]], (2, 1, 1)), np.empty(pairs.shape, object)
    for number, parameters in enumerate(region.parameters for region in layout.regions):
        inside = regions[pairs] == number
        entries = nearest(parameters, points[inside]).entries
        biomes[inside] = np.array(parameters.biome_ids, object)[parameters.biomes[entries]]
    cuts = int((biomes[0] != biomes[1]).sum())
    length = cuts * _CLOSE_STEP * math.pi / 4  # a grid's steps are longer than the curve by 4 / pi
    return cuts / max(1, pairs.shape[1]), length / (_CLOSE.width / 1000) ** 2


def busiest_place(world: MinecraftWorld) -> tuple[int, int]:
    """The middle of the part of the map near the origin that claims want most."""
    from scipy.ndimage import uniform_filter

    step = 4 * _WINDOW_STEP
    samples = sample_area(world, AXES, _WINDOW, step, None, silent)
    wanted = _is_wished(world, as_points(samples)).reshape(samples[AXES[0]].shape)
    density = uniform_filter(wanted.astype(float), SHOWN_SIDE // step, mode="constant")
    row, column = divmod(int(density.argmax()), len(density))
    return _WINDOW.x + column * step, _WINDOW.z + row * step


def _is_wished(world: MinecraftWorld, points: Integers) -> Flags:
    """Whether any claim on the surface wants each point."""
    setup = world.modding
    climates, found = Climates(setup.base, points), np.zeros(len(points), bool)
    for claim in setup.claims:
        if not claim.depth:
            found[climates.origins[climates.within(claim.wish)]] = True
    return found


def comparison_tables(outcomes: Sequence[RemedyResult]) -> list[Table]:
    def row(title: str, cell: Callable[[RemedyResult], str]) -> tuple[str, ...]:
        return (title, *map(cell, outcomes))

    def of_biome(biome: str, outcome: RemedyResult) -> str:
        side = outcome.patches.get(biome, math.nan)
        return share_text(outcome.shares[biome]) + ("" if math.isnan(side) else f" · {side:,.0f} blocks")

    labels = tuple(each.remedy.label for each in outcomes)
    overall = (
        row("Vanilla area kept", lambda each: share_text(each.kept)),
        row("Kept where mods want it", lambda each: share_text(each.kept_of_wished)),
        row("Contested", lambda each: share_text(each.contested)),
        row(
            "Borders that cut", lambda each: share_text(each.cut_share) if each.remedy.has_regions else "none"
        ),
        row("Length of cuts", lambda each: f"{each.cut_length:,.0f}"),
        row("The game needs", lambda each: "a mod" if each.remedy.has_regions else "a data pack"),
    )
    cuts = (
        "A border cut is a place where a biome ends only because another mod's region begins. Its "
        "length is given in blocks, for each square of 1,000 by 1,000 blocks."
    )
    sizes = "Half of a biome's area lies in patches larger than a square with this side, in blocks."
    biomes = tuple(row(biome, partial(of_biome, biome)) for biome in outcomes[0].shares)
    return [
        Table("Remedies compared", ("", *labels), overall, cuts),
        Table("Share of the map, and patch size", ("Biome", *labels), biomes, sizes),
    ]


def comparison_json(outcomes: Sequence[RemedyResult]) -> dict[str, Any]:
    return {
        each.remedy: {
            "shares": each.shares,
            "patches": {biome: None if math.isnan(side) else side for biome, side in each.patches.items()},
            **{
                name: getattr(each, name)
                for name in ("kept", "kept_of_wished", "contested", "cut_share", "cut_length")
            },
        }
        for each in outcomes
    }
