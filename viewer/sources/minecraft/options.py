"""What the user may say about a Minecraft world, beyond its packs and its seed."""

from dataclasses import dataclass


@dataclass(frozen=True)
class MinecraftOptions:
    game_version: str | None = None
    """None for that of the lowest pack."""
    preset: str | None = None
    """normal, large_biomes, amplified, or a pack's own id. None for a save's own, or else normal."""
    dimension: str = "overworld"
    """overworld, the_nether (or nether), or a pack's own id."""
    depth: float = 0.0
    """The depth parameter when no y is given: 0 at the ground, and 1 about 128 blocks below it."""
