"""The biome source that the libraries make of a dimension's own."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce

from viewer.compute.graph import TRUE, Node, apply, both, select
from viewer.compute.jit.ops import Op
from viewer.compute.look_up import look_up
from viewer.core.layer import Layer, Rgb
from viewer.engines.minecraft.climate.choice import BiomeNodes, BiomeSource, OneList
from viewer.engines.minecraft.climate.model import AXES, SCALE, ParameterList, Region, Regions
from viewer.engines.minecraft.climate.regions import ByRegion
from viewer.engines.minecraft.libraries.placement import BiomeRule, LibraryChanges
from viewer.engines.minecraft.mods.modding import Modding
from viewer.engines.minecraft.packs.versions import Version
from viewer.engines.minecraft.worldgen.climate import Climate


def regions_of(modding: Modding, placement: LibraryChanges, version: Version) -> Regions | None:
    """The regions of the claims, and then those of TerraBlender's files."""
    if not (modding.regions or placement.regions):
        return None
    vanilla = Region("vanilla", modding.options.vanilla_weight, modding.parameters)
    layout = modding.regions or Regions((vanilla,), modding.options.region_size, by_noise=False)
    first, *others = layout.regions
    first = first._replace(parameters=placement.applied(first.parameters, version))
    return replace(layout, regions=(first, *others, *placement.regions))


def biome_source(
    modding: Modding, placement: LibraryChanges, climate: Climate, version: Version, colors: Mapping[str, Rgb]
) -> BiomeSource:
    source: BiomeSource
    if regions := regions_of(modding, placement, version):
        source = ByRegion(regions, colors)
    else:
        source = OneList(placement.applied(modding.parameters, version), colors)
    rules = tuple(rule for rule in placement.rules if climate.can_test(rule))
    swaps = tuple(placement.swaps) if regions else ()  # one list has them in it already
    return _WithRules(source, swaps, rules, climate) if rules or swaps else source


@dataclass(frozen=True)
class _WithRules:
    """A biome source whose results Lithostitched's injectors change."""

    inner: BiomeSource
    swaps: tuple[tuple[frozenset[str], str], ...]
    rules: tuple[BiomeRule, ...]
    climate: Climate

    @property
    def parameters(self) -> ParameterList:
        return self.inner.parameters

    @property
    def digest(self) -> bytes:
        return self.inner.digest  # the world's own digest covers the injectors' files

    @property
    def biome_ids(self) -> tuple[str, ...]:
        placed = (*(biome for _, biome in self.swaps), *(rule.biome for rule in self.rules))
        return tuple(sorted({*self.inner.biome_ids, *placed}))

    @property
    def colors(self) -> Mapping[str, Rgb]:
        return self.inner.colors

    def layers(self) -> Sequence[tuple[Layer, Node]]:
        return self.inner.layers()

    def outcome(self, point: Sequence[Node]) -> BiomeNodes:
        ids, names, found = self.biome_ids, self.inner.biome_ids, self.inner.outcome(point)
        for targets, replacement in self.swaps:
            names = tuple(replacement if name in targets else name for name in names)
        biome = look_up([ids.index(name) for name in names], found.biome)
        for rule in reversed(self.rules):  # the first that matches wins
            tests = [self._within(point, name.text(), low, high) for name, low, high in rule.ranges]
            if rule.targets is not None:
                tests.append(look_up([name in rule.targets for name in names], found.biome))
            biome = select(reduce(both, tests, TRUE), ids.index(rule.biome), biome)
        return found._replace(biome=biome)

    def _within(self, point: Sequence[Node], name: str, low: float, high: float) -> Node:
        if name in AXES:
            value = point[AXES.index(name)] / SCALE
        else:
            at_y, at_surface = self.climate.tested[name]
            value = at_y if tuple(point) == self.climate.at_y else at_surface
        return both(apply(Op.LE, low, value), apply(Op.LE, value, high))
