"""All the tests of one surveyed layer, and what they could not tell."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from viewer.analysis.seams.agreeing_edges import without_refuted
from viewer.analysis.seams.built import without_built_shapes
from viewer.analysis.seams.chains import Chains
from viewer.analysis.seams.classifier import SeamClassifier
from viewer.analysis.seams.counting import count_edges
from viewer.analysis.seams.cracks import cracks
from viewer.analysis.seams.cuts import with_cuts
from viewer.analysis.seams.finding import Finding
from viewer.analysis.seams.folding import SMALLEST_PITCH
from viewer.analysis.seams.framing import Framed, in_cells, reframed
from viewer.analysis.seams.kinds import SeamKind
from viewer.analysis.seams.kinds.precision_loss import stair_risers
from viewer.analysis.seams.known_borders import with_known_borders
from viewer.analysis.seams.lines import LineSurvey
from viewer.analysis.seams.mismatches import with_mismatches
from viewer.analysis.seams.plan import FADE, ScanSite, is_cut_off
from viewer.analysis.seams.rims import rim_walls
from viewer.analysis.seams.scanned import ScannedLayer
from viewer.analysis.seams.sections import Probe
from viewer.analysis.seams.storage import storage_of, without_blocks
from viewer.analysis.seams.tears import with_tears
from viewer.analysis.seams.uneven import with_uneven_grid
from viewer.analysis.seams.wrapping import wrap_breaks
from viewer.core.formatting import block_text
from viewer.core.grid import Area, GridLevel
from viewer.core.progress import Progress, part

_SMALLEST_SIDE = 16  # samples; a line is judged against the eight beside it


@dataclass(frozen=True)
class Judged:
    """One layer's result."""

    probe: Probe
    survey: LineSurvey
    findings: Sequence[Finding]
    omissions: Sequence[str]
    examined: bool
    notes: Sequence[str] = ()

    @property
    def is_uniform(self) -> bool:
        return self.probe.layer.stored and self.examined and self.survey.distinct == 1

    def edges(self, level: GridLevel) -> int:
        return count_edges(self.probe, self.survey, level)


def judge(
    probe: Probe,
    survey: LineSurvey,
    area: Area,
    levels: Sequence[GridLevel],
    given: Sequence[GridLevel],
    progress: Progress,
) -> Judged:
    """`given` are the levels that the caller named. Without any, others are discovered."""
    name, cell, sites = probe.layer.name, probe.layer.cell, survey.sites
    if not survey.distinct:
        where = "" if area.holds(probe.world.extent or probe.world.bounds) else " in this area"
        return Judged(probe, survey, (), [f"the layer {name} has no values{where}"], False)
    framed = reframed(Framed(probe, survey), levels, part(progress, 0, 0.8))
    storage = storage_of(probe, survey)
    if storage.jpeg:
        framed = Framed(framed.probe, without_blocks(framed.survey, storage.jpeg))
    layer = SeamClassifier(*framed, levels, not given, [*storage.notes], bool(storage.jpeg))
    found = layer.findings()
    omissions = [
        f"the {level.title} grid is too fine to test in the layer {name}"
        for level in given
        if min(level.pitch_x, level.pitch_z) < SMALLEST_PITCH * cell
    ]
    if found and found[0].kind is SeamKind.PRECISION_LOSS:
        more, is_hidden = _besides_stairs(framed, levels, not given, part(progress, 0.8, 1))
        found += more
        omissions += [f"uneven stairs may hide other seams in the layer {name}"] * is_hidden
    else:
        found = _with_faint_seams(layer, found)
    found += list(rim_walls(*framed, levels, not given, found))
    found = [*without_built_shapes(layer, found), *wrap_breaks(layer, area)]
    found = with_mismatches(layer, area, sites, without_refuted(layer, found))
    if storage.jpeg:
        found = [each for each in found if not storage.jpeg.accounts_for(each)]
    findings = [
        replace(
            each,
            unit=probe.layer.unit,
            cut_off=is_cut_off(probe.world, each.extent, sites, FADE * cell, probe.layer.stored),
        )
        for each in found
    ]
    findings += cracks(probe, survey, levels, discover=not given)
    examined = not all(_is_small(site.area, cell) for site in sites)
    if not examined:
        omissions = [f"the layer {name} is too small to test"]
    elif small := [site for site in sites if probe.layer.stored and _is_small(site.whole, cell)]:
        omissions.append(f"the layer {name} is too small to test {_places(small)}")
    return Judged(probe, survey, findings, omissions, examined, layer.notes)


def _with_faint_seams(layer: ScannedLayer, found: Sequence[Finding]) -> list[Finding]:
    """Add what folding and runs cannot see. Each search knows what the ones before it have found."""
    chains = Chains(layer.survey)
    found = with_cuts(layer, chains, found)
    found = with_known_borders(layer, found)
    found = with_tears(layer, chains, found)
    return with_uneven_grid(layer, chains, found)


def _besides_stairs(
    framed: Framed, levels: Sequence[GridLevel], discover: bool, progress: Progress
) -> tuple[list[Finding], bool]:
    """The other seams of a layer with stairs, and whether some may still be hidden.

    Every riser is a break, so even stairs are judged at one sample a stair, and sites without any apart.
    """
    probe, survey = framed
    stepped = {lines.site for lines in survey.parts if len(stair_risers(lines))}
    plain, stairs = (
        LineSurvey([lines for lines in survey.parts if (lines.site in stepped) is wanted], survey.distinct)
        for wanted in (False, True)
    )
    found = SeamClassifier(probe, plain, levels, discover).findings() if plain.pairs else []
    if not stairs.pairs:  # only strips, which are samples of the far borders
        return found, False
    coarse = in_cells(Framed(probe, stairs), progress)
    if coarse.survey is stairs:
        return found, True
    more = SeamClassifier(*coarse, levels, discover).findings()
    others = [each for each in more if each.kind is not SeamKind.PRECISION_LOSS]
    return found + others, others != more


def _is_small(area: Area, cell: int) -> bool:
    return min(area.width, area.height) < _SMALLEST_SIDE * cell


def _places(sites: Sequence[ScanSite]) -> str:
    first, more = sites[0].area, f" and {len(sites) - 1:,} more places" * (len(sites) > 1)
    return f"at x {block_text(first.x)}, z {block_text(first.z)}{more}"
