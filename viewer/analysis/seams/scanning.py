"""A whole scan: what to look at, then each layer's survey and verdict."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Protocol, runtime_checkable

from viewer.analysis.seams.arguments import (
    Box,
    Grids,
    Names,
    chosen_layers,
    given_levels,
    given_names,
    require_world,
    wanted_area,
)
from viewer.analysis.seams.channels import once_a_picture
from viewer.analysis.seams.files import with_files
from viewer.analysis.seams.finding import Scan
from viewer.analysis.seams.intended import load_marks, marks_file, with_marks
from viewer.analysis.seams.plan import ScanSite, computed_sites, stored_sites
from viewer.analysis.seams.sections import Probe
from viewer.core.grid import Area, GridLevel
from viewer.core.layer import EXPORT_PREFIX, Layer
from viewer.core.progress import Progress, part, shared_among, silent
from viewer.core.regions import disjoint
from viewer.core.world import World

_LAYERS_AT_ONCE = 32


@runtime_checkable
class ScansItself(Protocol):
    """A world that knows more than its samples show, such as which of its chunks are damaged."""

    def scan_seams(
        self, levels: Sequence[GridLevel], names: Sequence[str], area: Area, y: int | None, progress: Progress
    ) -> Scan | None:
        """Scan the given levels and layers, or else its usual ones. None leaves that to the usual scan."""


def scan(
    world: World,
    grid: Grids = None,
    layers: Names = None,
    area: Box = None,
    y: int | None = None,
    progress: Progress = silent,
) -> Scan:
    """Look for seams, and say what was examined and what was not. It uses every core.

    `grid` lists levels by name, by pitch in blocks, or as a text such as "48+8". Without it the world's own
    levels are tested, and others are discovered. `area` is an `Area` or (x, z, width, height). The seams that
    the world's owner has marked come last, with `intended` set.
    """
    # These load Numba, which reading a finding or the intended seams does not need.
    from viewer.analysis.seams.judging import judge
    from viewer.analysis.seams.survey import survey

    require_world(world)
    if world.path:
        load_marks(marks_file(world.path), world)  # a bad file is refused before the long work
    given, names, wanted = given_levels(world, grid), given_names(layers), wanted_area(world, area)
    if isinstance(world, ScansItself) and (own := world.scan_seams(given, names, wanted, y, progress)):
        return with_marks(own, world)
    # Or else a fault between a raster's tiles would be missed, or blamed on a grid that shares some borders.
    levels = list(dict.fromkeys([*given, *(world.grids if world.extent or not given else ())]))
    chosen = chosen_layers(world, names)
    plans = list(_plans(world, chosen, wanted, levels, area is not None))
    judged, done = [], 0
    for batch, sites in plans:
        stage = part(progress, done / len(chosen), (done + len(batch)) / len(chosen))
        surveyed = survey(world, batch, sites, y, part(stage, 0, 0.85))
        for layer, judging in shared_among(part(stage, 0.85, 1), batch if sites else []):
            judging(0, f"Judging {layer.name}")
            judged.append(judge(Probe(world, layer, y), surveyed[layer.name], wanted, levels, given, judging))
        done += len(batch)
    findings = [found for each in judged for found in each.findings]
    discovered = tuple(
        dict.fromkeys(f.level for f in findings if f.level and f.level not in (*levels, *world.grids))
    )
    examined = {each.probe.layer.name: each for each in judged if each.examined}
    edges = {
        level: max((each.edges(level) for each in examined.values()), default=0)
        for level in (*levels, *discovered)
    }
    omissions = [*(phrase for each in judged for phrase in each.omissions), *_unread(world, bool(names))]
    if names or not examined:  # otherwise the area was chosen for other layers
        absent = (layer for batch, sites in plans if not sites for layer in batch)
        omissions += (f"the layer {layer.name} has no values in this area" for layer in absent)
    if given and examined and not findings and not any(edges.values()):
        omissions.append(f"no border of the {given[0].title} grid lies within the area")
        examined = {}
    progress(1, "Looking for seams")
    visited = [site for _, sites in plans for site in sites]
    complete = not any(site.is_sample for site in visited)
    areas = list(dict.fromkeys(held for site in visited for held in site.held))
    findings = [with_files(world, found) for found in once_a_picture(world, findings)]
    if world.edge_mismatches or any(world.layers[found.layer].tiles for found in findings):
        from viewer.analysis.seams.tile_faults.findings import with_tile_faults  # it loads SciPy

        findings = with_tile_faults(world, findings, examined, wanted, part(progress, 1, 1))
    result = Scan(
        findings=tuple(findings),
        layers=tuple(layer.name for layer in chosen if layer.name in examined),
        edges=edges,
        discovered=discovered,
        areas=disjoint(areas) if complete else tuple(areas),
        complete=complete,
        shared_edges=world.shared_edges if world.extent and wanted.holds(world.extent) else 0,
        omissions=tuple(omissions) or (() if chosen else ("there are no layers",)),
        uniform=tuple(name for name, each in examined.items() if each.is_uniform),
        only_grids=bool(given),
        notes=tuple(dict.fromkeys(note for each in judged for note in each.notes)),
    )
    return with_marks(result, world)


def _plans(
    world: World, layers: Sequence[Layer], area: Area, levels: Sequence[GridLevel], is_given: bool
) -> Iterator[tuple[list[Layer], list[ScanSite]]]:
    """The layers that are sampled together, with their sites.

    Computed layers share their work when sampled together; stored ones would only share the memory.
    """
    computed = []
    for layer in layers:
        if stored := world.stored_areas([layer.name]):
            yield [layer], stored_sites(stored, area)
        else:
            computed.append(layer)
    if not computed:
        return
    computed.sort(key=lambda layer: layer.cell)
    if not is_given and (export := world.stored_areas()):
        sites = stored_sites(export, area)
    else:
        sites = computed_sites(world, area, levels, computed[0].cell)
    for _, group in groupby(computed, key=lambda layer: layer.cell):
        same = list(group)
        yield from ((same[at : at + _LAYERS_AT_ONCE], sites) for at in range(0, len(same), _LAYERS_AT_ONCE))


def _unread(world: World, named: bool) -> Iterator[str]:
    """The files that were not read and, unless the layers were named, those that are broken."""
    passed_over = {problem.file for problem in world.broken.values()}
    opened = {file.name for file in world.files} - passed_over
    unread = dict.fromkeys(problem.file for problem in world.unread)
    yield from (f"{'part of ' * (file in opened)}{file} was not read" for file in unread)
    is_overlay = any(name.startswith(EXPORT_PREFIX) for name in world.layers)
    for name, problem in () if named else world.broken.items():
        if problem.file not in unread and (name.startswith(EXPORT_PREFIX) or not is_overlay):
            yield f"the layer {name} is broken"
