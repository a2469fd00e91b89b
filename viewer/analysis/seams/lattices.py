"""Regular patterns that have a pitch but are no seams: a noise's own lattice, and what is derived from it.

The slope of an enlarged noise turns at its lattice, but turns back within each cell. A true crease stays
turned. So a discovered grid must show a break to be reported.
"""

import numpy as np

from viewer.analysis.seams.border import FaultyBorder
from viewer.analysis.seams.kinds import SeamKind, crease
from viewer.core.layer import Kind

PROVED = (SeamKind.REPEAT, SeamKind.TRANSPOSED, SeamKind.WRAPPED_EDGE, SeamKind.CRACK, SeamKind.SIGN_BREAK)
_LINEAR, _TURNS_BACK = 0.4, -0.2  # a crease's persistence
_SOFT = 0.3  # of a border's excess over the usual step, that the next line has too
_STRONG = 3  # times the usual step; on a known border so much is a seam, sharp or not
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
    if kind is SeamKind.UNKNOWN and not (is_known or border.jumps):
        return True
    has_sides = is_known or border.signal.faint or border.beside().mean() > border.across
    if (kind is SeamKind.MISSING_HALO_IN_NORMALS and has_sides) or border.probe.layer.kind is Kind.HEIGHT:
        return False
    # In a map of slopes, the edge of a facet or a ridge is spread over several lines. A seam is not.
    is_soft = border.beside().max() - 1 > _SOFT * (border.across - 1) and border.beside().mean() > 1
    return bool(is_soft and (not is_known or border.sizes.max() < _STRONG))
