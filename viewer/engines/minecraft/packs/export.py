"""What was changed in a world, as the files of a data pack."""

import json
from collections.abc import Mapping

from viewer.engines.minecraft.climate.choice import BiomeSource
from viewer.engines.minecraft.climate.parameters import as_json
from viewer.engines.minecraft.locations import METADATA
from viewer.engines.minecraft.packs.files import DIMENSION, file_of
from viewer.engines.minecraft.packs.metadata import COLORS
from viewer.engines.minecraft.packs.stack import PackStack
from viewer.engines.minecraft.worldgen.dimension import Dimension


def data_pack(
    stack: PackStack,
    texts: Mapping[str, str],
    dimension: Dimension,
    choice: BiomeSource | None,
    seed: int,
    description: str,
) -> dict[str, str]:
    """The files of a pack with the `texts` that differ from the stack's, and the list of the `choice`."""
    version = stack.version
    keys = ("min_format", "max_format") if version.since("1.21.9") else ("pack_format",)
    about = {"description": description, **dict.fromkeys(keys, version.format)}
    colors = (
        {biome: f"#{bytes(color).hex()}" for biome, color in sorted(choice.colors.items())} if choice else {}
    )
    files = {METADATA: json.dumps({"pack": about} | ({COLORS: colors} if colors else {}), indent=2) + "\n"}
    for path, text in texts.items():
        pack, own = stack.files[path]
        if text != pack.document(own).text:
            files[path] = text
    if choice:
        generator = {} if version.since("1.19") else {"seed": seed}  # which 1.18 demands
        generator |= dimension.definition.at("generator").data
        source = {"type": "minecraft:multi_noise", "biomes": as_json(choice.parameters)}
        definition = dimension.definition.data | {"generator": generator | {"biome_source": source}}
        files[file_of(DIMENSION, dimension.id)] = json.dumps(definition) + "\n"
    return files
