"""Where a scan looks: all stored data, and of a large computed area a square and strips along borders."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from viewer.core.grid import Area, Axis, GridLevel
from viewer.core.regions import clipped, enclosing, islands
from viewer.core.world import World

AXES: tuple[Axis, Axis] = ("x", "z")
MOST_COMPUTED_SAMPLES = 4096**2
FADE = 16  # samples; a wall may fade for about this long
_SQUARE = 1280  # holds 12,640 edges of a 16-block grid
_STRIP_WIDTH, _STRIP_LENGTH = 80, 512
_BORDERS_OUT = (1, 2**8 + 1, 2**15, 2**18 + 1)  # these also reach past float32's and int32's limits


@dataclass(frozen=True, eq=False)
class ScanSite:
    """A rectangle that is examined sample by sample, for borders that cross the given axes."""

    area: Area
    held: tuple[Area, ...]
    """The parts of `area` that have data. Only these are read."""
    whole: Area
    """The piece of data that `area` is cut from. Lines at the cut are compared with those beyond it."""
    axes: tuple[Axis, ...] = AXES
    is_sample: bool = False
    """Whether it stands for a larger area, which is not examined."""


def span(area: Area, axis: Axis) -> range:
    return range(area.x, area.x + area.width) if axis == "x" else range(area.z, area.z + area.height)


def other(axis: Axis) -> Axis:
    return "z" if axis == "x" else "x"


def oriented(axis: Axis, across: range, along: range) -> Area:
    """The area that covers `across` on the axis and `along` on the other."""
    xs, zs = (across, along) if axis == "x" else (along, across)
    return Area(xs.start, zs.start, xs.stop - xs.start, zs.stop - zs.start)


def padded(area: Area, margin: int) -> Area:
    return Area(area.x - margin, area.z - margin, area.width + 2 * margin, area.height + 2 * margin)


def stored_sites(stored: Sequence[Area], area: Area) -> list[ScanSite]:
    """One site for each connected piece of the data that reaches into the area."""
    return [
        ScanSite(enclosing(held), held, enclosing(island))
        for island in islands(stored)
        if (held := clipped(island, area))
    ]


def computed_sites(world: World, area: Area, levels: Sequence[GridLevel], cell: int) -> list[ScanSite]:
    """The first site is the largest."""
    if area.width * area.height <= MOST_COMPUTED_SAMPLES * cell**2:
        return [ScanSite(area, (area,), world.bounds)]
    centre = {axis: _centre(span(area, axis)) for axis in AXES}
    square = Area(centre["x"] - _SQUARE // 2, centre["z"] - _SQUARE // 2, _SQUARE, _SQUARE)
    parts: list[tuple[Area, tuple[Axis, ...]]] = [(square, AXES)]
    for axis in AXES:
        borders = {
            border for level in levels for border in _borders(level, axis, centre[axis], span(area, axis))
        }
        for border in sorted(borders):
            if border not in span(square, axis):
                parts.append((_strip(axis, border, centre, area), (axis,)))
    return [
        ScanSite(part, (part,), part, axes, is_sample=True)
        for box, axes in parts
        if (part := box.intersection(area))
    ]


def is_cut_off(world: World, extent: Area, sites: Sequence[ScanSite], margin: int, stored: bool) -> bool:
    """Whether the layer goes on, unexamined, within `margin` blocks of the extent."""
    around = padded(extent, margin)
    if stored:
        return any((near := around.intersection(s.whole)) and not s.area.holds(near) for s in sites)
    inside = around.intersection(world.bounds)
    return inside is not None and not any(site.area.holds(inside) for site in sites)


def _centre(blocks: range) -> int:
    holds_origin = blocks.start <= -_SQUARE // 2 and blocks.stop >= _SQUARE // 2
    return 0 if holds_origin else (blocks.start + blocks.stop) // 2


def _borders(level: GridLevel, axis: Axis, centre: int, blocks: range) -> Iterator[int]:
    """Near and far on both sides, as far as the area reaches. A fine level has enough in the square."""
    if level.pitch(axis) < _STRIP_WIDTH:
        return
    home = level.index(axis, centre)
    first, last = level.index(axis, blocks.start) + 1, level.index(axis, blocks.stop - 1)
    if first <= last:
        for out in _BORDERS_OUT:
            for index in (home - out, home + out):
                yield level.border(axis, min(max(index, first), last))


def _strip(axis: Axis, border: int, centre: dict[Axis, int], area: Area) -> Area:
    """On the diagonal where there is room, so that both coordinates are large."""
    room = span(area, other(axis))
    middle = centre[other(axis)] + border - centre[axis]
    start = max(min(middle - _STRIP_LENGTH // 2, room.stop - _STRIP_LENGTH), room.start)
    across = range(border - _STRIP_WIDTH // 2, border + _STRIP_WIDTH // 2)
    return oriented(axis, across, range(start, start + _STRIP_LENGTH))
