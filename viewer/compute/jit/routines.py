"""Routines: instructions that an engine brings along, which the interpreter calls by their address.

Each is compiled and cached by itself, so it adds nothing to the interpreter's size or compile time.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from viewer.compute.jit.layout import HEADER_WORDS, MOST_TABLES
from viewer.compute.jit.precompiled import Kernel

PARAMETERS = ("int64*", "float64*", "voidptr")
"""The call, the register file and the mask."""


class Bound:
    """A routine with its tables. The header holds their addresses, so it is valid only while this lives."""

    def __init__(self, code: Kernel, tables: Sequence[NDArray[Any]]) -> None:
        self._tables = [np.ascontiguousarray(array) for array in tables]
        self.header = np.zeros(HEADER_WORDS, np.int64)
        self.header[0] = code.address(PARAMETERS)
        for number, array in enumerate(self._tables, 1):
            self.header[number], self.header[number + MOST_TABLES] = array.ctypes.data, len(array)
        self.size = 1024 + sum(array.nbytes for array in self._tables)
