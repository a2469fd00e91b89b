"""Figures and names as the tables about mods show them."""

from collections.abc import Sequence

_MOST_NAMED = 4


def share_text(share: float) -> str:
    return f"{100 * share + 0.0:.3g}%"


def change_text(share: float) -> str:
    return f"{100 * share:+.3g}%"


def some(names: Sequence[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + f" and {more:,} more" * (more > 0)
