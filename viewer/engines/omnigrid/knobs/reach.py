"""Which layers follow from each part of a pack."""

from collections.abc import Mapping

from viewer.core.layer import Layer
from viewer.engines.omnigrid.definition import Definition
from viewer.engines.omnigrid.names import BIOME, HEIGHT, TOP_BLOCK, TOP_Y, field_layers, weight_layer
from viewer.engines.omnigrid.schema import Pass


class Reach:
    """The layers that a change to a field, the biomes or the passes can alter."""

    def __init__(self, pack: Definition, layers: Mapping[str, Layer]) -> None:
        self.of_passes = frozenset({TOP_BLOCK, TOP_Y})
        at_surface = {name for name, layer in layers.items() if layer.uses_y}
        self.of_height = self.of_passes | {HEIGHT} | at_surface
        self.of_blend = self.of_height | {BIOME, *(weight_layer(biome.id) for biome in pack.biomes)}
        self.of_field = {field: frozenset({layer}) for field, layer in field_layers(pack).items()}
        for step in pack.passes:
            self._extend(_fields_of(step), self.of_passes)
        self._extend([pack.surface_field], self.of_height)
        for biome in pack.biomes:
            self._extend(
                [biome.terrain_mask_field, *(rule.field for rule in biome.selection.fields)], self.of_blend
            )

    def _extend(self, fields: list[str], layers: frozenset[str]) -> None:
        for field in filter(None, fields):
            self.of_field[field] |= layers


def _fields_of(step: Pass) -> list[str]:
    depth = [step.bottom_field, step.thickness_field] if step.type == "surface_layer" else []
    return [step.source, step.mask_field, *depth]
