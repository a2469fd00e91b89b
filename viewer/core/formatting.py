"""Numbers as people read them."""

import math
from collections.abc import Sequence
from fractions import Fraction


def block_text(block: int) -> str:
    """Write a coordinate exactly and briefly: 1,024 or 5.89824e23+16. `parse_block` reads it back."""
    return _near_round(block) or f"{block:,}"


def short_block_text(block: int) -> str:
    """Write a coordinate in about 20 characters at most, leaving out middle digits if it must."""
    if abs(block) < 10**13:
        return f"{block:,}"
    return _near_round(block) or f"{block:.3e}".replace("e+", "e") + f"…{abs(block) % 10**5:05}"


def _near_round(block: int) -> str | None:
    exponent = len(str(abs(block))) - 1
    if exponent < 13:
        return None
    rounded = round(block, 7 - exponent)
    remainder = block - rounded
    if abs(remainder) >= 10**6:
        return None
    digits = str(abs(rounded))
    mantissa = f"{digits[0]}.{digits[1:]}".rstrip("0").rstrip(".")
    return f"{'-' if block < 0 else ''}{mantissa}e{len(digits) - 1}{f'{remainder:+}' if remainder else ''}"


def value_text(value: float | str | None, digits: int = 4) -> str:
    if isinstance(value, str):
        return value
    if value is None or math.isnan(value):
        return "no value"
    if 10**digits <= abs(value) < 1e15:
        return f"{value:,.0f}"
    return f"{value + 0.0:.{digits}g}"  # adding 0 turns -0 into 0


def measure_text(value: float | str | None, unit: str, digits: int = 4) -> str:
    """Write a value with its unit, such as "0.8 m". A category or a missing value has no unit."""
    is_number = not isinstance(value, str | None) and not math.isnan(value)
    return value_text(value, digits) + (f" {unit}" if unit and is_number else "")


def scale_text(scale: Fraction) -> str:
    if scale < 1:
        return f"{float(1 / scale):.4g} pixels a block"
    amount = short_block_text(int(scale)) if scale.denominator == 1 else f"{float(scale):.6g}"
    return f"{amount} block{'' if scale == 1 else 's'} a pixel"


def length_text(metres: float) -> str:
    """Write a distance in metres, or from 10,000 of them in kilometres."""
    return measure_text(metres / 1000, "km") if abs(metres) >= 10_000 else measure_text(metres, "m")


def counted(count: int, noun: str) -> str:
    """Write a count with its noun, such as "1 seam" or "1,200 edges"."""
    return f"{short_block_text(count)} {noun}{'' if count == 1 else 's'}"


def listed(phrases: Sequence[str], most: int = 5) -> str:
    """Join the first few phrases with semicolons, and count the rest."""
    more = len(phrases) - most
    return "; ".join(phrases[:most]) + f"; and {more:,} more" * (more > 0)


def in_words(parts: Sequence[str]) -> str:
    """Join parts as in "a, b and c"."""
    return " and ".join(filter(None, (", ".join(parts[:-1]), parts[-1])))


def round_step(at_most: float) -> float:
    """The largest of 1, 2 or 5 times a power of ten that fits."""
    power = 10.0 ** math.floor(math.log10(at_most))
    return max((digit * power for digit in (1, 2, 5) if digit * power <= at_most), default=power)


def with_unit(title: str, unit: str) -> str:
    """Write the title of an axis or column, such as "Height (m)"."""
    return f"{title} ({unit})" if unit else title
