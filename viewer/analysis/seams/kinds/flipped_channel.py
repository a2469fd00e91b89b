"""A flipped channel: one tile's copies of its edges and its neighbours' sum to the full range.

Its test needs whole tiles, and is in `tile_faults`.
"""

from viewer.analysis.seams.kinds.rule import SeamKind, SeamRule

RULE = SeamRule(
    SeamKind.FLIPPED_CHANNEL,
    cause="One tile's normals probably follow the other convention: green points up for OpenGL, and "
    "down for DirectX.",
    remedy="Export the tile with its neighbours' convention, or write a corrected copy with `seamscope "
    "mend`.",
)
