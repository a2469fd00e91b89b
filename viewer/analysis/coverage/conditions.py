"""Statements that are true at some places of a world, such as `desert_mask > 0.1 and rainfall > 0.6`."""

import math
import operator
import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from viewer.core.layer import Cutoff, Layer
from viewer.core.world import Samples, World, is_missing

Flags = NDArray[np.bool_]
COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
BARE_NAME = r"[^\W\d][\w:./-]*"
KEYWORDS = ("and", "or", "not")
HALF = 0.5
"""The cut-off that is assumed for a mask which no pass reads."""


class Condition(ABC):
    """A statement that is true at some samples. `str` gives a text that `parse_condition` reads back."""

    @property
    @abstractmethod
    def layers(self) -> tuple[str, ...]: ...

    @abstractmethod
    def test(self, world: World, samples: Samples) -> Flags:
        """Evaluate it at each sample. The result is meaningless where a value is missing: see `holds`."""

    @abstractmethod
    def slack(self, world: World, samples: Samples) -> NDArray[Any]:
        """By how much it is true (above 0) or false. This guides a fit where a share is flat."""

    def known(self, samples: Samples) -> Flags:
        return ~reduce(np.logical_or, (is_missing(samples[name]) for name in self.layers))

    def holds(self, world: World, samples: Samples) -> Flags:
        return self.test(world, samples) & self.known(samples)


@dataclass(frozen=True)
class Compare(Condition):
    """A chain such as 0.1 < desert_mask <= 0.5. A term is a number or a layer's name."""

    terms: tuple[str | float, ...]
    signs: tuple[str, ...]

    @property
    def layers(self) -> tuple[str, ...]:
        return tuple(term for term in self.terms if isinstance(term, str))

    def test(self, world: World, samples: Samples) -> Flags:
        links = (COMPARISONS[sign](left, right) for left, sign, right in self._links(samples))
        return np.asarray(reduce(np.logical_and, links))

    def slack(self, world: World, samples: Samples) -> NDArray[Any]:
        unit = max([1.0, *(abs(term) for term in self.terms if not isinstance(term, str))])
        return np.asarray(reduce(np.minimum, (_lead(*link) for link in self._links(samples))) / unit)

    def _links(self, samples: Samples) -> list[tuple[Any, str, Any]]:
        values = [samples[term] if isinstance(term, str) else term for term in self.terms]
        return list(zip(values, self.signs, values[1:], strict=False))

    def __str__(self) -> str:
        first, *rest = (spelled(term) if isinstance(term, str) else f"{term:.12g}" for term in self.terms)
        return " ".join([first, *(f"{sign} {term}" for sign, term in zip(self.signs, rest, strict=True))])


@dataclass(frozen=True)
class Is(Condition):
    """True where a categorical layer holds one id."""

    layer: str
    category: str

    @property
    def layers(self) -> tuple[str, ...]:
        return (self.layer,)

    def test(self, world: World, samples: Samples) -> Flags:
        categories, values = world.layer(self.layer).categories, samples[self.layer]
        if self.category not in categories:  # the other side of a comparison may lack it
            return np.zeros(values.shape, bool)
        return np.asarray(values == categories.index(self.category))

    def slack(self, world: World, samples: Samples) -> NDArray[Any]:
        return np.where(self.test(world, samples), np.inf, -np.inf)

    def __str__(self) -> str:
        return f"{spelled(self.layer)} == {spelled(self.category)}"


@dataclass(frozen=True)
class Not(Condition):
    """True where another condition is false."""

    inner: Condition

    @property
    def layers(self) -> tuple[str, ...]:
        return self.inner.layers

    def test(self, world: World, samples: Samples) -> Flags:
        return ~self.inner.test(world, samples)

    def slack(self, world: World, samples: Samples) -> NDArray[Any]:
        return -self.inner.slack(world, samples)

    def __str__(self) -> str:
        return f"not {_bracketed(self.inner)}"


@dataclass(frozen=True)
class Joined(Condition):
    """Several conditions joined by one word."""

    word: str
    """Either `and` or `or`."""
    parts: tuple[Condition, ...]

    @property
    def layers(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for part in self.parts for name in part.layers))

    def test(self, world: World, samples: Samples) -> Flags:
        return reduce(self._join, (part.test(world, samples) for part in self.parts))

    def slack(self, world: World, samples: Samples) -> NDArray[Any]:
        return reduce(self._join, (part.slack(world, samples) for part in self.parts))

    def _join(self, first: NDArray[Any], second: NDArray[Any]) -> NDArray[Any]:
        return np.asarray((np.minimum if self.word == "and" else np.maximum)(first, second))

    def __str__(self) -> str:
        return f" {self.word} ".join(map(_bracketed, self.parts))


def passing(layer: Layer) -> list[Condition]:
    """Where a numeric layer passes each of its cut-offs, lowest first, or else exceeds one half."""
    return [_within(layer, cutoff) for cutoff in layer.cutoffs or [Cutoff(HALF, math.inf, ())]]


def spelled(name: str) -> str:
    """A layer or category as a condition writes it."""
    if re.fullmatch(BARE_NAME, name) and name.lower() not in KEYWORDS:
        return name
    return f'"{name}"' if "'" in name else f"'{name}'"


def _within(layer: Layer, cutoff: Cutoff) -> Compare:
    low, high, equal = float(cutoff.low), float(cutoff.high), "=" * cutoff.closed
    if math.isinf(high):
        return Compare((layer.name, low), (f">{equal}",))
    if math.isinf(low):
        return Compare((layer.name, high), (f"<{equal}",))
    return Compare((low, layer.name, high), (f"<{equal}",) * 2)


def _lead(left: Any, sign: str, right: Any) -> Any:
    with np.errstate(invalid="ignore"):
        gap = left - right
    if sign in ("==", "!="):
        return abs(gap) if sign == "!=" else -abs(gap)
    return gap if sign.startswith(">") else -gap


def _bracketed(condition: Condition) -> str:
    return f"({condition})" if isinstance(condition, Joined) else str(condition)
