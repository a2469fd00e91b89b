"""What is wrong with a world's biome list: lost lists, overlaps, gaps, and biomes that hardly show."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from viewer.core.formatting import counted
from viewer.core.progress import Progress, part, silent
from viewer.engines.minecraft.climate.box_tree import nearest
from viewer.engines.minecraft.climate.model import (
    AXES,
    BIOME,
    CONTESTED,
    DEFERRED,
    DEPTH,
    SCALE,
    Integers,
    ParameterList,
)
from viewer.engines.minecraft.libraries.placement import BiomeRule
from viewer.engines.minecraft.mods.boxes import (
    FLAT_AXES,
    USUAL,
    Flags,
    at_depth,
    box_text,
    has_room,
    hull,
    is_on_surface,
    meets_any,
)
from viewer.engines.minecraft.mods.claims import entries_of, inherited
from viewer.engines.minecraft.mods.climates import Climates, as_points
from viewer.engines.minecraft.mods.findings import Conflict, ConflictKind, Diagnosis
from viewer.engines.minecraft.mods.formatting import share_text, some
from viewer.engines.minecraft.mods.gaps import Gaps, find_gaps
from viewer.engines.minecraft.mods.modding import VANILLA
from viewer.engines.minecraft.mods.overlaps import BoxOverlap, BoxOverlaps
from viewer.engines.minecraft.world import MinecraftWorld

MOST_OVERLAPS, MOST_GAPS = 100, 12
SPECK_STEP = 8
"""A biome lies in specks if a step of this many blocks leaves it more often than not."""
_SIDE, _STEP = 512, 1531
_SPECK_PLACES, _LEAST_SPECK_PLACES = 200, 10
_GAME = "vanilla"
_DEEPEST = 12_000


def diagnose(world: MinecraftWorld, progress: Progress = silent) -> Diagnosis:
    progress(0, "Sampling the map")
    examination = _Examination(world)
    examination.replaced_lists()
    examination.overlaps(part(progress, 0.2, 0.5))
    examination.surface_gaps(part(progress, 0.5, 0.7))
    examination.deep_gaps(part(progress, 0.7, 0.8))
    progress(0.8, "Looking for biomes that hardly show")
    examination.findings += [*examination.losers(), *examination.specks()]
    for region in world.definition.placement.regions:
        progress(0.9, f"Looking for overlaps in the region {region.name}")
        inner = _Examination(world.with_parameters(region.parameters))
        inner.overlaps(part(progress, 0.9, 0.9))
        examination.findings += [
            replace(each, text=f"in the region {region.name}, {each.text}", share=0.0, place=None)
            for each in inner.findings
            if DEFERRED not in each.biomes
        ]
    total = len(examination.points)
    areas = {
        biome: (examination.vanilla_counts.get(biome, 0) / total, examination.counts.get(biome, 0) / total)
        for biome in sorted({*examination.vanilla_counts, *examination.counts})
    }
    contested = float(examination.is_contested.mean())
    return Diagnosis(
        tuple(examination.findings),
        tuple(examination.information),
        contested,
        areas,
        examination.places(),
        total,
        world.unread,
        examination.gaps_cut_short,
    )


class _Examination:
    """The search for one world's conflicts. Its samples are sorted by distance from the origin."""

    def __init__(self, world: MinecraftWorld) -> None:
        self._world, self._setup, self._list = world, world.modding, world.parameters
        self._vanilla = world.vanilla_parameters()
        self._layer = world.layer(BIOME)
        corner = -_SIDE // 2 * _STEP
        samples = world.sample([*AXES, BIOME, CONTESTED], corner, corner, _SIDE, _SIDE, _STEP)
        zs, xs = corner + np.indices((_SIDE, _SIDE)).reshape(2, -1) * _STEP
        order = np.argsort(xs**2 + zs**2, kind="stable")
        self._places, self.points = np.column_stack([xs, zs])[order], as_points(samples)[order]
        self.points[:, DEPTH] = np.rint(np.nan_to_num(samples["depth"]).ravel()[order] * SCALE)
        self._biomes = samples[BIOME].ravel()[order]
        self.is_contested = samples[CONTESTED].ravel()[order] > 0
        self._winners = nearest(self._list, self.points).entries
        self.counts = _counts(self._layer.categories, self._biomes)
        self.vanilla_counts = self._counts_before(self._vanilla or self._setup.base)
        self.findings: list[Conflict] = []
        self.information: list[Conflict] = []
        self.gaps_cut_short = False

    def places(self) -> dict[str, tuple[int, int]]:
        found = zip(*np.unique(self._biomes, return_index=True), strict=True)
        return {self._layer.categories[biome]: self._place(sample) for biome, sample in found}

    def replaced_lists(self) -> None:
        lists, top = self._world.pack_parameters(), self._setup.base
        if self._setup.options.merge or all(each.digest == top.digest for each in lists):
            return
        winner = (
            top.pack
            if any(each.digest == top.digest for each in lists)
            else "a pack that names the game's list"
        )
        for lost in (each for each in lists if each.digest != top.digest):
            finding = self._replaced(lost, winner)
            (self.findings if finding.biomes else self.information).append(finding)

    def _replaced(self, lost: ParameterList, winner: str) -> Conflict:
        top, packs = self._setup.base, (lost.pack, winner)
        text = f"the whole biome list of {lost.pack} is replaced by that of {winner}"
        if not (gone := self._lost_biomes(lost, self._list)):
            return Conflict(ConflictKind.REPLACED, f"{text}, and none of its biomes is lost", packs=packs)
        names = self._names_in(lost)
        differs, come = names != self._names_in(top), self._lost_biomes(top, lost)
        text += f", which loses its {some(gone)}"
        text += f". With {lost.pack} on top, {share_text(differs.mean())} of the map would differ"
        text += f", and {some(come)} would be lost" * bool(come)
        first = int((differs * (1 + np.isin(names, gone))).argmax())
        spans = lost.boxes[nearest(lost, self.points[first]).entries[0]]
        return Conflict(
            ConflictKind.REPLACED, text, tuple(gone), packs, float(differs.mean()), self._place(first), spans
        )

    def _lost_biomes(self, lower: ParameterList, upper: ParameterList) -> list[str]:
        """Those that the lower list adds and the upper lacks, or moves to where the upper has them not."""
        is_changed, lost = ~inherited(lower, self._vanilla), []
        for number in np.unique(lower.biomes[is_changed]):
            biome, own = lower.biome_ids[number], lower.boxes[is_changed & (lower.biomes == number)]
            kept = upper.boxes[entries_of(upper, biome)]
            is_moved = self._vanilla is not None and biome in self._vanilla.biome_ids
            if not len(kept) or (is_moved and not meets_any(own, kept).any()):
                lost.append(biome)
        return lost

    def overlaps(self, progress: Progress) -> None:
        names, packs = np.unique(self._packs, return_inverse=True)
        keys, sides = np.unique(self._list.biomes * len(names) + packs, return_inverse=True)
        found = BoxOverlaps(self._list, sides, progress)
        is_old = (names[keys % len(names)] == _GAME)[found.pairs].all(axis=1)
        contested = np.flatnonzero(self.is_contested)
        new = found.pairs[~is_old]
        shows = found.on_land(new, self._land)
        for pairs, listed in ((new[shows], self.findings), (found.pairs[is_old], self.information)):
            points = contested if listed is self.findings else contested[:0]
            worst = found.measured(pairs, self.points[points], self._winners[points], MOST_OVERLAPS)
            listed += [self._overlap(each, points) for each in worst]
            if len(pairs) > len(worst):
                more = f"{len(pairs) - len(worst):,} more pairs of biomes overlap, on no more of the map"
                listed.append(Conflict(ConflictKind.OVERLAP, more))
        if idle := len(new) - int(shows.sum()):
            text = f"{counted(idle, 'pair')} of biomes only touch, or overlap where there is no land"
            self.information.append(Conflict(ConflictKind.OVERLAP, text))

    def _overlap(self, overlap: BoxOverlap, points: Integers) -> Conflict:
        entries = list(overlap.entries)
        biomes, packs = tuple(map(self._list.biome, entries)), tuple(self._packs[entries].tolist())
        sides = " and ".join(f"{biome} ({pack})" for biome, pack in zip(biomes, packs, strict=True))
        text = f"{sides} overlap, as at {box_text(overlap.box, USUAL)}"
        text += "; the one with the smaller offset always wins" * bool(np.ptp(self._list.offsets[entries]))
        if overlap.point is None:
            place = self._most_similar(overlap.box)
            is_deep = not is_on_surface(overlap.box[None])[0]
            text += "; it lies underground, and not on a map of the surface" * is_deep
        else:
            place = self._place(sample := points[overlap.point])
            winner = self._list.biome(self._winners[sample])
            text += f"; there {winner} wins" if winner in biomes else f"; both lose it, there to {winner}"
        return Conflict(
            ConflictKind.OVERLAP, text, biomes, packs, overlap.points / len(self.points), place, overlap.box
        )

    def surface_gaps(self, progress: Progress) -> None:
        if not has_room(self._list.boxes).any():
            self.information.append(
                Conflict(ConflictKind.GAP, "the entries are points, and each climate goes to the nearest")
            )
            return
        gaps = find_gaps(self._list.boxes, at_depth(USUAL, 0, 0), progress)
        self.gaps_cut_short = not gaps.is_whole
        if not len(gaps.boxes):
            text = (
                "at the surface the boxes leave no gap"
                if gaps.is_whole
                else f"no gap was found{_doubt(gaps)}"
            )
            self.information.append(Conflict(ConflictKind.GAP, text))
            return
        surface = self.points.clip(*at_depth(USUAL, 0, 0).T)
        winners, is_moved = self._winners.copy(), (surface != self.points).any(axis=1)
        winners[is_moved] = nearest(self._list, surface[is_moved]).entries
        bare = np.flatnonzero(
            (surface != surface.clip(*np.moveaxis(self._list.boxes[winners], -1, 0))).any(axis=1)
        )
        among = self._world.ranked(gaps.boxes, np.zeros(len(gaps.boxes)), ["gap"] * len(gaps.boxes))
        holes = nearest(among, surface[bare]).entries
        counts = np.bincount(holes, minlength=len(gaps.boxes))
        order = np.argsort(-counts, kind="stable")
        on_land = order[counts[order] > 0]
        self.findings += [self._gap(gaps.boxes[hole], bare[holes == hole]) for hole in on_land[:MOST_GAPS]]
        text = f"at the surface {counted(len(order), 'gap')} hold {share_text(gaps.share)} of the volume"
        text += f" and {share_text(len(bare) / len(surface))} of the map{_doubt(gaps)}"
        text += f"; the largest {MOST_GAPS} are listed" * (len(on_land) > MOST_GAPS)
        self.information.append(Conflict(ConflictKind.GAP, text, share=len(bare) / len(surface)))

    def _gap(self, spans: Integers, inside: Integers) -> Conflict:
        fillers = _commonest(self._counts_in(self._list, self.points[inside]))
        text = f"no box covers {box_text(spans, USUAL)}; it is filled by {some(fillers)}"
        place = self._place(inside[0])
        share = len(inside) / len(self.points)
        return Conflict(ConflictKind.GAP, text, tuple(fillers), (self._list.pack,), share, place, spans)

    def deep_gaps(self, progress: Progress) -> None:
        gaps = find_gaps(self._list.boxes, USUAL, progress)
        text = "in all six dimensions (depth 0 to 1) the boxes leave no gap"
        if len(gaps.boxes):
            counts = self._counts_in(self._list, self._underground)
            fillers = _commonest(counts)
            text = f"in all six dimensions (depth 0 to 1) {share_text(gaps.share)} of the volume"
            text += f" is in no box, and goes to the nearest: most often to {some(fillers)}"
        self.information.append(Conflict(ConflictKind.GAP, text + _doubt(gaps)))

    def losers(self) -> Iterator[Conflict]:
        """The biomes that win no sample at any depth, unless vanilla's rare biomes do no better."""
        placement = self._world.definition.placement
        lists = [self._list, *(each.parameters for each in self._setup.lists[1:])]
        lists += [region.parameters for region in placement.regions]
        claims = {claim.biome: claim for claim in self._setup.claims}
        missing = {biome for biome in (*self.counts, *claims) if not self.counts.get(biome)}
        missing -= {rule.biome for rule in placement.rules if _may_be_deep(rule)}
        for parameters in lists:
            if missing & {*parameters.biome_ids}:
                missing -= {
                    biome for biome, count in self._counts_in(parameters, self._underground).items() if count
                }
        if missing and self._vanilla:
            deep = self._counts_in(self._vanilla, self._underground)
            missing -= {biome for biome in deep if not deep[biome] and not self.vanilla_counts[biome]}
        for biome in sorted(missing):
            entries = entries_of(self._list, biome)
            claim = claims.get(biome)
            packs = (claim.mod,) if claim else tuple(np.unique(self._packs[entries]).tolist())
            packs = packs or (placement.packs.get(biome, self._list.pack),)
            text = f"{biome} ({some(packs)}) wins at none of {len(self.points):,} places, at any depth"
            boxes = self._list.boxes[entries] if len(entries) or not claim else claim.wish
            text += self._why_it_loses(boxes) if len(boxes) else ""
            spans = hull(boxes) if len(boxes) else None
            place = self._most_similar(boxes[0]) if len(boxes) else None
            yield Conflict(ConflictKind.NEVER_WINS, text, (biome,), packs, 0.0, place, spans)

    def _why_it_loses(self, boxes: Integers) -> str:
        own = self._world.ranked(boxes, np.zeros(len(boxes)), ["own"] * len(boxes))
        points = self.points[::4]
        moved = points.clip(*np.moveaxis(boxes[nearest(own, points).entries], -1, 0))
        inside = moved[(moved == points)[:, FLAT_AXES].all(axis=1)]
        competitors = _commonest(self._counts_in(self._list, inside))
        return f"; it loses to {some(competitors)}" if competitors else "; its climate hardly occurs"

    def specks(self) -> Iterator[Conflict]:
        steps = np.array([(1, 0), (0, 1), (-1, 0), (0, -1)]) * SPECK_STEP
        for index, biome in enumerate(self._layer.categories):
            count = self.counts[biome]
            if count < _LEAST_SPECK_PLACES or count == self.vanilla_counts.get(biome):
                continue
            own = np.flatnonzero(self._biomes == index)[:_SPECK_PLACES]
            xs, zs = (self._places[own, None] + steps).reshape(-1, 2).T.tolist()
            stays = (self._world.sample_points([BIOME], xs, zs)[BIOME] == index).mean()
            if stays < 0.5:
                text = (
                    f"{biome} wins only in specks: {1 - stays:.0%} of steps of {SPECK_STEP} blocks leave it"
                )
                packs = tuple(np.unique(self._packs[entries_of(self._list, biome)]).tolist())
                spans, share = self._list.boxes[self._winners[own[0]]], count / len(self.points)
                yield Conflict(ConflictKind.SPECKS, text, (biome,), packs, share, self._place(own[0]), spans)

    @cached_property
    def _packs(self) -> NDArray[np.str_]:
        """The name of the pack or mod of each entry."""
        claimed, placed = self._setup.lists[0], self._world.definition.placement.packs
        if claimed.parameters is not self._list:  # libraries have changed it
            known = {claim.biome: claim.mod for claim in claimed.claims} | placed
            names = np.array([known.get(biome, self._list.pack) for biome in self._list.biome_ids])
            return np.where(inherited(self._list, self._vanilla), _GAME, names[self._list.biomes])
        mods = np.array([*(claim.mod for claim in claimed.claims), self._list.pack])[claimed.owners]
        is_old: Flags = inherited(self._list, self._vanilla) & (claimed.owners == VANILLA)
        return np.where(is_old, _GAME, mods)

    @cached_property
    def _land(self) -> Climates:
        return Climates(self._list, self.points)

    @cached_property
    def _underground(self) -> Integers:
        points = self.points[::4].copy()
        points[:, DEPTH] = np.random.default_rng(0).integers(-_DEEPEST // 6, _DEEPEST, len(points))
        return points

    def _counts_in(self, parameters: ParameterList, points: Integers) -> dict[str, int]:
        return _counts(parameters.biome_ids, parameters.biomes[nearest(parameters, points).entries])

    def _counts_before(self, earlier: ParameterList) -> dict[str, int]:
        """The samples of each biome under the earlier list. On a face, either biome counts as no change."""
        found = nearest(earlier, self.points)
        numbers = {biome: number for number, biome in enumerate(earlier.biome_ids)}
        now = np.array([numbers.get(biome, -1) for biome in self._layer.categories])[self._biomes]
        return _counts(
            earlier.biome_ids, np.where(found.tied & (now >= 0), now, earlier.biomes[found.entries])
        )

    def _names_in(self, parameters: ParameterList) -> NDArray[np.str_]:
        biomes = parameters.biomes[nearest(parameters, self.points).entries]
        return np.array(parameters.biome_ids)[biomes]

    def _place(self, sample: int) -> tuple[int, int]:
        x, z = self._places[sample].tolist()
        return x, z

    def _most_similar(self, spans: Integers) -> tuple[int, int]:
        points = self.points[:20_000]
        return self._place(int(((points - points.clip(*spans.T)) ** 2).sum(axis=1).argmin()))


def _may_be_deep(rule: BiomeRule) -> bool:
    """Whether a rule may apply only underground, where the map's samples cannot show it."""
    is_in_caves = any("cave" in biome or "deep_dark" in biome for biome in rule.targets or ())
    return is_in_caves or any(name.data == "depth" or name.data not in AXES for name, _, _ in rule.ranges)


def _counts(names: tuple[str, ...], indexes: Integers) -> dict[str, int]:
    return dict(zip(names, np.bincount(indexes[indexes >= 0], minlength=len(names)).tolist(), strict=True))


def _commonest(counts: dict[str, int]) -> list[str]:
    return sorted((biome for biome in counts if counts[biome]), key=lambda biome: -counts[biome])


def _doubt(gaps: Gaps) -> str:
    return "" if gaps.is_whole else " (the list is too intricate to search to the end, so there may be more)"
