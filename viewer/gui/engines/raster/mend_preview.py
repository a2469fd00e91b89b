"""One file before and after mending: the map, and the profile across its worst border."""

from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from viewer.analysis.seams.plan import padded
from viewer.core.layer import Kind
from viewer.core.progress import Progress, shared_among
from viewer.core.world import World
from viewer.engines.raster.mend.plan import TileChange
from viewer.gui.widgets import plain_label
from viewer.render.camera import Camera, Viewport, nearest_zoom
from viewer.render.frames import TileRenderer
from viewer.render.layer_statistics import value_ranges
from viewer.render.loaded_view import LoadedView
from viewer.render.qt.cards import PLOT_PAPER
from viewer.render.qt.map import scene_image
from viewer.render.qt.profile_figure import tile_curves_image
from viewer.render.state import ViewState
from viewer.render.style import Mode
from viewer.render.tile_curves import tile_curves

_WIDTH, _MAP_HEIGHT, _PLOT_HEIGHT = 390, 270, 140
_PIXELS_A_CELL = 3  # in a close-up
_REACH = 16  # samples on each side of the border
_SURROUNDINGS = 8  # around a whole tile, this part of its side is shown of its neighbours


@dataclass(frozen=True)
class Pictures:
    """Each pair is before and after."""

    maps: tuple[QImage, ...]
    plots: tuple[QImage, ...]
    """Empty for a map of categories."""


def draw_preview(
    worlds: tuple[World, World], change: TileChange, close_up: bool, ratio: float, progress: Progress
) -> Pictures:
    """Draw the original and the mended world around one file. It is slow, so call it from a worker."""
    tile_set, fault = change.repair.tile_set, change.repair.faults.get(change.tile)
    misfits = (*fault.explained, *fault.unexplained) if fault else ()
    worst = max(misfits, key=lambda misfit: misfit.size, default=None)
    size = round(_WIDTH * ratio), round(_MAP_HEIGHT * ratio)
    area = change.stored.area
    camera = Camera.showing(padded(area, area.width // _SURROUNDINGS), *size)
    plots: tuple[QImage, ...] = ()
    if worst:
        place = tile_set.place(worst.joint, worst.along)
        if close_up:
            camera = Camera(scale=nearest_zoom(tile_set.cell / _PIXELS_A_CELL / ratio)).at(*place)
        channel = tile_set.channels[int(np.argmax(worst.sizes))]
        curves = [
            tile_curves(each, channel, worst.joint.axis, place, _REACH * tile_set.cell) for each in worlds
        ]
        if all(curves):
            both = np.concatenate([curve.values for pair in curves for curve in pair])
            plots = tuple(tile_curves_image(pair, _WIDTH, _PLOT_HEIGHT, both) for pair in curves)
    layer = tile_set.layer if tile_set.layer.channels else tile_set.channels[0]
    is_ground = layer.kind is not Kind.CATEGORY and not layer.channels
    wanted = [(layer.name, Mode.COLOR), *[(layer.name, Mode.SHADE)] * is_ground]
    state = ViewState(camera=camera).with_layers(worlds[0], value_ranges(worlds[0], [layer.name]), wanted)
    maps = []
    for world, stage in shared_among(progress, worlds):
        view = LoadedView(world, replace(state, legend=False))
        frames = view.final_frames(Viewport(camera, *size), TileRenderer(), stage)
        maps.append(image := scene_image(view.scene(frames, ratio), captioned=False))
        image.setDevicePixelRatio(ratio)
    return Pictures(tuple(maps), plots)


class MendPreview(QWidget):
    """Shows `Pictures` side by side."""

    def __init__(self) -> None:
        super().__init__()
        self.maps, self.plots = (
            [QLabel(), QLabel()],
            [QLabel(scaledContents=True), QLabel(scaledContents=True)],
        )
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(5)
        for number, title in enumerate(("Before", "After")):
            grid.addWidget(plain_label(title, "heading"), 0, number)
            for line, (label, height) in enumerate(
                ((self.maps[number], _MAP_HEIGHT), (self.plots[number], _PLOT_HEIGHT)), 1
            ):
                label.setFixedSize(_WIDTH, height)
                label.setStyleSheet(f"QLabel {{ background: {PLOT_PAPER} }}")
                grid.addWidget(label, line, number)
        for label in self.plots:
            label.setToolTip(
                "Each tile's own values across the worst border, with the slope of the ground taken out"
            )

    def show_pictures(self, pictures: Pictures | None) -> None:
        for label in (*self.maps, *self.plots):
            label.clear()
        if pictures:
            for label, image in zip(
                (*self.maps, *self.plots), (*pictures.maps, *pictures.plots), strict=False
            ):
                label.setPixmap(QPixmap.fromImage(image))
