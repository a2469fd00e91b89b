"""Pins, lines, arrows, boxes and text that stay at their blocks while the map moves."""

from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from typing import Annotated, NamedTuple

from pydantic import Field

from viewer.core.stored import ExactInteger
from viewer.render.camera import Viewport

MAX_LABEL = 500
_MARGIN = 200  # pixels beyond the view within which a mark still counts, for its label's sake


class Shape(StrEnum):
    """The form in which a mark is drawn."""

    PIN = "pin"
    LINE = "line"
    ARROW = "arrow"
    BOX = "box"
    TEXT = "text"


@dataclass(frozen=True)
class Mark:
    """A note or highlight on the map, from the block (x, z) to the block (to_x, to_z), both included."""

    shape: Shape
    x: ExactInteger
    z: ExactInteger
    to_x: ExactInteger
    to_z: ExactInteger
    label: Annotated[str, Field(max_length=MAX_LABEL)] = ""
    color: Annotated[str, Field(pattern="^#[0-9a-fA-F]{6}$")] = "#ffffff"
    automatic: bool = False
    """Whether it marks a finding, and so is not one of the author's notes."""


class PlacedMark(NamedTuple):
    """A mark with its two ends, or a box's corners, in view pixels."""

    mark: Mark
    start: tuple[float, float]
    end: tuple[float, float]


def place_mark(mark: Mark, viewport: Viewport) -> PlacedMark | None:
    """Find a mark's pixels, or None if it is out of sight. It is cut, as an end may be 1e60 away."""

    def pixel(x: Fraction | int, z: Fraction | int) -> tuple[Fraction, Fraction]:
        return x / viewport.scale - viewport.left, z / viewport.scale - viewport.top

    limits = (viewport.width + _MARGIN, viewport.height + _MARGIN)
    if mark.shape is Shape.BOX:
        low = pixel(min(mark.x, mark.to_x), min(mark.z, mark.to_z))
        high = pixel(max(mark.x, mark.to_x) + 1, max(mark.z, mark.to_z) + 1)
        left, top = (max(float(side), -_MARGIN) for side in low)
        right, bottom = (min(float(side), limit) for side, limit in zip(high, limits, strict=True))
        return PlacedMark(mark, (left, top), (right, bottom)) if left <= right and top <= bottom else None

    half = Fraction(1, 2)
    start, end = pixel(mark.x + half, mark.z + half), pixel(mark.to_x + half, mark.to_z + half)
    enter, leave = Fraction(0), Fraction(1)
    for a, b, limit in zip(start, end, limits, strict=True):
        if a != b:
            first, last = sorted(((-_MARGIN - a) / (b - a), (limit - a) / (b - a)))
            enter, leave = max(enter, first), min(leave, last)
        elif not -_MARGIN <= a <= limit:
            return None

    def along(share: Fraction) -> tuple[float, float]:
        return float(start[0] + share * (end[0] - start[0])), float(start[1] + share * (end[1] - start[1]))

    return PlacedMark(mark, along(enter), along(leave)) if enter <= leave else None
