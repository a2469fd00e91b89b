"""The routines that any engine may use."""

from viewer.compute.jit.precompiled import Kernel
from viewer.compute.jit.routines import PARAMETERS

look_up = Kernel(f"{__name__}.tables", "look_up")


def is_compiled() -> bool:
    return look_up.is_ready()


def warm_up() -> None:
    """Compiles what is not yet on disk. A map links it only if it needs it."""
    look_up.ensure_compiled(PARAMETERS)
