"""A knob together with what is needed to turn it."""

from typing import NamedTuple

from viewer.core.editing import Knob
from viewer.core.json_text import JsonPath


class KnobPlace(NamedTuple):
    """Names a number in a way that turning it, or any other, does not change."""

    file: str
    address: int | JsonPath
    """In a script, which of its numerals it is."""


class KnobBinding(NamedTuple):
    """A knob, and the numbers in the pack that it sets."""

    knob: Knob
    places: tuple[KnobPlace, ...]
    """In the order of the knob's spots."""
