"""Evaluating graphs on a vertical section: some columns, at some heights."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from viewer.compute.evaluate import Program, program
from viewer.compute.graph import Node, X, Y, Z, substitute, walk
from viewer.compute.look_up import look_up
from viewer.engines.minecraft.worldgen.arithmetic import is_constant
from viewer.engines.minecraft.worldgen.seeding import with_seed


def on_section(
    nodes: Sequence[Node], xs: Sequence[int], zs: Sequence[int], ys: Sequence[int], seed: int
) -> NDArray[np.float64]:
    """An array [node, height, column]. What does not depend on y is computed once for each column.

    The rest runs on a grid whose x is the column's number and whose z is the height's.
    """
    inputs = [*nodes, *[arg for node in walk(nodes) if node.uses_y for arg in node.args]]
    flat = tuple(
        dict.fromkeys([X, Z, *[node for node in inputs if not node.uses_y and not is_constant(node)]])
    )
    columns = with_seed(program(flat), seed).at_points(xs, zs)
    known = {node: look_up(values, X) for node, values in zip(flat, columns, strict=True)}
    known[Y] = look_up(ys, Z)
    rest = Program([substitute(node, known) for node in nodes])
    return with_seed(rest, seed).on_grid(range(len(xs)), range(len(ys)))
