"""How claims become a map."""

from dataclasses import dataclass
from enum import StrEnum

from viewer.core.problems import InputError, did_you_mean

MAX_WEIGHT = 1_000_000
REGION_SIZES = range(2, 7)


class Remedy(StrEnum):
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
class ModOptions:
    remedy: Remedy = Remedy.NAIVE
    vanilla_weight: int = 10
    """Against the weights of claims in an allocation, and against those of mods among regions."""
    vanilla_floor: float = 0.25
    """The share of any climate that an allocation leaves to vanilla, however many want it."""
    balance: bool = False
    """Whether an allocation puts exact shares before cuts that stay as mods come and go."""
    region_size: int = 3
    """Regions are about 64 × 2^size blocks across."""
    merge: bool = False
    """Whether each pack's biome list counts as claims, in place of replacing the lists below it."""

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
