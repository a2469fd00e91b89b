"""The keys of a pack's JSON files, with the engine's defaults and ranges."""

import math
import posixpath
import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_camel

from viewer.core.layer import Rgb

AIR = "core:air"

MAX_FIELDS = 1000
MAX_PASSES = 1000
MAX_BIOMES = 500
MAX_RULES = 64
MAX_BLOCKS = 20_000


def _truncated(value: Any) -> Any:
    return int(value) if isinstance(value, float) and math.isfinite(value) else value


def _rgb(value: Any) -> Rgb:
    if isinstance(value, str) and re.fullmatch("#(?:[0-9a-fA-F]{2}){3,4}", value):
        value = list(bytes.fromhex(value[1:]))
    match value:
        case [red, green, blue, *alpha] if len(alpha) < 2 and all(
            type(part) is int and 0 <= part <= 255 for part in value
        ):
            return red, green, blue
    raise ValueError('must be "#RRGGBB", "#RRGGBBAA", or 3 or 4 integers from 0 to 255')


def _normalised(path: str) -> str:
    if "\0" in path:
        raise ValueError("must be a file's path")
    return posixpath.normpath(path)


Name = Annotated[str, Field(min_length=1, max_length=1000)]
Reference = Annotated[str, Field(max_length=1000)]  # empty means none
PackPath = Annotated[Name, AfterValidator(_normalised)]
Integer = Annotated[int, Field(ge=-(2**31), lt=2**31), BeforeValidator(_truncated)]
Seed = Annotated[
    int, Field(ge=-(2**63), lt=2**64), BeforeValidator(_truncated), AfterValidator(lambda seed: seed % 2**64)
]
Positive = Annotated[float, Field(gt=0)]
NotNegative = Annotated[float, Field(ge=0)]
Share = Annotated[float, Field(ge=0, le=1)]
Scale = Annotated[float, Field(gt=0, le=1)]


class Model(BaseModel):
    model_config = ConfigDict(
        alias_generator=to_camel,
        allow_inf_nan=False,
        defer_build=True,
        extra="forbid",
        frozen=True,
        strict=True,
    )


class Entry(Model):
    id: Name


class FieldDef(Entry):
    dimension: Literal["2d", "3d"]
    script: PackPath
    function: Name = "sample"
    salt: Seed = 0


class Condition(Model):
    op: Literal["always", "gt", "gte", "lt", "lte", "between"] = "gt"
    value: float = 0.5
    max: float = 1.0

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.op == "between" and self.max < self.value:
            raise ValueError(f"has 'max' ({self.max:g}) below 'value' ({self.value:g})")
        return self


class BiomeCondition(Condition):
    value: float = 0.3


class Pass(Entry):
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
    condition: Condition = Condition()
    mask_field: Reference = ""
    mask_condition: Condition = Condition()
    biome: Reference = ""
    biome_condition: BiomeCondition = BiomeCondition()
    biome_dominant: bool = False
    replace_blocks: list[Reference] = Field(default_factory=list, fail_fast=True)
    replace_tags: list[Reference] = Field(default_factory=list, fail_fast=True)

    @property
    def source(self) -> str:
        """The field that gives the top or, for a volume, the shape."""
        return self.surface_field if self.type == "surface_layer" else self.field


class WorldgenFile(Model):
    seed: Seed = 0
    surface_field: Name = "surface_height"
    stage_registry: PackPath = "stage.json"
    fields: list[FieldDef] = Field(min_length=1, max_length=MAX_FIELDS)
    passes: list[Pass] = Field(min_length=1, max_length=MAX_PASSES)
    worker_threads: Integer = 0
    anchor_sets: list[Any] = Field(default_factory=list)
    decorations: list[Any] = Field(default_factory=list)


class Stage(Entry):
    order: int


class StageFile(Model):
    stages: list[Stage] = Field(min_length=1, max_length=MAX_PASSES)


class Rule(Model):
    field: Name
    min: float = 0.0
    max: float = 1.0
    fade: NotNegative = 0.0

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.max < self.min:
            raise ValueError(f"has 'max' ({self.max:g}) below 'min' ({self.min:g}); they default to 1 and 0")
        return self


class Selection(Model):
    sharpness: float = 1.0
    fields: list[Rule] = Field(default_factory=list, max_length=MAX_RULES)


class Terrain(Model):
    height_offset: float = 0.0
    height_multiplier: NotNegative = 1.0
    detail_amplitude: NotNegative = 3.0
    detail_scale: Scale = 0.018
    detail_multiplier: NotNegative = 1.0
    ridge_amplitude: NotNegative = 0.0
    ridge_scale: Scale = 0.003
    ridge_sharpness: Positive = 3.0
    island_amplitude: NotNegative = 0.0
    island_scale: Scale = 0.0075
    island_threshold: float = Field(default=0.78, ge=-1, le=1)
    island_sharpness: Positive = 2.0


class Biome(Entry):
    display_name: str = ""
    surface_block: Reference = ""
    filler_block: Reference = ""
    temperature: Share = 0.5
    rainfall: Share = 0.5
    continentalness: Share = 0.5
    resource_id: Reference = ""
    weight: float = 1.0
    terrain_mask_field: Reference = ""
    selection: Selection = Selection()
    terrain: Terrain = Terrain()


class Block(Entry):
    display_name: str = ""
    tags: list[Reference] = Field(default_factory=list, fail_fast=True)
    color: Annotated[Rgb | None, BeforeValidator(_rgb)] = None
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
    model_config = ConfigDict(extra="ignore")


class BiomeFile(OpenModel):
    biomes: list[Biome] = Field(max_length=MAX_BIOMES)


class BlockFile(OpenModel):
    blocks: list[Block] = Field(max_length=MAX_BLOCKS)


class Resource(OpenModel):
    id: Name


class ResourceFile(OpenModel):
    resources: list[Resource] = Field(fail_fast=True)
