"""Turning the rows that a kernel has gathered into the table that it returns."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from viewer.compute.jit.compiler import helper


@helper
def as_table(rows: list[Any], width: int) -> NDArray[np.float64]:
    table = np.empty((len(rows), width))
    for index, row in enumerate(rows):
        for field in range(width):
            table[index, field] = row[field]
    return table
