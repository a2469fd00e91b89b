"""Enlarging heights so that slopes stay smooth and steps stay upright.

Plain interpolation would turn a step into a ramp, which hides it; none at all would make a step of every
sample. So each rise between two samples is split in two. The part that its neighbours lead one to expect is
drawn as a curve. What stands out from them, for several samples in a row, is a wall midway between the two.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from viewer.render.kernels import Floats

APRON = 10
"""How many samples `enlarge` needs before and after those that it interpolates between."""
_RUN = 15  # samples along a wall that are judged together, so that noise makes none
# A rise begins to be a wall, and is wholly one, when it stands out by so much of the unevenness beside it.
_WALL_FROM, _WALL_AT = 0.5, 1.0


def enlarge(values: Floats, rows: Floats, columns: Floats, blocky: bool) -> Floats:
    """Interpolate [z, x] at fractional row and column numbers. If `blocky`, all rises are walls.

    A place has no value (NaN) if its nearest sample has none.
    """
    nearest_rows, nearest_columns = ((places + 0.5).astype(np.intp) for places in (rows, columns))
    if blocky:
        return values[np.ix_(nearest_rows, nearest_columns)]
    wide = _between_rows(values.T, columns, _wall_shares(values.T)).T
    return _between_rows(wide, rows, _wall_shares(values)[:, nearest_columns])


def _between_rows(values: Floats, places: Floats, wall_shares: Floats) -> Floats:
    index = places.astype(np.intp)
    along = (places - index)[:, np.newaxis]
    is_past = along >= 0.5
    rises = _rises(values)
    rises -= _excess(rises) * wall_shares
    before, own, after = (rises[index + shift] for shift in (-1, 0, 1))
    curve = along * own + along * (1 - along) * ((before - own) * (1 - along) + (own - after) * along) / 2
    return np.asarray(values[index + is_past[:, 0]] + curve - is_past * own)


def _rises(values: Floats) -> Floats:
    return np.nan_to_num(np.diff(values, axis=0))


def _excess(rises: Floats) -> Floats:
    """Return how far each rise lies outside the two beside it. The first and last rows mean nothing."""
    before, after = np.roll(rises, 1, axis=0), np.roll(rises, -1, axis=0)
    return np.asarray(rises - rises.clip(np.minimum(before, after), np.maximum(before, after)))


@np.errstate(divide="ignore", invalid="ignore")
def _wall_shares(values: Floats) -> Floats:
    """Return how much of each excess between two rows is a wall, from 0 to 1."""
    rises = _rises(values)
    bends = np.abs(rises - np.roll(rises, 1, axis=0))
    unevenness = np.roll(bends, 1, axis=0) + np.roll(bends, -2, axis=0)
    excess, unevenness = (
        sliding_window_view(np.pad(each, ((0, 0), (_RUN // 2,) * 2)), _RUN, axis=1).sum(axis=2)
        for each in (_excess(rises), unevenness)
    )
    return np.asarray(
        np.nan_to_num((np.abs(excess) / unevenness - _WALL_FROM) / (_WALL_AT - _WALL_FROM)).clip(0, 1)
    )
