"""Biomes that mods add to a climate world: their claims, conflicts and remedies. See docs/mods.md."""
