"""The kinds of seam, and what usually causes each."""

from enum import StrEnum


class SeamKind(StrEnum):
    """What a seam looks like, by the name that reports and marks store."""

    STEP = "step"
    REPEAT = "repeat"
    TRANSPOSED = "transposed"
    DUPLICATED_EDGE = "duplicated edge"
    SKIPPED_EDGE = "skipped edge"
    WRAPPED_EDGE = "wrapped edge"
    MISSING_HALO = "missing halo"
    MISSING_HALO_IN_NORMALS = "missing halo in normals"
    CREASE = "crease"
    SIGN_BREAK = "sign break"
    MIRROR = "mirror"
    PRECISION_LOSS = "precision loss"
    WALL = "wall"
    CLIPPED_FEATURE = "clipped feature"
    EDGE_MISMATCH = "edge mismatch"
    CRACK = "crack"


CAUSES = {
    SeamKind.STEP: "Each chunk is probably scaled to its own range of values, or given its own seed.",
    SeamKind.REPEAT: "Every chunk is the same, so the generator is probably given positions within the "
    "chunk instead of world positions.",
    SeamKind.TRANSPOSED: "The chunks fit when flipped about their diagonal, so x and z are probably swapped "
    "in the index within a chunk.",
    SeamKind.DUPLICATED_EDGE: "A chunk starts with its neighbour's last row, so chunks are probably placed "
    "one sample closer together than they are wide.",
    SeamKind.SKIPPED_EDGE: "A row is missing between chunks, so they are probably generated one sample "
    "further apart than they are wide.",
    SeamKind.WRAPPED_EDGE: "A chunk's edge row is probably read from its own opposite edge, by an index that "
    "wraps around instead of reaching into the neighbour.",
    SeamKind.MISSING_HALO: "A blur or erosion pass probably runs on each chunk alone, without a margin of "
    "its neighbours' samples.",
    SeamKind.MISSING_HALO_IN_NORMALS: "Slopes or normals are probably computed in each chunk alone, with "
    "the samples beyond its border clamped to the edge.",
    SeamKind.CREASE: "The values meet but their slope turns, probably because they are interpolated "
    "linearly from a coarser lattice, which is often intended.",
    SeamKind.SIGN_BREAK: "Negative coordinates are probably truncated toward zero, or stripped of their "
    "sign, where they should be rounded down.",
    SeamKind.MIRROR: "One side is the mirror image of the other, so a tile is probably flipped or, if this "
    "line is the engine's own zero, coordinates are stripped of their sign.",
    SeamKind.PRECISION_LOSS: "Whole rows repeat, probably because coordinates pass through a 32-bit float "
    "far from the origin, or because the map was enlarged without smoothing.",
    SeamKind.WALL: "The chunks on one side probably come from another version, seed or setting of the "
    "generator, and were not generated again.",
    SeamKind.CLIPPED_FEATURE: "A feature is probably placed by one chunk and unknown to the neighbour that "
    "it reaches into.",
    SeamKind.EDGE_MISMATCH: "Two tiles hold different copies of the edge that they share, so they were "
    "probably exported at different times or processed one by one.",
    SeamKind.CRACK: "A line along the border is empty, so each chunk probably stops one sample short.",
}
