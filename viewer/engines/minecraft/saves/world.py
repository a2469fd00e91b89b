"""A save as a world: its stored layers, over those of its seed if that can be mapped."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from viewer.analysis.seams.finding import Scan
from viewer.core.explanation import Explanation, Term
from viewer.core.grid import Area, GridLevel
from viewer.core.layer import Layer, digest_of
from viewer.core.problems import Problem
from viewer.core.progress import Progress
from viewer.core.regions import enclosing
from viewer.core.world import Samples, World
from viewer.engines.minecraft.climate.model import BIOME
from viewer.engines.minecraft.layers import HEIGHT
from viewer.engines.minecraft.saves.chunks import BOUNDS, CHUNK, GRIDS, SavedChunks
from viewer.engines.minecraft.saves.folders import OVERWORLD, dimension_title
from viewer.engines.minecraft.saves.kernels.layout import Fact, State
from viewer.engines.minecraft.saves.layers import (
    BACKDROP,
    DIFFERS,
    PREFIX,
    ROLES,
    STATUS,
    TO_COME,
    TOP_BLOCK,
    SavedLayers,
)
from viewer.engines.minecraft.saves.region_file import DAMAGE
from viewer.engines.minecraft.saves.releases import version_name
from viewer.engines.minecraft.saves.sampling import SaveSampler
from viewer.engines.minecraft.saves.scanning import scan_save
from viewer.engines.minecraft.saves.seed_check import OpenVersion, SeedCheck
from viewer.engines.minecraft.saves.walls_to_come import Outlook
from viewer.engines.minecraft.world import MinecraftWorld, WorldInputs


@dataclass(frozen=True)
class OpenedSave:
    """One dimension of a save, and what is known of the world that generated it."""

    name: str
    chunks: SavedChunks
    dimensions: tuple[str, ...]
    """The ids of all its dimensions that have chunks."""
    own: MinecraftWorld | None
    """The world of the seed, version and packs that the save records."""
    own_in: OpenVersion
    problems: tuple[Problem, ...]
    unread: tuple[Problem, ...]
    """The packs that were named with it but could not be mapped."""

    def alone(self, seed: int | None) -> "SavedWorld":
        """Return the world of the stored layers only."""
        chunks, dimension = self.chunks, self.chunks.dimension
        return SavedWorld(
            name=self.name,
            digest=chunks.digest,
            variant=(dimension_title(dimension.id),) * (dimension.id != OVERWORLD),
            bounds=BOUNDS,
            seed=seed,
            grids=GRIDS,
            **self._shared(None, SaveSampler(chunks, None, None), {}),
        )

    def over(self, seeded: MinecraftWorld) -> "SeededSave":
        """Lay the stored layers over a world. If that is not the save's own, it is the one to come."""
        chunks, own, extra = self.chunks, self.own, {}
        is_own = own is not None and _terrain_of(own) == _terrain_of(seeded)
        judges = [] if own is None else [own] if is_own else [own, seeded]
        check = SeedCheck(judges, self.own_in, chunks.store.vocabulary.biomes) if judges else None
        outlook = None if is_own else Outlook(chunks, seeded, own)
        if check:
            extra[DIFFERS] = digest_of(list(map(_terrain_of, judges)))
        if outlook:
            extra[TO_COME] = digest_of((_terrain_of(seeded), own and _terrain_of(own)))
        values = {field.name: getattr(seeded, field.name) for field in fields(seeded) if field.init}
        values |= self._shared(seeded, SaveSampler(chunks, check, outlook), extra)
        name = seeded.name if self.name in seeded.name else f"{self.name} + {seeded.name}"
        values |= {"name": name, "digest": digest_of((seeded.digest, chunks.digest))}
        return SeededSave(**values)

    def _shared(self, seeded: World | None, sampler: SaveSampler, extra: Mapping[str, str]) -> dict[str, Any]:
        """Return the fields that the chunks add to a world."""
        chunks, dimension = self.chunks, self.chunks.dimension
        return {
            "layers": SavedLayers(chunks, seeded.layers if seeded else {}, extra),
            "roles": {**(seeded.roles if seeded else {}), **ROLES},
            "home": enclosing(chunks.areas),
            "path": dimension.regions if dimension.regions.is_file() else dimension.root,
            "problems": (*(seeded.problems if seeded else ()), *self.problems, *chunks.unread),
            "unread": (*(seeded.unread if seeded else ()), *self.unread, *chunks.unread),
            "files": (*(seeded.files if seeded else ()), *chunks.files),
            "save": self,
            "sampler": sampler,
        }


@dataclass(frozen=True)
class SaveInputs(WorldInputs):
    """The inputs of a seed's world that stays beneath a save, whatever seed, edit or list it is given."""

    save: OpenedSave | None = None

    def world(self) -> MinecraftWorld:
        assert self.save
        return self.save.over(super().world())


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class SavedWorld(World):
    """The chunks of one dimension of a save. It reads its files as they are now, and never writes them."""

    engine = f"{MinecraftWorld.engine} save"
    save: OpenedSave
    sampler: SaveSampler

    def typical_areas(self, layer: str) -> tuple[Area, ...]:
        if not layer.startswith(PREFIX):
            return super().typical_areas(layer)
        return tuple(
            Area(CHUNK * cx, CHUNK * cz, CHUNK, CHUNK) for cx, cz in self.save.chunks.typical.tolist()
        )

    def details_at(self, x: int, z: int) -> dict[str, str]:
        chunks, place = self.save.chunks, (x // CHUNK, z // CHUNK)
        if not (file := chunks.file_of(*place)):
            return {}
        facts = chunks.at(np.array([place])).facts[0].tolist()
        state, number = State(facts[Fact.STATE]), facts[Fact.DATA_VERSION]
        values = self.probe(x, z, layers=[STATUS, TOP_BLOCK])
        status = str(values[STATUS] or "not generated")
        if state in DAMAGE:
            return {"region file": file, "status": f"{status}: {DAMAGE[state]}"}
        block = str(values[TOP_BLOCK] or "").removeprefix("minecraft:")
        details = {"top block": block} if block else {}
        details |= {"region file": file, "status": status}
        if state is not State.ABSENT:
            details |= {"version": version_name(number), "data version": str(number or "none")}
        return details

    def scan_seams(
        self, levels: Sequence[GridLevel], names: Sequence[str], area: Area, y: int | None, progress: Progress
    ) -> Scan | None:
        found = scan_save(self, self.sampler, levels, names, area, y, progress)
        if found is None:
            return None
        if others := [id for id in self.save.dimensions if id != self.save.chunks.dimension.id]:
            note = f"The save's other dimensions were not scanned: {', '.join(map(dimension_title, others))}."
            found = replace(found, notes=(*found.notes, note))
        if names and TO_COME not in names:
            return found
        known = (*self.save.chunks.unread, *(self.save.own.unread if self.save.own else ()))
        added = [problem.file for problem in self.unread if problem not in known]
        omissions = [f"the walls to come from {file} are not known, since it was not read" for file in added]
        return replace(found, omissions=(*found.omissions, *omissions))

    def _sample_grid(
        self, layers: Sequence[Layer], xs: range, zs: range, y: int | None, precise: bool
    ) -> Samples:
        return self.sampler.on_grid(layers, xs, zs, y, precise)

    def _sample_points(
        self, layers: Sequence[Layer], xs: Sequence[int], zs: Sequence[int], y: int | None
    ) -> Samples:
        return self.sampler.at_points(layers, xs, zs, y)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class SeededSave(SavedWorld, MinecraftWorld):
    """A save over the world of a seed, with all that such a world can do."""

    engine = MinecraftWorld.engine
    y_range: range

    def details_at(self, x: int, z: int) -> dict[str, str]:
        return super().details_at(x, z) | MinecraftWorld.details_at(self, x, z)

    def explain(self, layer: str, x: int, z: int, y: int | None = None) -> Explanation:
        if not layer.startswith(PREFIX):
            return super().explain(BIOME if layer == BACKDROP else layer, x, z, y)
        value, file = self.probe(x, z, y, [layer])[layer], self.save.chunks.file_of(x // CHUNK, z // CHUNK)
        summary = f"{layer} is read from {file}." if file else "No chunk is saved here."
        return Explanation(Term(layer, value, layer=layer), summary)

    def _sample_grid(
        self, layers: Sequence[Layer], xs: range, zs: range, y: int | None, precise: bool
    ) -> Samples:
        return self._collect(layers, lambda kind, own: kind._sample_grid(self, own, xs, zs, y, precise))

    def _sample_points(
        self, layers: Sequence[Layer], xs: Sequence[int], zs: Sequence[int], y: int | None
    ) -> Samples:
        return self._collect(layers, lambda kind, own: kind._sample_points(self, own, xs, zs, y))

    def _collect(self, layers: Sequence[Layer], sample: Callable[[Any, list[Layer]], Samples]) -> Samples:
        """Sample each layer as the class that it comes from does."""
        sources = {layer.name: BIOME if layer.name == BACKDROP else layer.name for layer in layers}
        found: Samples = {}
        for kind, is_stored in (SavedWorld, True), (MinecraftWorld, False):
            if own := self._resolve(
                name for name in sources.values() if name.startswith(PREFIX) is is_stored
            ):
                found |= sample(kind, own)
        return {name: found[source] for name, source in sources.items()}


def _terrain_of(world: MinecraftWorld) -> list[str]:
    """Return what stands for a world's biomes and ground: worlds that agree in it generate alike."""
    return [world.layers[name].digest for name in (BIOME, HEIGHT) if name in world.layers]
