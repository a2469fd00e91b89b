"""Flattens a nested spline into the tables of one instruction."""

from collections.abc import Callable
from hashlib import blake2b

import numpy as np

from viewer.compute.graph import Node, Routine
from viewer.engines.minecraft.kernels import spline
from viewer.engines.minecraft.kernels.tables import PLAIN, POINT, SPLINE
from viewer.engines.minecraft.worldgen.arithmetic import single
from viewer.engines.minecraft.worldgen.documents import Value


def lower_spline(root: Value, coordinate: Callable[[Value], Node], number: Callable[[Value], float]) -> Node:
    """The graph of a spline. `number` reads the outermost one's numbers. JSON's nesting fits the kernel."""
    if not isinstance(root.data, dict):
        return single(number(root))
    operands: dict[Node, int] = {}
    curves = []
    points: list[tuple[float, float, float, int]] = []
    pending = [root]
    for curve in pending:  # which grows on the way
        read = number if curve is root else Value.number
        if not (own := curve.at("points").items()):
            raise curve.error("a spline needs at least one point")
        operand = operands.setdefault(coordinate(curve.at("coordinate")), len(operands))
        curves.append((operand, len(points), len(own)))
        for point in own:
            value, place = point.at("value"), (read(point.at("location")), read(point.at("derivative")))
            if isinstance(value.data, dict):
                points.append((*place, 0.0, len(pending)))
                pending.append(value)
            else:
                points.append((*place, read(value), PLAIN))
    tables = np.array(curves, SPLINE), np.array(points, POINT)
    key = blake2b(tables[0].tobytes() + tables[1].tobytes(), digest_size=16).digest()
    return Routine(spline, key, lambda: tables)(*operands)
