"""The routines that Lua scripts need beside the interpreter's own instructions."""

from viewer.compute.jit.precompiled import Kernel
from viewer.compute.jit.routines import PARAMETERS

MOST_SORTED = 52
"""The comparisons of one item with all the others are the bits of one float."""
POSITIONS_PER_RESULT, POSITION_BITS = 8, 6

sort_order = Kernel(f"{__name__}.sorting", "sort_order")


def is_compiled() -> bool:
    return sort_order.is_ready()


def warm_up() -> None:
    """Compiles what is not yet on disk. A map links it only if it needs it."""
    sort_order.ensure_compiled(PARAMETERS)
