"""From decoded sets to mosaics: the order of their tiles, their overlap, and their scale."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace

from viewer.core.layer import Kind
from viewer.core.problems import InputError, Problem, note, warning
from viewer.engines.raster.arrangement import Arrangement, arrange
from viewer.engines.raster.decoders import LayerDecoder
from viewer.engines.raster.edges import EdgeFit, EdgeReader
from viewer.engines.raster.headers import Headers
from viewer.engines.raster.mosaic import Mosaic
from viewer.engines.raster.name_patterns import Convention
from viewer.engines.raster.names import spacing
from viewer.engines.raster.options import TILE_ORDERS, RasterOptions
from viewer.engines.raster.ordering import Ordering, choose_order, gather
from viewer.engines.raster.overlap import find_overlap, may_overlap
from viewer.engines.raster.tiles import Tiles

_PLAINLY_POSITIONS = 16  # no export skips so many tiles evenly
_UPTURNED = "east-south", "east-north"  # how Unity's raw heights and its pictures fit, under the same names


@dataclass(frozen=True, eq=False)
class DecodedSet:
    """A set with its layers, ready to be placed."""

    name: str
    tiles: Tiles
    """All at the finest resolution."""
    originals: Tiles
    """As their files hold them."""
    decoders: list[LayerDecoder]

    @property
    def headers(self) -> Headers:
        return self.tiles.headers

    @property
    def edges(self) -> EdgeReader:
        return EdgeReader(self.tiles, self.decoders[0].read, self.decoders[0].layer.kind is Kind.CATEGORY)


def place(
    sets: Sequence[DecodedSet], digests: Sequence[str], options: RasterOptions, problems: list[Problem]
) -> list[Mosaic]:
    """Place each set, and add to `problems` what the user should know of that.

    Sets of one tile size are placed alike, so that a flat mask follows the heights beside it.
    """
    sets = _closed_up(sets)
    orders, upturned, fits = _orders([each for each in sets if each.headers.files.tiled], options, problems)
    overlaps: dict[DecodedSet, int] = {}
    for family in _grouped(orders, lambda each: (each.headers.tile_size, each.headers.sizing.overlap)):
        joints = [fit for each in family for fit in fits.get(each, ())]
        overlaps |= dict.fromkeys(family, _overlap(family[0].headers, joints, problems))
    arrangements: dict[DecodedSet, Arrangement] = {}
    for family in _grouped(
        sets, lambda each: (each.headers.tile_size, orders.get(each), each.headers.files.zoom)
    ):
        order = orders.get(family[0], options.tile_order or TILE_ORDERS[0])
        arranged = arrange([each.tiles for each in family], order, options.flip_x, options.flip_z)
        for each, arrangement in zip(family, arranged, strict=True):
            arrangements[each] = replace(arrangement, flip_z=options.flip_z != (each in upturned))
    for each in sets:
        if holes := arrangements[each].holes():
            more = f", and {len(holes) - 1:,} more elsewhere" * (len(holes) > 1)
            problems.append(note(f"the tile east of it is missing{more}", each.headers.images[holes[0]].name))
    scales = _scales(overlaps, problems)
    return [
        Mosaic(
            each.name,
            arrangements[each],
            each.originals,
            each.decoders,
            digest,
            overlaps.get(each, 0),
            scales.get(each, 1),
        )
        for each, digest in zip(sets, digests, strict=True)
    ]


def _grouped(sets: Iterable[DecodedSet], key: Callable[[DecodedSet], Hashable]) -> list[list[DecodedSet]]:
    groups = defaultdict(list)
    for each in sets:
        groups[key(each)].append(each)
    return list(groups.values())


def _closed_up(sets: Sequence[DecodedSet]) -> list[DecodedSet]:
    """Turn the numbers of tiles that are named by their position, as in map_x512_y1024, into indexes."""
    closed: dict[DecodedSet, DecodedSet] = {}
    named = (each for each in sets if each.headers.files.convention not in (None, Convention.ON_A_MAP))
    for family in _grouped(named, lambda each: frozenset(each.tiles.starts)):
        indexes = family[0].tiles.starts
        across, down = spacing(indexes)
        if across == down == 1:
            continue
        divided = [
            replace(e, tiles=_divided(e.tiles, across, down), originals=_divided(e.originals, across, down))
            for e in family
        ]
        evidence = gather([each.edges for each in divided])
        sides = evidence.of(max(TILE_ORDERS, key=evidence.score))
        fit = all(side.fits_in_shape for side in sides)
        if min(across, down) >= _PLAINLY_POSITIONS:
            are_positions = fit or len(indexes) > 2
        else:
            are_positions = fit and all(side.fits_in_level or len(side.fits) > 1 for side in sides)
        if are_positions:
            closed |= zip(family, divided, strict=True)
    return [closed.get(each, each) for each in sets]


def _divided(tiles: Tiles, across: int, down: int) -> Tiles:
    images = {(i // across, j // down): image for (i, j), image in tiles.headers.images.items()}
    return tiles.regrouped(replace(tiles.headers, images=images))


def _orders(
    sets: Sequence[DecodedSet], options: RasterOptions, problems: list[Problem]
) -> tuple[dict[DecodedSet, str], set[DecodedSet], dict[DecodedSet, list[EdgeFit]]]:
    """Return each set's tile order, the sets whose files begin in the south, and the fits of the joints.

    A family's fits are listed under its first set.
    """
    found, evidences = [], {}
    # One tool may store its raw files from the south, and its pictures from the north.
    for family in _grouped(
        sets, lambda each: (each.headers.sizing, each.headers.files.convention, each.headers.is_headerless)
    ):
        headers = family[0].headers
        orders, convention = headers.sizing.orders, headers.files.convention or Convention.XY
        ordering = Ordering(orders[0], (True, True))
        if len(orders) > 1 or headers.sizing.overlap is None:
            evidence = evidences[family[0]] = gather([each.edges for each in family])
            if len(orders) > 1:
                ordering = choose_order(evidence, orders, convention, headers.files.first)
        found.append((family, convention, ordering))
    chosen, upturned, fits = dict[DecodedSet, str](), set[DecodedSet](), {}
    for family, convention, ordering in found:
        headers, order, remarks = family[0].headers, ordering.order, [ordering.remark]
        lead, leading = max(
            ((f[0], o) for f, c, o in found if c is convention and o.order in headers.sizing.orders),
            key=lambda pair: (sum(pair[1].shown), not pair[0].headers.is_headerless),
        )
        is_upturned = False
        if ordering.allows(leading.order):
            if sum(leading.shown) > sum(ordering.shown):
                order, remarks = leading.order, []
        elif (
            headers.is_headerless
            and not lead.headers.is_headerless
            and not leading.allows(order)
            and (order, leading.order) == _UPTURNED
        ):
            cause = f"its rows run from the south, so it is turned over to match {lead.name}"
            is_upturned, remarks = True, [note(cause, headers.files.first)]
        elif not leading.allows(order):
            cause = (
                f"its tiles fit in another order than those of {lead.name}, "
                "so the two maps are mirrored or turned against each other"
            )
            remarks.append(warning(cause, headers.files.first))
        problems += filter(None, remarks)
        if family[0] in evidences:
            fits[family[0]] = evidences[family[0]].fits(order)
        chosen |= dict.fromkeys(family, leading.order if is_upturned else order)
        upturned.update(family if is_upturned else ())
    return chosen, upturned, fits


def _overlap(headers: Headers, fits: Sequence[EdgeFit], problems: list[Problem]) -> int:
    shortest = min(min(image.width, image.height) for image in headers.images.values())
    if (overlap := headers.sizing.overlap) is None:
        found = find_overlap(fits, headers.tile_size, headers.files.first)
        if not found and may_overlap(fits, headers.tile_size):
            cause = "the edges do not show whether the tiles overlap, so none is assumed; see --tile-overlap"
            problems.append(note(cause, headers.files.first))
        return found
    if overlap > 1 and (overlap > shortest or overlap >= min(headers.tile_size)):
        raise InputError(
            f"has tiles of {shortest} pixels, which cannot overlap by {overlap}", headers.files.first
        )
    return min(overlap, min(headers.tile_size) - 1)


def _scales(overlaps: dict[DecodedSet, int], problems: list[Problem]) -> dict[DecodedSet, int]:
    """Return the size of each set's pixels in those of the finest, so that all cover the same area."""
    pitches = {
        each: [side - overlap for side in each.headers.tile_size] for each, overlap in overlaps.items()
    }
    if not pitches:
        return {}
    finest = max(pitches, key=lambda each: pitches[each])
    deepest = max(each.headers.files.zoom or 0 for each in pitches)
    scales = {}
    for each, pitch in pitches.items():
        factor = pitches[finest][0] // pitch[0]
        if [side * factor for side in pitch] != pitches[finest] or (
            factor > 1 and not _cover_alike(each, finest)
        ):
            factor = 1
            cause = f"its tiles differ in size from those of {finest.name}, so the two do not line up"
            problems.append(warning(cause, each.headers.files.first))
        zoom = each.headers.files.zoom
        scales[each] = factor << (0 if zoom is None else deepest - zoom)
    return scales


def _cover_alike(coarse: DecodedSet, fine: DecodedSet) -> bool:
    """Whether smaller tiles are the same tiles at a lower resolution, and not more tiles of the same map."""
    return coarse.headers.files.zoom is not None or coarse.tiles.starts.keys() <= fine.tiles.starts.keys()
