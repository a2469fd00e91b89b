"""A save's findings, each with its chunks, its region files and a cause from what the chunks say."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from viewer.analysis.seams.finding import Evidence, Finding
from viewer.analysis.seams.kinds import SeamKind
from viewer.core.formatting import counted
from viewer.core.regions import enclosing
from viewer.engines.minecraft.saves.chunks import (
    CHUNK,
    CHUNK_GRID,
    REGION_GRID,
    Places,
    SavedChunks,
    areas_of,
)
from viewer.engines.minecraft.saves.grouping import Rows, near_groups
from viewer.engines.minecraft.saves.kernels.layout import Origin
from viewer.engines.minecraft.saves.layers import DIFFERS, GROUND, SAVED_BIOME, STATUS, TO_COME
from viewer.engines.minecraft.saves.region_file import DAMAGE, SIDE
from viewer.engines.minecraft.saves.releases import version_name
from viewer.engines.minecraft.saves.survey import RegionDamage
from viewer.engines.minecraft.saves.walls import (
    NATURAL_BIOME,
    NATURAL_GROUND,
    STEPS,
    Edges,
    has_one_side_of_the_seed,
)
from viewer.engines.minecraft.saves.walls_to_come import SIDES

MOST_LISTED = 30
"""Beyond so many findings of one kind, the last are made one."""
_MOST_FILES, _MOST_NAMED = 20, 3
_NEAR = 3  # chunks; those in nearby squares of this side are one finding
_GLARING, _VISIBLE = 10.0, 1.0  # contrasts for what has no size
_FLATTEST = 0.5  # blocks, as the usual step on flat ground
_SIDES_OF_A_FOREIGN_CHUNK = 3  # on the fourth, its ground may happen to fit
_WALL_REMEDY = "Back the save up. Then prune the unwanted side, so that the game makes it anew."
_COMPASS = (("west", "east"), ("north", "south"))


def damage_findings(saved: SavedChunks, damage: Sequence[RegionDamage]) -> Iterator[Finding]:
    """Yield one finding for the damaged chunks of each region file, and one for its misplaced chunks."""
    for files in _listed([each for each in damage if len(each.damaged)]):
        causes = Counter(DAMAGE[state] for each in files for state in each.states)
        found = _on_chunks(saved, SeamKind.DAMAGED_CHUNK, STATUS, np.concatenate([f.damaged for f in files]))
        reasons = "; ".join(f"in {count:,}, {cause}" for cause, count in causes.most_common())
        yield replace(
            found,
            blame=f"{_holders(files)} {counted(found.edges, 'chunk')} that cannot be read",
            own_cause=f"{found.cause} Of these chunks: {reasons}.",
            contrast=_GLARING,
        )
    for files in _listed([each for each in damage if len(each.misplaced)]):
        places = np.concatenate([each.misplaced for each in files])
        found = _on_chunks(saved, SeamKind.MISPLACED_CHUNK, STATUS, places)
        example = "The one at chunk {}, {} says that it is {}, {}.".format(*places[0], *files[0].claimed[0])
        yield replace(
            found,
            blame=f"{_holders(files)} {counted(found.edges, 'chunk')} from another place",
            own_cause=f"{example} {found.cause}",
            contrast=_GLARING,
        )


def differing_findings(saved: SavedChunks, differing: NDArray[Any]) -> Iterator[Finding]:
    """Yield one finding for each group of chunks whose biomes are not their seed's."""
    for rows in _near(differing["place"]):
        group, names = differing[rows], saved.store.vocabulary.biomes.names
        found = _on_chunks(saved, SeamKind.DIFFERS_FROM_SEED, DIFFERS, group["place"], group["cells"])
        unlisted = [names[index] for index in np.unique(group["unlisted"]).tolist() if index >= 0]
        if old := int(np.count_nonzero(group["origin"] & Origin.BEFORE_1_18)):
            cause = f"Of these, {old:,} were generated before 1.18, and kept their land in the upgrade."
            cause += " The game blended the others into them." * (old < len(group))
        elif unlisted:
            cause = (
                f"They hold biomes that the seed's list lacks, such as {', '.join(unlisted[:_MOST_NAMED])}."
            )
            cause += " So they probably come from a pack or mod that the save no longer has."
        else:
            cause = ""
        yield replace(found, own_cause=cause)


def wall_findings(saved: SavedChunks, walls: Sequence[Edges], layers: Sequence[str]) -> Iterator[Finding]:
    """Yield a finding for each wall that shows in one of the layers."""
    longest_first = sorted(walls, key=len, reverse=True)
    for chains in _listed(longest_first):
        edges = np.concatenate(chains)
        strong = {GROUND: edges["ground"] > NATURAL_GROUND, SAVED_BIOME: edges["biome"] > NATURAL_BIOME}
        if shown := [name for name, where in strong.items() if name in layers and where.mean() >= 1 / 4]:
            yield _wall(saved, edges, shown)


def coming_findings(saved: SavedChunks, edges: NDArray[Any]) -> Iterator[Finding]:
    """Yield one finding for each stretch of the explored edge at which new chunks would not match."""
    for rows in _near(edges["place"]):
        group = edges[rows]
        worst = group[np.lexsort([group["biome"], group["jump"]])[-1]]
        found = _on_chunks(saved, SeamKind.WALL_TO_COME, TO_COME, np.unique(group["place"], axis=0))
        x, z = (
            CHUNK * worst["place"] + np.clip(CHUNK // 2 + CHUNK * SIDES[worst["side"]], 0, CHUNK - 1)
        ).tolist()
        biomes, steps = (int(np.count_nonzero(group[name])) for name in ("biome", "jump"))
        what = [f"the biome at {counted(biomes, 'edge')}"] * bool(biomes)
        what += [f"the ground at {counted(steps, 'edge')}, by up to about {worst['jump']:.0f} blocks"] * bool(
            steps
        )
        yield replace(
            found,
            axis="z" if worst["side"] // 2 else "x",
            x=x,
            z=z,
            edges=len(group),
            course="",
            size=float(worst["jump"] or worst["biome"]),
            categorical=not steps,
            contrast=max(float(worst["jump"]), _VISIBLE),
            evidence=Evidence.KNOWN_BORDER,
            own_cause=f"New chunks would change {' and '.join(what)}. {found.cause}",
        )


def _wall(saved: SavedChunks, edges: Edges, layers: Sequence[str]) -> Finding:
    sides = np.stack([edges["after"] - STEPS[edges["axis"]], edges["after"]], axis=1)
    beside, which, counts = np.unique(sides.reshape(-1, 2), axis=0, return_inverse=True, return_counts=True)
    is_enclosed = counts >= _SIDES_OF_A_FOREIGN_CHUNK
    is_foreign = is_enclosed[which.reshape(-1, 2)].any(axis=1).all()
    one_sided = has_one_side_of_the_seed(edges)
    if is_foreign:
        affected = beside[is_enclosed]
    elif one_sided.mean() >= 0.5:
        affected = np.unique(sides[one_sided][edges["verdicts"][one_sided] > 0], axis=0)
    else:
        affected = beside
    found = _on_chunks(saved, SeamKind.FOREIGN_CHUNK if is_foreign else SeamKind.WALL, layers[0], affected)
    is_ground = layers[0] == GROUND
    worst = edges[(edges["ground"] * edges["jump"] if is_ground else edges["biome"]).argmax()]
    x, z = (CHUNK * worst["after"] + CHUNK // 2 * (1 - STEPS[worst["axis"]])).tolist()
    is_on_regions = (
        edges["after"][np.arange(len(edges)), edges["axis"]] % SIDE == 0
    ).all() and not is_foreign
    return replace(
        found,
        level=REGION_GRID if is_on_regions else CHUNK_GRID,
        axis="z" if worst["axis"] else "x",
        x=x,
        z=z,
        extent=enclosing(areas_of(beside)),
        edges=len(edges),
        course=f"along {counted(len(edges), 'chunk edge')}",
        size=float(worst["jump" if is_ground else "biome"]),
        contrast=float(worst["jump"] / max(worst["usual"], _FLATTEST)) if is_ground else _VISIBLE,
        categorical=not is_ground,
        also_in=tuple(layers[1:]),
        evidence=Evidence.KNOWN_BORDER,
        own_cause=f"{_versions_text(edges)} {_seed_text(edges, bool(is_foreign)) or found.cause}",
        own_remedy="" if is_foreign else _WALL_REMEDY,
    )


def _versions_text(edges: Edges) -> str:
    pairs = Counter(tuple(map(version_name, pair)) for pair in np.sort(edges["versions"]).tolist())
    older, newer = pairs.most_common(1)[0][0]
    if older == newer:
        return f"Both sides were last saved by {older}."
    return f"One side was last saved by {older}, and the other by {newer}."


def _seed_text(edges: Edges, is_foreign: bool) -> str:
    """Say which side matches the seed, if the chunks were compared with it."""
    verdicts, one_sided = edges["verdicts"], has_one_side_of_the_seed(edges)
    if one_sided.mean() >= 0.5:
        matching = zip(edges["axis"][one_sided], verdicts[one_sided].argmin(axis=1), strict=True)
        side, count = Counter(_COMPASS[axis][index] for axis, index in matching).most_common(1)[0]
        if is_foreign or 2 * count <= one_sided.sum():
            where = "The land on one side"
        else:
            where = f"The land to the {side}"
        return f"{where} matches the seed. The other side comes from another seed, pack or version."
    if (verdicts == 0).all(axis=1).mean() >= 0.5:
        return "The biomes on both sides match the seed, so a pack or an editor changed only the ground."
    if (verdicts > 0).all(axis=1).mean() >= 0.5:
        return "Neither side matches the seed, so the generator has probably changed more than once."
    return ""


def _on_chunks(
    saved: SavedChunks, kind: SeamKind, layer: str, places: Places, weights: NDArray[Any] | None = None
) -> Finding:
    """Return a finding that covers some chunks. Its spot is the most central of those that weigh most."""
    heaviest = places if weights is None else places[weights == weights.max()]
    middle = heaviest[np.abs(heaviest - heaviest.mean(axis=0)).sum(axis=1).argmin()]
    x, z = (CHUNK * middle + CHUNK // 2).tolist()
    regions, counts = np.unique(places // SIDE, axis=0, return_counts=True)
    fullest = regions[np.argsort(-counts, kind="stable")[:_MOST_FILES]]
    areas, files = areas_of(places), tuple(saved.file_of(*corner) for corner in (SIDE * fullest).tolist())
    holder = files[0] if len(files) == 1 else f"{len(regions):,} region files"
    return Finding(
        layer=layer,
        kind=kind,
        level=CHUNK_GRID,
        axis="x",
        x=x,
        z=z,
        extent=enclosing(areas),
        areas=areas,
        whole_grid=False,
        edges=len(places),
        course=f"in {counted(len(places), 'chunk')} of {holder}",
        size=1.0,
        contrast=_VISIBLE,
        categorical=True,
        evidence=Evidence.CERTAIN,
        files=files,
    )


def _near(places: Places) -> list[Rows]:
    """Return the rows of chunks in groups that lie near each other, largest first."""
    groups = sorted(near_groups(places // _NEAR, 2), key=len, reverse=True)
    return [np.concatenate(each) for each in _listed(groups)]


def _listed(items: Sequence[Any]) -> list[Sequence[Any]]:
    """Give each item a list of its own, but put those that are too many to list in one."""
    if len(items) <= MOST_LISTED:
        return [[item] for item in items]
    return [*([item] for item in items[: MOST_LISTED - 1]), items[MOST_LISTED - 1 :]]


def _holders(files: Sequence[RegionDamage]) -> str:
    return f"{files[0].file} has" if len(files) == 1 else f"{len(files):,} more region files have"
