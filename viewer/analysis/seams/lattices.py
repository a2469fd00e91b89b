"""Regular patterns that have a pitch but are no seams: a noise's own lattice, and what is derived from it."""

import numpy as np

from viewer.analysis.seams.border import BORDER, FaultyBorder, share_of
from viewer.analysis.seams.kinds import SeamKind, crease
from viewer.analysis.seams.sections import AWAY
from viewer.core.layer import Kind

PROVED = (SeamKind.REPEAT, SeamKind.TRANSPOSED, SeamKind.WRAPPED_EDGE, SeamKind.CRACK, SeamKind.SIGN_BREAK)
_LINEAR, _TURNS_BACK = 0.4, -0.2  # a crease's persistence
_SOFT = 0.2  # of a jump, that the next line takes part in
_MASK_VALUES = 3  # yes, no, and no value
_SHARP = 1.5  # times the changes beside it; a contour of gradient noise runs through its lattice's points


def is_lattice(border: FaultyBorder, kind: SeamKind, is_known: bool) -> bool:
    """Whether a grid that stands out shows no break of its own. A known grid has the benefit of the doubt."""
    if kind in (*PROVED, SeamKind.DUPLICATED_EDGE):
        return False
    if not border.has_shape or len(np.unique(border.values)) <= _MASK_VALUES:
        return bool(border.across < _SHARP * max(border.beside().max(), 1))
    if kind is SeamKind.CREASE:
        if is_known:
            return crease.persistence(border) < _TURNS_BACK
        return border.probe.is_normal_map or crease.persistence(border) < _LINEAR
    if is_known:
        return False
    if kind is SeamKind.UNKNOWN and not border.jumps:
        return True
    return border.jumps and border.probe.layer.kind is not Kind.HEIGHT and _is_soft(border)


def _is_soft(border: FaultyBorder) -> bool:
    """Whether a jump is spread over several lines, as the edge of a facet is in a map of slopes."""
    steps = border.steps[np.isfinite(border.steps).all(1)]
    rises = steps - np.median(steps[:, AWAY], axis=1, keepdims=True)
    return share_of(rises[:, BORDER], (rises[:, BORDER - 1] + rises[:, BORDER + 1]) / 2) > _SOFT
