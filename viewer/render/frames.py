"""Whole pictures of the map, put together from tiles: at once from what there is, or in full for a file."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from queue import Empty, SimpleQueue
from typing import NamedTuple

import numpy as np

from viewer.core.cache import ByteCache
from viewer.core.parallel import worker_count
from viewer.core.progress import Progress, silent
from viewer.render.camera import Viewport
from viewer.render.hatching import flag_outdated, hatch_failed, hatch_outdated, is_outdated, unflagged
from viewer.render.kernels import Indexes, Pixels, fill_gaps, lay_squares
from viewer.render.relief.heights import HeightTiles, TileRelief
from viewer.render.relief.lighting import light_tile
from viewer.render.relief.terrain import HeightField, join_terrain
from viewer.render.spec import BACKGROUND, RenderSpec
from viewer.render.tiles.compositor import TileImage, draw_tile
from viewer.render.tiles.gradual import GradualTile
from viewer.render.tiles.scheduler import Jobs, Scheduler
from viewer.render.tiles.tile import TILE, Tile
from viewer.render.tiles.values import ValueTiles

IMAGE_BUDGET = 112 << 20
GREY_AFTER = 0.8
"""Seconds without a change before outdated pixels turn grey. Sooner, a slider would make them flash."""
_PREVIEW_COARSENESS = 4
_GRADUAL_BUDGET = 48 << 20
_BLANK_CHECK = 16  # pixels between those that are looked at to find blank areas
_CANCEL_CHECK = 0.1  # seconds between reports of progress while a slow tile is awaited
_NOTHING = np.full((1, 1), BACKGROUND, np.uint32)

Categories = Mapping[str, Counter[int]]


@dataclass(frozen=True)
class Frame:
    """The map's pixels for one viewport, with nothing drawn over them yet."""

    viewport: Viewport
    pixels: Pixels
    done: float
    """The share of its tiles that are final."""
    categories: Categories
    fault: tuple[int, int] | None
    updating: bool = False
    """Whether the world or its styles have changed, and the map has yet to catch up."""
    failed: bool = False
    """Whether some of its tiles could not be computed. They do not count as done."""
    terrain: HeightField | None = None
    """In a 3D view, the heights that the pixels are draped on."""


class _Mosaic(NamedTuple):
    """Tiles of one scale joined into an image, and its corner in pixels from the world's origin."""

    pixels: Pixels
    scale: Fraction
    left: int
    top: int


class TileRenderer:
    """Draws tiles and caches them, for every world and view. Any thread may call it."""

    def __init__(self, values: ValueTiles | None = None) -> None:
        self.values = values or ValueTiles()
        self._cache: ByteCache[TileImage] = ByteCache(IMAGE_BUDGET)
        self.heights = HeightTiles(self.values)
        self._gradual: ByteCache[GradualTile] = ByteCache(_GRADUAL_BUDGET)

    def cached(
        self, spec: RenderSpec, tiles: Iterable[Tile], partly_lit: bool = False
    ) -> dict[Tile, TileImage]:
        """Return the tiles that need no sampling. Lighting is quick, and is done here and now.

        Those that may be `partly_lit` need not have the heights around them, and so may lack shadows.
        """
        key = spec.unlit.key
        colors = {tile: image for tile in tiles if (image := self._cache.get((key, tile)))}
        if not spec.light:
            return colors
        lit = {tile: image for tile in colors if (image := self._cache.get((spec.key, tile, 0)))}
        for tile, relief in self.heights.cached_relief(spec, colors.keys() - lit.keys()).items():
            if partly_lit or not relief.lacking:
                lit[tile] = self._lighted(spec, colors[tile], relief)
        return {tile: lit[tile] for tile in colors if tile in lit}

    def get(self, spec: RenderSpec, tile: Tile) -> TileImage:
        """Return a finished tile, sampling whatever it needs. Call it from a worker."""
        if spec.light:
            return self._lighted(spec, self.get(spec.unlit, tile), self.heights.relief(spec, tile))
        image = self._cache.get((spec.key, tile))
        if image is None:
            image = draw_tile(spec, tile, self.values)
            if spec.relief:
                self.heights.get(spec, tile)
            self._cache.put((spec.key, tile), image)
        return image

    def cached_terrain(self, spec: RenderSpec, viewport: Viewport) -> HeightField:
        """Join the heights that need no sampling. Previews stand in for the others."""
        if not spec.relief:
            return HeightField(viewport, np.zeros((viewport.height, viewport.width), np.float32))
        scales = (viewport.scale, viewport.scale * _PREVIEW_COARSENESS)
        return join_terrain(viewport, *(self.heights.cached(spec, viewport.tiles(scale)) for scale in scales))

    def final_terrain(self, spec: RenderSpec, viewport: Viewport) -> HeightField:
        """Join a viewport's heights, sampling any that `final_frame` has not left in the cache."""
        if not spec.relief:
            return self.cached_terrain(spec, viewport)
        tiles = {tile: self.heights.get(spec, tile) for tile in viewport.tiles(viewport.scale)}
        return join_terrain(viewport, tiles, {})

    def relit(self, spec: RenderSpec, viewport: Viewport) -> Frame | None:
        """Light a whole frame at once and cache nothing, as suits a light on the move.

        It returns None if that would have to sample.
        """
        tiles = viewport.tiles(viewport.scale)
        colors = self.cached(spec.unlit, tiles)
        reliefs = [each for each in self.heights.cached_relief(spec, colors).values() if not each.lacking]
        if not (spec.light and spec.relief) or len(reliefs) < len(tiles):
            return None
        frame = _frame(viewport, colors, 1.0, {})
        for relief in reliefs:
            corner = relief.tile.row * TILE - viewport.top, relief.tile.column * TILE - viewport.left
            light_tile(frame.pixels, relief, spec.light, spec.relief.opacity, *corner)
        return frame

    def _lighted(self, spec: RenderSpec, colors: TileImage, relief: TileRelief) -> TileImage:
        assert spec.light and spec.relief
        if (image := self._cache.get(key := (spec.key, relief.tile, relief.lacking))) is None:
            image = replace(colors, pixels=colors.pixels.copy())
            light_tile(image.pixels, relief, spec.light, spec.relief.opacity)
            self._cache.put(key, image)
        return image

    def drafts(self, spec: RenderSpec, tiles: Iterable[Tile]) -> dict[Tile, TileImage]:
        """Return the tiles that `advance` has drawn in part. A draft may outlast its finished tile."""
        wanted = tiles if spec.chunk else ()
        return {tile: image for tile in wanted if (image := self._cache.get((spec.unlit.key, tile, "draft")))}

    def advance(self, spec: RenderSpec, tile: Tile, centre: tuple[int, int]) -> None:
        """Work on a tile of slow layers for one short turn, from the block `centre` outwards."""
        slow = [each for each in spec.layers if each.chunking and not self.values.has([each], tile, spec.y)]
        if slow:
            key = (tuple((layer.name, layer.digest) for layer in slow), tile, spec.y)
            gradual = self._gradual.get(key) or GradualTile(slow, tile, centre)
            self._gradual.put(key, gradual)
            gradual.advance(spec.world, spec.y)
            if gradual.share < 1:
                self._cache.put((spec.key, tile, "draft"), draw_tile(spec, tile, self.values, gradual))
                return
            for layer in slow:
                self.values.put(layer, tile, spec.y, gradual.samples[layer.name])
        self.get(spec, tile)

    def prepare(self, spec: RenderSpec, viewport: Viewport, seconds: float) -> None:
        """Sketches a view, for at most so long. A failure shows when the real tiles are asked for."""
        if spec.chunk:  # its sketch could not be stopped in time
            return
        pool = ThreadPoolExecutor(worker_count())
        wait([pool.submit(self.get, spec.unlit, tile) for tile in _sketch(viewport)], seconds)
        pool.shutdown(wait=False, cancel_futures=True)

    def final_frame(self, spec: RenderSpec, viewport: Viewport, progress: Progress = silent) -> Frame:
        """Compute every missing tile and return the whole frame, or raise the error of a tile that fails.

        It is slow. When it is cancelled, it does not wait for the tiles that have been started.
        """
        tiles, images = viewport.tiles(viewport.scale), dict[Tile, TileImage]()
        outcomes = SimpleQueue[Exception | None]()

        def draw(tile: Tile) -> None:
            images[tile] = self.get(spec, tile)

        # An executor's threads would keep the program from ending after Ctrl+C.
        scheduler = Scheduler(partial(outcomes.put, None), outcomes.put, low_priority=False)
        try:
            scheduler.set_jobs({tile: partial(draw, tile) for tile in tiles})
            done = 0
            while done < len(tiles):
                with suppress(Empty):
                    if (error := outcomes.get(timeout=_CANCEL_CHECK)) is not None:
                        raise error
                    done += 1
                progress(done / len(tiles), "Drawing the map")
        finally:
            scheduler.close(patience=0)
        return _frame(viewport, {tile: images[tile] for tile in tiles}, 1.0, {})


class LiveFrames:
    """Makes a window's frames from the tiles that are ready, and lists the jobs for the others.

    It never waits for a tile, and one thread calls it. After a change, the earlier picture stands in until it
    is replaced. Where it meets the new one it would look like a seam, so it is hatched.
    """

    def __init__(self, tile_renderer: TileRenderer, clock: Callable[[], float] = time.monotonic) -> None:
        self._tile_renderer, self._clock = tile_renderer, clock
        self._spec: RenderSpec | None = None
        self._last: Frame | None = None  # without hatching, which would otherwise pile up
        self._held: dict[bool, dict[Tile, TileImage]] = {}  # the last frame's tiles, by whether partly lit
        self._settled_scale: Fraction | None = None
        self._changed_at: float | None = None  # None once the map has caught up
        self._hatched = self._grey = self._previews_due = False
        self._overtaken: RenderSpec | None = None  # an earlier spec, whose previews are still being finished

    def forget(self) -> None:
        """Stop using the last frame as a stand-in, since it shows another world."""
        self._spec = self._last = self._settled_scale = self._changed_at = self._overtaken = None

    def frame(
        self,
        spec: RenderSpec,
        viewport: Viewport,
        failed: Container[Hashable] = (),
        *,
        is_small: bool = False,
    ) -> tuple[Frame, Jobs]:
        """The best picture that there is now, and the jobs that would improve it.

        `failed` holds the keys of earlier jobs that raised an error. A close-up that `is_small` asks for no
        previews and no surroundings, which would cost many times as much as its own tiles.
        """
        if self._spec and self._last and not spec.shows_same(self._spec):
            self._last = replace(self._last, pixels=flag_outdated(self._last.pixels))
            self._changed_at = self._clock()
            if self._previews_due:
                self._overtaken = self._overtaken or self._spec
        earlier = self._last if self._spec and self._spec.key == spec.key else None
        is_light_moving = spec.light and self._spec and self._spec.light != spec.light
        self._spec, self._held = spec, self._held if earlier else {}
        if (
            is_light_moving
            and self._changed_at is None
            and (lit := self._tile_renderer.relit(spec, viewport))
        ):
            self._last = lit
            return lit, {}
        catching_up = self._catch_up(viewport)
        tiles = viewport.tiles(viewport.scale)
        ready = self._hold(spec, tiles)
        missing = [tile for tile in tiles if tile not in ready]
        preview_scale = viewport.scale * _PREVIEW_COARSENESS
        # The legend keeps to the last frame's while tiles are due, or it would flicker.
        listed = self._last.categories if missing and self._last else {}
        if drafts := self._tile_renderer.drafts(spec, missing):
            listed = _frame(viewport, ready | drafts, 0.0, {}).categories
        begun = sum(draft.share for draft in drafts.values())
        partly_lit = self._hold(spec, missing, partly_lit=True) if spec.light else {}
        if earlier and earlier.done == 1 and earlier.viewport == viewport and not missing:
            frame = earlier  # as in an orbit, or when only a mark has moved
        else:
            frame = _frame(viewport, ready | partly_lit, (len(ready) + begun) / len(tiles), listed)
        if uncolored := [tile for tile in missing if tile not in partly_lit]:
            self._fill_holes(spec, frame, _holes(viewport, uncolored), preview_scale)
        elif not missing:
            self._settled_scale, self._changed_at = viewport.scale, None
        self._last = frame
        frame = self._with_hatching(frame, [tile for tile in missing if (spec.key, tile) in failed])
        first_jobs: Jobs = {}
        if uncolored and spec.shading_alone:
            frame, first_jobs = self._with_shading(spec.shading_alone, frame, _holes(viewport, uncolored))
        # Colours come first. The heights around them, which only cast shadows, are sampled after that.
        shadows, spec = self._jobs(spec, missing if spec.light else ()), spec.unlit
        missing = uncolored
        if spec.chunk:
            return frame, self._gradual_jobs(spec, viewport, missing) or shadows
        if is_small:
            return frame, {**self._jobs(spec, missing), **shadows}

        # Recolouring is quick, and a blurred preview of it would only flicker.
        slow = any(not self._tile_renderer.values.has(spec.layers, tile, spec.y) for tile in missing)
        previews = viewport.tiles(preview_scale) if slow else ()
        around = viewport.tiles(preview_scale, margin=2 * TILE)  # ready for the next pan or zoom out
        known = self._tile_renderer.cached(spec, around)
        self._previews_due = any(tile not in known for tile in previews)
        if not self._previews_due:
            self._overtaken, catching_up = None, {}
        wanted, spare = (
            (tile for tile in each if tile not in known) for each in ((*previews, *missing), around)
        )
        jobs = {**first_jobs, **catching_up, **self._jobs(spec, wanted), **shadows, **self._jobs(spec, spare)}
        return frame, jobs

    def _with_shading(self, shading: RenderSpec, frame: Frame, holes: Indexes) -> tuple[Frame, Jobs]:
        """Show the bare terrain where a frame has nothing yet, and list the jobs that this needs."""
        if not (frame.pixels[::_BLANK_CHECK, ::_BLANK_CHECK] == BACKGROUND).any():
            return frame, {}
        tiles = frame.viewport.tiles(frame.viewport.scale * _PREVIEW_COARSENESS)
        if ready := self._tile_renderer.cached(shading, tiles):
            frame = replace(frame, pixels=np.where(frame.pixels == BACKGROUND, np.uint32(0), frame.pixels))
            _fill(frame, holes, _mosaic_of(ready))
            frame.pixels[frame.pixels == 0] = BACKGROUND
        return frame, self._jobs(shading, (tile for tile in tiles if tile not in ready))

    def _hold(
        self, spec: RenderSpec, tiles: Sequence[Tile], partly_lit: bool = False
    ) -> dict[Tile, TileImage]:
        """Return the tiles that are cached or were in the last frame, and hold them for the next.

        A view that is too large for the cache would otherwise lose its first tiles before it had its last.
        """
        held = self._held.get(partly_lit, {})
        held = {tile: held[tile] for tile in tiles if tile in held}
        self._held[partly_lit] = held | self._tile_renderer.cached(spec, tiles, partly_lit)
        return self._held[partly_lit]

    def _jobs(self, spec: RenderSpec, tiles: Iterable[Tile]) -> Jobs:
        return {(spec.key, tile): partial(self._tile_renderer.get, spec, tile) for tile in tiles}

    def _gradual_jobs(self, spec: RenderSpec, viewport: Viewport, missing: list[Tile]) -> Jobs:
        """List the turns for tiles of slow layers. A sketch helps only where it passes over most chunks."""
        renderer = self._tile_renderer
        slow = any(not renderer.values.has(spec.layers, tile, spec.y) for tile in missing)
        previews = _sketch(viewport) if slow and viewport.scale >= spec.chunk else []
        known = renderer.cached(spec, previews)
        self._previews_due, self._overtaken = False, None
        wanted = [tile for tile in previews if tile not in known] or missing
        return {
            (spec.key, tile): partial(renderer.advance, spec, tile, viewport.camera.block) for tile in wanted
        }

    def _catch_up(self, viewport: Viewport) -> Jobs:
        """Return the jobs for the overtaken spec's previews, which stand in once they are all there.

        A slider changes the spec faster than previews are made. Starting afresh each time would show none.
        """
        if not (self._overtaken and self._last) or self._is_overdue:
            self._overtaken = None
            return {}
        tiles = viewport.tiles(viewport.scale * _PREVIEW_COARSENESS)
        ready = self._tile_renderer.cached(self._overtaken, tiles, partly_lit=True)
        if len(ready) < len(tiles):
            return self._jobs(self._overtaken.unlit, (tile for tile in tiles if tile not in ready))
        whole = _frame(viewport, {}, 0.0, self._last.categories)
        _fill(whole, _holes(viewport, viewport.tiles(viewport.scale)), _mosaic_of(ready))
        self._last = replace(whole, pixels=flag_outdated(whole.pixels))
        self._overtaken, self._hatched, self._grey = None, False, False
        return {}

    @property
    def _is_overdue(self) -> bool:
        return self._changed_at is not None and self._clock() - self._changed_at >= GREY_AFTER

    def _with_hatching(self, frame: Frame, failed: list[Tile]) -> Frame:
        # Marks stay until their pixels are replaced, so that a further change does not make them blink.
        was_hatched, was_grey = self._hatched, self._grey
        self._hatched = self._grey = False
        if self._changed_at is None and not failed:
            return frame
        pixels = unflagged(frame.pixels)
        if self._changed_at is not None and (outdated := is_outdated(frame.pixels)).any():
            self._grey = was_grey or self._is_overdue
            # A picture that is all of one earlier state has no false seam, and may stay plain for a moment.
            self._hatched = self._grey or was_hatched or not outdated.all()
            if self._hatched:
                hatch_outdated(pixels, outdated, self._grey)
        if failed:
            hatch_failed(pixels, _holes(frame.viewport, failed))
        return replace(frame, pixels=pixels, updating=self._changed_at is not None, failed=bool(failed))

    def _fill_holes(self, spec: RenderSpec, frame: Frame, holes: Indexes, preview_scale: Fraction) -> None:
        for mosaic in self._fallbacks(spec, frame.viewport, preview_scale):
            _fill(frame, holes, mosaic)
            if not holes[:, -1].any():
                return
        fill_gaps(frame.pixels, holes, _NOTHING, *(np.zeros(size, np.intp) for size in frame.pixels.shape))

    def _fallbacks(self, spec: RenderSpec, viewport: Viewport, preview_scale: Fraction) -> Iterator[_Mosaic]:
        """Yield what may fill a frame's holes: other scales, finest first, and then the last frame."""
        cached = partial(self._tile_renderer.cached, spec, partly_lit=True)
        if drafts := self._tile_renderer.drafts(spec, viewport.tiles(viewport.scale)):
            yield _mosaic_of(drafts)
        scales = {preview_scale}
        if settled := self._settled_scale:
            scales |= {settled, settled * _PREVIEW_COARSENESS}
        for scale in sorted(scales):
            usable = scale != viewport.scale and scale * 2 >= viewport.scale
            if usable and (images := cached(viewport.tiles(scale))):
                yield _mosaic_of(images)
        if drafts := self._tile_renderer.drafts(spec, _sketch(viewport)):
            yield _mosaic_of(drafts)
        if images := cached(_sketch(viewport)):
            yield _mosaic_of(images)
        if last := self._last:
            yield _Mosaic(last.pixels, last.viewport.scale, last.viewport.left, last.viewport.top)


def _fill(frame: Frame, holes: Indexes, mosaic: _Mosaic) -> None:
    viewport = frame.viewport
    ratio = viewport.scale / mosaic.scale
    rows = _places(viewport.top, viewport.height, ratio, mosaic.top)
    columns = _places(viewport.left, viewport.width, ratio, mosaic.left)
    fill_gaps(frame.pixels, holes, mosaic.pixels, rows, columns)


def _sketch(viewport: Viewport) -> list[Tile]:
    """List a view's preview tiles, thinned to a quarter of their samples."""
    return [tile._replace(thinning=2) for tile in viewport.tiles(viewport.scale * _PREVIEW_COARSENESS)]


def _frame(viewport: Viewport, images: Mapping[Tile, TileImage], done: float, listed: Categories) -> Frame:
    """Join tiles into a frame, counting the categories of the layers that are not `listed` already."""
    pixels = _lay_tiles(images, viewport.left, viewport.top, viewport.width, viewport.height)
    counts: defaultdict[str, list[Indexes]] = defaultdict(list)
    for tile, image in images.items():
        for name in image.categories.keys() - listed.keys():
            top, bottom, left, right = _part_in(viewport, tile)
            counts[name].append(image.categories[name].within(range(top, bottom), range(left, right)))
    categories = {name: _total(parts) for name, parts in counts.items()}
    fault = next((image.fault for image in images.values() if image.fault), None)
    return Frame(viewport, pixels, done, {**categories, **listed}, fault if done == 1 else None)


def _total(counts: list[Indexes]) -> Counter[int]:
    """Add up counts by category. They differ in length if the layer has gained categories meanwhile."""
    total = np.zeros(max(map(len, counts)), np.intp)
    for each in counts:
        total[: len(each)] += each
    return +Counter(dict(enumerate(total.tolist())))


def _lay_tiles(images: Mapping[Tile, TileImage], left: int, top: int, width: int, height: int) -> Pixels:
    """Copy tiles into one image. Pixels that no tile covers are 0."""
    addresses = {(tile.column, tile.row): image.address for tile, image in images.items()}
    squares = [
        (addresses.get((column, row), 0), row * TILE - top, column * TILE - left)
        for row in range(top // TILE, (top + height - 1) // TILE + 1)
        for column in range(left // TILE, (left + width - 1) // TILE + 1)
    ]
    pixels = np.empty((height, width), np.uint32)
    lay_squares(pixels, np.array(squares, np.intp), TILE)  # in one call, as each would wait for the GIL again
    return pixels


def _mosaic_of(images: Mapping[Tile, TileImage]) -> _Mosaic:
    ratios, columns, rows, _ = zip(*images, strict=True)
    left, top = min(columns) * TILE, min(rows) * TILE
    width, height = (max(columns) + 1) * TILE - left, (max(rows) + 1) * TILE - top
    return _Mosaic(_lay_tiles(images, left, top, width, height), Fraction(*ratios[0]), left, top)


def _part_in(viewport: Viewport, tile: Tile) -> tuple[int, int, int, int]:
    """Return the part of a tile that a viewport shows."""
    top, bottom, left, right = viewport.box_of(tile)
    down, across = viewport.top - tile.row * TILE, viewport.left - tile.column * TILE
    return top + down, bottom + down, left + across, right + across


def _holes(viewport: Viewport, tiles: Iterable[Tile]) -> Indexes:
    """Return where tiles lie in the frame, as [tile, (top, bottom, left, right, pixels)]."""
    holes = np.array([viewport.box_of(tile) for tile in tiles], np.intp)
    return np.column_stack([holes, (holes[:, 1] - holes[:, 0]) * (holes[:, 3] - holes[:, 2])])


def _places(first: int, count: int, ratio: Fraction, origin: int) -> Indexes:
    """Where `count` pixels from `first` on lie in a mosaic that begins at `origin`. -1 if it is far off."""
    numerator, denominator = ratio.as_integer_ratio()
    start, remainder = divmod(first * numerator, denominator)
    if max(abs(start - origin), numerator, denominator) > 2**40:
        return np.full(count, -1, np.intp)
    return (np.arange(remainder, remainder + count * numerator, numerator) // denominator) + (start - origin)
