"""`seamscope probe`: all values at a block."""

import math
from typing import Annotated

from typer import Option

from viewer.app.warm_up import open_ready
from viewer.cli.options import Json, Y, block_in, height_of
from viewer.cli.source_options import takes_source
from viewer.cli.terminal import exit_on_errors, print_json, print_table, progress_bar, report_problems
from viewer.core.grid import address
from viewer.engines.source import Source


@takes_source
def probe(
    source: Source,
    at: Annotated[tuple[str, str], Option(metavar="X Z", help="The block. Default: 0 0.")] = ("0", "0"),
    y: Y = None,
    layer: Annotated[list[str] | None, Option(metavar="NAME", help="Print only this layer.")] = None,
    json: Json = False,
) -> None:
    """Print every layer's exact value at one block.

    seamscope probe broad --at 1024 -3000
    """
    with progress_bar() as progress:
        world = open_ready(source, progress)
        names = [world.layer(name).name for name in layer or ()]
        (x, z), level = block_in(world, at), height_of(y)
        found, details = world.probe(x, z, level, names or None), world.details_at(x, z)
    values = {name: _present(value) for name, value in found.items()}
    units = {name: unit for name in values if (unit := world.layers[name].unit)}
    cells = zip(address(world.grids, "x", x)[1:], address(world.grids, "z", z)[1:], strict=True)
    digits = {grid.name: list(map(str, cell)) for grid, cell in zip(world.grids, cells, strict=True)}
    indexes = {grid.name: [str(grid.index("x", x)), str(grid.index("z", z))] for grid in world.grids}
    where = {"world": world.name, "seed": world.seed, "x": x, "z": z, "y": level}
    if json:
        place = {key: None if value is None else str(value) for key, value in where.items()}
        print_json(
            {
                **place,
                "cells": indexes,
                "address": digits,
                "values": values,
                "units": units,
                "details": details,
            }
        )
    else:
        print(", ".join(f"{key} {value}" for key, value in where.items() if value is not None))
        for title, numbers in (("from the origin", indexes), ("each within the next", digits)):
            if numbers:
                print(f"{title}:", "; ".join(f"{name} {', '.join(cell)}" for name, cell in numbers.items()))
        rows = [
            (name, "no value" if v is None else f"{v} {units.get(name, '')}".strip())
            for name, v in values.items()
        ]
        print_table([*rows, *details.items()])

    faults = world.faults_at(x, z, level) if None in values.values() else []
    report_problems([*world.problems, *faults])
    exit_on_errors(faults if layer else [*faults, *world.problems])


def _present(value: float | str | None) -> float | str | None:
    if isinstance(value, float):
        return value + 0.0 if math.isfinite(value) else None  # adding 0 turns -0 into 0
    return value
