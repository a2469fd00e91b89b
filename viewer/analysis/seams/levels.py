"""How grid levels relate to each other and to a border."""

from collections.abc import Iterable

from viewer.analysis.seams.plan import AXES
from viewer.core.grid import Axis, GridLevel


def found_level(pitch_x: int, pitch_z: int, border_x: int, border_z: int) -> GridLevel:
    """A grid that nobody named is called by the text that a user would type for it."""
    offset_x, offset_z = border_x % pitch_x, border_z % pitch_z
    name = str(pitch_x) if pitch_x == pitch_z else f"{pitch_x}x{pitch_z}"
    if offset_x or offset_z:
        name += f"+{offset_x}" if offset_x == offset_z else f"+{offset_x},{offset_z}"
    return GridLevel(name, pitch_x, pitch_z, offset_x, offset_z)


def nests(fine: GridLevel, coarse: GridLevel, slack: int = 0) -> bool:
    """Whether every border of `coarse` is within `slack` blocks of one of `fine`."""
    return all(
        coarse.pitch(axis) % fine.pitch(axis) == 0 and lies_on(fine, axis, coarse.offset(axis), slack)
        for axis in AXES
    )


def lies_on(level: GridLevel, axis: Axis, block: int, slack: int = 0) -> bool:
    return (block - level.offset(axis) + slack) % level.pitch(axis) <= 2 * slack


def finest_first(levels: Iterable[GridLevel]) -> list[GridLevel]:
    return sorted(dict.fromkeys(levels), key=lambda level: level.pitch_x * level.pitch_z)


def coarsest_holding(
    levels: Iterable[GridLevel], borders: Iterable[tuple[Axis, int]], cell: int
) -> GridLevel | None:
    """A border within a cell shows at the start of the next cell."""
    places = set(borders)
    holding = [
        level
        for level in levels
        if all((block - level.offset(axis)) % level.pitch(axis) < cell for axis, block in places)
    ]
    return finest_first(holding)[-1] if holding else None
