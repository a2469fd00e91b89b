"""The parts of the window that belong to one engine. No other part of the window imports an engine."""

from viewer.gui.engines.minecraft.assembly import MinecraftPanels
from viewer.gui.engines.raster.assembly import RasterPanels

ENGINE_PANELS = {"minecraft": MinecraftPanels, "raster": RasterPanels}
"""By engine: what adds its panels and actions, given the shell, its `Opening` and its `ProfilePanel`."""
