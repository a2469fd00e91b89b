"""One finding for a seam that several channels of a colour picture show."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from viewer.analysis.seams.finding import Finding
from viewer.analysis.seams.kinds import SeamKind
from viewer.analysis.seams.plan import FADE, padded
from viewer.core.world import World


def once_a_picture(world: World, findings: Sequence[Finding]) -> Iterator[Finding]:
    """The first channel that shows a seam clearly stands for it, so that the next export names the same."""
    pictures = {channel: layer.name for layer in world.layers.values() for channel in layer.channels}
    by_picture = defaultdict(list)
    for found in findings:
        by_picture[pictures.get(found.layer, found.layer)].append(found)
    for left in by_picture.values():
        while left:
            first = [found for found in left if found.whole_grid] or left
            first = [found for found in first if found.kind is not SeamKind.UNKNOWN] or first
            clear = max(found.size for found in first) / 2
            chosen = next(found for found in first if found.size >= clear)
            same = [found for found in left if _stands_for(chosen, found, world)]
            yield replace(chosen, also_in=tuple(dict.fromkeys(found.layer for found in same)))
            left[:] = (found for found in left if found is not chosen and found not in same)


def _stands_for(found: Finding, other: Finding, world: World) -> bool:
    layer = world.layer(found.layer)
    # A normal's channels are one vector, so a fault of its whole grid may show in one on some edges only.
    is_vector = world.layers.get(layer.parent, layer).picture == "normal"
    return (
        found.layer != other.layer
        and (found.level, found.crease) == (other.level, other.crease)
        and (found.whole_grid == other.whole_grid or (found.whole_grid and is_vector))
        and padded(found.extent, FADE * layer.cell).holds(other.extent)
    )
