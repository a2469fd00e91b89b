"""A measured figure with its uncertainty.

The uncertainty is the 95% interval. Neighbouring samples are alike, so it comes from the differences between
whole tiles. Something that no sample shows may still cover 3 divided by the number of samples.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Estimate:
    """A measured share with its 95% interval."""

    value: float
    """A fraction, not a percentage. NaN if there was nothing to divide by."""
    error: float
    """Half the width of the 95% interval."""
    by_seed: tuple[float, ...]

    def __str__(self) -> str:
        return f"{percent(self.value)} ± {percent(self.error)}" if self.error > 0 else percent(self.value)

    @property
    def spread_text(self) -> str:
        known = [value for value in self.by_seed if not math.isnan(value)]
        return f"{percent(min(known))} to {percent(max(known))}" if len(known) > 1 else ""


def percent(share: float) -> str:
    """Format a share as a percentage, with enough digits that a small one is not shown as 0%."""
    if math.isnan(share):
        return "no value"
    if share == 0:
        return "0%"
    return f"{share:.{min(6, max(1, -math.floor(math.log10(abs(share))) - 1))}%}"


def ratio_of_batches(above: NDArray[np.int64], below: NDArray[np.int64]) -> Estimate:
    """Estimate a ratio from counts [seed, tile]. Neighbouring samples are alike, so tiles are the trials."""
    from scipy.special import stdtrit

    total, tiles = int(below.sum()), below.size
    by_seed = tuple(
        float(part / whole) if whole else math.nan
        for part, whole in zip(above.sum(1), below.sum(1), strict=True)
    )
    if not total:
        return Estimate(math.nan, 0.0, by_seed)
    value = float(above.sum() / total)
    if tiles == 1:
        return Estimate(value, 0.0, by_seed)
    variance = ((above - value * below) ** 2).sum() * tiles / (tiles - 1)
    error = float(stdtrit(tiles - 1, 0.975) * math.sqrt(variance) / total)
    return Estimate(value, error or unseen_share(total), by_seed)


def unseen_share(samples: int) -> float:
    """How common something may be, at 95%, when none of the samples shows it."""
    return min(1.0, 3 / samples)
