"""Finding the nearest place where a condition holds."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from viewer.analysis.coverage.conditions import Condition, Flags
from viewer.analysis.coverage.patches import covering_step, sample_area
from viewer.analysis.coverage.scope import data_areas, square
from viewer.core.formatting import short_block_text
from viewer.core.grid import Area
from viewer.core.progress import Progress, part, shared_among, silent
from viewer.core.regions import clipped, enclosing, islands
from viewer.core.world import World

SEARCH_DISTANCE = 2**20
_SIDE = 768
_FIRST_RADIUS = _SIDE // 2
_FRAME_SIDE = 256
_FRAME_GROWTHS = 6


@dataclass(frozen=True)
class Patch:
    """A connected patch that a search found."""

    x: int
    z: int
    """A block well inside it, where the condition holds."""
    extent: Area
    distance: int
    """The distance from the start of the search to its nearest edge."""
    is_cut: bool
    """Whether it runs on beyond `extent`."""


@dataclass(frozen=True)
class Search:
    """The result of a search for the nearest patch. `str` gives it as a sentence."""

    condition: Condition
    patch: Patch | None
    searched: int
    """The distance that was covered, in blocks."""
    step: int
    """The spacing of the outermost samples. A narrower patch can be missed there."""

    def __str__(self) -> str:
        if self.patch:
            x, z, distance = map(short_block_text, (self.patch.x, self.patch.z, self.patch.distance))
            how_far = f"begins {distance} blocks away" if self.patch.distance else "is here"
            return f"The nearest patch of {self.condition} {how_far}, around ({x}, {z})."
        answer = f"No place with {self.condition} was found within {short_block_text(self.searched)} blocks."
        caveat = f" Far out, a patch under {short_block_text(self.step)} blocks wide can be missed."
        return answer + caveat * (self.step > 1)


def nearest_patch(
    world: World,
    condition: Condition,
    x: int,
    z: int,
    y: int | None = None,
    within: int = SEARCH_DISTANCE,
    progress: Progress = silent,
) -> Search:
    """Search ever wider circles, each sampled half as finely as the last. Stored data is searched whole."""
    if data := world.extent:
        corners = (x - data.x, data.x + data.width - x), (z - data.z, data.z + data.height - z)
        within = math.ceil(math.hypot(*map(max, corners)))
    radii = [_FIRST_RADIUS << power for power in range(((within - 1) // _FIRST_RADIUS).bit_length())]
    step, domain = 1, data_areas(world, condition.layers) or (data or world.bounds,)
    for radius, stage in shared_among(progress, [*radii, within]):
        if not (pieces := islands(clipped(domain, Area(x - radius, z - radius, 2 * radius, 2 * radius)))):
            continue
        step = covering_step(pieces, _SIDE)
        distance, hit_x, hit_z = min(
            _closest(_inside(world, condition, area, step, y, share), area, step, x, z)
            for area, share in shared_among(stage, list(map(enclosing, pieces)))
        )
        if distance <= radius:
            patch = _frame(world, condition, hit_x, hit_z, y, round(distance), part(progress, 1, 1))
            return Search(condition, patch, radius, step)
    return Search(condition, None, within, step)


def _closest(inside: Flags, area: Area, step: int, x: int, z: int) -> tuple[float, int, int]:
    """The distance and the block of the flagged sample nearest to (x, z). It is infinite if there is none."""
    rows, columns = np.nonzero(inside)
    if not len(rows):
        return math.inf, x, z
    distances = np.hypot(columns * float(step) + float(area.x - x), rows * float(step) + float(area.z - z))
    best = distances.argmin()
    return float(distances[best]), area.x + int(columns[best]) * step, area.z + int(rows[best]) * step


def _inside(
    world: World, condition: Condition, area: Area, step: int, y: int | None, progress: Progress
) -> Flags:
    return condition.holds(world, sample_area(world, condition.layers, area, step, y, progress))


def _frame(
    world: World, condition: Condition, x: int, z: int, y: int | None, distance: int, progress: Progress
) -> Patch:
    """The patch that holds a block, on the finest grid around that block that shows all of it."""
    from scipy import ndimage

    for step in (4**power for power in range(_FRAME_GROWTHS)):
        side, middle = _FRAME_SIDE * step, _FRAME_SIDE // 2
        area = Area(x - side // 2, z - side // 2, side, side)
        labels, _ = ndimage.label(_inside(world, condition, area, step, y, progress))
        patch = labels == labels[middle, middle]
        if not (is_cut := bool(patch[[0, -1]].any() or patch[:, [0, -1]].any())):
            break
    depth = ndimage.distance_transform_edt(np.pad(patch, 1))[1:-1, 1:-1]
    row, column = map(int, np.unravel_index(depth.argmax(), depth.shape))
    (left, width), (top, height) = _span(patch.any(0), step), _span(patch.any(1), step)
    extent = Area(area.x + left, area.z + top, width, height).intersection(square(world, side, x, z)) or area
    return Patch(area.x + column * step, area.z + row * step, extent, distance, is_cut)


def _span(occupied: NDArray[np.bool_], step: int) -> tuple[int, int]:
    """The start and length in blocks, reaching up to the empty samples on both sides."""
    first, last = np.flatnonzero(occupied)[[0, -1]].tolist()
    return (first - 1) * step + 1, (last - first + 2) * step - 1
