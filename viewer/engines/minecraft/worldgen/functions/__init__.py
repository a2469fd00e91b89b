"""The rules that turn each type of density function into a graph. A new type is one entry in a `RULES`."""

from viewer.engines.minecraft.worldgen.functions import libraries, maths, spatial, tectonic

RULES = maths.RULES | spatial.RULES | libraries.RULES | tectonic.RULES
"""By type, without the game's own namespace."""
