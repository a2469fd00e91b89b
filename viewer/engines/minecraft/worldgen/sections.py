"""Evaluating graphs on a vertical section: some columns, at some heights."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from viewer.compute.evaluate import Program, program
from viewer.compute.graph import Node, X, Y, Z, substitute, walk
from viewer.engines.minecraft.worldgen.arithmetic import is_constant, pick


def on_section(
    nodes: Sequence[Node], xs: Sequence[int], zs: Sequence[int], ys: Sequence[int]
) -> NDArray[np.float64]:
    """An array [node, height, column]. What does not depend on y is computed once for each column.

    The rest runs on a grid whose x is the column's number and whose z is the height's.
    """
    inputs = [*nodes, *[arg for node in walk(nodes) if node.uses_y for arg in node.args]]
    flat = tuple(
        dict.fromkeys([X, Z, *[node for node in inputs if not node.uses_y and not is_constant(node)]])
    )
    known = {
        node: pick(values, X) for node, values in zip(flat, program(flat).at_points(xs, zs), strict=True)
    }
    known[Y] = pick(ys, Z)
    return Program([substitute(node, known) for node in nodes]).on_grid(range(len(xs)), range(len(ys)))
