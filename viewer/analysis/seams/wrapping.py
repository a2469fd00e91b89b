"""A map's opposite edges, taken as one more border."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from viewer.analysis.seams.contrast import WIDE_REACH
from viewer.analysis.seams.finding import Evidence, Finding
from viewer.analysis.seams.kinds import SeamKind, wrap
from viewer.analysis.seams.lines import Numbers
from viewer.analysis.seams.plan import AXES, oriented, other, span
from viewer.analysis.seams.scanned import ScannedLayer
from viewer.analysis.seams.sections import LONGEST, REACH, Probe, Stretch
from viewer.core.grid import Area, Axis
from viewer.core.regions import enclosing

_SIDES = {"x": "west and east", "z": "north and south"}


@dataclass(frozen=True)
class _WrappedProbe(Probe):
    """Reads sections across a map's first line, with its last lines before that."""

    width: int
    """How many blocks after the first line the map starts again."""

    def section(self, stretch: Stretch, reach: int = REACH) -> Numbers:
        before = super().section(stretch._replace(border=stretch.border + self.width), reach)
        return np.hstack([before[:, :reach], super().section(stretch, reach)[:, reach:]])


def wrap_breaks(layer: ScannedLayer, area: Area) -> Iterator[Finding]:
    """Test the edges that must meet, where the area touches them. Without any, a planet map gets a hint."""
    world, own = layer.probe.world, layer.probe.layer
    if not (own.stored and (stored := world.stored_areas([own.name]))):
        return
    whole, wanted = enclosing(stored), world.wrap
    for axis in AXES:
        if wanted in (axis, "both") and (found := _break_at(layer, axis, whole, area)):
            yield found
    if (
        not wanted
        and layer.discover
        and wrap.is_planet_shaped(whole, own.cell)
        and _break_at(layer, "x", whole, area)
    ):
        layer.notes.append(wrap.HINT)


def _break_at(layer: ScannedLayer, axis: Axis, whole: Area, area: Area) -> Finding | None:
    cell, blocks, inside = layer.probe.layer.cell, span(whole, axis), area.intersection(whole)
    if not inside or not {blocks[0], blocks[-1]} & {span(inside, axis)[0], span(inside, axis)[-1]}:
        return None
    along = span(inside, other(axis))[::cell]
    stretches = [
        Stretch(axis, blocks.start, along[at : at + LONGEST]) for at in range(0, len(along), LONGEST)
    ]
    probe = _WrappedProbe(layer.probe.world, layer.probe.layer, layer.probe.y, len(blocks))
    reach = min(WIDE_REACH, len(blocks) // cell // 2)
    if reach < REACH or not wrap.is_broken(
        probe, np.concatenate([probe.section(s, reach) for s in stretches])
    ):
        return None
    extent = oriented(axis, blocks[:cell], span(inside, other(axis)))
    found = replace(layer, probe=probe).finding(SeamKind.WRAP, None, stretches, extent, 1)
    return replace(found, evidence=Evidence.KNOWN_BORDER, course=f"between the {_SIDES[axis]} edges")
