"""The routines that any engine may use."""

from viewer.compute.jit.precompiled import Kernel

look_up = Kernel(f"{__name__}.tables", "look_up")
