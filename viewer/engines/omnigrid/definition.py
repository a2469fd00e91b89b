"""A pack's JSON files, read together."""

from dataclasses import dataclass
from functools import cached_property

from viewer.core.problems import InputError, Problem
from viewer.engines.omnigrid.document import PackDocument, read_document, refusal
from viewer.engines.omnigrid.folder import BIOMES, BLOCKS, RESOURCES, WORLDGEN, PackFolder, leaves_pack
from viewer.engines.omnigrid.schema import (
    Biome,
    BiomeFile,
    BlockDef,
    BlockFile,
    FieldDef,
    Pass,
    ResourceFile,
    StageFile,
    WorldgenFile,
)

IMPLICIT_FALLBACK = Biome.model_construct(id="<implicit-default>", display_name="Default")


@dataclass(frozen=True)
class Definition:
    """The JSON files of a pack.

    A document's `value` is the file's content. Its `source` has the text and the place of each value.
    """

    worldgen: PackDocument[WorldgenFile]
    stage_file: PackDocument[StageFile]
    biome_file: PackDocument[BiomeFile]
    block_file: PackDocument[BlockFile]
    resource_ids: frozenset[str]
    refusals: tuple[Problem, ...]
    """What the engine refuses in each file taken alone."""

    @property
    def surface_field(self) -> str:
        return self.worldgen.value.surface_field

    @cached_property
    def fields(self) -> dict[str, FieldDef]:
        return {field.id: field for field in self.worldgen.value.fields}

    @cached_property
    def blocks(self) -> dict[str, BlockDef]:
        return {block.id: block for block in self.block_file.value.blocks}

    @cached_property
    def biomes(self) -> tuple[Biome, ...]:
        """The biomes in file order. Unless there are none, exactly one has no mask: the fallback."""
        listed = self.biome_file.value.biomes
        all_masked = listed and all(biome.terrain_mask_field for biome in listed)
        return (*listed, IMPLICIT_FALLBACK) if all_masked else listed

    @cached_property
    def competition(self) -> bool:
        """Whether biomes compete. In the other mode, legacy, `weight` and `sharpness` do nothing."""
        return any(biome.selection.fields for biome in self.biomes)

    @cached_property
    def passes(self) -> tuple[Pass, ...]:
        """The passes, in the order in which they run."""
        rank = {stage.id: (stage.order, index) for index, stage in enumerate(self.stage_file.value.stages)}
        return tuple(sorted(self.worldgen.value.passes, key=lambda step: (rank[step.stage], step.priority)))


def read_definition(folder: PackFolder) -> Definition:
    """Reads a pack's JSON files. The references between its entries are still to be checked."""
    worldgen: PackDocument[WorldgenFile] = read_document(WorldgenFile, WORLDGEN, folder.read(WORLDGEN))
    registry = worldgen.value.stage_registry
    if leaves_pack(registry):
        raise worldgen.file_error(("stageRegistry",), registry, "is outside the pack")
    stages = read_document(StageFile, registry, folder.read(registry))
    biomes = read_document(BiomeFile, BIOMES, folder.read(BIOMES))
    blocks = read_document(BlockFile, BLOCKS, folder.read(BLOCKS))
    refusals = [problem for document in (worldgen, stages, biomes, blocks) for problem in document.refusals]
    try:
        resources = read_document(ResourceFile, RESOURCES, folder.read(RESOURCES)).value.resources
    except InputError as error:
        resources = ()
        refusals.append(refusal(error.problem))
    resource_ids = frozenset(resource.id for resource in resources)
    return Definition(worldgen, stages, biomes, blocks, resource_ids, tuple(refusals))
