"""Biomes that mods add to a climate world, and their conflicts. See docs/reference/mods.md."""
