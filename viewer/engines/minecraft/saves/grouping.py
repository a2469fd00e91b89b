"""Joining chunks, or edges between them, that lie near each other."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.intp]


def near_groups(points: NDArray[Any], reach: int) -> list[Rows]:
    """Return the rows of points (x, z) in groups, which are linked by steps of |dx| + |dz| up to `reach`."""
    if not len(points):
        return []
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components
    from scipy.spatial import KDTree

    distinct, which = np.unique(points, axis=0, return_inverse=True)
    pairs = KDTree(distinct).query_pairs(reach, p=1, output_type="ndarray")
    links = coo_array((np.ones(len(pairs), bool), pairs.T), shape=(len(distinct),) * 2)
    labels = connected_components(links, directed=False)[1][which.ravel()]
    order = np.argsort(labels, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(labels[order])) + 1)
