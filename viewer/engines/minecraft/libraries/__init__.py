"""Biomes that mods place from data, through Lithostitched, Biolith and TerraBlender."""
