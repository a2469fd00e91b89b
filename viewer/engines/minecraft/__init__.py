"""Minecraft 1.18+ worlds: a stack of data packs, lowered into expression graphs."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING

from viewer.core.progress import Progress, silent
from viewer.engines.minecraft.locations import NeedsGameFiles, is_built_in, is_minecraft
from viewer.engines.minecraft.options import MinecraftOptions, seed_of

if TYPE_CHECKING:
    from viewer.engines.minecraft.world import MinecraftWorld

__all__ = [
    "MinecraftOptions",
    "NeedsGameFiles",
    "is_built_in",
    "is_minecraft",
    "open_minecraft",
    "seed_of",
]


def open_minecraft(
    locations: Sequence[str | Path],
    seed: int | None = None,
    options: MinecraftOptions | None = None,
    edits: Mapping[str, str] = MappingProxyType({}),
    progress: Progress = silent,
) -> "MinecraftWorld":
    """`locations` go from lowest to highest. `edits` gives texts in place of files, by path within a pack."""
    from viewer.engines.minecraft.opening import open_stack
    from viewer.engines.minecraft.world import WorldInputs

    options = options or MinecraftOptions()
    stack, own_seed = open_stack(locations, options, progress)
    progress(0.9, "Reading the climate")
    return WorldInputs(stack, own_seed if seed is None else seed, options, dict(edits)).world()
