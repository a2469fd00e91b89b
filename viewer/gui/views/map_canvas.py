"""The map widget. It draws one image of device pixels 1:1, so no scaling can open a hairline."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, islice

from PySide6.QtCore import QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from viewer.app.warm_up import RELIEF, warm_up
from viewer.gui.keys import hint
from viewer.gui.session import Session
from viewer.gui.tasks import Runner, delayed_call
from viewer.gui.views.map_filling import MapFilling
from viewer.gui.views.pane_cursor import draw_pane_cursors, pane_values
from viewer.gui.views.refining import Refiner
from viewer.render.camera import Viewport
from viewer.render.frames import GREY_AFTER, Frame
from viewer.render.live_view import LiveView
from viewer.render.loaded_view import LoadedView
from viewer.render.marks import Mark, Shape
from viewer.render.profile import Block
from viewer.render.qt.cards import FAINT_INK
from viewer.render.qt.fonts import font
from viewer.render.qt.views import draw_panes, view_image
from viewer.render.recipe import RenderRequest
from viewer.render.relief.terrain import Projection
from viewer.render.spec import BACKGROUND
from viewer.render.tiles.scheduler import Jobs
from viewer.render.view_kinds import ViewKind

_TILE_REPAINT_MS = 30  # repainting for every tile would take a core from the workers
_UNREFINED = 0.99  # how far along a terrain counts as that has all its tiles


class MapCanvas(QWidget):
    """The widget that draws one view, and asks the workers for the tiles that it lacks."""

    painted = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.frame: Frame | None = None
        """The latest frame: of several, the one that is least far along."""
        self.projection: Projection | None = None
        """In 3D, the camera of the latest frame."""
        self._cursor: QPointF | None = None
        self._refiner = Refiner(self)
        self.compiler = Runner(self)
        """Readies the kernels for light and 3D when they are first needed. Until then the map is plain."""
        self.compiler.idle.connect(self._end_compiling)
        self._has_relief_kernels = False
        self._session = session
        self._notice = ""
        self._overlays_hidden = self._moved = False
        self._live = LiveView(session.document.tile_renderer)
        self._workers = session.workers
        self._repaint = delayed_call(self, _TILE_REPAINT_MS, self.update)
        self.filling = MapFilling(self)
        self.filling.stopped.connect(self.update)
        session.document.reload_requested.connect(self.filling.resume)
        # Outdated pixels turn grey even if no tile arrives.
        self._grey_out = QTimer(self, singleShot=True, interval=round(GREY_AFTER * 1000))
        self._grey_out.setTimerType(Qt.TimerType.PreciseTimer)
        self._grey_out.timeout.connect(self.update)
        session.document.reload_requested.connect(self.update)
        session.workers.tile_done.connect(self._repaint_soon)
        session.changed.connect(self.update)
        session.opened.connect(self._live.forget)
        session.workers.loader.progressed.connect(self._show_progress)
        session.workers.loader.idle.connect(
            lambda: self._show_progress(
                0, hint("Open a world with Ctrl+O, or drop one here. F5 tries the last one again.")
            )
        )
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setMinimumSize(320, 200)

    @property
    def pixel_size(self) -> tuple[int, int]:
        ratio = self.devicePixelRatioF()
        return math.ceil(self.width() * ratio), math.ceil(self.height() * ratio)

    @property
    def viewport(self) -> Viewport:
        """The area in view. For panes, that is the area of each."""
        return self._session.view.viewport(*self.pixel_size)

    def pixel_at(self, position: QPointF) -> tuple[int, int]:
        """Return the device pixel of the widget at a position."""
        ratio = self.devicePixelRatioF()
        return math.floor(position.x() * ratio), math.floor(position.y() * ratio)

    def map_pixel_at(self, position: QPointF) -> tuple[int, int] | None:
        """Return the pixel of `viewport` that is shown at a position. Beside a terrain, none is."""
        x, y = self.pixel_at(position)
        if self.projection:
            return self.projection.to_terrain(x + 0.5, y + 0.5)
        layout = self._session.view.layout(*self.pixel_size)
        left, top = layout.corner(layout.nearest(x, y))
        return x - left, y - top

    def pane_at(self, position: QPointF) -> int:
        return self._session.view.layout(*self.pixel_size).nearest(*self.pixel_at(position))

    def block_at(self, position: QPointF) -> Block | None:
        viewport = self.projection.terrain.viewport if self.projection else self.viewport
        viewport = next(islice(self._session.view.viewports(viewport), self.pane_at(position), None))
        return viewport.block_at(*pixel) if (pixel := self.map_pixel_at(position)) else None

    def follow_cursor(self, position: QPointF | None) -> None:
        """Tell the panes where the mouse is, so that each can show that place."""
        self._cursor = position
        if len(self._live.specs) > 1 and self._session.view.panes:
            self.update()

    def hide_overlays(self, hidden: bool) -> None:
        """Hide or show the grids and marks, as a held key does."""
        self._overlays_hidden = hidden
        self.update()

    def request(self) -> RenderRequest:
        """Return the view as it is now, with the marks of every panel among its notes."""
        session = self._session
        state = replace(session.state, notes=(*session.state.notes, *self._marks()))
        state = replace(state, grids=(), notes=()) if self._overlays_hidden else state
        view, ratio = replace(session.view, state=state), self.devicePixelRatioF()
        return RenderRequest(view, *self.pixel_size, ratio, saved=session.document.loaded.saved)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._session.is_open:
            self._paint_notice()
            return
        self._repaint.stop()  # this frame has every tile that has arrived
        view = self._session.view
        if is_waiting := view.state.is_lit and not self._has_relief_kernels:
            view = replace(view, state=view.state.without_light())
            if not self.compiler.busy:
                self.compiler.start(lambda progress: warm_up(progress, RELIEF), self._accept_kernels)
        viewport = view.viewport(*self.pixel_size)
        self._session.map_size = viewport.width, viewport.height
        moved = self.frame is not None and self.frame.viewport.camera != viewport.camera
        gliding, self._moved = moved and self._moved, moved
        frames, jobs = self._live.frames(view, viewport, self._workers.scheduler.failed)
        frames = [replace(frame, done=0.0) for frame in frames] if is_waiting else frames
        self.frame = min(reversed(frames), key=lambda frame: frame.done)
        if view.state.kind is ViewKind.BORDERS:
            self.frame = replace(self.frame, viewport=viewport)
        if any(frame.updating and not frame.failed for frame in frames):
            self._grey_out.start()
        with QPainter(self) as painter:
            refining = self._paint_view(painter, view, frames)
        jobs, specs = {**refining, **jobs}, self._live.specs
        shown = (viewport, [spec.key for spec in specs])
        if not self.filling.goes_on(shown, self.frame, any(spec.chunk for spec in specs)):
            jobs = {}
        self._workers.request_tiles(self, jobs, spare_a_core=gliding)
        self.painted.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        viewport = self.viewport
        self._session.map_size = viewport.width, viewport.height

    def _marks(self) -> list[Mark]:
        session = self._session
        marks = list(chain(*session.marks.values()))
        if session.pinned:
            marks.append(Mark(Shape.PIN, *session.pinned, *session.pinned))
        return marks

    def _accept_kernels(self, _: None) -> None:
        self._has_relief_kernels = True

    def _end_compiling(self) -> None:
        """Show the lit view, or go back to the plain map if compiling was cancelled or has failed."""
        state = self._session.state
        self._session.set_state(state if self._has_relief_kernels else state.without_light())

    def _paint_view(self, painter: QPainter, view: LoadedView, frames: Sequence[Frame]) -> Jobs:
        """Paint the frames. A terrain is a draft until the job that is returned has refined it."""
        size, ratio, marks = self.pixel_size, self.devicePixelRatioF(), tuple(self._marks())
        scenes = view.scenes(frames, size, ratio, marks, self._live.specs)
        scenes = [replace(scene, grids=(), marks=()) for scene in scenes] if self._overlays_hidden else scenes
        self.projection = scenes[0].projection
        if len(scenes) > 1:  # straight onto the widget, which saves a copy of the whole picture
            painter.scale(1 / ratio, 1 / ratio)
            draw_panes(painter, scenes, size)
            painter.resetTransform()
            self._paint_cursors(painter, view, frames[0].viewport)
            return {}

        def paint(draft: bool = False) -> QImage:
            image = view_image(scenes, size, draft=draft)
            image.setDevicePixelRatio(ratio)
            return image

        refined: QImage | None = None
        jobs: Jobs = {}
        if self.projection and frames[0].done == 1:
            key = (
                view.specs[0].key,
                scenes[0].caption,
                view.state,
                marks,
                size,
                ratio,
                self._overlays_hidden,
            )
            refined, jobs = self._refiner.picture(key, paint)
            self.frame = frames[0] if refined else replace(frames[0], done=_UNREFINED)
        painter.drawImage(0, 0, refined or paint(draft=True))
        return jobs

    def _paint_cursors(self, painter: QPainter, view: LoadedView, viewport: Viewport) -> None:
        is_shared = view.state.kind is ViewKind.PANES
        if is_shared and self._cursor is not None and (pixel := self.map_pixel_at(self._cursor)):
            texts = pane_values(
                self._live.specs, self._session.document.tile_renderer.values, viewport, pixel
            )
            draw_pane_cursors(painter, view.layout(*self.pixel_size), pixel, texts, self.devicePixelRatioF())

    def _paint_notice(self) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(BACKGROUND))
            painter.setFont(font(16))
            painter.setPen(FAINT_INK)
            flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
            painter.drawText(self.rect().adjusted(60, 0, -60, 0), flags, self._notice.replace(". ", ".\n"))

    def _show_progress(self, done: float, doing: str) -> None:
        self._notice = doing
        if not self._session.is_open:
            self.update()

    def _repaint_soon(self) -> None:
        if not self._repaint.isActive() and self.frame and self.frame.done < 1:
            self._repaint.start()
