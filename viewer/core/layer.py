"""One named quantity of a world."""

import hashlib
import math
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from viewer.core.chunking import Chunking
from viewer.core.grid import Area

Rgb = tuple[int, int, int]
NO_CATEGORY = -1
"""In a categorical array, what NaN is in a numeric one."""

# How the names of some layers begin: a biome's weight, and an export over its pack.
WEIGHT_PREFIX, EXPORT_PREFIX, DIFFERENCE_PREFIX = "weight:", "export:", "difference:"


class Kind(StrEnum):
    """What a layer's values are, which decides how it is drawn and scanned."""

    VALUE = "value"
    MASK = "mask"  # meant to lie in [0, 1], where 0 means absent
    HEIGHT = "height"
    CATEGORY = "category"


class Role(StrEnum):
    """What artists look at first, in the order of the number keys. Each world names these in its own way."""

    TEMPERATURE = "temperature"
    RAINFALL = "rainfall"
    DESERT = "desert"
    BADLANDS = "badlands"
    MOUNTAINS = "mountains"
    BIOMES = "biomes"
    HEIGHT = "height"
    TOP_BLOCK = "top block"


@dataclass(frozen=True)
class Cutoff:
    """A pass acts where the layer's value lies between `low` and `high`; one of them may be infinite."""

    low: float
    high: float
    passes: tuple[str, ...]
    closed: bool = False
    """Whether the ends themselves count."""

    def admits(self, values: Any) -> Any:
        """Whether a number, or each number of an array, lies between the ends."""
        if self.closed:
            return (values >= self.low) & (values <= self.high)
        return (values > self.low) & (values < self.high)

    @property
    def edges(self) -> tuple[float, ...]:
        return tuple(edge for edge in (self.low, self.high) if math.isfinite(edge))


@dataclass(frozen=True)
class StoredTile:
    """One file of a tile set."""

    name: str
    """Relative to the set's folder, with / between its parts."""
    area: Area
    """The blocks that the file covers, with any overlap."""
    scale: int = 1
    """How many of the layer's cells one of the file's own pixels spans. It is more for a coarser tile."""


@dataclass(frozen=True)
class Layer:
    """The description of one quantity of a world. The world computes its values."""

    name: str
    digest: str
    """Equal digests mean equal values everywhere, in any world. Tiles are cached under it."""
    kind: Kind = Kind.VALUE
    title: str = ""
    """The author's display name, where there is one besides `name`."""
    group: str = ""
    """The heading that it is listed under."""
    short_name: str = field(default="", kw_only=True)
    """What it is called under that heading, where that is less than `name`."""
    parent: str = ""
    """The layer that it is a part of, such as the field of a local."""
    categories: tuple[str, ...] = ()
    """A categorical layer's ids. Its arrays hold indexes into this."""
    category_titles: tuple[str, ...] = ()
    category_colors: tuple[Rgb, ...] = ()
    value_range: tuple[float, float] | None = None
    """The natural range, where it is known without sampling."""
    cutoffs: tuple[Cutoff, ...] = ()
    uses_y: bool = False
    cell: int = 1
    """Blocks along each side of one value, counted from the corner of the world's bounds."""
    has_gaps: bool = False
    """Whether a missing value is just absent data. Otherwise it is a fault, and is drawn as one."""
    stored: bool = False
    """Whether its values were read from files or arrays, as a raster's are, and not computed on request."""
    areas: tuple[Area, ...] = field(default=(), repr=False, compare=False)
    """Where its values lie, as rectangles that do not overlap. Without any, they may lie anywhere."""
    channels: tuple[str, ...] = ()
    """For a colour picture, the layers that hold its red, green and blue."""
    picture: str = ""
    """What a picture of several channels shows: "color", "normal" or "splat"."""
    unit: str = ""
    """Either "m" or nothing."""
    tiles: tuple[StoredTile, ...] = field(default=(), repr=False, compare=False)
    """The files of a layer that is a tile set."""
    backdrop: str = ""
    """A layer that a first view shows around this one's values."""
    lod_layer: str = ""
    """A coarser layer that looks the same, and is far cheaper, once a pixel covers one of its cells."""
    chunking: Chunking | None = None
    """How it is cut up, if its values are slow to make and come a whole chunk at a time."""
    slow: bool = False
    """Whether it takes much longer than the height does, so that a map shows its shading first."""
    on_demand: bool = False
    """Read only when it is asked for by name, which may then fail."""
    file: str = ""
    line: int | None = None

    @property
    def label(self) -> str:
        """The name that people see: the title, or else the name in plain words, such as "Desert mask"."""
        owner, part = self.short_name or self.name, ""
        if self.parent and self.name.startswith(f"{self.parent}."):
            owner, part = self.parent, self.name.removeprefix(self.parent)
        words = owner.replace("_", " ").replace(":", ": ").strip() or owner
        return self.title or words[:1].upper() + words[1:] + part.replace(".", " › ", 1)

    @property
    def category_labels(self) -> tuple[str, ...]:
        """What users see: the titles, or else the ids."""
        return self.category_titles or self.categories

    @property
    def cutoff_edges(self) -> tuple[float, ...]:
        return tuple(sorted({edge for cutoff in self.cutoffs for edge in cutoff.edges}))


def digest_of(content: object) -> str:
    """Hash plain values by their `repr`, for the digest of a layer or a world."""
    return hashlib.sha256(repr(content).encode()).hexdigest()[:32]
