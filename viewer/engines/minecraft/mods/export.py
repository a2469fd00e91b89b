"""The files that bring a remedy into the game."""

import re

from viewer.core.problems import InputError
from viewer.engines.minecraft.climate.model import BIOME
from viewer.engines.minecraft.climate.regions import region_files
from viewer.engines.minecraft.mods.claims_file import mod_text
from viewer.engines.minecraft.mods.formatting import some
from viewer.engines.minecraft.mods.remedies import derived_mods
from viewer.engines.minecraft.world import MinecraftWorld

NEEDS_A_MOD = "Regions need a mod in the game: no data pack can give parts of the map their own biome lists."
_FOR_A_MOD = f"{NEEDS_A_MOD} These weights and lists are for such a mod to read."


def require_claims(world: MinecraftWorld) -> None:
    if not world.modding.claims:
        raise InputError(
            "has no claims; add a claims file, or merge packs that change the biome list", world.name
        )


def exported_files(world: MinecraftWorld) -> dict[str, str]:
    """A data pack with the world's list; or the weights and lists of its regions."""
    require_claims(world)
    setup = world.modding
    if setup.regions:
        return {
            "README.txt": f"{_FOR_A_MOD}\n",
            **region_files(setup.regions, world.version, world.dimension),
        }
    description = f"Biomes of {some(sorted(mod.name for mod in setup.mods))}"
    layer = world.layer(BIOME)
    shown = zip(layer.categories, layer.category_colors, strict=True)
    colors = {biome: color for biome, color in shown if not biome.startswith("minecraft:")}
    return world.with_parameters(setup.parameters, {**colors, **setup.colors}).data_pack(description)


def advice(world: MinecraftWorld) -> str:
    """What the game needs besides the exported files."""
    if world.modding.regions:
        return _FOR_A_MOD
    spaces = sorted({biome.partition(":")[0] for biome in world.parameters.biome_ids} - {"minecraft"})
    needs = f" The game loads it only with the mods or packs that define the biomes of {some(spaces)}."
    seed = f" In 1.18 a pack must name a seed, so it gives every world the land of seed {world.seed}."
    remarks = needs * bool(spaces) + seed * world.version.startswith("1.18")
    return f"It is for Minecraft {world.version}, and goes above all other packs.{remarks}"


def derived_files(world: MinecraftWorld) -> dict[str, str]:
    """A claims file for each pack whose list differs from vanilla."""
    if not (mods := derived_mods(world)):
        raise InputError("has no pack with a biome list that differs from vanilla", world.name)
    stems = (re.sub(r"[^\w-]+", "-", mod.name).strip("-")[:60] for mod in mods)
    return {
        f"{number}-{stem}.toml": mod_text(mod)
        for number, (stem, mod) in enumerate(zip(stems, mods, strict=True), 1)
    }
