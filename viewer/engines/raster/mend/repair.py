"""The mended values of one map's tiles.

Tiles are settled in order: the sound ones, those with an exact inverse, and then those that must be blended.
Each takes the pixels that it shares with earlier ones from them, so shared edges end up equal.
"""

import math
from collections.abc import Sequence

import numpy as np

from viewer.analysis.seams.tile_faults.correction import SAME, UNTURNED, Correction, Floats, Levels, Side
from viewer.analysis.seams.tile_faults.diagnosis import TileDiagnosis
from viewer.engines.raster.mend.blending import MARGIN, blended

Limits = tuple[float, float]
_SOUND = -1  # the place in the order of every tile that stays as it is


class MapRepair:
    """Gives any tile of a map as it is after mending. It may be used by one thread at a time."""

    def __init__(self, diagnosis: TileDiagnosis, band: int, limits: Sequence[Limits]) -> None:
        """`limits` are the lowest and highest value that the files can hold, by channel."""
        self.diagnosis, self.tile_set, self.band = diagnosis, diagnosis.tile_set, band
        self.faults = {fault.tile: fault for fault in diagnosis.faults}
        self._as_stored = Correction(UNTURNED, (SAME,) * len(limits))
        self.common = [self._common_levels(channel, *each) for channel, each in enumerate(limits)]
        """By channel, what all tiles get besides, so that their values fit into the files."""
        changing = diagnosis.summaries if any(each != SAME for each in self.common) else self.faults
        self.order = sorted(changing, key=self._precedence)
        """The tiles that may change. Asking for them in this order reads each once."""
        self._places = {tile: place for place, tile in enumerate(self.order)}
        self._rims: dict[tuple[int, int], dict[Side, Floats]] = {}

    def correction(self, tile: int) -> Correction:
        return (tile in self.faults and self.faults[tile].correction) or self._as_stored

    def is_blended(self, tile: int) -> bool:
        return bool(self.band and not self.tile_set.holds_ids and self._broken_sides(tile))

    def turned(self, tile: int, channel: int) -> Floats:
        """A tile's stored values, in the places that they have after mending."""
        return self.correction(tile).turn.apply(self.tile_set.read(self.tile_set.tiles[tile], channel))

    def values(self, tile: int, channel: int) -> Floats:
        """A tile's mended values, as [z, x]."""
        values = self.turned(tile, channel)
        if tile in self._places:
            values = self.common[channel].apply(self.correction(tile).levels[channel].apply(values))
            around = self._around(tile, channel)
            if self.is_blended(tile):
                values = blended(values, around, self._broken_sides(tile), self.tile_set.overlap, self.band)
            shared = around[MARGIN:-MARGIN, MARGIN:-MARGIN]
            np.copyto(values, shared, where=~np.isnan(shared) & ~np.isnan(values))
        depth = self.tile_set.overlap + MARGIN
        self._rims[tile, channel] = {side: side.facing(values)[:depth].copy() for side in Side}
        return values

    def neighbours(self, tile: int) -> set[int]:
        """The tiles that may touch this one, at a corner too."""
        joints_of = self.tile_set.joints_of
        beside = {other for joint in joints_of[tile] for other in joint.tiles}
        near = {other for each in beside for joint in joints_of[each] for other in joint.tiles}
        return (near - {tile}) & self.diagnosis.summaries.keys()

    def _precedence(self, tile: int) -> tuple[int, bool, int]:
        """Sort the tiles whose values are surest to the front."""
        misfits = len(self.faults[tile].unexplained) if tile in self.faults else 0
        return misfits, any(each.is_rescale for each in self.correction(tile).levels), tile

    def _is_earlier(self, other: int, tile: int) -> bool:
        return self._places.get(other, _SOUND) < self._places[tile]

    def _broken_sides(self, tile: int) -> set[Side]:
        """Where a tile must be bent: towards earlier neighbours that it does not fit, or that were bent."""
        if not (tile in self.faults and self.faults[tile].unexplained):
            return set()
        own = [misfit.joint for misfit in self.faults[tile].unexplained]
        return {
            joint.side_of(tile)
            for joint in self.tile_set.joints_of[tile]
            if self._is_earlier(other := joint.other(tile), tile)
            and (joint in own or (other in self.faults and self.faults[other].unexplained))
        }

    def _around(self, tile: int, channel: int) -> Floats:
        """The earlier tiles' mended values on this one and `MARGIN` past it, with NaN elsewhere."""
        tile_set, area = self.tile_set, self.tile_set.tiles[tile].area
        around = np.full(np.add(tile_set.shape(tile), 2 * MARGIN), np.nan)
        for other in sorted(self.neighbours(tile)):
            theirs, size = tile_set.tiles[other].area, tile_set.shape(other)
            corner = [
                (theirs.z - area.z) // tile_set.cell + MARGIN,
                (theirs.x - area.x) // tile_set.cell + MARGIN,
            ]
            if self._is_earlier(other, tile) and all(-size[n] < corner[n] < around.shape[n] for n in (0, 1)):
                for side, rim in self._rims_of(other, channel).items():
                    _paste(around, rim, side, corner, size)
        return around

    def _rims_of(self, tile: int, channel: int) -> dict[Side, Floats]:
        if (tile, channel) not in self._rims:
            # Settling the earlier ones first keeps the recursion shallow.
            for earlier in (*self.order[: max(self._places.get(tile, _SOUND), 0)], tile):
                if (earlier, channel) not in self._rims:
                    self.values(earlier, channel)
        return self._rims[tile, channel]

    def _common_levels(self, channel: int, least: float, most: float) -> Levels:
        """With no sound tiles to keep, move and shrink the whole map just enough to fit the limits."""
        corrections = {tile: self.correction(tile).levels[channel] for tile in self.diagnosis.summaries}
        if self.diagnosis.has_sound_tiles or not any(each.is_rescale for each in corrections.values()):
            return SAME
        ends = [
            corrections[tile].apply(np.array([summary.low[channel], summary.high[channel]]))
            for tile, summary in self.diagnosis.summaries.items()
        ]
        low, high = float(np.nanmin(ends)), float(np.nanmax(ends))
        if (least <= low and high <= most) or math.isinf(most - least):
            return SAME
        gain = min(1.0, (most - least) / (high - low or 1))
        return Levels(gain, min(max(0.0, least - gain * low), most - gain * high))


def _paste(target: Floats, rim: Floats, side: Side, corner: Sequence[int], size: Sequence[int]) -> None:
    """Copy the part of a neighbour's rim that falls on the target. `corner` and `size` are (z, x)."""
    across = int(side < Side.NORTH)
    start = corner[across]
    depths = (target.shape[across] - start - size[across] if side & 1 else start) + np.arange(len(rim))
    alongs = corner[1 - across] + np.arange(rim.shape[1])
    rows = side.facing(target)
    deep, long = (
        (places >= 0) & (places < count) for places, count in zip((depths, alongs), rows.shape, strict=True)
    )
    rows[np.ix_(depths[deep], alongs[long])] = rim[np.ix_(deep, long)]
