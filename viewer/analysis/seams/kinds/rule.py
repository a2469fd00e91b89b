"""The names of the kinds of seam, and what each kind's module has to say about it."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

from viewer.analysis.seams.border import FaultyBorder
from viewer.analysis.seams.sections import Shape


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
    DIAGONAL = "diagonal"
    WRAP = "wrap"
    LOD = "lod"
    FLIPPED_CHANNEL = "flipped channel"
    FOREIGN_CHUNK = "foreign chunk"
    DIFFERS_FROM_SEED = "differs from seed"
    DAMAGED_CHUNK = "damaged chunk"
    MISPLACED_CHUNK = "misplaced chunk"
    WALL_TO_COME = "wall to come"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class SeamRule:
    """One kind of seam, with its usual cause and its remedy as whole sentences."""

    kind: SeamKind
    cause: str
    remedy: str
    fits: Callable[[FaultyBorder], bool] | None = None
    """Whether a faulty grid is of this kind. A kind that is found in another way has no such test."""
    shape: Shape = "jump"
    noun: str = ""
    """What a sentence calls it, where its name alone would not do."""
