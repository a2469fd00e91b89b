"""The scan's findings in tile sets, with the file to blame and what is wrong with it."""

from collections.abc import Collection, Iterator, Sequence, Set
from dataclasses import replace

from viewer.analysis.seams.finding import Evidence, Finding
from viewer.analysis.seams.kinds import SeamKind
from viewer.analysis.seams.levels import coarsest_holding
from viewer.analysis.seams.plan import padded
from viewer.analysis.seams.tile_faults.correction import UNTURNED, Correction
from viewer.analysis.seams.tile_faults.diagnosis import Misfit, TileDiagnosis, TileFault, diagnose
from viewer.analysis.seams.tile_faults.sentences import fault_sentence, group_sentence, whole_set_sentence
from viewer.analysis.seams.tile_faults.tile_set import Joint, TileSet, tile_sets
from viewer.core.grid import Area
from viewer.core.progress import Progress, shared_among
from viewer.core.regions import enclosing
from viewer.core.world import World

_NEAR = 3  # pixels from a tile's border within which a finding is about that border
_MOST_NAMED = 3  # files in one sentence
_MOST_LISTED = 50  # faulty files of one map; more are one finding
_LEAST_RELIEF = 1e-3  # of a seam's size, so that its contrast on flat ground is a number
# Faults of the rows beside every border, which no single file's correction accounts for.
_OF_ROWS = (
    SeamKind.SKIPPED_EDGE,
    SeamKind.DUPLICATED_EDGE,
    SeamKind.WRAPPED_EDGE,
    SeamKind.CRACK,
    SeamKind.MISSING_HALO,
    SeamKind.MISSING_HALO_IN_NORMALS,
)
_OWN_LEVELS = "It was probably levelled or exported on its own, with another range of values than the rest."
_TURNED = "It was probably saved by another tool, or with another setting for the direction of its rows."
_MEND = (
    "Mend undoes this exactly. To be rid of it for good, export all tiles at once, with the same settings."
)


def with_tile_faults(
    world: World, findings: Sequence[Finding], layers: Collection[str], area: Area, progress: Progress
) -> list[Finding]:
    """Give each file whose fault has an exact inverse one finding, in place of those on its borders.

    Other findings on tiles' borders get their files. `layers` and `area` are what was scanned.
    """
    findings = list(findings)
    differing = {edge.layer for edge in world.edge_mismatches if edge.layer in layers}
    for diagnosis in diagnose_seams(world, findings, progress, differing):
        exact = [
            found
            for fault in diagnosis.faults
            if fault.correction
            and any(diagnosis.tile_set.areas[m.joint].intersection(area) for m in fault.explained)
            if (found := _exact_finding(world, diagnosis, fault, fault.correction, layers))
        ]
        exact = [_as_seen(found, findings) for found in exact]
        findings = [kept for found in findings if (kept := _reviewed(diagnosis, found))]
        findings += _merged(diagnosis, exact)
    return _once_a_blame(findings)


def _once_a_blame(findings: Sequence[Finding]) -> list[Finding]:
    """Of the findings that say the same of the same file and layer, keep the most certain."""
    best = {(found.layer, found.blame): found for found in sorted(findings, key=lambda f: -f.evidence)}
    return [found for found in findings if not found.blame or best[found.layer, found.blame] is found]


def diagnose_seams(
    world: World, findings: Sequence[Finding], progress: Progress, also: Set[str] = frozenset()
) -> Iterator[TileDiagnosis]:
    """Diagnose each tile set in which one of these findings lies between tiles, and `also` these layers'."""
    suspects = {
        tile_set: joints
        for tile_set in tile_sets(world)
        if (joints := {joint for found in findings for joint in joints_under(tile_set, found)})
        or any(layer.name in also for layer in tile_set.channels)
    }
    for tile_set, stage in shared_among(progress, list(suspects)):
        yield diagnose(tile_set, suspects[tile_set].__contains__, stage)


def joints_under(tile_set: TileSet, found: Finding) -> list[Joint]:
    """The joints that a finding is about, with that of its worst spot first. None if that lies elsewhere."""
    names = [layer.name for layer in (tile_set.layer, *tile_set.channels)]
    if found.layer not in names or found.kind in (SeamKind.CREASE, SeamKind.DIAGONAL, SeamKind.WRAP):
        return []
    pitch = max(tile.area.width for tile in tile_set.tiles) - tile_set.overlap * tile_set.cell
    if found.whole_grid and found.level and found.level.pitch_x < pitch:
        return []
    reach, areas = _NEAR * tile_set.cell, tile_set.areas
    spot = padded(Area(*found.place, 1, 1), reach)
    near = [joint for joint, area in areas.items() if area.intersection(spot)]
    if not near:
        return []
    worst = min(near, key=lambda joint: (joint.axis != found.axis, not areas[joint].contains(*found.place)))
    shared = ((joint, area.intersection(found.extent)) for joint, area in areas.items() if joint != worst)
    return [
        worst,
        *(j for j, part in shared if found.whole_grid or (part and max(part.width, part.height) > 2 * reach)),
    ]


def _as_seen(exact: Finding, findings: Sequence[Finding]) -> Finding:
    """A tile of other levels keeps the kind of a wall, if the scan saw one around it."""
    is_wall = exact.kind is SeamKind.STEP and any(
        (found.layer, found.kind) == (exact.layer, SeamKind.WALL) and found.extent.contains(*exact.place)
        for found in findings
    )
    return replace(exact, kind=SeamKind.WALL) if is_wall else exact


def _reviewed(diagnosis: TileDiagnosis, found: Finding) -> Finding | None:
    """The finding with the files that nothing explains, or None if exact faults account for it."""
    tile_set = diagnosis.tile_set
    if not (joints := joints_under(tile_set, found)):
        return found
    explained = {misfit.joint for fault in diagnosis.faults for misfit in fault.explained}
    covered = set(joints)
    own = [
        replace(fault, unexplained=misfits)
        for fault in diagnosis.faults
        if not fault.correction and (misfits := tuple(m for m in fault.unexplained if m.joint in covered))
    ]
    if not own:
        beside = tuple(tile_set.tiles[tile].name for tile in joints[0].tiles)
        is_elsewhere_too = found.whole_grid and found.kind in _OF_ROWS and 2 * len(explained) < len(joints)
        return (
            None
            if joints[0] in explained and not is_elsewhere_too
            else replace(found, files=found.files or beside)
        )
    own.sort(key=lambda fault: (-len(fault.unexplained), -fault.unexplained[0].size))
    tiles = [fault.tile for fault in own]
    tiles += (fault.unexplained[0].joint.other(fault.tile) for fault in own if not fault.is_certain)
    found = replace(found, files=tuple(tile_set.tiles[tile].name for tile in dict.fromkeys(tiles)))
    left = [misfit for fault in own for misfit in fault.unexplained]
    if any(fault.correction for fault in diagnosis.faults if joints[0] in (m.joint for m in fault.explained)):
        found = _measured(diagnosis, found, left, range(len(tile_set.channels)))
    # A fault of the whole grid, or one whose cause is known, is better told by its kind.
    if len(own) > (1 if found.whole_grid else _MOST_NAMED) or found.own_cause or found.kind is SeamKind.LOD:
        return found
    return replace(
        found, blame=group_sentence(diagnosis, own) if own[1:] else fault_sentence(diagnosis, own[0])
    )


def _exact_finding(
    world: World, diagnosis: TileDiagnosis, fault: TileFault, correction: Correction, layers: Collection[str]
) -> Finding | None:
    """None if the fault is in no channel that was scanned."""
    tile_set = diagnosis.tile_set
    channels = [
        number
        for number, layer in enumerate(tile_set.channels)
        if any(misfit.sizes[number] for misfit in fault.explained)
        and {layer.name, tile_set.layer.name} & set(layers)
    ]
    if not channels:
        return None
    if correction.turn != UNTURNED:
        kind = SeamKind.TRANSPOSED if correction.turn.transposed else SeamKind.MIRROR
        cause = _TURNED
    elif any(levels.is_flip for levels in correction.levels):
        kind, cause = SeamKind.FLIPPED_CHANNEL, ""
    else:
        kind, cause = SeamKind.EDGE_MISMATCH if tile_set.overlap else SeamKind.STEP, _OWN_LEVELS
    borders = ((m.joint.axis, tile_set.place(m.joint, 0)[m.joint.axis == "z"]) for m in fault.explained)
    tile = tile_set.tiles[fault.tile]
    found = Finding(
        layer=tile_set.layer.name,
        kind=kind,
        level=coarsest_holding(world.grids, borders, tile_set.cell),
        axis="x",
        x=0,
        z=0,
        extent=tile.area,
        whole_grid=False,
        edges=0,
        size=0,
        contrast=0,
        evidence=Evidence.CERTAIN if tile_set.overlap else Evidence.KNOWN_BORDER,
        files=(tile.name,),
        blame=fault_sentence(diagnosis, fault),
        own_cause=cause,
        own_remedy="" if fault.unexplained else _MEND,
        categorical=tile_set.holds_ids,
    )
    return _measured(diagnosis, found, fault.explained, channels)


def _measured(
    diagnosis: TileDiagnosis, found: Finding, misfits: Sequence[Misfit], channels: Sequence[int]
) -> Finding:
    """The finding with the place, size and extent of these misfits, in the channel that shows them best."""
    tile_set = diagnosis.tile_set
    sizes = {channel: max(misfit.sizes[channel] for misfit in misfits) for channel in channels}
    # The first channel that shows it clearly stands for it, so that the next export names the same.
    channel = next(channel for channel, size in sizes.items() if 2 * size >= max(sizes.values()))
    worst, layer = max(misfits, key=lambda misfit: misfit.sizes[channel]), tile_set.channels[channel]
    x, z = tile_set.place(worst.joint, worst.along)
    return replace(
        found,
        layer=layer.name,
        also_in=tuple(
            tile_set.channels[other].name for other, size in sizes.items() if size and other != channel
        ),
        axis=worst.joint.axis,
        x=x,
        z=z,
        extent=enclosing([tile_set.areas[misfit.joint] for misfit in misfits]),
        whole_grid=False,
        edges=len(misfits),
        size=sizes[channel],
        contrast=sizes[channel] / (max(diagnosis.relief[channel], _LEAST_RELIEF * sizes[channel]) or 1),
        unit=layer.unit,
    )


def _merged(diagnosis: TileDiagnosis, exact: Sequence[Finding]) -> Sequence[Finding]:
    """Where half the files or more are wrong, the fault is the whole set's."""
    is_most = len(exact) > 2 and 2 * len(exact) >= len(diagnosis.summaries)
    if not is_most and len(exact) <= _MOST_LISTED:
        return exact
    ranked = sorted(exact, key=lambda found: -found.size)
    by_name = {diagnosis.tile_set.tiles[fault.tile].name: fault for fault in diagnosis.faults}
    faults = [by_name[found.files[0]] for found in ranked]
    whole = replace(
        ranked[0],
        extent=enclosing([found.extent for found in ranked]),
        whole_grid=is_most,
        edges=len({misfit.joint for fault in faults for misfit in fault.explained}),
        files=tuple(found.files[0] for found in ranked),
        blame=whole_set_sentence(diagnosis, faults),
        own_cause="",
    )
    return [whole]
