"""The routines that Lua scripts need beside the interpreter's own instructions."""

from viewer.compute.jit.precompiled import Kernel

MOST_SORTED = 52
"""The comparisons of one item with all the others are the bits of one float."""
POSITIONS_PER_RESULT, POSITION_BITS = 8, 6

sort_order = Kernel(f"{__name__}.sorting", "sort_order")
