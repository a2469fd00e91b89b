"""The map widget. It draws one image of device pixels 1:1, so no scaling can open a hairline."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from PySide6.QtCore import QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from viewer.gui.session import Session
from viewer.gui.tasks import delayed_call
from viewer.gui.views.map_filling import MapFilling
from viewer.render.camera import Viewport
from viewer.render.frames import GREY_AFTER, Frame, LiveFrames
from viewer.render.loaded_view import LoadedView
from viewer.render.marks import Mark, Shape
from viewer.render.qt.cards import FAINT_INK
from viewer.render.qt.fonts import font
from viewer.render.qt.map import scene_image
from viewer.render.recipe import RenderRequest
from viewer.render.scene import Scene
from viewer.render.spec import BACKGROUND

_TILE_REPAINT_MS = 30  # repainting for every tile would take a core from the workers


class MapCanvas(QWidget):
    """The widget that draws one view, and asks the workers for the tiles that it lacks."""

    painted = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.frame: Frame | None = None
        self._session = session
        self._notice = ""
        self._overlays_hidden = self._moved = False
        self._live = [LiveFrames(session.document.tile_renderer) for _ in ("now", "before")]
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
        for live in self._live:
            session.opened.connect(live.forget)
        session.workers.loader.progressed.connect(self._show_progress)
        session.workers.loader.idle.connect(
            lambda: self._show_progress(
                0, "Open a world with Ctrl+O, or drop one here. F5 tries the last one again."
            )
        )
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setMinimumSize(320, 200)

    @property
    def viewport(self) -> Viewport:
        ratio = self.devicePixelRatioF()
        return Viewport(
            self._session.state.camera, math.ceil(self.width() * ratio), math.ceil(self.height() * ratio)
        )

    def pixel_at(self, position: QPointF) -> tuple[int, int]:
        ratio = self.devicePixelRatioF()
        return math.floor(position.x() * ratio), math.floor(position.y() * ratio)

    def hide_overlays(self, hidden: bool) -> None:
        """Hide or show the grids and marks, as a held key does."""
        self._overlays_hidden = hidden
        self.update()

    def request(self) -> RenderRequest:
        """Return the view as it is now, with the marks of every panel among its notes."""
        session, viewport = self._session, self.viewport
        state = replace(session.state, notes=(*session.state.notes, *self._marks()))
        state = replace(state, grids=(), notes=()) if self._overlays_hidden else state
        view, ratio = replace(session.view, state=state), self.devicePixelRatioF()
        return RenderRequest(
            view, viewport.width, viewport.height, ratio, saved=session.document.loaded.saved
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._session.is_open:
            self._paint_notice()
            return
        self._repaint.stop()  # this frame has every tile that has arrived
        view, viewport = self._session.view, self.viewport
        moved = self.frame is not None and self.frame.viewport.camera != viewport.camera
        gliding, self._moved = moved and self._moved, moved
        drawn = [
            live.frame(spec, viewport, self._workers.scheduler.failed)
            for live, spec in zip(self._live, reversed(view.specs), strict=False)
        ]
        frames = [frame for frame, _ in reversed(drawn)]
        self.frame = min(reversed(frames), key=lambda frame: frame.done)
        if any(frame.updating and not frame.failed for frame in frames):
            self._grey_out.start()
        image = scene_image(self._scene(view, frames))
        image.setDevicePixelRatio(self.devicePixelRatioF())
        with QPainter(self) as painter:
            painter.drawImage(0, 0, image)
        jobs = {key: job for _, wanted in drawn for key, job in wanted.items()}
        shown = (viewport, [spec.key for spec in view.specs])
        if not self.filling.goes_on(shown, self.frame, any(spec.chunk for spec in view.specs)):
            jobs = {}
        self._workers.request_tiles(self, jobs, spare_a_core=gliding)
        self.painted.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._session.map_size = (self.viewport.width, self.viewport.height)

    def _marks(self) -> list[Mark]:
        session = self._session
        marks = list(chain(*session.marks.values()))
        if session.pinned:
            marks.append(Mark(Shape.PIN, *session.pinned, *session.pinned))
        return marks

    def _scene(self, view: LoadedView, frames: Sequence[Frame]) -> Scene:
        scene = view.scene(frames, self.devicePixelRatioF(), self._marks())
        return replace(scene, grids=(), marks=()) if self._overlays_hidden else scene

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
