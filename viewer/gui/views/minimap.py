"""The minimap: the land around the view, with a frame on the part that the map shows."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QPen, QRegion, QResizeEvent
from PySide6.QtWidgets import QWidget

from viewer.gui.shell import Shell
from viewer.gui.tasks import Runner, delayed_call
from viewer.render.camera import Camera, Viewport, nearest_zoom
from viewer.render.frames import Frame
from viewer.render.spec import BACKGROUND, RenderSpec
from viewer.render.state import ViewState
from viewer.render.style import Mode
from viewer.render.view_kinds import ViewKind

_HEIGHT = 140
_DIMMING = QColor(20, 24, 31, 60)
_VIEWS_ACROSS = 3.5  # how many views of the map fit side by side in it
_SMALLEST_FRAME = 7  # pixels, so that a close view of a large raster can still be found
_REST_MS = 400  # so that a map in motion keeps all the processors


class Minimap(QWidget):
    """Shows all of a finite world, or the surroundings in an endless one. A click or a drag moves the map."""

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell, self._session = shell, shell.session
        self._drawer = Runner(self)  # its failures are the map's to tell of
        self.frame: Frame | None = None
        self._drawn: object = None
        self._dragging = False
        self._rest = delayed_call(self, _REST_MS, self._draw)
        self.setFixedHeight(_HEIGHT)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setToolTip("Click or drag to move the map")
        session = self._session
        session.watch(lambda: (session.spec.key, session.state.camera, session.map_size), self._follow)
        session.opened.connect(self._forget)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(BACKGROUND))
            if frame := self.frame:
                size = frame.viewport.width, frame.viewport.height
                painter.drawImage(self.rect(), QImage(frame.pixels.data, *size, QImage.Format.Format_RGB32))
                box = self._view_box(frame.viewport).intersected(QRectF(self.rect()).adjusted(1, 1, -1, -1))
                painter.setClipRegion(QRegion(self.rect()) - QRegion(box.toRect()))
                painter.fillRect(self.rect(), _DIMMING)
                painter.setClipping(False)
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                for color, width in ((QColor(0, 0, 0, 170), 3.5), (QColor("white"), 1.5)):
                    painter.setPen(QPen(color, width))
                    painter.drawRect(box)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._dragging = True
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.frame and self._dragging:
            place = (event.position() * self.frame.viewport.width / self.width()).toPoint()
            block = self.frame.viewport.block_at(place.x(), place.y())
            self._session.update(camera=self._session.state.camera.at(*block))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._dragging = False
        self._rest.start()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._rest.start()

    def showEvent(self, event: object) -> None:
        self._rest.start()

    def _view_box(self, own: Viewport) -> QRectF:
        """Return the map's area in this widget. One that lies outside it is kept at its edge."""
        area, pixels = self._shell.canvas.viewport.area, self.width() / own.width
        x, z = area.x + Fraction(area.width, 2), area.z + Fraction(area.height, 2)
        across = min(max(float(x / own.scale - own.left) * pixels, 0), self.width())
        down = min(max(float(z / own.scale - own.top) * pixels, 0), self.height())
        sides = (float(side / own.scale) * pixels for side in (area.width, area.height))
        width, height = (min(max(side, _SMALLEST_FRAME), 4 * self.width()) for side in sides)
        box = QRectF(0, 0, width, height)
        box.moveCenter(QPointF(across, down))
        return box

    def _follow(self) -> None:
        self.update()
        self._rest.start()

    def _forget(self) -> None:
        self._drawer.cancel()
        self.frame = self._drawn = None
        self._follow()  # nothing else does, if the same world opens again at the same place

    def _wanted_viewport(self) -> Viewport:
        world, camera, area = (
            self._session.world,
            self._session.state.camera,
            self._shell.canvas.viewport.area,
        )
        ratio = self.devicePixelRatioF()
        size = round(self.width() * ratio), round(self.height() * ratio)
        if self._session.spec.chunk:
            return Viewport(Camera.showing(area, *size), *size)
        if world.extent and world.extent.contains(*camera.block):
            return Viewport(Camera.over(world, *size), *size)
        scale = nearest_zoom(_VIEWS_ACROSS * max(area.width / size[0], area.height / size[1]))
        if self.frame and (old := self.frame.viewport).scale == scale and (old.width, old.height) == size:
            away = max(abs(camera.x - old.camera.x) / size[0], abs(camera.z - old.camera.z) / size[1]) / scale
            camera = old.camera if away < Fraction(1, 3) else camera
        return Viewport(replace(camera, scale=scale), *size)

    def _draw(self) -> None:
        session, shown = self._session, self._shell.canvas.frame
        if self._dragging or not (self.isVisible() and shown and session.is_open):
            return
        if shown.done < 1 and not shown.failed:
            self._rest.start()
            return
        viewport, state = self._wanted_viewport(), session.state
        if session.spec.chunk:
            self._keep_widest(shown, viewport)
            return
        visible = [style for style in state.styles if style.visible]
        if state.kind is ViewKind.PANES:  # whose layers would hide each other here
            visible = [style for style in visible if style is visible[0] or style.mode is Mode.SHADE]
        styles = tuple(replace(style, cutoffs=False) for style in visible)  # outlines would fill it
        spec = RenderSpec(session.world, ViewState(state.source, viewport.camera, styles, state.y))
        if self._drawn != (spec.key, viewport):
            self._drawn = spec.key, viewport
            tiles = session.document.tile_renderer
            self._drawer.start(lambda progress: tiles.final_frame(spec, viewport, progress), self._show)

    def _keep_widest(self, shown: Frame, own: Viewport) -> None:
        """Shrink the map itself, if it shows more than is here. Further chunks would be slow to make."""
        old, source = self.frame and self.frame.viewport, shown.viewport
        if old and old.scale > own.scale and old.area.contains(*own.camera.block):
            return
        columns = [source.pixel_of("x", own.block_at(column, 0)[0]) for column in range(own.width)]
        rows = [source.pixel_of("z", own.block_at(0, row)[1]) for row in range(own.height)]
        framed = np.pad(shown.pixels, 1, constant_values=BACKGROUND)
        pixels = framed.take(np.add(rows, 1), 0, mode="clip").take(np.add(columns, 1), 1, mode="clip")
        self._show(replace(shown, viewport=own, pixels=pixels))

    def _show(self, frame: Frame) -> None:
        self.frame = frame
        self.update()
