"""What the mods' libraries do to one dimension, as plain values."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from viewer.core.problems import InputError, Problem, Severity
from viewer.engines.minecraft.climate.model import ParameterList, Region
from viewer.engines.minecraft.climate.parameters import ranked
from viewer.engines.minecraft.packs.versions import Version
from viewer.engines.minecraft.worldgen.documents import Value


class BiomeRule(NamedTuple):
    """A biome that is put in after the look-up, wherever some values lie in their ranges."""

    biome: str
    targets: frozenset[str] | None
    """The biomes that it replaces. None for any."""
    ranges: tuple[tuple[Value, float, float], ...]
    """Each is a climate's name or a density function's id, with the ends of a closed range."""


@dataclass
class LibraryChanges:
    """All that the libraries' files ask of one dimension. It is not changed once they are read."""

    wrappers: dict[str, list[Value]] = field(default_factory=dict)
    """Lithostitched's modifiers, innermost first, by the router key or function id that they wrap."""
    additions: list[ParameterList] = field(default_factory=list)
    removals: set[str] = field(default_factory=set)
    swaps: list[tuple[frozenset[str], str]] = field(default_factory=list)
    """Biomes that another replaces everywhere."""
    rules: list[BiomeRule] = field(default_factory=list)
    """In the order in which they are tried."""
    regions: list[Region] = field(default_factory=list)
    """TerraBlender's, without vanilla's own."""
    packs: dict[str, str] = field(default_factory=dict)
    """The pack that places each biome."""
    unread: list[Problem] = field(default_factory=list)

    def applied(self, parameters: ParameterList, version: Version) -> ParameterList:
        """The list with the additions, removals and swaps in it."""
        if not (self.additions or self.removals or self.swaps):
            return parameters
        lists = [parameters, *self.additions]
        biomes = [each.biome(entry) for each in lists for entry in range(len(each))]
        is_kept = [biome not in self.removals or n >= len(parameters) for n, biome in enumerate(biomes)]
        for targets, replacement in self.swaps:
            biomes = [replacement if biome in targets else biome for biome in biomes]
        return ranked(
            np.concatenate([each.boxes for each in lists])[is_kept],
            np.concatenate([each.offsets for each in lists])[is_kept],
            [biome for biome, kept in zip(biomes, is_kept, strict=True) if kept],
            version,
            parameters.pack,
            parameters.file,
        )


def left_out(error: InputError, file: str) -> Problem:
    """The warning for a library's file that the map does not follow."""
    own = error.problem
    line = own.line if own.file == file else None
    return Problem(f"is left out of the map: {own.cause}", file, line, Severity.WARNING, own.detail)


def closed_range(value: Value) -> tuple[float, float]:
    """Reads Lithostitched's range: a number, [min, max], or an object that may leave either end open."""
    if isinstance(value.data, dict):
        low, high = value.get("min_inclusive"), value.get("max_inclusive")
        return low.number() if low else -math.inf, high.number() if high else math.inf
    ends = value.items() if isinstance(value.data, list) else [value, value]
    if len(ends) != 2:
        raise value.error(f"{value.title} must be a number or [min, max], not a list of {len(ends)}")
    return ends[0].number(), ends[1].number()


def require_unconditional(root: Value) -> None:
    """Raise an error for a Lithostitched file that is loaded only with certain mods or settings."""
    predicate = root.get("predicate")
    if predicate and predicate.at("type").id() != "lithostitched:true":
        raise predicate.error("whether it applies depends on the mods and settings of the game")
