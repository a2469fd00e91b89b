"""The share of the map that each claim asks, beside the share that it gets on seeds that no cut has seen."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from viewer.core.formatting import counted
from viewer.core.progress import Progress, silent
from viewer.core.table import Table
from viewer.engines.minecraft.climate.box_tree import nearest
from viewer.engines.minecraft.climate.model import DEPTH, Integers
from viewer.engines.minecraft.mods.boxes import at_depth, united
from viewer.engines.minecraft.mods.claims import Claim
from viewer.engines.minecraft.mods.climates import FRESH_SEEDS, Climates, sampled_climate
from viewer.engines.minecraft.mods.cuts import entitlements
from viewer.engines.minecraft.mods.formatting import share_text
from viewer.engines.minecraft.mods.modding import Claimed
from viewer.engines.minecraft.mods.options import ModOptions
from viewer.engines.minecraft.world import MinecraftWorld

TOLERANCE = 0.1
_FEW_CLAIMS = 5


@dataclass(frozen=True)
class ClaimShare:
    """How much of the map one claim asks for, and gets."""

    claim: Claim
    wished: float
    """The share of the map that has the climate of its wish."""
    asked: float
    """What its weight entitles it to, of that."""
    got: float
    reason: str = ""
    """Why it cannot have what it asks, if so."""


@dataclass(frozen=True)
class ClaimShares:
    """The measured shares of all claims."""

    claims: tuple[ClaimShare, ...]
    samples: int
    is_stable: bool
    has_regions: bool
    vanilla: float
    """The share of the surface that no claim got. The claims of one pack may overlap."""

    @property
    def impossible(self) -> list[ClaimShare]:
        return [share for share in self.claims if share.reason]

    def shortfall(self, balance: str) -> str:
        """A sentence on the claims that are not met, if any. `balance` names the switch for balanced cuts."""
        if not self.impossible:
            return ""
        hint = f" {balance} comes closer." * (self.is_stable and not self.has_regions)
        return f"{counted(len(self.impossible), 'claim')} cannot be met.{hint}"

    def table(self) -> Table:
        rows = [
            (
                each.claim.biome + " (cave)" * bool(each.claim.depth),
                each.claim.mod,
                f"{each.claim.weight:g}",
                *(share_text(share) for share in (each.wished, each.asked, each.got)),
                f"impossible: {each.reason}" if each.reason else "met",
            )
            for each in self.claims
        ]
        note = (
            f"Shares of the map, at {self.samples:,} places on {len(FRESH_SEEDS)} fresh seeds. "
            f"A claim is met within {TOLERANCE:.0%}. Vanilla keeps {share_text(self.vanilla)} of the surface."
        )
        if any(each.claim.depth for each in self.claims):
            note += " A cave biome is measured at its middle depth, or within its boxes if it replaces."
        if self.has_regions:
            note += (
                " What a claim gets is its share of the mod's regions, times the mod's share of the weights."
            )
        elif self.is_stable and len(self.claims) > _FEW_CLAIMS:
            note += " So many stable cuts can make narrow stripes: balancing them gives larger patches."
        if not self.is_stable:
            note += " The cuts are balanced over all claims, so adding a mod may move cuts outside its wish."
        return Table(
            "Shares", ("Biome", "Mod", "Weight", "Wish", "Asked", "Got", "Verdict"), tuple(rows), note
        )

    def to_json(self) -> dict[str, Any]:
        claims = [
            {"biome": each.claim.biome, "mod": each.claim.mod, "weight": each.claim.weight}
            | {"wished": each.wished, "asked": each.asked, "got": each.got, "impossible": each.reason or None}
            for each in self.claims
        ]
        seeds = list(map(str, FRESH_SEEDS))
        return {"seeds": seeds, "stable": self.is_stable, "vanilla": self.vanilla, "claims": claims}


def measure_shares(world: MinecraftWorld, progress: Progress = silent) -> ClaimShares:
    """Measures what each claim gets. With regions, a claim asks for its wish in its mod's share of them."""
    progress(0, "Sampling fresh seeds")
    setup, points = world.modding, sampled_climate(world, FRESH_SEEDS)
    climates, options, weights = Climates(setup.base, points), setup.options, [1]
    if setup.regions:
        options = replace(options, vanilla_weight=0, vanilla_floor=0.0)
        weights = [region.weight for region in setup.regions.regions]
    shares, taken = [], 0.0
    for number, (claimed, weight) in enumerate(zip(setup.lists, weights, strict=True)):
        progress(number / len(weights), "Measuring shares")
        part = weight / sum(weights)
        (surface, held), (caves, _) = (
            _pool(claimed, in_caves, climates, options, part / len(points)) for in_caves in (False, True)
        )
        shares += [*surface, *_with_spread(world, claimed, caves, points[::4], part)]
        taken += held
    shares.sort(key=lambda share: share.claim.key)
    is_stable = all(each.is_stable for each in setup.lists)
    return ClaimShares(tuple(shares), len(points), is_stable, bool(setup.regions), max(1 - taken, 0.0))


def _pool(
    claimed: Claimed, in_caves: bool, climates: Climates, options: ModOptions, scale: float
) -> tuple[list[ClaimShare], float]:
    """The shares of the surface's claims or of the caves', and the share that they hold together."""
    pool = {index: claim for index, claim in enumerate(claimed.claims) if bool(claim.depth) == in_caves}
    wishes = [climates.within(claim.wish) for claim in pool.values()]
    rights = entitlements(list(pool.values()), wishes, len(climates), options)
    shares, is_held = [], np.zeros(len(climates), bool)
    for (index, claim), wish, asked in zip(pool.items(), wishes, rights, strict=True):
        boxes = claimed.parameters.boxes[claimed.owners == index]
        is_open_air = boxes[:, DEPTH, 0] <= 0  # a merge leaves a pack what lies beneath its rival's surface
        boxes = boxes[is_open_air] if is_open_air.any() else boxes
        held = climates.within(united(at_depth(boxes, 0, 0)))
        is_held[held], got = True, len(held)
        reason = _reason(claim, len(wish), asked, got, climates, claimed.is_stable)
        shares.append(ClaimShare(claim, len(wish) * scale, asked * scale, got * scale, reason))
    return shares, int(is_held.sum()) * scale


def _with_spread(
    world: MinecraftWorld, claimed: Claimed, caves: Sequence[ClaimShare], points: Integers, part: float
) -> Iterator[ClaimShare]:
    """What cave claims really win, since caves spread around their boxes.

    One that replaces is meant to: it did so in its own pack.
    """
    if not caves:
        return
    depths, levels = np.unique([sum(share.claim.depth or ()) // 2 for share in caves], return_inverse=True)
    points = points.copy()
    points[:, DEPTH] = np.resize(depths, len(points))
    owners = claimed.owners[nearest(claimed.parameters, points).entries]
    for share, level in zip(caves, levels.tolist(), strict=True):
        is_own = [claim is share.claim for claim in claimed.claims]
        won = owners[level :: len(depths)] == is_own.index(True)
        expected, got = share.got / part * len(won), float(won.mean()) * part
        if (
            share.claim.replaces
            or share.claim.source
            or abs(won.sum() - expected) <= max(TOLERANCE * expected, 5 * math.sqrt(expected))
        ):
            yield share
        else:
            cause = "it spreads around them" if got > share.got else "other caves spread into them"
            yield replace(share, got=got, reason=f"its boxes hold {share_text(share.got)}, but {cause}")


def _reason(claim: Claim, wished: int, asked: float, got: int, climates: Climates, is_stable: bool) -> str:
    """Why a claim is not met, from counts of samples; or nothing, if it is."""
    if not len(climates):
        return "this dimension's list has only points, and no boxes to divide"
    if not len(claim.wish):
        return "no climate fits all that it asks"
    if not wished:
        return f"its climate occurs at none of {climates.total:,} places, or lies beyond the list's boxes"
    if not asked:
        return "vanilla's floor leaves it nothing"
    if abs(got - asked) <= TOLERANCE * asked or (
        claim.source and got > asked
    ):  # its rival lies at other depths
        return ""
    if abs(got - asked) <= 5 * math.sqrt(asked) or asked < 1:
        return f"its share is too small to be cut reliably: {asked:.0f} of {climates.total:,} places"
    if is_stable:
        return (
            "other claims want an uneven part of the climates that it was given; balancing the cuts "
            "evens that out"
        )
    return "other claims left too little of the climate that it wants"
