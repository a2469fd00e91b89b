"""A whole scan: what to look at, then each layer's survey and verdict."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from viewer.analysis.seams.channels import once_a_picture
from viewer.analysis.seams.finding import Finding, Scan, worst_first
from viewer.analysis.seams.plan import FADE, count_edges, is_cut_off, plan_sites, wanted_area
from viewer.core.grid import Area, GridLevel
from viewer.core.layer import Layer
from viewer.core.parsing import parse_grid
from viewer.core.progress import Progress, part, silent
from viewer.core.world import World

Grid = int | str | GridLevel

_LAYERS_AT_ONCE = 32


def find_seams(
    world: World,
    grid: Sequence[Grid] | None = None,
    layers: Sequence[str] | None = None,
    area: Area | None = None,
    y: int | None = None,
    progress: Progress = silent,
) -> list[Finding]:
    """The seams found, worst first; empty when clean.

    `grid` lists levels by name, by pitch in blocks, or as a text such as "48+8". Without it the world's own
    levels are tested, and others are discovered. Runs on the calling thread.
    """
    return list(scan(world, grid, layers, area, y, progress).findings)


def scan(
    world: World,
    grid: Sequence[Grid] | None = None,
    layers: Sequence[str] | None = None,
    area: Area | None = None,
    y: int | None = None,
    progress: Progress = silent,
) -> Scan:
    """As `find_seams`, but also says what was examined."""
    # These load Numba, which reading a finding or the intended seams does not need.
    from viewer.analysis.seams.cracks import cracks
    from viewer.analysis.seams.framing import Framed, reframed
    from viewer.analysis.seams.mismatches import with_mismatches
    from viewer.analysis.seams.sections import Probe
    from viewer.analysis.seams.survey import survey
    from viewer.analysis.seams.verdict import Verdict

    levels = _levels(world, grid)
    chosen, wanted = _layers(world, layers), wanted_area(world, area)
    sites = plan_sites(world, wanted, levels, min((layer.cell for layer in chosen), default=1))
    findings: list[Finding] = []
    done = 0
    for batch in _batches(world, chosen):
        stage = part(progress, done / len(chosen), (done + len(batch)) / len(chosen))
        surveyed = survey(world, batch, sites, y, part(stage, 0, 0.85))
        for index, layer in enumerate(batch):
            judging = part(stage, 0.85 + 0.15 * index / len(batch), 0.85 + 0.15 * (index + 1) / len(batch))
            judging(0, f"Judging {layer.name}")
            probe = Probe(world, layer, y)
            framed = reframed(Framed(probe, surveyed[layer.name], sites), levels, judging)
            verdict = Verdict(*framed, levels, discover=not grid)
            findings += (
                replace(found, cut_off=is_cut_off(world, found.extent, sites, FADE * layer.cell))
                for found in with_mismatches(probe, wanted, verdict.findings())
            )
            findings += cracks(probe, surveyed[layer.name], sites, levels, discover=not grid)
        done += len(batch)
    progress(1, "Looking for seams")
    discovered = tuple(
        dict.fromkeys(f.level for f in findings if f.level and f.level not in (*levels, *world.grids))
    )
    return Scan(
        findings=tuple(worst_first(once_a_picture(world, findings))),
        layers=tuple(layer.name for layer in chosen),
        edges={level: count_edges(level, sites) for level in (*levels, *discovered)},
        discovered=discovered,
        areas=tuple(site.area for site in sites),
        complete=sites[0].area == wanted,
        shared_edges=world.shared_edges if world.extent and wanted.holds(world.extent) else 0,
        omissions=(
            *(f"{problem.file} was not read" for problem in world.unread),
            *(f"the layer {name} is broken" for name in (() if layers else world.broken)),
        ),
    )


def _levels(world: World, grid: Sequence[Grid] | None) -> list[GridLevel]:
    entries = [grid] if isinstance(grid, Grid) else grid or world.grids
    levels = (
        entry if isinstance(entry, GridLevel) else parse_grid(str(entry), world.grids) for entry in entries
    )
    # Or else a fault between a raster's tiles would be missed, or blamed on a grid that shares some borders.
    return list(dict.fromkeys([*levels, *(world.grids if world.finite else ())]))


def _layers(world: World, names: Sequence[str] | None) -> list[Layer]:
    """A colour picture is scanned by its channels."""
    if names:
        layers = [world.layer(name) for name in ([names] if isinstance(names, str) else names)]
    else:
        layers = [layer for layer in world.layers.values() if _is_usual(layer)]
    parts = (name for layer in layers for name in layer.channels or [layer.name])
    return [world.layer(name) for name in dict.fromkeys(parts)]


def _is_usual(layer: Layer) -> bool:
    """A finer twin only jitters its cells, whose own borders would pass for a grid's now and then."""
    return not (layer.parent or layer.on_demand or layer.from_afar)


def _batches(world: World, layers: Sequence[Layer]) -> Iterator[list[Layer]]:
    """Computed layers share their work when sampled together; stored ones would only share the memory."""
    size = 1 if world.finite else _LAYERS_AT_ONCE
    for _, group in groupby(sorted(layers, key=lambda layer: layer.cell), key=lambda layer: layer.cell):
        same = list(group)
        yield from (same[start : start + size] for start in range(0, len(same), size))
