"""The seam scan of a save, which works chunk by chunk. docs/reference/saves.md lists its findings."""

from collections.abc import Iterator, Sequence
from dataclasses import astuple, replace

import numpy as np

from viewer.analysis.seams import Finding, Scan, SeamKind, scan
from viewer.core.formatting import counted
from viewer.core.grid import Area, GridLevel
from viewer.core.progress import Progress, part
from viewer.core.regions import block_count, disjoint
from viewer.core.world import World
from viewer.engines.minecraft.saves.chunks import CHUNK, CHUNK_GRID
from viewer.engines.minecraft.saves.findings import (
    coming_findings,
    damage_findings,
    differing_findings,
    wall_findings,
)
from viewer.engines.minecraft.saves.layers import BACKDROP, DIFFERS, GROUND, MAP, SAVED_BIOME, STATUS, TO_COME
from viewer.engines.minecraft.saves.sampling import SaveSampler
from viewer.engines.minecraft.saves.survey import SaveSurvey
from viewer.engines.minecraft.saves.walls import Edges, find_walls

_TERRAIN, _OF_CHUNKS = (GROUND, SAVED_BIOME), (STATUS, DIFFERS, TO_COME)


def scan_save(
    world: World,
    sampler: SaveSampler,
    levels: Sequence[GridLevel],
    names: Sequence[str],
    area: Area,
    y: int | None,
    progress: Progress,
) -> Scan | None:
    """Scan the named layers, or else the save's own. Other layers and finer grids get the usual scan."""
    usual = [name for name in (*_TERRAIN, *_OF_CHUNKS) if name in world.layers]
    asked = [world.layer(GROUND if name == MAP else name).name for name in names if name != BACKDROP]
    asked = list(dict.fromkeys(asked)) or usual
    is_on_chunks = all(number % CHUNK == 0 for level in levels for number in astuple(level)[1:])
    own = [name for name in asked if name in (usual if is_on_chunks else _OF_CHUNKS)]
    if not own:
        return None
    others = [name for name in asked if name not in own]
    share = len(own) / len(asked)
    survey = SaveSurvey(sampler, own, levels if levels and is_on_chunks else [CHUNK_GRID])
    survey.run(area, part(progress, 0, share))
    found = _judge(world, survey, own)
    if not others:
        return found
    rest = scan(world, levels, others, area, y, part(progress, share, 1))
    return replace(
        rest,
        findings=found.findings + rest.findings,
        layers=found.layers + rest.layers,
        omissions=found.omissions + rest.omissions,
        notes=found.notes + rest.notes,
    )


def _judge(world: World, survey: SaveSurvey, layers: Sequence[str]) -> Scan:
    saved, has_terrain = survey.sampler.saved, any(name in layers for name in _TERRAIN)
    walls = find_walls(np.concatenate(survey.edges), max(survey.edge_counts.values()))
    findings = list(wall_findings(saved, walls.found, layers))
    omissions = [f"{problem.file} was not read" for problem in saved.unread]
    differing = np.concatenate(survey.differing)
    if lacking := [problem.file for problem in world.unread if problem not in saved.unread]:
        # Mods that only add blocks leave most chunks as the seed has them, and bring no biomes.
        is_modded = (differing["unlisted"] >= 0).any() or 2 * len(differing) > survey.judged
        if is_modded:
            omissions.append(f"the chunks cannot be compared with the seed without {lacking[0]}")
            differing = differing[:0]
    findings += [each for each in differing_findings(saved, differing) if not _is_told(each, findings)]
    findings += damage_findings(saved, survey.damage if STATUS in layers else ())
    findings += coming_findings(saved, np.concatenate(survey.open_edges))
    has_edges = any(survey.edge_counts.values())
    if not survey.drawn:
        omissions.append("there is no finished chunk in this area")
    elif has_terrain and not has_edges:
        omissions.append("no two finished chunks meet on the grid")
    return Scan(
        findings=tuple(findings),
        layers=tuple(name for name in layers if survey.drawn and (has_edges or name not in _TERRAIN)),
        edges=survey.edge_counts if has_terrain else {},
        discovered=(),
        areas=disjoint(survey.drawn),
        complete=True,
        shared_edges=0,
        omissions=tuple(omissions),
        only_grids=has_terrain,
        notes=tuple(_notes(survey, layers, walls.built)),
    )


def _is_told(differing: Finding, walls: Sequence[Finding]) -> bool:
    """Whether some differing chunks are just those of a finding of foreign chunks."""
    return any(
        wall.kind is SeamKind.FOREIGN_CHUNK
        and block_count(disjoint(wall.areas + differing.areas)) == block_count(wall.areas)
        for wall in walls
    )


def _notes(survey: SaveSurvey, layers: Sequence[str], built: Sequence[Edges]) -> Iterator[str]:
    if built:
        x, z = CHUNK * built[0]["after"][0]
        yield (
            f"Players have probably built {counted(len(built), 'straight step')} along chunk borders, "
            f"such as at x {x}, z {z}. Those are not counted as walls."
        )
    if DIFFERS in layers and survey.judged:
        yield f"The biomes of {counted(survey.judged, 'chunk')} were compared with the seed."
    if DIFFERS in layers and survey.not_judged:
        yield (
            f"{counted(survey.not_judged, 'chunk')} could not be compared with the seed, "
            "since no known biome list belongs to the version that saved them."
        )
