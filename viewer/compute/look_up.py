"""Tables of known numbers in a graph."""

from hashlib import blake2b

import numpy as np
from numpy.typing import ArrayLike

from viewer.compute import kernels
from viewer.compute.graph import Node, Routine


def look_up(values: ArrayLike, index: Node) -> Node:
    """Return `values[index]`, or NaN outside the table. Its cost does not depend on the table's size."""
    floats = np.array(values, np.float64)
    return Routine(kernels.look_up, blake2b(floats.tobytes(), digest_size=16).digest(), lambda: [floats])(
        index
    )
