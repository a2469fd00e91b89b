"""Finding walls: chains of chunk edges at which the ground steps, or the biome changes, all along the edge.

Natural cliffs and biome borders curve, so they follow a chunk's edge for only a few blocks. The thresholds
come from measuring real terrain in the same way along the fifteen lines inside each chunk.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from viewer.engines.minecraft.saves.chunks import CHUNK, Places
from viewer.engines.minecraft.saves.decoding import ChunkArrays
from viewer.engines.minecraft.saves.grouping import Rows, near_groups
from viewer.engines.minecraft.saves.kernels.layout import NO_HEIGHT, Fact, Plane
from viewer.engines.minecraft.saves.releases import CELL_BIOMES_FROM, MULTI_NOISE_FROM
from viewer.engines.minecraft.saves.seed_check import Verdicts

Edges = NDArray[Any]
EDGE = np.dtype(
    [
        ("after", np.int64, 2),  # the chunk east or south of it
        ("axis", np.int8),  # 0 if it is crossed going east, and 1 going south
        ("ground", np.float32),  # from 0 to 1: how much of it is a step
        ("biome", np.float32),  # the share of it at which the biome changes
        ("weight", np.float32),
        ("jump", np.float32),  # the median step, in blocks
        ("usual", np.float32),  # the mean step on the lines beside it
        ("versions", np.int64, 2),  # of the chunks before and after it, as are the verdicts
        ("verdicts", np.int32, 2),
        ("ticks", np.int64),
    ]
)
STEPS = np.array([(1, 0), (0, 1)])
"""From the chunk before an edge to the one after it, by axis."""

_CLEAR_STEP = 3  # blocks; on flat ground, a step this high counts in full
NATURAL_GROUND, NATURAL_BIOME = 0.3, 0.5  # an edge weighs only what it has above these
_CELL_BIOME_WEIGHT = 0.25  # biomes in 4×4 cells follow straight lines far more often than those in columns
_VOID_Y = -64  # stands for the ground of a chunk that has none at all
# The weight that a chain needs. A whole edge with a step weighs 0.7, and a desert pyramid can have two.
_WITH_OTHER_ORIGIN, _WITH_UNKNOWN_ORIGIN, _WITH_SAME_ORIGIN = 1.0, 1.5, 2.0
_MEASURED_EDGES, _MORE_PER_TENFOLD = 40_000, 0.3  # among more edges, nature has longer straight cliffs
_PART_OF_A_WALL, _GAP = 0.3, 10  # a wall has gaps, in half chunks, wherever its sides happen to agree
BUILDING_TICKS = 20 * 60 * 10  # ten minutes
_LONGEST_BUILT = 12  # edges, as around a quarry of 3×3 chunks


class Walls(NamedTuple):
    """The chains of edges that stand out."""

    found: list[Edges]
    built: list[Edges]
    """Those that players have probably made."""


def measure_edges(
    places: Places, chunks: ChunkArrays, verdicts: Verdicts, pairs: Rows, axis: int, biomes: NDArray[np.int16]
) -> Edges:
    """Return those edges between the rows `pairs` [edge, before or after] that have any weight.

    `biomes` gives the same index to the old and the new name of a biome.
    """

    def beside(plane: Plane) -> NDArray[np.int16]:
        """Return the two lines on each side of each edge, as [edge, along, across]."""
        columns = chunks.planes[:, plane].reshape(-1, CHUNK, CHUNK).swapaxes(1, 1 + axis)
        return np.concatenate([columns[pairs[:, 0], :, -2:], columns[pairs[:, 1], :, :2]], axis=2)

    heights, is_void = beside(Plane.GROUND), (chunks.planes[:, Plane.GROUND] == NO_HEIGHT).all(axis=1)
    missing = np.where(is_void[pairs].repeat(2, axis=1), np.float32(_VOID_Y), np.float32(np.nan))
    steps = np.abs(np.diff(np.where(heights == NO_HEIGHT, missing[:, None], heights)))
    across, near = np.nan_to_num(steps[..., 1]), np.maximum(steps[..., 0], steps[..., 2])
    one, other = biomes[beside(Plane.BIOME)[..., 1:3]].transpose(2, 0, 1)

    edges = np.zeros(len(pairs), EDGE)
    edges["after"], edges["axis"], edges["verdicts"] = places[pairs[:, 1]], axis, verdicts[pairs]
    edges["versions"] = chunks.facts[pairs, Fact.DATA_VERSION]
    edges["ticks"] = chunks.facts[pairs, Fact.INHABITED_TICKS].max(axis=1)
    edges["ground"] = np.nan_to_num((across - near) / (near + _CLEAR_STEP)).clip(0, 1).mean(axis=1)
    changes = ((one != other) & (one >= 0) & (other >= 0)).mean(axis=1)
    edges["biome"] = np.where((edges["verdicts"] == 0).all(axis=1), 0, changes)  # or the seed put it there
    worth = np.where((edges["versions"] < CELL_BIOMES_FROM).all(axis=1), 1, _CELL_BIOME_WEIGHT)
    edges["weight"] = (edges["ground"] - NATURAL_GROUND).clip(0) + worth * (
        edges["biome"] - NATURAL_BIOME
    ).clip(0)
    kept = edges["weight"] > 0
    edges = edges[kept]
    edges["jump"], edges["usual"] = np.median(across[kept], axis=1), np.nan_to_num(near[kept]).mean(axis=1)
    return edges


def find_walls(edges: Edges, examined: int) -> Walls:
    """Join edges into chains, and keep those that nature would not make among so many examined edges."""
    middles = 2 * edges["after"] + 1 - STEPS[edges["axis"]]  # in half chunks
    more = _MORE_PER_TENFOLD * math.log10(max(examined / _MEASURED_EDGES, 1))
    is_wall, is_part, built = np.zeros(len(edges), bool), np.zeros(len(edges), bool), []
    for rows in near_groups(middles, 2):
        if (weight := edges["weight"][rows].sum()) < _PART_OF_A_WALL:
            continue
        chain = edges[rows]
        needed = _needed_weight(chain)
        if needed > _WITH_OTHER_ORIGIN and _looks_built(chain, needed == _WITH_SAME_ORIGIN):
            built += [chain] * bool(weight >= needed + more)
        else:
            is_part[rows], is_wall[rows] = True, weight >= needed + more
    parts = np.flatnonzero(is_part)
    joined = (parts[rows] for rows in near_groups(middles[parts], _GAP))
    return Walls([edges[rows] for rows in joined if is_wall[rows].any()], built)


def has_one_side_of_the_seed(edges: Edges) -> NDArray[np.bool_]:
    """Return where one chunk matches the seed and the other differs from it."""
    return np.asarray((edges["verdicts"] == 0).any(axis=1) & (edges["verdicts"] > 0).any(axis=1))


def _needed_weight(chain: Edges) -> float:
    """Return the weight that a chain needs: less, if something else says that its sides differ in origin."""
    spans_1_18 = (chain["versions"] < MULTI_NOISE_FROM).sum(axis=1) == 1
    if (has_one_side_of_the_seed(chain) | spans_1_18 | (chain["biome"] > NATURAL_BIOME)).mean() >= 0.5:
        return _WITH_OTHER_ORIGIN
    return _WITH_SAME_ORIGIN if (chain["verdicts"] == 0).all(axis=1).mean() >= 0.5 else _WITH_UNKNOWN_ORIGIN


def _looks_built(chain: Edges, matches_seed: bool) -> bool:
    return bool(
        np.median(chain["ticks"]) >= BUILDING_TICKS and (matches_seed or len(chain) <= _LONGEST_BUILT)
    )
