"""`seamscope coverage`: shares and patch sizes."""

import re
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from viewer.analysis.coverage import (
    Condition,
    Coverage,
    Scope,
    Search,
    as_json,
    coverage_caption,
    coverage_tables,
    histogram_table,
    measure_coverage,
    nearest_patch,
    parse_condition,
)
from viewer.analysis.targets import bands_of, load_targets
from viewer.app.warm_up import open_ready
from viewer.cli.options import Center, Json, Size, Y, area_of, block_in, height_of
from viewer.cli.source_options import takes_source
from viewer.cli.terminal import exit_on_errors, print_json, print_tables, progress_bar, report_problems
from viewer.core.problems import InputError
from viewer.core.table import Table, write_csv
from viewer.core.world import World
from viewer.engines.source import Source
from viewer.report.destination import check_destination

TargetsFile = Annotated[
    Path | None, Option("--targets", metavar="FILE", help="Use this targets file, not the pack's own.")
]
Seeds = Annotated[
    int | None,
    Option("--seeds", metavar="N", help="Measure this many seeds. Default: 3, or 1 for an area."),
]
_Pair = tuple[str, str] | None


@takes_source
def coverage(
    source: Source,
    layer: Annotated[list[str] | None, Option(metavar="NAME", help="Measure only this layer.")] = None,
    band: Annotated[
        list[str] | None,
        Option(metavar="[NAME=]CONDITION", help="Also measure where this condition is true."),
    ] = None,
    overlap: Annotated[
        _Pair, Option(metavar="A B", help="Measure how two masks or conditions overlap.")
    ] = None,
    nearest: Annotated[
        str | None,
        Option(metavar="CONDITION", help="Only find the nearest patch to --center where this is true."),
    ] = None,
    seeds: Seeds = None,
    center: Center = None,
    size: Size = None,
    y: Y = None,
    patches: Annotated[bool, Option(help="Whether to measure patches. Default: yes.")] = True,
    targets: TargetsFile = None,
    csv: Annotated[Path | None, Option(metavar="FILE", help="Also save the tables as a .csv file.")] = None,
    json: Json = False,
) -> None:
    """Measure how much of a world each biome, block and mask covers.

    seamscope coverage classic --band "core=desert_mask > 0.5"
    seamscope coverage classic --nearest "biome == desert"
    """
    if csv and csv.suffix.lower() != ".csv":
        raise InputError("the tables are CSV, so the name must end in .csv", str(csv))
    if nearest and (size or csv or layer or band or overlap or targets or not patches or seeds is not None):
        raise InputError("--nearest takes only --center, --y and --json")
    if csv:
        check_destination(csv, [source], [targets])
    with progress_bar() as progress:
        world = open_ready(source, progress)
        if csv:
            check_destination(csv, inputs=world.files)
        middle = block_in(world, center) if center else (0, 0)
        read = partial(parse_condition, world=world)
        found: Coverage | Search
        if nearest:
            found = nearest_patch(world, read(nearest), *middle, height_of(y), progress=progress)
        else:
            scope = Scope(area_of(world, center, size), y=height_of(y))
            scope = scope if seeds is None else replace(scope, seeds=seeds, area_seeds=seeds)
            scope = scope if patches else replace(scope, patch_side=0)
            bands = _bands(world, targets, layer or []) | dict(_band(text, world) for text in band or ())
            pairs = [(read(overlap[0]), read(overlap[1]))] if overlap else []
            found = measure_coverage(world, layer or (), bands, pairs, scope, progress)
    report_problems(world.problems)
    if json:
        print_json(as_json(found))
    if isinstance(found, Search):
        if not json:
            print(found)
        raise Exit(0 if found.patch else 1)
    _show(found, csv, not json)
    if not layer:
        exit_on_errors(world.problems)


def _show(found: Coverage, csv: Path | None, printed: bool) -> None:
    caption, tables = coverage_caption(found), coverage_tables(found)
    if printed:
        print(f"{found.world}. {caption}\n")
        print_tables(tables)
    if csv:
        heading = Table("Coverage", ("World", "Measured on"), ((found.world, caption),))
        write_csv(csv, [heading, *tables, *map(histogram_table, found.histograms)])


def _bands(world: World, file: Path | None, layers: list[str]) -> dict[str, Condition]:
    """Return the bands of the targets file that speak of the layers being measured."""
    bands = bands_of(load_targets(world, file) or ())
    return {name: band for name, band in bands.items() if not layers or set(band.layers) & set(layers)}


def _band(text: str, world: World) -> tuple[str, Condition]:
    named = re.fullmatch(r"([^<>=!~]+)=(?!=)(.+)", text)
    if named and (named[1].strip() not in world.layers or re.search("[<>=]", named[2])):
        return named[1].strip(), parse_condition(named[2], world)
    return text, parse_condition(text, world)
