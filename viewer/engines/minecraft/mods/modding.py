"""The mods of a world, and the biome lists that their claims have led to."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np

from viewer.core.layer import Rgb
from viewer.core.problems import Problem
from viewer.engines.minecraft.climate.model import Integers, ParameterList, Regions
from viewer.engines.minecraft.mods.claims import Claim, Mod, claims_of
from viewer.engines.minecraft.mods.options import ModOptions

VANILLA = -1
"""In place of a claim's index, for what no claim owns."""


@dataclass(frozen=True, eq=False)
class Claimed:
    """A biome list with claims in it, and the claim that each entry serves."""

    parameters: ParameterList
    claims: tuple[Claim, ...]
    owners: Integers
    """For each entry, the index of its claim, or VANILLA."""
    is_stable: bool = True
    """Whether every claim left all that lies outside its wish as it would be without it."""


def unclaimed(base: ParameterList) -> Claimed:
    return Claimed(base, (), np.full(len(base), VANILLA))


@dataclass(frozen=True, eq=False)
class Modding:
    """What mods put in the place of a dimension's own list. A world without mods has one with no claims."""

    base: ParameterList
    """The list that the claims were put into."""
    lists: tuple[Claimed, ...]
    """One for each region, or else just one."""
    mods: tuple[Mod, ...] = ()
    """In the order in which they were loaded."""
    options: ModOptions = field(default_factory=ModOptions)
    regions: Regions | None = None
    names: tuple[str, ...] = ()
    files: tuple[Path, ...] = ()
    problems: tuple[Problem, ...] = ()
    skipped: tuple[Path, ...] = ()
    """What was passed over in folders of claims."""

    @property
    def parameters(self) -> ParameterList:
        """The world's list, or that of its first region."""
        return self.lists[0].parameters

    @property
    def colors(self) -> Mapping[str, Rgb]:
        return {claim.biome: claim.color for claim in self.claims if claim.color}

    @cached_property
    def claims(self) -> tuple[Claim, ...]:
        return claims_of(self.mods)

    @property
    def vanilla_competes(self) -> bool:
        """Whether vanilla's weight and floor matter to an allocation."""
        return not all(claim.replaces for claim in self.claims)
