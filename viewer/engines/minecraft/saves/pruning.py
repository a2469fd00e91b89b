"""The chunks that findings affect, as a list for a pruning tool."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from viewer.analysis.seams import Finding, SeamKind
from viewer.core.files import write_atomically
from viewer.core.formatting import counted
from viewer.core.regions import disjoint
from viewer.engines.minecraft.saves.chunks import CHUNK, Places, SavedChunks
from viewer.engines.minecraft.saves.folders import OVERWORLD, dimension_title
from viewer.engines.minecraft.saves.kernels.layout import Fact
from viewer.engines.minecraft.saves.region_file import SIDE
from viewer.engines.minecraft.saves.walls import BUILDING_TICKS


def is_faulty(finding: Finding) -> bool:
    """Whether a finding's chunks are listed without being asked for. Those at a wall to come are sound."""
    return not finding.intended and finding.kind != SeamKind.WALL_TO_COME


@dataclass(frozen=True)
class ChunkList:
    """Some chunks, and how many of them players have spent time in."""

    places: Places
    inhabited: int
    dimension: str

    @staticmethod
    def of(saved: SavedChunks, findings: Iterable[Finding]) -> "ChunkList":
        areas = disjoint([area for finding in findings for area in finding.areas])
        boxes = (np.mgrid[a.x : a.x + a.width : CHUNK, a.z : a.z + a.height : CHUNK] for a in areas)
        places = (
            np.concatenate([np.zeros((0, 2), np.int64), *(box.reshape(2, -1).T for box in boxes)]) // CHUNK
        )
        ticks = (
            saved.store.read(region, slots).facts[:, Fact.INHABITED_TICKS]
            for region, slots, _, _ in saved.by_region(places)
        )
        return ChunkList(
            places, sum(int((each >= BUILDING_TICKS).sum()) for each in ticks), saved.dimension.id
        )

    def write(self, path: Path) -> str:
        """Write lines of "region x;region z;chunk x;chunk z", for MCA Selector. Return what to say."""
        lines = (f"{cx // SIDE};{cz // SIDE};{cx};{cz}\n" for cx, cz in self.places.tolist())
        write_atomically(path, "".join(lines).encode())
        said = f"Wrote {counted(len(self.places), 'chunk')} to {path}."
        if self.dimension != OVERWORLD:  # the file cannot say so, and would delete the overworld's chunks
            said += f" They lie in {dimension_title(self.dimension)}, so open that in the pruning tool."
        if self.inhabited:
            said += f" Players have spent time in {self.inhabited:,} of them, so look for builds first."
        return said
