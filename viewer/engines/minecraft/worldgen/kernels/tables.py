"""The tables that the noise routines read and write."""

import numpy as np

WRAP = 2.0**25
"""Positions are brought within half of this from 0 before they are used."""
PERIOD = 256
LEGACY_FACTOR, LEGACY_STEP, LEGACY_BITS = 0x5DEECE66D, 11, 48

# A random generator, and the lattice that is drawn from it. The legacy one's state is its first word.
DRAW = np.dtype(
    [
        ("state", np.uint64, 2),
        ("is_legacy", np.int64),
        ("origin", np.float64, 3),
        ("permutation", np.uint8, PERIOD),
    ]
)

# One octave. Its arrays are repeated, so that the sum of two bytes is an index.
OCTAVE = np.dtype(
    [
        *[(name, np.float64) for name in ("frequency", "amplitude", "smear")],
        ("origin", np.float64, 3),
        ("permutation", np.uint8, 2 * PERIOD),
        ("pairs", np.uint8, 2 * PERIOD),  # the gradient of each entry of the permutation, and of the next
    ]
)
