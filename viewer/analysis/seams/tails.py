"""How many natural runs are expected to score as high as a given one."""

from typing import NamedTuple

import numpy as np

from viewer.analysis.seams.lines import Numbers

_FITTED = 24  # controls to which a tail is fitted
_MOST_OUTLIERS = 2000


class Tail(NamedTuple):
    """Above `start`, scores thin out exponentially, by a factor of e for each `scale`."""

    start: float
    scale: float | Numbers


def expected(scores: Numbers, controls: Numbers, least: Tail) -> Numbers:
    """`least` is the shortest tail that is believed, which matters where there are few controls.

    Its scale may differ from score to score.
    """
    starts, scales = _fit(_best(controls, _FITTED), Tail(least.start, 0))
    return _beyond(scores, starts[0], np.maximum(scales[0], least.scale))


def expected_of_outliers(scores: Numbers, least: Tail, limit: float) -> Numbers:
    """With no controls apart, they are the scores below the lowest gap that is as unlikely as `limit`."""
    ranked = _best(scores, _MOST_OUTLIERS + _FITTED)
    starts, scales = _fit(ranked, least)
    gaps = np.flatnonzero(_beyond(ranked, starts[1:], scales[1:])[:_MOST_OUTLIERS] < limit)
    return (
        _beyond(scores, starts[gaps[-1] + 1], scales[gaps[-1] + 1])
        if len(gaps)
        else np.full(len(scores), np.inf)
    )


def _best(scores: Numbers, count: int) -> Numbers:
    return np.sort(scores)[::-1][:count]


def _fit(ranked: Numbers, least: Tail) -> tuple[Numbers, Numbers]:
    """Entry i is fitted to the scores from the i-th best down."""
    padded = np.maximum(np.concatenate([ranked, np.zeros(_FITTED)]), least.start)
    windows = np.lib.stride_tricks.sliding_window_view(padded, _FITTED)
    excess = windows - windows[:, -1:]
    # Where only a few pass the start, their mean says little, but the second best still sets a scale.
    return windows[:, -1], np.maximum(np.maximum(excess.mean(1), excess[:, 1] / 4), least.scale)


def _beyond(scores: Numbers, start: Numbers, scale: Numbers) -> Numbers:
    """Longer-tailed than the exponential itself, since its scale is only an estimate."""
    excess = np.maximum(scores - start, 0) / scale
    counts = np.full(len(scores), np.inf)
    counts[excess > 0] = _FITTED * (1 + excess[excess > 0] / _FITTED) ** -_FITTED
    return counts
