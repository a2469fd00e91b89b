"""How claims become a map."""

from dataclasses import dataclass
from enum import StrEnum

from viewer.core.problems import InputError, did_you_mean
from viewer.engines.options import Options, option

MAX_WEIGHT = 1_000_000
REGION_SIZES = range(2, 7)


class Remedy(StrEnum):
    """A way to give claims their room."""

    NAIVE = "naive"
    ALLOCATE = "allocate"
    REGIONS = "regions"
    TERRABLENDER = "terrablender"

    @property
    def label(self) -> str:
        return _LABELS[self]

    @property
    def has_regions(self) -> bool:
        return self in (Remedy.REGIONS, Remedy.TERRABLENDER)


_LABELS = dict(zip(Remedy, ("Naive claiming", "Allocation", "Noise regions", "TerraBlender"), strict=True))


@dataclass(frozen=True)
class ModOptions(Options):
    """Which remedy gives claims their room, and its settings."""

    key, title, needs = "mods", "Mod biomes", "claims, or Minecraft packs to merge"

    remedy: Remedy = option(
        Remedy.NAIVE,
        "Remedy",
        "How claims get their room: naive (the default), allocate, regions or terrablender.",
        "NAME",
        tuple(Remedy),
    )
    vanilla_weight: int = option(
        10, "Vanilla's weight", "How strongly the game's own biomes compete. Default: 10.", "N"
    )
    vanilla_floor: float = option(
        0.25,
        "Vanilla's floor",
        "The share of each climate that the game's own biomes always keep. Default: 0.25.",
        "SHARE",
    )
    balance: bool = option(
        False, "Exact shares", "Give exact shares, though a new mod may then move any biome."
    )
    region_size: int = option(
        3, "Region size", "The size of each mod's regions, from 2 to 6. Default: 3.", "N"
    )
    """Regions are about 64 × 2^size blocks across."""
    merge: bool = option(
        False, "Merge the packs' biomes", "Keep the biomes of all packs, not just the top one."
    )

    def __post_init__(self) -> None:
        if self.remedy not in list(Remedy):
            hint = did_you_mean(str(self.remedy), Remedy) or f"; there are {', '.join(Remedy)}"
            raise InputError(f"there is no remedy {self.remedy!r}{hint}")
        object.__setattr__(self, "remedy", Remedy(self.remedy))
        if not 0 <= self.vanilla_weight <= MAX_WEIGHT:
            raise InputError(f"vanilla's weight must be from 0 to {MAX_WEIGHT:,}, not {self.vanilla_weight}")
        if not 0 <= self.vanilla_floor <= 1:
            raise InputError(
                f"vanilla's floor is a share from 0 to 1, such as 0.25, not {self.vanilla_floor:g}"
            )
        if self.region_size not in REGION_SIZES:
            sizes = f"{REGION_SIZES[0]} to {REGION_SIZES[-1]}"
            raise InputError(f"the size of regions must be from {sizes}, not {self.region_size}")
