"""The loupe: the blocks under the cursor at block scale, with the finest grid, at any zoom."""

import math
from dataclasses import replace

from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from viewer.core.formatting import short_block_text
from viewer.gui.shell import Shell
from viewer.render.border_sheet import block_scale
from viewer.render.camera import Camera, Viewport
from viewer.render.frames import Frame, LiveFrames
from viewer.render.qt.cards import INK, draw_tag, fitted, tag_box
from viewer.render.qt.fonts import font
from viewer.render.qt.map import scene_image
from viewer.render.scene import build_scene
from viewer.render.spec import RenderSpec

_SIDE, _GAP, _ROUNDING = 260, 24, 10  # logical pixels
_PIXELS_A_CELL = 5


class Loupe(QWidget):
    """A small map beside the cursor. It is shown while its key is held, or while it is pinned."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell.canvas)
        self._shell, self._session = shell, shell.session
        self._frames = LiveFrames(self._session.document.tile_renderer)
        self.frame: Frame | None = None
        self._position: QPointF | None = None
        self._is_held = False
        self.setFixedSize(_SIDE, _SIDE)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()
        tip = "Magnify the blocks under the cursor. Holding Z does the same"
        self.pin = shell.add_action("Grids", "Loupe", "Alt+Z", tip, self._place)
        self.pin.setCheckable(True)
        shell.add_button(self.pin, "Loupe", "mdi6.magnify-plus-outline", "measure")
        shell.menus["Grids"].addAction("Loupe while held\tZ").setEnabled(False)
        shell.canvas.installEventFilter(self)
        self._session.changed.connect(self._place)
        self._session.workers.tile_done.connect(self._refine)

    def hold(self, is_held: bool) -> None:
        self._is_held = is_held
        self._place()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent) and event.type() == QEvent.Type.MouseMove:
            self._position = event.position()
            self._place()
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        session, ratio = self._session, self.devicePixelRatioF()
        if not (block := self._shell.canvas.block_at(self._subject)):
            return
        world, state = session.world, session.state
        if panes := session.view.panes:
            own = session.view.pane_spec(pane := panes[self._shell.canvas.pane_at(self._subject)])
            world, state = own.world, pane.state
        scale = block_scale(world, state, _PIXELS_A_CELL * ratio)
        finest = tuple(level.name for level in state.levels(world)[:1])
        state = replace(
            state, camera=Camera(scale=scale).at(*block), grids=(*finest, *state.grids), light=None
        )
        spec, side = RenderSpec(world, state), math.ceil(_SIDE * ratio)
        workers = session.workers
        self.frame, jobs = self._frames.frame(
            spec, Viewport(state.camera, side, side), workers.scheduler.failed, is_small=True
        )
        workers.request_tiles(self, jobs)
        scene = build_scene(world, spec, state, self.frame, ratio)
        grids = tuple(replace(grid, labels=()) for grid in scene.grids)
        image = scene_image(replace(scene, grids=grids, notice=""), captioned=False)
        image.setDevicePixelRatio(ratio)
        box, outline = QRectF(self.rect()).adjusted(1, 1, -1, -1), QPainterPath()
        outline.addRoundedRect(box, _ROUNDING, _ROUNDING)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setClipPath(outline)
            painter.drawImage(0, 0, image)
            painter.setClipping(False)
            cell = max(1 / float(scale) / ratio, 3)
            for color, width in ((QColor(0, 0, 0, 200), 3), (INK, 1.2)):
                painter.setPen(QPen(color, width))
                painter.drawPath(outline)
                painter.drawRect(QRectF(_SIDE / 2 - 1, _SIDE / 2 - 1, cell + 2, cell + 2))
            painter.setFont(font())
            text = fitted(f"x {short_block_text(block[0])}   z {short_block_text(block[1])}", _SIDE - 26)
            draw_tag(painter, tag_box(8, _SIDE - 27, text), text, INK)

    @property
    def _subject(self) -> QPointF:
        return self._position or QRectF(self._shell.canvas.rect()).center()

    def _place(self) -> None:
        """Put it beside the cursor, on the side that has room."""
        canvas = self._shell.canvas
        is_wanted = self._session.is_open and (self._is_held or self.pin.isChecked())
        if not (is_wanted and canvas.block_at(self._subject)):
            if not self.isHidden():
                self._session.workers.request_tiles(self, {})
                self.hide()
            return
        x, y = (
            int(along + _GAP if along + _GAP + _SIDE <= room else max(along - _GAP - _SIDE, 0))
            for along, room in ((self._subject.x(), canvas.width()), (self._subject.y(), canvas.height()))
        )
        self.move(QPoint(x, y))
        self.show()
        self.raise_()
        self.update()

    def _refine(self) -> None:
        if self.isVisible() and self.frame and self.frame.done < 1:
            self.update()
