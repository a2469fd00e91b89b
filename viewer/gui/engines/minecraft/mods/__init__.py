"""Mod biomes in the window."""
