"""Where a scan looks: all of an area if it can, or else a square and strips along the coarse borders."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from viewer.core.grid import Area, Axis, GridLevel
from viewer.core.problems import InputError
from viewer.core.world import World

AXES: tuple[Axis, Axis] = ("x", "z")
MOST_STORED_SAMPLES = 65_536**2
MOST_COMPUTED_SAMPLES = 4096**2
FADE = 16  # samples; a wall may fade for about this long
_SQUARE = 1280  # holds 12,640 edges of a 16-block grid
_STRIP_WIDTH, _STRIP_LENGTH = 80, 512
_BORDERS_OUT = (1, 2**8 + 1, 2**15, 2**18 + 1)  # these also reach past float32's and int32's limits


@dataclass(frozen=True)
class Site:
    """A rectangle that is examined sample by sample, for borders that cross the given axes."""

    area: Area
    axes: tuple[Axis, ...] = AXES


def span(area: Area, axis: Axis) -> range:
    return range(area.x, area.x + area.width) if axis == "x" else range(area.z, area.z + area.height)


def other(axis: Axis) -> Axis:
    return "z" if axis == "x" else "x"


def oriented(axis: Axis, across: range, along: range) -> Area:
    """The area that covers `across` on the axis and `along` on the other."""
    xs, zs = (across, along) if axis == "x" else (along, across)
    return Area(xs.start, zs.start, xs.stop - xs.start, zs.stop - zs.start)


def enclosing(areas: Sequence[Area]) -> Area:
    x, z = min(area.x for area in areas), min(area.z for area in areas)
    right, bottom = (max(span(area, axis).stop for area in areas) for axis in AXES)
    return Area(x, z, right - x, bottom - z)


def padded(area: Area, margin: int) -> Area:
    return Area(area.x - margin, area.z - margin, area.width + 2 * margin, area.height + 2 * margin)


def wanted_area(world: World, area: Area | None) -> Area:
    if inside := (area or world.bounds).intersection(world.bounds):
        return inside
    raise InputError(f"the area to scan is empty, or lies outside {world.name}")


def plan_sites(world: World, area: Area, levels: Sequence[GridLevel], cell: int) -> list[Site]:
    """The first site is the largest."""
    is_stored = world.extent is not None and world.extent.holds(area)
    if area.width * area.height <= (MOST_STORED_SAMPLES if is_stored else MOST_COMPUTED_SAMPLES) * cell**2:
        return [Site(area)]
    centre = {axis: _centre(span(area, axis)) for axis in AXES}
    square = Area(centre["x"] - _SQUARE // 2, centre["z"] - _SQUARE // 2, _SQUARE, _SQUARE)
    sites = [Site(square)]
    for axis in AXES:
        borders = {
            border for level in levels for border in _borders(level, axis, centre[axis], span(area, axis))
        }
        for border in sorted(borders):
            if border not in span(square, axis):
                sites.append(_strip(axis, border, centre, area))
    return [Site(part, site.axes) for site in sites if (part := site.area.intersection(area))]


def is_cut_off(world: World, extent: Area, sites: Sequence[Site], margin: int) -> bool:
    """Whether the world goes on, unexamined, within `margin` blocks of the extent."""
    around = padded(extent, margin).intersection(world.bounds)
    return around is not None and not any(site.area.holds(around) for site in sites)


def count_edges(level: GridLevel, sites: Sequence[Site]) -> int:
    total = 0
    for site in sites:
        for axis in site.axes:
            across, along = span(site.area, axis), span(site.area, other(axis))
            cells = level.index(other(axis), along.stop - 1) - level.index(other(axis), along.start) + 1
            total += len(level.borders(axis, across.start + 1, across.stop)) * cells
    return total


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


def _strip(axis: Axis, border: int, centre: dict[Axis, int], area: Area) -> Site:
    """On the diagonal where there is room, so that both coordinates are large."""
    room = span(area, other(axis))
    middle = centre[other(axis)] + border - centre[axis]
    start = max(min(middle - _STRIP_LENGTH // 2, room.stop - _STRIP_LENGTH), room.start)
    across = range(border - _STRIP_WIDTH // 2, border + _STRIP_WIDTH // 2)
    return Site(oriented(axis, across, range(start, start + _STRIP_LENGTH)), (axis,))
