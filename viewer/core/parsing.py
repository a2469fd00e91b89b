"""Numbers, places and grids as people type or paste them. Nothing here passes through a float."""

import math
import re
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from viewer.core.grid import GridLevel
from viewer.core.problems import InputError, did_you_mean

MAX_TEXT = 400
MAX_BLOCK = 10**64  # beyond the edge of every world
MIN_SCALE = Fraction(1, 64)

_PLAIN = r"(?:\d+(?:_\d+)*(?:\.\d*)?|\.\d+)"
_GROUPED = r"(?:[1-9]\d{0,2}(?:,\d{3})+(?!\d)(?:\.\d*)?)"


def _number_pattern(digits: str) -> re.Pattern[str]:
    # A power may be followed by a remainder, as in 1e30+16 or 2^53-1.
    power = r"(?:\d+(?:\.\d+)?e\+?\d{1,2}|\d{1,2}\^\d{1,3})(?!\d)"
    return re.compile(rf"(?<![\w.^])[+-]?(?:{power}(?:[+-]\d+)?|{digits})(?![\w^]|\.\d)", re.IGNORECASE)


_NUMBER = _number_pattern(f"(?:{_GROUPED}|{_PLAIN})")
_UNGROUPED_NUMBER = _number_pattern(_PLAIN)
_PARTS = re.compile(r"([+-]?)(?:(\d+)\^(\d+)|([\d.]+(?:e\+?\d+)?))([+-]\d+)?", re.IGNORECASE)
_LABEL = re.compile(r"\b([xyz])[\"']?\s*[=:]?\s*[\"']?(?=[+\-\d.])", re.IGNORECASE)
_TELEPORT = re.compile(r".*\b(?:tp|teleport)\s+(?:[@a-z_]\S*\s+)?((?:\S+\s+){2}\S+).*", re.IGNORECASE)
_GRID = re.compile(r"(?:(.+?)\s*=\s*)?(\d+)(?:\s*[x×]\s*(\d+))?(?:\s*([+-]\d+)(?:\s*,\s*([+-]?\d+))?)?")


class Position(NamedTuple):
    """A block as the user typed it, with or without a y."""

    x: int
    z: int
    y: int | None = None


def parse_number(text: str) -> Fraction:
    """Reads 12, -3,000, 0.25, 1e30, 5.89824e23+16 and 2^53."""
    cleaned = _clean(text)
    parts = _NUMBER.fullmatch(cleaned) and _PARTS.fullmatch(re.sub("[,_]", "", cleaned))
    if not parts:
        raise InputError(f"{text!r} is not a number; write it like 1200, -3,000 or 1e30")
    sign, base, exponent, decimal, remainder = parts.groups()
    size = Fraction(int(base) ** int(exponent)) if base else Fraction(decimal)
    if size > MAX_BLOCK:
        raise InputError(f"{text!r} is beyond the edge of any world")
    return (-size if sign == "-" else size) + int(remainder or 0)


def parse_float(text: str) -> float:
    try:
        number = float(text.replace("−", "-"))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise InputError(f"{text!r} is not a number; write it like 0.25 or -1200")
    return number


def parse_block(text: str) -> int:
    """The block that holds a coordinate."""
    return math.floor(parse_number(text))


def parse_position(text: str) -> Position:
    """Reads "x z", "x y z", labelled forms such as "z=7 x=5", and /tp commands."""
    cleaned = _clean(text)
    if teleport := _TELEPORT.fullmatch(cleaned):
        cleaned = teleport[1]
    if "~" in cleaned:
        raise InputError(f"{text!r} is relative to a player; give the coordinates themselves")
    _, *labelled = _LABEL.split(cleaned)
    named = {
        axis.lower(): parse_block(number[0])
        for axis, rest in zip(labelled[::2], labelled[1::2], strict=True)
        if (number := _NUMBER.match(rest))
    }
    if {"x", "z"} <= named.keys():
        return Position(named["x"], named["z"], named.get("y"))
    numbers = _NUMBER.findall(cleaned)
    if len(numbers) == 1 and not re.search(r",0\d", cleaned):  # then the comma of 100,200 parts x from z
        numbers = _UNGROUPED_NUMBER.findall(cleaned)
    if named or len(numbers) not in (2, 3):
        raise InputError(f"{text!r} is not a place; write x and z, such as 1200 -3000")
    x, *y, z = map(parse_block, numbers)
    return Position(x, z, *y)


def parse_scale(text: str) -> Fraction:
    """Read a scale in blocks per pixel: 16, 0.25 or 1/32."""
    numerator, slash, denominator = text.partition("/")
    divisor = parse_number(denominator) if slash else 1
    scale = parse_number(numerator) / divisor if divisor else Fraction(0)
    if scale < MIN_SCALE:
        raise InputError(f"the scale must be at least {MIN_SCALE} of a block per pixel, not {text!r}")
    return scale


def parse_seed(text: str) -> int:
    cleaned = _clean(text)
    if re.fullmatch(r"0x[0-9a-f]+", cleaned, re.IGNORECASE):
        seed = int(cleaned, 16)
    elif re.fullmatch(r"[+-]?(\d+|\d{1,3}(,\d{3})+)", cleaned):
        seed = int(cleaned.replace(",", ""))
    else:
        raise InputError(f"the seed must be a whole number, not {text!r}")
    if not -(2**63) <= seed < 2**64:
        raise InputError(f"the seed {text!r} is too large: it does not fit in 64 bits")
    return seed


def parse_grid(text: str, known: Sequence[GridLevel]) -> GridLevel:
    """Read a level's name, or [NAME=]PITCH[xPITCH][+OFFSET[,OFFSET]], such as 48 or cell=64x32+8,0."""
    cleaned = _clean(text)
    for level in known:
        if level.name.lower() == cleaned.lower():
            return level
    spec = _GRID.fullmatch(cleaned)
    if not spec:
        names = [level.name for level in known]
        raise InputError(
            f"there is no grid {text!r}: give {', '.join(names) + ', or ' if names else ''}"
            f"a pitch in blocks such as 32 or 32+8{did_you_mean(cleaned, names)}"
        )
    pitch_x, pitch_z = int(spec[2]), int(spec[3] or spec[2])
    if min(pitch_x, pitch_z) < 2:
        raise InputError(f"a grid's lines must be at least 2 blocks apart, and those of {text!r} are not")
    shape = (pitch_x, pitch_z, int(spec[4] or 0) % pitch_x, int(spec[5] or spec[4] or 0) % pitch_z)
    same = [level for level in known if level == GridLevel(level.name, *shape)]
    return same[0] if same and not spec[1] else GridLevel(spec[1] or cleaned, *shape)


def _clean(text: str) -> str:
    if len(text) > MAX_TEXT:
        raise InputError(f"{text[:30]!r}… is longer than {MAX_TEXT} characters")
    return " ".join(text.replace("−", "-").replace("–", "-").split())
