"""The interpreter that runs any tape, with its noise. `viewer.compute` writes the tapes.

A request is cut into patches of up to 256 samples. Each instruction runs over a whole patch before the next,
in vectors of 8 lanes, and passes over the vectors that its mask does not need. Start reading at `run`.
"""

from viewer.compute.jit.precompiled import Kernel

run_tape = Kernel(f"{__name__}.run", "run")
build_table = Kernel(f"{__name__}.seeds", "shuffle")
