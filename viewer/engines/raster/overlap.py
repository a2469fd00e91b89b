"""How many lines of pixels neighbouring tiles both hold.

Tiles that are 2ⁿ + 1 wide share an edge unless the slopes plainly run on across it. A repeated edge in tiles
whose sides are multiples of 16 may be a fault of the export, so the user is asked.
"""

from collections import Counter
from collections.abc import Sequence

from viewer.engines.options import NeedsOption
from viewer.engines.raster.edges import EdgeFit
from viewer.engines.raster.sizes import Size

_LEAST_NEIGHBOURLY, _MOST_NEIGHBOURLY = 0.6, 1.6


def find_overlap(fits: Sequence[EdgeFit], tile_size: Size, file: str) -> int:
    """Return the overlap that the joints show, or else the size. Raises `NeedsOption` if in doubt."""
    width, height = tile_size
    fits = [fit for fit in fits if not fit.is_one_sided]
    neighbours = [fit for fit in fits if not fit.overlap and _is_neighbourly(fit.level)]
    against = sum(
        not fit.overlap and (_is_neighbourly(fit.level) or _is_neighbourly(fit.shape)) for fit in fits
    )
    for overlap, copies in Counter(fit.overlap for fit in fits if fit.overlap).most_common(1):
        if copies > against:
            if overlap > 1 or not _is_round(tile_size):
                return overlap
            reason = (
                f"each tile repeats its neighbour's edge, which in tiles of {width} × {height} "
                "may be meant, or may be a fault of the export"
            )
            raise NeedsOption(reason, file, "shared_edges", [True, False], assumed=False)
        # One repeated line may be a fault, but several in a row are hardly that.
        if overlap > 1 and 2 * copies >= against:
            reason = f"some tiles repeat {overlap} pixels of their neighbours, but others do not"
            raise NeedsOption(reason, file, "tile_overlap", [overlap, 0], assumed=0)
    if not all(side >= 5 and (side - 1).bit_count() == 1 for side in tile_size):
        return 0
    if len(neighbours) <= 0.75 * len(fits):
        return 1
    if sum(fit.continues for fit in neighbours) > len(neighbours) / 2:
        return 0
    reason = (
        f"tiles of {width} × {height} usually share edges, but these tiles' edges look like "
        "neighbouring rows, not copies"
    )
    raise NeedsOption(reason, file, "shared_edges", [True, False])


def may_overlap(fits: Sequence[EdgeFit], tile_size: Size) -> bool:
    """Whether neither the joints nor a round size speak against an overlap that was not found."""
    plain = any(not fit.is_one_sided and _is_neighbourly(fit.level) for fit in fits)
    return bool(fits) and not plain and not _is_round(tile_size)


def _is_round(tile_size: Size) -> bool:
    return not any(side % 16 for side in tile_size)


def _is_neighbourly(ratio: float) -> bool:
    return _LEAST_NEIGHBOURLY < ratio < _MOST_NEIGHBOURLY
