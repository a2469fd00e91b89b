"""Lowers OmniGrid's Lua field scripts to expression graphs by partial evaluation. Start at `machine`."""

from viewer.engines.omnigrid.lua.field import lower_field
from viewer.engines.omnigrid.lua.lowered import Fault, Local, LoweredField

__all__ = ["Fault", "Local", "LoweredField", "lower_field"]
