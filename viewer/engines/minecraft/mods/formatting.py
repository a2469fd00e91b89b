"""Figures and names as the tables about mods show them."""

from collections.abc import Sequence

LEAST_SHARE = 1e-4
"""Less of a map is a handful of samples, too few for a figure."""
_MOST_NAMED = 4


def share_text(share: float) -> str:
    if 0 < share < LEAST_SHARE:
        return f"<{LEAST_SHARE:.2%}"
    return f"{100 * share + 0.0:.{2 if share < 0.01 else 3}g}%"


def change_text(share: float) -> str:
    return ("+" if share > 0 else "-") + share_text(abs(share))


def some(names: Sequence[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + f" and {more:,} more" * (more > 0)
