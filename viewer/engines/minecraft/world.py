"""A Minecraft dimension as a world."""

import math
import operator
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import blake2b
from pathlib import Path
from types import MappingProxyType
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from viewer.compute.evaluate import Program
from viewer.compute.graph import Node, Y, constant
from viewer.compute.graph_world import GraphWorld, as_samples
from viewer.core.editing import EDITED, EditableWorld, Knob
from viewer.core.explanation import Explanation, Term
from viewer.core.formatting import value_text
from viewer.core.grid import Area, GridLevel
from viewer.core.layer import Layer, Rgb
from viewer.core.problems import InputError, Problem, Severity, warning
from viewer.core.progress import Progress, silent
from viewer.core.world import Samples
from viewer.engines.minecraft.climate import blocks
from viewer.engines.minecraft.climate.choice import BiomeSource, OneList
from viewer.engines.minecraft.climate.model import (
    AXES,
    BIOME,
    BLOCK_BIOME,
    DEFERRED,
    DEPTH,
    OVERWORLD,
    REGION,
    ClimateReading,
    ParameterList,
)
from viewer.engines.minecraft.climate.parameters import ranked
from viewer.engines.minecraft.climate.reading import explain_reading, read_point
from viewer.engines.minecraft.climate.vanilla import vanilla_list
from viewer.engines.minecraft.knobs import MinecraftKnobs
from viewer.engines.minecraft.layers import FROM_BIOME, MinecraftLayers
from viewer.engines.minecraft.libraries.source import biome_source, regions_of
from viewer.engines.minecraft.locations import BUILT_IN
from viewer.engines.minecraft.mods.modding import Modding, unclaimed
from viewer.engines.minecraft.opening import open_stack
from viewer.engines.minecraft.options import MinecraftOptions
from viewer.engines.minecraft.packs.export import data_pack
from viewer.engines.minecraft.packs.files import DIMENSION, FUNCTION
from viewer.engines.minecraft.packs.metadata import colors_of
from viewer.engines.minecraft.packs.stack import PackStack, Reader
from viewer.engines.minecraft.packs.unread import unread_in
from viewer.engines.minecraft.saves.level import SAVED_PRESET
from viewer.engines.minecraft.worldgen.arithmetic import CELL
from viewer.engines.minecraft.worldgen.built_in import texts_to_digest
from viewer.engines.minecraft.worldgen.climate import ROUTER_KEYS, Climate, lower_climate, surface_of
from viewer.engines.minecraft.worldgen.dimension import (
    NETHER,
    Dimension,
    added_dimension,
    find_dimension,
    own_lists,
)
from viewer.engines.minecraft.worldgen.functions import RULES
from viewer.engines.minecraft.worldgen.generators import signed
from viewer.engines.minecraft.worldgen.lowering import CORNER, BlockNodes, Lowering
from viewer.engines.minecraft.worldgen.sections import on_section
from viewer.engines.minecraft.worldgen.seeding import with_seed

_REACH = 30_000_000
_Y_LIMITS = range(-4064, 4064)
_CLEAR_OF_SEA = 2 * CELL  # blocks; the cells at sea level often have the depth of the sea's own biomes
_GRIDS = (GridLevel("chunk", 16, 16), GridLevel("region", 512, 512))
_USUAL = ("minecraft:normal", SAVED_PRESET, OVERWORLD)
_VANILLA_LISTS = {OVERWORLD: "minecraft:overworld", NETHER: "minecraft:nether"}


@dataclass(frozen=True)
class WorldInputs:
    """All that a world is made from. Another seed, edit or list gives other inputs, over the same files."""

    stack: PackStack
    seed: int
    options: MinecraftOptions
    edits: Mapping[str, str]
    choice: BiomeSource | None = None
    """In place of the dimension's own list."""
    modding: Modding | None = None
    unseeded: "MinecraftWorld | None" = field(default=None, repr=False, compare=False)
    """The graphs that were made last. They are used again if only the seed differs."""

    def world(self) -> "MinecraftWorld":
        seed, plain = signed(operator.index(self.seed)), self.unseeded
        if plain is None or plain.inputs._apart_from_seed != self._apart_from_seed:
            plain = replace(self, unseeded=None)._unseeded()
        layers = {
            name: replace(layer, digest=f"{layer.digest}{seed:x}") for name, layer in plain.layers.items()
        }
        return replace(plain, seed=seed, layers=layers, inputs=replace(self, seed=seed, unseeded=plain))

    @property
    def _apart_from_seed(self) -> tuple[object, ...]:
        return self.stack, self.options, self.edits, self.choice, self.modding

    def _unseeded(self) -> "MinecraftWorld":
        if not -2 <= self.options.depth <= 2:
            raise InputError(f"the depth must be from -2 to 2, not {self.options.depth}")
        stack, reader = self.stack, Reader(self.stack, self.edits)
        dimension = find_dimension(reader, self.options)
        climate = lower_climate(reader, dimension, self.options.depth)
        if climate.is_slice and climate.at_y[DEPTH].uses_y:
            dimension = replace(dimension, lift=_CLEAR_OF_SEA)
            climate = lower_climate(reader, dimension, self.options.depth)
        own = self.choice.parameters if self.choice else dimension.parameters
        modding = self.modding or Modding(own, (unclaimed(own),))
        placement = dimension.placement
        choice = self.choice or biome_source(
            modding, placement, climate, stack.version, _colors(stack, modding)
        )
        catalogue = MinecraftLayers(climate, choice, dimension)
        setting = b"%a" % ((stack.version.format, dimension.id, dimension.preset),)
        catalogue.add_functions(stack.ids(FUNCTION), reader.stamp() + setting)
        unread = (*unread_in(stack, modding, choice.biome_ids), *placement.unread, *climate.unread)
        content = reader.digest(texts_to_digest(reader)).encode() + setting + choice.digest
        return MinecraftWorld(
            name=" + ".join((*stack.names, *modding.names)),
            digest=blake2b(content, digest_size=16).hexdigest(),
            variant=(*_variant(stack, dimension, self.options), *[EDITED] * bool(self.edits)),
            layers=catalogue.layers,
            bounds=Area(-_REACH, -_REACH, 2 * _REACH, 2 * _REACH),
            grids=_GRIDS,
            roles=catalogue.roles,
            problems=(
                *unread,
                *_own_seed(dimension),
                *_order_of_regions(dimension),
                *_overruled(reader, dimension, self.options),
                *modding.problems,
            ),
            unread=unread,
            files=(*stack.watched(), *modding.files),
            nodes=catalogue.nodes,
            surface=constant(dimension.surface_y),
            surface_name=f"y {dimension.surface_y}"
            * climate.is_slice,  # otherwise its variant gives the depth
            y_limits=_Y_LIMITS,
            parameters=choice.parameters,
            modding=modding,
            version=stack.version.name,
            dimension=dimension.id,
            y_range=dimension.heights,
            path=next(pack.origin for pack in reversed(stack.packs) if pack.stamps),
            texts={path: document.text for path, document in reader.read.items() if stack.is_real(path)},
            inputs=self,
            definition=dimension,
            climate=climate,
            surface_nodes=catalogue.surface_nodes,
        )


def _colors(stack: PackStack, modding: Modding) -> dict[str, Rgb]:
    return {biome: color for pack in stack.packs for biome, color in colors_of(pack).items()} | {
        **modding.colors
    }


def _order_of_regions(dimension: Dimension) -> list[Problem]:
    cause = "TerraBlender's regions are drawn in the order of their ids, which may not be the game's"
    return [warning(cause)] * (len(dimension.placement.regions) > 1)


def _variant(stack: PackStack, dimension: Dimension, options: MinecraftOptions) -> tuple[str, ...]:
    unusual = (name for name in (dimension.preset, dimension.id) if name not in _USUAL)
    words = [name.removeprefix("minecraft:").replace("_", " ") for name in unusual]
    return (stack.version.name, *words, *([f"depth {options.depth:g}"] if options.depth else []))


def _overruled(reader: Reader, dimension: Dimension, options: MinecraftOptions) -> list[Problem]:
    own = reader.find(DIMENSION, dimension.id)
    if not own or not options.preset or dimension.preset in _USUAL:
        return []
    cause = f"sets this dimension whatever the world type is, so {options.preset} changes nothing here"
    return [warning(cause, own.document.file)]


def _own_seed(dimension: Dimension) -> list[Problem]:
    if not (own := dimension.own_seed):
        return []
    cause = f"in 1.18 this dimension's own seed, {own.data}, makes its climate, whatever the world's seed is"
    return [replace(own.error(cause).problem, severity=Severity.WARNING)]


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class MinecraftWorld(GraphWorld, EditableWorld):
    """One dimension of a stack of packs under one seed: its climate, and the biomes that follow from it."""

    engine = BUILT_IN
    saves_overlay = True
    y_range: range
    version: str
    dimension: str
    parameters: ParameterList
    modding: Modding
    inputs: WorldInputs
    definition: Dimension
    climate: Climate
    surface_nodes: Mapping[str, Node]
    """By layer name: what stands for `nodes` when no y is given."""
    _functions: dict[tuple[str, BlockNodes], Node] = field(default_factory=dict)

    def reseeded(self, seed: int) -> "MinecraftWorld":
        return replace(self.inputs, seed=seed).world()

    def with_parameters(
        self, parameters: ParameterList, colors: Mapping[str, Rgb] | None = None
    ) -> "MinecraftWorld":
        """The same climate under another list, with colours for new biomes. Reseeding and edits keep both."""
        return replace(self.inputs, choice=OneList(parameters, colors or {}), modding=None).world()

    def with_mods(self, modding: Modding) -> "MinecraftWorld":
        """The same climate under the mods' lists. Reseeding and edits keep them; `data_pack` does not."""
        return replace(self.inputs, choice=None, modding=modding).world()

    def edited(self, texts: Mapping[str, str]) -> "MinecraftWorld":
        return replace(self.inputs, edits={**self.inputs.edits, **texts}).world()

    def details_at(self, x: int, z: int) -> dict[str, str]:
        return {"without a y": f"the slice at {self.surface_name}"} if self.climate.is_slice else {}

    def knobs(self) -> Mapping[str, Knob]:
        return self._knobs.by_id

    def turned(self, values: Mapping[str, float]) -> dict[str, str]:
        return self._knobs.turned(values)

    def explain(self, layer: str, x: int, z: int, y: int | None = None) -> Explanation:
        self.require_inside(x, z)
        value = self.probe(x, z, y, [layer])[layer]
        if layer in FROM_BIOME:
            return explain_reading(layer, value, self.reading(x, z, y))
        file, line = "", None
        if layer in ROUTER_KEYS:
            place = self.definition.router.at(ROUTER_KEYS[layer])
            file, line = place.document.file, place.line
        return Explanation(
            Term(layer, value, layer=layer, file=file, line=line), f"{layer} is {value_text(value)}."
        )

    def overlay_files(self) -> dict[str, str]:
        return self.data_pack(f"Changes to {self.name}")

    def data_pack(self, description: str) -> dict[str, str]:
        """The texts, by path, of a pack that holds the edited files, and the list of `with_parameters`."""
        stack, replaced = self.inputs.stack, self.inputs.choice
        seed = self.definition.randomness.seed(self.inputs.seed)
        return data_pack(stack, self.texts, self.definition, replaced, seed, description)

    def ranked(
        self, boxes: ArrayLike, offsets: ArrayLike, biomes: Sequence[str], pack: str = "", file: str = ""
    ) -> ParameterList:
        """A list of these entries, with ties settled as this version of the game settles them."""
        return ranked(boxes, offsets, biomes, self.inputs.stack.version, pack, file)

    def vanilla_parameters(self) -> ParameterList | None:
        """The game's own list for this version and dimension, if it has one."""
        name = _VANILLA_LISTS.get(self.dimension)
        return vanilla_list(name, self.inputs.stack.version) if name else None

    def pack_parameters(self) -> list[ParameterList]:
        """The list of each pack that defines this dimension, lowest first. Each replaces those before it."""
        return own_lists(self._reader(), self.definition)

    def reading(self, x: int, z: int, y: int | None = None) -> ClimateReading:
        self.require_inside(x, z)
        point = self.climate.at_surface if y is None else self.climate.at_y
        ground = [self.climate.ground] if self.climate.ground else []
        values = self._program([*point, *ground], y).at_points([x], [z], y or 0)[:, 0]
        if y is None and ground and math.isfinite(values[-1]):
            y = max(math.ceil(values[-1]) + 1, self.definition.surface_y)
        teleport = f"/execute in {self.dimension} run tp @s {x} {'~' if y is None else y} {z}"
        parameters = self.parameters
        climate = list(map(int, values[: len(AXES)]))
        if regions := regions_of(self.modding, self.definition.placement, self.inputs.stack.version):
            own = regions.regions[int(self.sample_points([REGION], [x], [z])[REGION][0])].parameters
            parameters = parameters if own.biome(int(own.distances(climate).argmin())) == DEFERRED else own
        return read_point(parameters, climate, teleport)

    def section(
        self, layers: Iterable[str], xs: Sequence[int], zs: Sequence[int], ys: Sequence[int]
    ) -> Samples:
        """Arrays whose [j, i] is the value at block (xs[i], ys[j], zs[i])."""
        wanted = self._resolve(layers)
        inside = [i for i, column in enumerate(zip(xs, zs, strict=True)) if self.bounds.contains(*column)]
        values = np.full((len(wanted), len(ys), len(xs)), np.nan)
        if wanted and inside and len(ys):
            nodes = self._nodes_of(wanted, 0)
            columns = [xs[i] for i in inside], [zs[i] for i in inside]
            values[:, :, inside] = on_section(nodes, *columns, ys, self.inputs.seed)
        return as_samples(wanted, values)

    def _reader(self) -> Reader:
        return Reader(self.inputs.stack, self.inputs.edits)

    @cached_property
    def _knobs(self) -> MinecraftKnobs:
        return MinecraftKnobs(self._reader(), self.definition, self.layers.keys())

    def _program(self, nodes: Iterable[Node], y: int | None) -> Program:
        return with_seed(super()._program(nodes, y), self.inputs.seed)

    def _nodes_of(self, layers: Sequence[Layer], y: int | None) -> list[Node]:
        nodes = self.surface_nodes if y is None else self.nodes
        place = surface_of(self.definition) if y is None else CORNER
        return [
            self._function(layer.name, place) if layer.on_demand else nodes[layer.name] for layer in layers
        ]

    def _function(self, name: str, place: BlockNodes) -> Node:
        if (name, place) not in self._functions:
            reader = self._reader()
            function = reader.find(FUNCTION, name)
            assert function  # the layer's name came from its file
            self._functions[name, place] = Lowering(reader, self.definition, RULES).lower(function, place)
        return self._functions[name, place]

    def _on_grid(
        self, layers: Sequence[Layer], xs: range, zs: range, y: int | None, dtype: DTypeLike
    ) -> NDArray[Any]:
        """Samples a grid. Where several samples share a cell, that is computed once."""
        if xs.step >= CELL:
            return super()._on_grid(layers, xs, zs, y, dtype)
        cell_xs, cell_zs = blocks.cells_around(xs), blocks.cells_around(zs)
        plain = [self.layers[BIOME] if layer.name == BLOCK_BIOME else layer for layer in layers]
        cells = super()._on_grid(plain, cell_xs, cell_zs, y, dtype)
        values = blocks.spread(cells, xs, zs)
        for index in (index for index, layer in enumerate(layers) if layer.name == BLOCK_BIOME):

            def cells_at(level: int, own: NDArray[Any] = cells[index]) -> NDArray[Any]:
                if y is None or not self.layers[BIOME].uses_y or level // CELL == y // CELL:
                    return own
                return np.asarray(
                    self._program([self.nodes[BIOME]], 0).on_grid(cell_xs, cell_zs, level, dtype)[0]
                )

            level = self.definition.surface_y if y is None else y
            corners = self._program([blocks.jitter(Y)], 0).on_grid(xs, zs, level, np.float32)[0]
            values[index] = blocks.jittered(cells_at, corners, xs, zs, level, self.definition.heights)
        return values


def open_minecraft(
    locations: Sequence[str | Path],
    seed: int | None = None,
    options: MinecraftOptions | None = None,
    edits: Mapping[str, str] = MappingProxyType({}),
    progress: Progress = silent,
) -> MinecraftWorld:
    """Open a stack, lowest first. `edits` gives texts in place of files, by path within a pack."""
    options = options or MinecraftOptions()
    stack, own_seed = open_stack(locations, options, progress)
    progress(0.9, "Reading the climate")
    options = replace(options, dimension=options.dimension or added_dimension(Reader(stack, edits)))
    return WorldInputs(stack, own_seed if seed is None else seed, options, dict(edits)).world()
