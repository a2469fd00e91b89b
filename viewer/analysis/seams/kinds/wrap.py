"""A map that does not wrap: its opposite edges do not meet."""

from viewer.analysis.seams.kinds.rule import SeamKind, SeamRule
from viewer.core.grid import Area


def is_planet_shaped(area: Area, cell: int) -> bool:
    """Whether a map is twice as wide as it is high, give or take a shared edge."""
    return abs(area.width - 2 * area.height) <= cell


RULE = SeamRule(
    SeamKind.WRAP,
    cause="The map's opposite edges do not meet, so its noise or a filter probably does not wrap around.",
    remedy="Sample the noise on a cylinder, sphere or torus, and let filters wrap around the edges.",
    noun="break at the wrap",
)
