"""Data packs, jars and game versions, and the stack that lays them over each other."""
