"""Writing a view as a PNG that carries its recipe. A map is drawn in bands, so it may be of any size."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise, zip_longest
from typing import BinaryIO

import numpy as np
from PySide6.QtGui import QImage

from viewer.core.png import write_png
from viewer.core.progress import Progress, part, silent
from viewer.render.camera import Viewport
from viewer.render.frames import Frame, TileRenderer
from viewer.render.kernels import Pixels
from viewer.render.qt.map import scene_image
from viewer.render.qt.views import view_image
from viewer.render.recipe import PNG_KEYWORD, RenderRequest, to_json
from viewer.render.tiles.tile import TILE
from viewer.render.view_kinds import ViewKind

IN_ONE_PIECE = 1 << 24  # pixels
_BAND = 2 * TILE


def write_picture(
    stream: BinaryIO,
    request: RenderRequest,
    progress: Progress = silent,
    tile_renderer: TileRenderer | None = None,
) -> tuple[int, int] | None:
    """Write the picture, and return a block at which a layer failed, if any. Call from a worker."""
    frames: list[Frame] = []
    draw = _bands if request.view.state.kind is ViewKind.MAP else _one_piece
    bands = draw(request.drawable(), frames, tile_renderer, progress)
    write_png(stream, request.width, request.height, bands, PNG_KEYWORD, to_json(request.recipe()))
    return next((frame.fault for frame in reversed(frames) if frame.fault), None)


def image_pixels(image: QImage) -> Pixels:
    return np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), image.width()).copy()


def _one_piece(
    request: RenderRequest, frames: list[Frame], tile_renderer: TileRenderer | None, progress: Progress
) -> Iterator[Pixels]:
    """Yield a picture of panes or of a terrain, which cannot be drawn in bands, and keep its `frames`."""
    view, size = request.view, (request.width, request.height)
    frames += view.final_frames(view.viewport(*size), tile_renderer or TileRenderer(), progress)
    pixels = image_pixels(view_image(view.scenes(frames, size, request.ratio), size, request.captioned))
    yield from np.split(pixels, range(_BAND, len(pixels), _BAND))


def _bands(
    request: RenderRequest, frames: list[Frame], tile_renderer: TileRenderer | None, progress: Progress
) -> Iterator[Pixels]:
    """Yield the picture band by band, keeping in `frames` what the legend must say of all bands so far."""
    whole, cuts = request.viewport, _cuts(request.viewport)
    for top, bottom in pairwise(cuts):
        rows = bottom - top
        band = Viewport(whole.camera.panned(0, top + rows // 2 - whole.height // 2), whole.width, rows)
        cache = tile_renderer if tile_renderer and rows == whole.height else TileRenderer()
        drawn = request.view.final_frames(
            band, cache, part(progress, top / whole.height, bottom / whole.height)
        )
        del cache  # no tile is needed twice
        frames[:] = [_following(above, frame, whole) for above, frame in zip_longest(frames, drawn)]
        scene = request.view.scene(frames, request.ratio)
        yield image_pixels(
            scene_image(scene, request.captioned and bottom == whole.height, top, whole.height)
        )


def _cuts(viewport: Viewport) -> list[int]:
    """Choose the tile borders between bands. The last band is the tallest, since it must hold the legend."""
    if viewport.width * viewport.height <= IN_ONE_PIECE:
        return [0, viewport.height]
    return [0, *range(_BAND - viewport.top % TILE, viewport.height - _BAND, _BAND), viewport.height]


def _following(above: Frame | None, band: Frame, whole: Viewport) -> Frame:
    if above is None:
        return replace(band, viewport=whole)
    categories = {name: present + above.categories[name] for name, present in band.categories.items()}
    return replace(band, viewport=whole, categories=categories, fault=above.fault or band.fault)
