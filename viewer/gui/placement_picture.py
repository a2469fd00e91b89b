"""A small picture of a world with the outlines and names of its tiles. It is drawn on a worker."""

import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from viewer.core.formatting import counted
from viewer.core.layer import Layer, StoredTile
from viewer.core.parsing import MIN_SCALE
from viewer.core.progress import Progress
from viewer.core.world import World
from viewer.render.camera import Camera, Viewport
from viewer.render.frames import TileRenderer
from viewer.render.layer_statistics import value_ranges
from viewer.render.qt.fonts import font
from viewer.render.spec import RenderSpec
from viewer.render.state import ViewState, first_layers
from viewer.render.style import Mode

_CLOSE_UP_PIXELS = 32  # of the files, across a close-up
_SMALLEST_OUTLINED = 6  # pixels of the picture; smaller outlines would hide the map
_NAMES_COMPARED = 256
_NUMBER = re.compile(r"[A-Za-z]?-?[0-9]+(?:\.[0-9]+)?")
_LINE, _LABEL_FILL = QColor(255, 255, 255, 150), QColor(20, 24, 31, 190)


def tiled_layer(world: World) -> Layer | None:
    """Return the world's first layer that is made of several files."""
    return next((layer for layer in world.layers.values() if len(layer.tiles) > 1), None)


def placement_text(world: World) -> str:
    """Say how large the map is, and how its tiles were joined."""
    if not (layer := tiled_layer(world)):
        area = world.extent or world.bounds
        return f"{area.width:,} × {area.height:,} blocks, {counted(len(world.layers), 'layer')}"
    starts = {(tile.area.x, tile.area.z) for tile in layer.tiles}
    xs, zs = (sorted(set(axis)) for axis in zip(*starts, strict=True))
    first = min((tile.area for tile in layer.tiles), key=lambda area: (area.x, area.z) if xs[1:] else area.z)
    overlap = (first.x + first.width - xs[1] if xs[1:] else first.z + first.height - zs[1]) // layer.cell
    joined = (
        "side by side"
        if overlap < 1
        else "with shared edges"
        if overlap == 1
        else f"overlapping by {overlap} pixels"
    )
    return f"{counted(len(layer.tiles), 'tile')} in {len(xs):,} × {len(zs):,}, {joined}"


def placement_picture(
    world: World, size: tuple[int, int], ratio: float, progress: Progress, close_up: bool = False
) -> QImage:
    """Draw a world in so many logical pixels. A `close_up` shows the slopes where tiles meet."""
    width, height = (round(side * ratio) for side in size)
    layer, shown = tiled_layer(world), first_layers(world)
    if layer and close_up:
        tile = layer.tiles[-1].area
        camera = Camera(Fraction(tile.x), Fraction(tile.z), Fraction(_CLOSE_UP_PIXELS * layer.cell, width))
        shown = [(layer.name, Mode.GRADIENT)]
    else:
        camera, area = Camera.over(world, width, height), world.extent or world.bounds
        fitted = max(Fraction(area.width, width), Fraction(area.height, height), MIN_SCALE)
        camera = replace(camera, scale=min(camera.scale, fitted))
    ranges = value_ranges(world, [name for name, _ in shown])
    state, viewport = (
        ViewState(camera=camera).with_layers(world, ranges, shown),
        Viewport(camera, width, height),
    )
    frame = TileRenderer().final_frame(RenderSpec(world, state), viewport, progress)
    image = QImage(frame.pixels.tobytes(), width, height, QImage.Format.Format_RGB32).copy()
    if layer and not close_up:
        _draw_tiles(image, viewport, layer.tiles, ratio)
    image.setDevicePixelRatio(ratio)
    return image


def short_names(tiles: Sequence[StoredTile]) -> list[str]:
    """Return the first two numbers that tell each file's name from the others'."""
    numbers = [_NUMBER.findall(tile.name) for tile in tiles]
    columns = zip(*(each for each in numbers[:_NAMES_COMPARED] if each), strict=False)
    varying = [place for place, column in enumerate(columns) if len(set(column)) > 1][:2]
    return [
        " ".join(each[place].removesuffix(".00") for place in varying if place < len(each))
        or tile.name.rpartition(".")[0]
        for tile, each in zip(tiles, numbers, strict=True)
    ]


def _draw_tiles(image: QImage, viewport: Viewport, tiles: Sequence[StoredTile], ratio: float) -> None:
    if tiles[0].area.width < _SMALLEST_OUTLINED * ratio * viewport.scale:
        return
    with QPainter(image) as painter:
        painter.setFont(font(round(10 * ratio)))
        for tile, name in zip(tiles, short_names(tiles), strict=True):
            if not (area := tile.area).intersection(viewport.area):
                continue
            left, top = viewport.pixel_of("x", area.x), viewport.pixel_of("z", area.z)
            right, bottom = (
                viewport.pixel_of("x", area.x + area.width),
                viewport.pixel_of("z", area.z + area.height),
            )
            box = QRectF(left, top, right - left, bottom - top)
            painter.setPen(QPen(_LINE, 1))
            painter.drawRect(box)
            label = painter.boundingRect(box, Qt.AlignmentFlag.AlignCenter, name).adjusted(-2, 0, 2, 0)
            if box.contains(label):
                painter.fillRect(label, _LABEL_FILL)
                painter.setPen(QColor("white"))
                painter.drawText(label, Qt.AlignmentFlag.AlignCenter, name)
