"""Why a layer has its value at one block."""

from dataclasses import dataclass

from viewer.core.layer import Cutoff


@dataclass(frozen=True)
class Term:
    """A value, and those that it is made from."""

    name: str
    value: float | str | None
    """As `World.probe` gives values."""
    formula: str = ""
    """How it comes about here, such as "hot 0.37 × dry 0.5 × 0.87". Empty if that is too long to read."""
    terms: tuple["Term", ...] = ()
    layer: str = ""
    """The layer that shows it, if one does."""
    file: str = ""
    line: int | None = None
    source: str = ""
    """The text of that line."""


@dataclass(frozen=True)
class Gate:
    """A cut-off of the explained layer, and whether the value passes it."""

    cutoff: Cutoff
    is_open: bool


@dataclass(frozen=True)
class Explanation:
    """The terms that make a value, with one sentence that sums them up."""

    term: Term
    sentence: str
    gates: tuple[Gate, ...] = ()
    culprit: Term | None = None
    """The term in the tree that holds the value down, if the sentence names one."""
