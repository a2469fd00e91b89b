"""Regions of any shape, given as rectangles. The cost follows their number, not the distance between them."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

from viewer.core.grid import Area


def enclosing(areas: Sequence[Area]) -> Area:
    """The smallest area that holds them all."""
    x, z = min(area.x for area in areas), min(area.z for area in areas)
    right, bottom = max(a.x + a.width for a in areas), max(a.z + a.height for a in areas)
    return Area(x, z, right - x, bottom - z)


def block_count(areas: Iterable[Area]) -> int:
    """The number of blocks in areas that do not overlap."""
    return sum(area.width * area.height for area in areas)


def clipped(areas: Iterable[Area], within: Area) -> tuple[Area, ...]:
    """The parts of the areas that lie within another."""
    return tuple(part for area in areas if (part := area.intersection(within)))


def joined(spans: Iterable[range]) -> list[range]:
    """The same numbers in order, with the spans that touch or overlap made one."""
    found: list[range] = []
    for span in sorted(spans, key=lambda span: span.start):
        if found and span.start <= found[-1].stop:
            found[-1] = range(found[-1].start, max(found[-1].stop, span.stop))
        else:
            found.append(span)
    return found


def disjoint(areas: Sequence[Area]) -> tuple[Area, ...]:
    """The same region without overlaps, in rows from the north-west. A full rectangle comes out as one."""
    return tuple(area_of(xs, zs) for zs, row in _rows(areas) for xs in row)


def islands(areas: Sequence[Area]) -> list[tuple[Area, ...]]:
    """The same region in connected pieces, largest first. Touching at a corner does not connect."""
    rows = _rows(areas)
    neighbours: dict[Area, list[Area]] = {area_of(xs, zs): [] for zs, row in rows for xs in row}
    for (upper_zs, upper), (zs, row) in pairwise(rows):
        for xs in row if upper_zs.stop == zs.start else ():
            first = bisect_right(upper, xs.start, key=lambda span: span.stop)
            for above in upper[first : bisect_left(upper, xs.stop, key=lambda span: span.start)]:
                neighbours[area_of(xs, zs)].append(area_of(above, upper_zs))
                neighbours[area_of(above, upper_zs)].append(area_of(xs, zs))
    found = []
    for start in list(neighbours):
        island, waiting = [], [start]
        while waiting:
            if (area := waiting.pop()) in neighbours:
                island.append(area)
                waiting += neighbours.pop(area)
        if island:
            found.append(disjoint(island))
    return sorted(found, key=block_count, reverse=True)


def _rows(areas: Sequence[Area]) -> list[tuple[range, list[range]]]:
    """Each span of z over which the region keeps its shape, with the spans of x that it covers there."""
    cuts = sorted({z for area in areas for z in (area.z, area.z + area.height)})
    spans = defaultdict(list)
    for area in areas:
        for index in range(bisect_left(cuts, area.z), bisect_left(cuts, area.z + area.height)):
            spans[index].append(range(area.x, area.x + area.width))
    rows: list[tuple[range, list[range]]] = []
    for index in sorted(spans):
        start, row = cuts[index], joined(spans[index])
        if rows and rows[-1][0].stop == start and rows[-1][1] == row:
            start = rows.pop()[0].start
        rows.append((range(start, cuts[index + 1]), row))
    return rows


def area_of(xs: range, zs: range) -> Area:
    return Area(xs.start, zs.start, xs.stop - xs.start, zs.stop - zs.start)
