"""Biome lists, and how a point in climate space becomes a biome."""
