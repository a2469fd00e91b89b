"""A small histogram for a report, like the window's. It is SVG, so it stays sharp in HTML and in a PDF."""

import math
from collections.abc import Iterator

from viewer.core.formatting import value_text
from viewer.core.table import Bars
from viewer.render.qt.cards import AMBER, BLUE, FAINT_INK, PLOT_PAPER
from viewer.render.qt.profile_figure import RULE, round_ticks

SIZE = (224, 112)
_LEFT, _RIGHT, _TOP, _BOTTOM = 36, 210, 10, 92
_SHARES = (0.01, 0.05, 0.1, 0.25, 0.5, 1)
_LABEL_ROOM = 10
_MOST_LETTERS = 26  # of all the labels along the bottom


def histogram_svg(bars: Bars) -> str:
    """Draw a histogram as SVG. It holds no text but figures."""
    width, height = SIZE
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
        f'font-family="Inter, sans-serif" font-size="9" fill="{FAINT_INK.name()}">'
        f'<rect width="{width}" height="{height}" rx="4" fill="{PLOT_PAPER}"/>'
        f"{''.join([*_shares(bars), *_values(bars)])}</svg>"
    )


def _shares(bars: Bars) -> Iterator[str]:
    """Yield the bars and their axis. Heights are square roots, as in the window."""
    tallest, last = max([1e-9, *bars.shares]), math.inf

    def y_of(share: float) -> float:
        return _BOTTOM - math.sqrt(max(share, 0) / tallest) * (_BOTTOM - _TOP)

    for share in _SHARES:
        if share <= tallest and last - (y := y_of(share)) >= _LABEL_ROOM:
            last = y
            yield f'<path d="M{_LEFT} {y:.1f}H{_RIGHT}" stroke="{RULE.name()}" stroke-width="0.6"/>'
            yield f'<text x="{_LEFT - 5}" y="{y + 3:.1f}" text-anchor="end">{share:.0%}</text>'
    for index, share in enumerate(bars.shares):
        step, top = (_RIGHT - _LEFT) / len(bars.shares), min(y_of(share), _BOTTOM - 0.6)
        if share > 0:
            box = f"M{_LEFT + index * step + 0.5:.1f} {_BOTTOM}V{top:.1f}h{step - 1:.1f}V{_BOTTOM}z"
            yield f'<path d="{box}" fill="{BLUE}"/>'


def _values(bars: Bars) -> Iterator[str]:
    span = bars.high - bars.low
    if not 1e-300 < span < math.inf:
        return

    def x_of(value: float) -> str:
        return f"{_LEFT + (value - bars.low) / span * (_RIGHT - _LEFT):.1f}"

    labels = [(tick, value_text(tick, 6)) for tick in round_ticks(bars.low, bars.high, 3)]
    every = math.ceil(sum(len(text) + 1 for _, text in labels) / _MOST_LETTERS)
    for tick, text in labels[:: max(every, 1)]:
        yield f'<path d="M{x_of(tick)} {_BOTTOM}v3" stroke="{FAINT_INK.name()}" stroke-width="0.6"/>'
        yield f'<text x="{x_of(tick)}" y="{_BOTTOM + 13}" text-anchor="middle">{text}</text>'
    for cutoff in bars.cutoffs:
        if bars.low <= cutoff <= bars.high:
            yield f'<path d="M{x_of(cutoff)} {_TOP}V{_BOTTOM}" stroke="{AMBER}" stroke-dasharray="4 2"/>'
