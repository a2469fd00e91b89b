"""Lowers OmniGrid's Lua field scripts to expression graphs by partial evaluation. Start at `machine`."""

from viewer.sources.omnigrid.lua.field import lower_field
from viewer.sources.omnigrid.lua.lowered import Fault, Local, LoweredField

__all__ = ["Fault", "Local", "LoweredField", "lower_field"]
