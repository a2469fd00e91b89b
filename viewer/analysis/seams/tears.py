"""The search for tears along slanted straight lines.

A sample is marked where its third difference has the shape of a step, and is 4 times that of the lines beside
it. Marks are linked from row to row. Cliffs make curved chains, and polygons make straight ones in every
direction. So only straight chains in a few directions are tears.
"""

from collections.abc import Sequence

import numpy as np

from viewer.analysis.seams.border import BORDER
from viewer.analysis.seams.chains import Chains
from viewer.analysis.seams.finding import Evidence, Finding
from viewer.analysis.seams.kinds import SeamKind, diagonal
from viewer.analysis.seams.scanned import ScannedLayer
from viewer.analysis.seams.sections import AWAY, Stretch, mean_size
from viewer.core.formatting import counted
from viewer.core.regions import enclosing

_AROUND = 4  # rows on each side of the worst spot, whose steps are its measure
_SAME_TEAR = 4  # times a tear's size, up to which a seam within its area is a part of it
_PIECES = (SeamKind.WALL, SeamKind.CLIPPED_FEATURE)


def with_tears(layer: ScannedLayer, chains: Chains, found: Sequence[Finding]) -> list[Finding]:
    """Add one finding for all of a layer's tears, in place of their pieces that follow an axis."""
    # Interpolating over triangles folds the ground along their slanted sides too.
    is_meshed = any(each.crease for each in found)
    steps = np.flatnonzero(chains.is_step if is_meshed else ~chains.is_ridge)
    tears = steps[diagonal.tears_among(chains.lengths[steps], chains.angles[steps], chains.table[steps])]
    # A jump in a normal map is only a ridge of the ground.
    if layer.probe.is_normal_map or not (layer.discover and len(tears)):
        return list(found)
    worst = int(tears[chains.table["size"][tears].argmax()])
    axis, border, along = chains.stretch(worst)
    middle, size = len(along) // 2, float(chains.table["size"][worst])
    around = Stretch(axis, border, along[middle - _AROUND : middle + _AROUND + 1])
    beside = layer.probe.steps(layer.probe.section(around))
    # The fitted line is true to half a sample, so the jump itself may be on the next line.
    shift = int(np.nan_to_num(np.abs(np.diff(beside[_AROUND], 2)))[BORDER - 2 : BORDER + 1].argmax()) - 1
    x, z = around._replace(border=border + shift * along.step).place(_AROUND)
    tear = Finding(
        layer=layer.probe.layer.name,
        kind=SeamKind.DIAGONAL,
        level=None,
        axis=axis,
        x=x,
        z=z,
        extent=enclosing([chains.area(chain) for chain in tears]),
        whole_grid=False,
        edges=len(tears),
        size=size,
        contrast=size / max(mean_size(beside[:, AWAY]), 1e-3 * size),
        evidence=Evidence.DISCOVERED,
        course=f"along {counted(len(tears), 'slanted line')}",
    )
    return [tear, *(other for other in found if not _is_part(other, tear))]


def _is_part(other: Finding, tear: Finding) -> bool:
    is_loose = other.kind in _PIECES and other.evidence is Evidence.DISCOVERED and not other.level
    return is_loose and other.size < _SAME_TEAR * tear.size
