"""Every layer of a pack: its graph, and what the window needs to know about it."""

from collections import defaultdict
from dataclasses import replace
from operator import attrgetter
from typing import Any

from viewer.compute.graph import NAN, Node
from viewer.compute.graph_world import layer_digest
from viewer.core.layer import Cutoff, Kind, Layer
from viewer.core.problems import InputError, Problem
from viewer.engines.omnigrid.arithmetic import floor
from viewer.engines.omnigrid.blending import adjusted_height, blend
from viewer.engines.omnigrid.colors import biome_colors, block_color
from viewer.engines.omnigrid.column import find_top, placed_blocks
from viewer.engines.omnigrid.definition import Definition
from viewer.engines.omnigrid.fields import Fields
from viewer.engines.omnigrid.folder import BIOMES
from viewer.engines.omnigrid.names import (
    BIOME,
    HEIGHT,
    TOP_BLOCK,
    TOP_Y,
    field_layers,
    tested_layer,
    weight_layer,
    words,
)
from viewer.engines.omnigrid.roles import CLIMATE, find_roles

_TERRAIN = "Terrain"


class PackLayers:
    """The layers of a pack. `layers` and `nodes` have the same names; `broken` has the rest."""

    def __init__(self, pack: Definition, fields: Fields, seed: int) -> None:
        self.layers: dict[str, Layer] = {}
        self.nodes: dict[str, Node] = {}
        self.broken: dict[str, Problem] = {}
        self.surface = NAN
        self._pack, self._fields, self._seed = pack, fields, seed
        self._names = field_layers(pack)
        self._cutoffs = _cutoffs(pack, self._names)
        self._add_derived()
        self._add_fields()
        self.roles = find_roles(pack, self.layers, self.nodes)
        # Climate may gate a pass or mask a biome, but 0 still means cold or dry, not absent.
        for name in (self.roles[role] for role in CLIMATE if role in self.roles):
            self.layers[name] = replace(self.layers[name], kind=Kind.VALUE)

    def _add(self, name: str, node: Node, kind: Kind, group: str, **details: Any) -> None:
        self.nodes[name] = node
        self.layers[name] = Layer(
            name,
            layer_digest(node, self.surface, details.get("categories", ())),
            kind,
            group=group,
            value_range=(0.0, 1.0) if kind is Kind.MASK else None,
            cutoffs=self._cutoffs.get(name, ()),
            uses_y=node.uses_y,
            **details,
        )

    def _add_derived(self) -> None:
        """Adds biomes, height and top block.

        Each step needs those before it, so a broken field breaks the rest.
        """
        pack = self._pack
        try:
            weights = self._add_biomes() if pack.biomes else {}
            height = adjusted_height(pack, self._fields.value(pack.surface_field), weights, self._seed)
            self._add(HEIGHT, height, Kind.HEIGHT, _TERRAIN, title="Height")
            self.surface = floor(height)
            self._add_top(weights, height)
        except InputError as error:
            blended = [BIOME, *(weight_layer(biome.id) for biome in pack.biomes)] if pack.biomes else []
            for name in (*blended, HEIGHT, TOP_BLOCK, TOP_Y):
                if name not in self.layers:
                    self.broken[name] = error.problem

    def _add_biomes(self) -> dict[str, Node]:
        pack = self._pack
        blended = blend(pack, self._fields)
        self._add(
            BIOME,
            blended.dominant,
            Kind.CATEGORY,
            _TERRAIN,
            title="Biomes",
            categories=tuple(blended.weights),
            category_titles=tuple(biome.title for biome in pack.biomes),
            category_colors=biome_colors(pack.biomes, pack.blocks),
            file=BIOMES,
        )
        for index, biome in enumerate(pack.biomes):
            self._add(
                weight_layer(biome.id),
                blended.weights[biome.id],
                Kind.MASK,
                "Biome weights",
                title=f"{biome.title} weight",
                file=BIOMES,
                line=pack.biome_file.source.line(("biomes", index)),
            )
        return blended.weights

    def _add_top(self, weights: dict[str, Node], height: Node) -> None:
        pack = self._pack
        top = find_top(pack, self._fields, weights, height)
        blocks = [pack.blocks[name] for name in placed_blocks(pack)]
        slow = any(step.type == "volume" for step in pack.passes)
        has_ground = any(
            step.type == "fill_below" and not (step.mask_field or step.biome) for step in pack.passes
        )
        self._add(
            TOP_BLOCK,
            top.block,
            Kind.CATEGORY,
            _TERRAIN,
            title="Top block",
            categories=tuple(block.id for block in blocks),
            category_titles=tuple(block.title for block in blocks),
            category_colors=tuple(map(block_color, blocks)),
            has_gaps=not has_ground,
            slow=slow,
        )
        self._add(
            TOP_Y, top.y, Kind.HEIGHT, _TERRAIN, title="Top block's y", has_gaps=not has_ground, slow=slow
        )

    def _add_fields(self) -> None:
        kinds, taken = _field_kinds(self._pack), set(self._names.values())
        for field, problem in self._fields.broken.items():
            self.broken[self._names[field]] = problem
        for field, lowered in self._fields.lowered.items():
            entry, name = self._pack.fields[field], self._names[field]
            group = "3D fields" if entry.dimension == "3d" else "Fields"
            self._add(name, lowered.value, kinds[field], group, file=entry.script, line=lowered.line)
            for suffix, local in lowered.locals.items():
                if (part := f"{field}.{suffix}") not in taken:
                    # A local has no value where an early return skips it, which is no fault.
                    place = {"file": entry.script, "line": local.line}
                    self._add(part, local.value, Kind.VALUE, group, parent=name, has_gaps=True, **place)


def _field_kinds(pack: Definition) -> dict[str, Kind]:
    """Judges each field's kind by how the pack uses it. Later uses here outrank earlier ones."""
    kinds = {field: Kind.MASK if "mask" in words(field) else Kind.VALUE for field in pack.fields}
    for step in pack.passes:
        if step.mask_field and step.mask_condition.op in ("gt", "gte") and 0 <= step.mask_condition.value < 1:
            kinds[step.mask_field] = Kind.MASK
    kinds.update((biome.terrain_mask_field, Kind.MASK) for biome in pack.biomes)
    for step in pack.passes:
        if step.type != "volume":
            kinds[step.source] = Kind.HEIGHT
        if step.type == "surface_layer":
            kinds[step.bottom_field] = Kind.HEIGHT
    kinds[pack.surface_field] = Kind.HEIGHT
    return kinds


def _cutoffs(pack: Definition, names: dict[str, str]) -> dict[str, tuple[Cutoff, ...]]:
    """Returns the cut-offs that passes apply, by layer name."""
    passes: dict[str, dict[Cutoff, list[str]]] = defaultdict(lambda: defaultdict(list))
    for step in pack.passes:
        for test in step.tests:
            if test.condition.op != "always":
                passes[tested_layer(pack, test, names)][test.condition.cutoff].append(step.id)
    rising = attrgetter("low", "high", "closed")
    return {
        layer: tuple(replace(cutoff, passes=tuple(users[cutoff])) for cutoff in sorted(users, key=rising))
        for layer, users in passes.items()
    }
