"""The keys of a pack's JSON files, with the engine's defaults and ranges."""

import math
import posixpath
import re
from typing import Annotated, Any, Literal, NamedTuple, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    StrictBool,
    StrictInt,
    model_validator,
)
from pydantic.alias_generators import to_camel

from viewer.core.layer import Cutoff, Rgb
from viewer.core.stored import Items

T = TypeVar("T")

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
    raise ValueError('must be "#RRGGBB", "#RRGGBBAA", or 3 or 4 integers from 0 to 255')


def _truncated(value: Any) -> Any:
    return int(value) if isinstance(value, float) and math.isfinite(value) else value


def _filled(value: T) -> T:
    if not value:
        raise ValueError("must not be empty")
    return value


def _at_most(limit: int) -> BeforeValidator:
    """Limits a list's length. pydantic's own limit would first collect the errors of all its entries."""

    def check(value: Any) -> Any:
        if isinstance(value, list) and len(value) > limit:
            raise ValueError(f"has {len(value)} entries; the limit is {limit}")
        return value

    return BeforeValidator(check)


def _pack_path(text: str) -> str:
    if "\0" in text:
        raise ValueError("must be a file's path")
    return posixpath.normpath(text)


Filled = Annotated[T, AfterValidator(_filled)]
Text = Annotated[str, Field(min_length=0)]  # only a constraint makes pydantic refuse broken Unicode
Reference = Annotated[str, Field(max_length=1000)]  # empty means none
References = Items[Reference]
Name = Filled[Reference]
PackPath = Annotated[Name, AfterValidator(_pack_path)]
Integer = Annotated[StrictInt, Field(ge=-(2**31), lt=2**31), BeforeValidator(_truncated)]
Seed = Annotated[
    StrictInt, Field(ge=-(2**63), lt=2**64), BeforeValidator(_truncated), AfterValidator(lambda n: n % 2**64)
]
Number = Annotated[float, Field(strict=True, allow_inf_nan=False)]
Positive = Annotated[Number, Field(gt=0)]
NotNegative = Annotated[Number, Field(ge=0)]
Share = Annotated[NotNegative, Field(le=1)]
Scale = Annotated[Positive, Field(le=1)]


class PackModel(BaseModel):
    """An object in a pack's JSON. The file spells its keys in camelCase."""

    model_config = ConfigDict(frozen=True, extra="forbid", alias_generator=to_camel, defer_build=True)

    @classmethod
    def attributes(cls) -> dict[str, str]:
        """Returns the attribute's name for each key as the file spells it."""
        return {field.alias or name: name for name, field in cls.model_fields.items()}


class Item(PackModel):
    """An entry of a list, known by its id."""

    id: Name


class Named(Item):
    """An entry that also has a name to show."""

    display_name: Text = ""

    @property
    def title(self) -> str:
        return self.display_name or self.id


class FieldDef(Item):
    """A field: the Lua function that gives its values."""

    dimension: Literal["2d", "3d"]
    script: PackPath
    function: Name = "sample"
    salt: Seed = 0


class FieldCondition(PackModel):
    """A test of a field's value."""

    op: Literal["always", "gt", "gte", "lt", "lte", "between"] = "gt"
    value: Number = 0.5
    max: Number = 1.0

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.op == "between" and self.max < self.value:
            raise ValueError(f"has 'max' ({self.max:g}) below 'value' ({self.value:g})")
        return self

    @property
    def cutoff(self) -> Cutoff:
        """The values that meet it, with no pass named."""
        low = self.value if self.op in ("gt", "gte", "between") else -math.inf
        high = self.value if self.op in ("lt", "lte") else self.max if self.op == "between" else math.inf
        return Cutoff(low, high, (), closed=self.op not in ("lt", "gt"))


class BiomeCondition(FieldCondition):
    """A test of a biome's weight."""

    value: Number = 0.3


class PassTest(NamedTuple):
    """A pass's condition on a field, or on a biome's share."""

    key: str
    condition: FieldCondition
    field: str = ""
    biome: str = ""


class Pass(Item):
    """One step of generation, which places a block wherever its conditions hold."""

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
    biome_dominant: StrictBool = False
    replace_blocks: References = ()
    replace_tags: References = ()

    @property
    def source(self) -> str:
        """The field that gives the top or, for a volume, the shape."""
        return self.surface_field if self.type == "surface_layer" else self.field

    @property
    def tests(self) -> list[PassTest]:
        """The conditions that the pass uses."""
        tests = (
            PassTest("maskCondition", self.mask_condition, field=self.mask_field),
            PassTest("biomeCondition", self.biome_condition, biome=self.biome),
            PassTest("condition", self.condition, field=self.field if self.type == "volume" else ""),
        )
        return [test for test in tests if test.field or test.biome]


class WorldgenFile(PackModel):
    """The content of worldgen.json."""

    seed: Seed = 0
    surface_field: Name = "surface_height"
    stage_registry: PackPath = "stage.json"
    fields: Filled[Annotated[tuple[FieldDef, ...], _at_most(MAX_FIELDS)]]
    passes: Filled[Annotated[tuple[Pass, ...], _at_most(MAX_PASSES)]]
    worker_threads: Integer = 0
    anchor_sets: tuple[Any, ...] = ()
    decorations: tuple[Any, ...] = ()


class GenerationStage(Item):
    """A group of passes, and its place in the order of generation."""

    order: StrictInt


class StageFile(PackModel):
    """The content of stage.json."""

    stages: Filled[Annotated[tuple[GenerationStage, ...], _at_most(MAX_PASSES)]]


class Rule(PackModel):
    """The range of a field that suits a biome."""

    field: Name
    min: Number = 0.0
    max: Number = 1.0
    fade: NotNegative = 0.0

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.max < self.min:
            raise ValueError(f"has 'max' ({self.max:g}) below 'min' ({self.min:g}); they default to 1 and 0")
        return self


class Selection(PackModel):
    """The rules by which a biome competes for a place."""

    sharpness: Number = 1.0
    fields: Annotated[tuple[Rule, ...], _at_most(MAX_RULES)] = ()


class Terrain(PackModel):
    """How a biome reshapes the surface."""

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
    island_threshold: Annotated[Number, Field(ge=-1, le=1)] = 0.78
    island_sharpness: Positive = 2.0


class Biome(Named):
    """An entry of biomes.json."""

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
    """An entry of blocks.json."""

    tags: References = ()
    color: Annotated[Rgb | None, PlainValidator(_rgb)] = None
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


class OpenModel(PackModel, extra="ignore"):
    """An object in which the engine allows unknown keys."""


class BiomeFile(OpenModel):
    """The content of biomes.json."""

    biomes: Annotated[tuple[Biome, ...], _at_most(MAX_BIOMES)]


class BlockFile(OpenModel):
    """The content of blocks.json."""

    blocks: Annotated[tuple[BlockDef, ...], _at_most(MAX_BLOCKS)]


class Resource(OpenModel):
    """An entry of resources.json."""

    id: Name


class ResourceFile(OpenModel):
    """The content of resources.json."""

    resources: Items[Resource]
