"""The kinds of seam. Each has a module with its test, its cause and its remedy.

To add one, give it a name in `SeamKind`, write its module, and list that module's rule below.
"""

from viewer.analysis.seams.border import FaultyBorder
from viewer.analysis.seams.kinds import (
    clipped_feature,
    crack,
    crease,
    diagonal,
    duplicated_edge,
    edge_mismatch,
    flipped_channel,
    lod,
    mirror,
    missing_halo,
    missing_halo_in_normals,
    precision_loss,
    repeat,
    saved_chunks,
    sign_break,
    skipped_edge,
    step,
    transposed,
    unknown,
    wall,
    wrap,
    wrapped_edge,
)
from viewer.analysis.seams.kinds.rule import SeamKind, SeamRule

__all__ = ["RULES", "SeamKind", "SeamRule", "kind_of"]

_IN_ORDER = (
    # These are proved by equal samples, so they are tried first.
    duplicated_edge.RULE,
    repeat.RULE,
    wrapped_edge.RULE,
    crack.RULE,
    transposed.RULE,
    # These are told by the shape of the ground across the border.
    crease.RULE,
    missing_halo_in_normals.RULE,
    clipped_feature.RULE,
    missing_halo.RULE,
    skipped_edge.RULE,
    step.RULE,
    # These are found by searches of their own.
    sign_break.RULE,
    mirror.RULE,
    precision_loss.RULE,
    wall.RULE,
    diagonal.RULE,
    wrap.RULE,
    edge_mismatch.RULE,
    lod.RULE,
    flipped_channel.RULE,
    *saved_chunks.RULES,
    unknown.RULE,
)
RULES = {rule.kind: rule for rule in _IN_ORDER}


def kind_of(border: FaultyBorder) -> SeamKind:
    """Name the first kind whose own test the border passes, or else `UNKNOWN`."""
    return next((rule.kind for rule in _IN_ORDER if rule.fits and rule.fits(border)), SeamKind.UNKNOWN)
