"""The layers of a Minecraft world, each with its graph at a given y and its graph at the surface."""

from collections.abc import Iterable
from dataclasses import replace
from hashlib import blake2b

from viewer.compute.graph import Node, Y, constant
from viewer.compute.look_up import look_up
from viewer.core.layer import Kind, Layer, Role
from viewer.engines.minecraft.climate import blocks
from viewer.engines.minecraft.climate.biomes import colors_by_words, colors_for, is_in_group, title_of
from viewer.engines.minecraft.climate.choice import BiomeSource
from viewer.engines.minecraft.climate.model import AXES, BIOME, BLOCK_BIOME, CONTESTED, SCALE
from viewer.engines.minecraft.worldgen.arithmetic import CELL, peaks_and_valleys
from viewer.engines.minecraft.worldgen.climate import Climate
from viewer.engines.minecraft.worldgen.dimension import Dimension
from viewer.engines.minecraft.worldgen.documents import short_id

HEIGHT, PEAKS_AND_VALLEYS = "height", "peaks_and_valleys"
GROUPS = {Role.DESERT: "desert_mask", Role.BADLANDS: "badlands_mask", Role.MOUNTAINS: "mountains_mask"}
FROM_BIOME = frozenset({BIOME, BLOCK_BIOME, "tied", CONTESTED, "margin", *GROUPS.values()})
_ROLES = {
    Role.TEMPERATURE: "temperature",
    Role.RAINFALL: "humidity",
    **GROUPS,
    Role.BIOMES: BIOME,
    Role.HEIGHT: HEIGHT,
}
_USUAL_RANGE = (-1.0, 1.0)
_FUNCTION = Layer("", "", group="Density functions", uses_y=True, cell=CELL, on_demand=True)


class MinecraftLayers:
    """Makes the layers of one dimension, with their graphs. Neither these nor their digests hold a seed."""

    def __init__(self, climate: Climate, choice: BiomeSource, dimension: Dimension) -> None:
        self.layers: dict[str, Layer] = {}
        self.nodes: dict[str, Node] = {}
        self.surface_nodes: dict[str, Node] = {}
        self._add_climate(climate)
        self._add_biomes(climate, choice, dimension)
        if climate.ground:
            title = "Estimated ground"
            self._add(Layer(HEIGHT, "", Kind.HEIGHT, title, "Terrain"), climate.ground, climate.ground)
        for layer, node in choice.layers():
            self._add(layer, node, node)

    @property
    def roles(self) -> dict[Role, str]:
        return {role: name for role, name in _ROLES.items() if name in self.layers}

    def add_functions(self, names: Iterable[str], stamp: bytes) -> None:
        """Adds a layer for each density function. None is read yet, so `stamp` covers every file."""
        for name in names:
            digest = blake2b(stamp + name.encode(errors="replace"), digest_size=16).hexdigest()
            self.layers[name] = replace(_FUNCTION, name=name, digest=digest, short_name=short_id(name))

    def _add(self, layer: Layer, node: Node, at_surface: Node, cell: int = CELL) -> None:
        content = node.digest + at_surface.digest + b"%a" % (layer.categories,)
        digest = blake2b(content, digest_size=16).hexdigest()
        self.layers[layer.name] = replace(layer, digest=digest, uses_y=node != at_surface, cell=cell)
        self.nodes[layer.name], self.surface_nodes[layer.name] = node, at_surface

    def _add_climate(self, climate: Climate) -> None:
        for name, value, at_surface in zip(AXES, climate.at_y, climate.at_surface, strict=True):
            layer = Layer(name, "", group="Climate", value_range=_USUAL_RANGE)
            self._add(layer, value / SCALE, at_surface / SCALE)
        layer = Layer(PEAKS_AND_VALLEYS, "", group="Climate", value_range=_USUAL_RANGE)
        at_y, at_surface = (point[-1] / SCALE for point in (climate.at_y, climate.at_surface))
        self._add(layer, peaks_and_valleys(at_y), peaks_and_valleys(at_surface))

    def _add_biomes(self, climate: Climate, choice: BiomeSource, dimension: Dimension) -> None:
        # In the game's own dimensions, a mod's biomes must stand out from its neighbours instead.
        ids, is_usual = choice.biome_ids, dimension.id.startswith("minecraft:")
        at_y, surface = (choice.outcome(point) for point in (climate.at_y, climate.at_surface))
        biome = Layer(
            BIOME,
            "",
            Kind.CATEGORY,
            group="Biomes",
            categories=ids,
            category_titles=tuple(map(title_of, ids)),
            category_colors=colors_for(ids, {**({} if is_usual else colors_by_words(ids)), **choice.colors}),
        )
        self._add(biome, at_y.biome, surface.biome)
        self._add(
            replace(biome, name=BLOCK_BIOME, title="Biome of each block", lod_layer=BIOME),
            blocks.at_blocks(at_y.biome, blocks.jitter(Y), dimension.heights),
            blocks.at_blocks(surface.biome, blocks.jitter(constant(dimension.surface_y)), dimension.heights),
            cell=1,
        )
        mask = Layer("tied", "", Kind.MASK, "Tied cells", "Biomes", value_range=(0.0, 1.0))
        # As parts of the biome they stay out of seam scans, where lone specks look like faults.
        self._add(replace(mask, parent=BIOME), at_y.tied, surface.tied)
        self._add(replace(mask, name=CONTESTED, title="Contested"), at_y.contested, surface.contested)
        margin = Layer(
            "margin", "", title="Lead over the next biome", group="Biomes", parent=BIOME, has_gaps=True
        )
        self._add(margin, at_y.margin, surface.margin)
        for role, name in GROUPS.items():
            members = [is_in_group(each, role.value) for each in ids]
            if any(members):
                group = replace(mask, name=name, title=role.value.title(), group="Groups of biomes")
                self._add(group, look_up(members, at_y.biome), look_up(members, surface.biome))
