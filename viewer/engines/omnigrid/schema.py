"""The keys of a pack's JSON files, with the engine's defaults and ranges."""

import math
import posixpath
import re
from typing import Annotated, Any, Literal, NamedTuple

from viewer.core.layer import Cutoff, Rgb
from viewer.engines.omnigrid.model import (
    Model,
    Unfit,
    above,
    array,
    at_least,
    at_most,
    below,
    boolean,
    demand,
    entries,
    filled,
    integer,
    number,
    string,
    truncated,
)

AIR = "core:air"

MAX_FIELDS = 1000
MAX_PASSES = 1000
MAX_BIOMES = 500
MAX_RULES = 64
MAX_BLOCKS = 20_000


def _rgb(value: Any) -> Rgb:
    if isinstance(value, str) and re.fullmatch("#(?:[0-9a-fA-F]{2}){3,4}", value):
        value = list(bytes.fromhex(value[1:]))
    match value:
        case [red, green, blue, *alpha] if len(alpha) < 2 and all(
            type(part) is int and 0 <= part <= 255 for part in value
        ):
            return red, green, blue
    raise Unfit('must be "#RRGGBB", "#RRGGBBAA", or 3 or 4 integers from 0 to 255')


_short = demand(lambda text: len(text) <= 1000, "is longer than the limit of 1000 characters")
_path = demand(lambda text: "\0" not in text, "must be a file's path")

Reference = Annotated[str, string, _short]  # empty means none
References = Annotated[tuple[Reference, ...], array]
Name = Annotated[Reference, filled]
PackPath = Annotated[Name, _path, posixpath.normpath]
Text = Annotated[str, string]
Integer = Annotated[int, truncated, at_least(-(2**31)), below(2**31)]
Seed = Annotated[int, truncated, at_least(-(2**63)), below(2**64), lambda seed: seed % 2**64]
Number = Annotated[float, number]
Positive = Annotated[Number, above(0)]
NotNegative = Annotated[Number, at_least(0)]
Share = Annotated[NotNegative, at_most(1)]
Scale = Annotated[Positive, at_most(1)]


class Item(Model):
    id: Name


class Named(Item):
    display_name: Text = ""

    @property
    def title(self) -> str:
        return self.display_name or self.id


class FieldDef(Item):
    dimension: Literal["2d", "3d"]
    script: PackPath
    function: Name = "sample"
    salt: Seed = 0


class FieldCondition(Model):
    op: Literal["always", "gt", "gte", "lt", "lte", "between"] = "gt"
    value: Number = 0.5
    max: Number = 1.0

    def check(self) -> None:
        if self.op == "between" and self.max < self.value:
            raise Unfit(f"has 'max' ({self.max:g}) below 'value' ({self.value:g})")

    @property
    def cutoff(self) -> Cutoff:
        """The values that meet it, with no pass named."""
        low = self.value if self.op in ("gt", "gte", "between") else -math.inf
        high = self.value if self.op in ("lt", "lte") else self.max if self.op == "between" else math.inf
        return Cutoff(low, high, (), closed=self.op not in ("lt", "gt"))


class BiomeCondition(FieldCondition):
    value: Number = 0.3


class PassTest(NamedTuple):
    """A pass's condition on a field, or on a biome's share."""

    key: str
    condition: FieldCondition
    field: str = ""
    biome: str = ""


class Pass(Item):
    type: Literal["fill_below", "surface", "surface_layer", "volume"]
    stage: Name
    block: Name
    priority: Integer = 0
    field: Reference = ""
    surface_field: Reference = ""
    surface_offset: Integer = 0
    thickness: Integer = 1
    thickness_field: Reference = ""
    bottom_field: Reference = ""
    bottom_offset: Integer = 0
    condition: FieldCondition = FieldCondition()
    mask_field: Reference = ""
    mask_condition: FieldCondition = FieldCondition()
    biome: Reference = ""
    biome_condition: BiomeCondition = BiomeCondition()
    biome_dominant: Annotated[bool, boolean] = False
    replace_blocks: References = ()
    replace_tags: References = ()

    @property
    def source(self) -> str:
        """The field that gives the top or, for a volume, the shape."""
        return self.surface_field if self.type == "surface_layer" else self.field

    @property
    def tests(self) -> list[PassTest]:
        """Those that are in use."""
        tests = (
            PassTest("maskCondition", self.mask_condition, field=self.mask_field),
            PassTest("biomeCondition", self.biome_condition, biome=self.biome),
            PassTest("condition", self.condition, field=self.field if self.type == "volume" else ""),
        )
        return [test for test in tests if test.field or test.biome]


class WorldgenFile(Model):
    seed: Seed = 0
    surface_field: Name = "surface_height"
    stage_registry: PackPath = "stage.json"
    fields: Annotated[tuple[FieldDef, ...], entries(MAX_FIELDS), filled]
    passes: Annotated[tuple[Pass, ...], entries(MAX_PASSES), filled]
    worker_threads: Integer = 0
    anchor_sets: Annotated[tuple[Any, ...], array] = ()
    decorations: Annotated[tuple[Any, ...], array] = ()


class GenerationStage(Item):
    order: Annotated[int, integer]


class StageFile(Model):
    stages: Annotated[tuple[GenerationStage, ...], entries(MAX_PASSES), filled]


class Rule(Model):
    field: Name
    min: Number = 0.0
    max: Number = 1.0
    fade: NotNegative = 0.0

    def check(self) -> None:
        if self.max < self.min:
            raise Unfit(f"has 'max' ({self.max:g}) below 'min' ({self.min:g}); they default to 1 and 0")


class Selection(Model):
    sharpness: Number = 1.0
    fields: Annotated[tuple[Rule, ...], entries(MAX_RULES)] = ()


class Terrain(Model):
    height_offset: Number = 0.0
    height_multiplier: NotNegative = 1.0
    detail_amplitude: NotNegative = 3.0
    detail_scale: Scale = 0.018
    detail_multiplier: NotNegative = 1.0
    ridge_amplitude: NotNegative = 0.0
    ridge_scale: Scale = 0.003
    ridge_sharpness: Positive = 3.0
    island_amplitude: NotNegative = 0.0
    island_scale: Scale = 0.0075
    island_threshold: Annotated[Number, at_least(-1), at_most(1)] = 0.78
    island_sharpness: Positive = 2.0


class Biome(Named):
    surface_block: Reference = ""
    filler_block: Reference = ""
    temperature: Share = 0.5
    rainfall: Share = 0.5
    continentalness: Share = 0.5
    resource_id: Reference = ""
    weight: Number = 1.0
    terrain_mask_field: Reference = ""
    selection: Selection = Selection()
    terrain: Terrain = Terrain()


class BlockDef(Named):
    tags: References = ()
    color: Annotated[Rgb | None, _rgb] = None
    # The rest matter only to the game's 3D renderer.
    solid: Any = None
    transparent: Any = None
    opaque: Any = None
    emission: Any = None
    render_shape: Any = None
    alpha_mode: Any = None
    alpha_cutoff: Any = None
    texture: Any = None
    normal_map: Any = None
    reflection_map: Any = None
    roughness: Any = None
    metalness: Any = None
    reflection: Any = None
    transparency: Any = None
    refraction: Any = None
    index_of_refraction: Any = None
    normal_map_strength: Any = None
    receive_shadows: Any = None
    cast_shadows: Any = None
    visual_tint_property: Any = None


class OpenModel(Model):
    ignores_other_keys = True


class BiomeFile(OpenModel):
    biomes: Annotated[tuple[Biome, ...], entries(MAX_BIOMES)]


class BlockFile(OpenModel):
    blocks: Annotated[tuple[BlockDef, ...], entries(MAX_BLOCKS)]


class Resource(OpenModel):
    id: Name


class ResourceFile(OpenModel):
    resources: Annotated[tuple[Resource, ...], array]
