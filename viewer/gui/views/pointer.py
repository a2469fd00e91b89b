"""The mouse and the trackpad over the map."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

from PySide6.QtCore import QEvent, QObject, QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QNativeGestureEvent, QWheelEvent

from viewer.gui.session import Session
from viewer.gui.views.map_canvas import MapCanvas
from viewer.render.camera import ZOOMS, nearest_zoom, next_zoom
from viewer.render.view_kinds import TILTS, ViewKind, clamped

Block = tuple[int, int]
DragTool = Callable[[Block, Block, bool], object]
"""A tool is told where a drag began, where it is, and whether it has ended."""

NOTCH = 2**0.5  # the zoom of one click of the wheel
_CLICK_SLACK = 4
_HISTORY_BUTTONS = (Qt.MouseButton.BackButton, Qt.MouseButton.ForwardButton)
_DEGREES_A_PIXEL = 0.3  # of a drag that orbits


class Pointer(QObject):
    """Turns the mouse's events on a map into panning, orbiting, zooming, pinning and the drags of tools."""

    moved = Signal()
    tool_changed = Signal()

    def __init__(self, session: Session, canvas: MapCanvas) -> None:
        super().__init__(canvas)
        self.tool: DragTool | None = None
        """Takes the next drag, in place of panning."""
        self.shift_tool: DragTool | None = None
        self.control_drag: Callable[[QPointF], None] | None = None
        """Follows a drag that begins with Ctrl held."""
        self.grips: list[Callable[[float], Callable[[float], None] | None]] = []
        """Each is asked at a press, with the mouse's x, whether it wants to follow the drag."""
        self._gripped: Callable[[QPointF], None] | None = None
        self._button = Qt.MouseButton.NoButton
        self._last_block = (0, 0)
        self._session, self._canvas = session, canvas
        self._position: QPointF | None = None
        self._pressed: QPointF | None = None
        self._dragged = False
        self._drawing: tuple[DragTool, Block] | None = None
        self._wanted_scale = 1.0
        canvas.installEventFilter(self)
        self.use(None)

    @property
    def block(self) -> Block | None:
        """The block under the mouse."""
        return None if self._position is None else self._canvas.block_at(self._position)

    @property
    def subject(self) -> Block:
        """The block that panels speak of: the one under the mouse, or else the pin, or else the centre."""
        return self.block or self._session.pinned or self._session.state.camera.block

    def use(self, tool: DragTool | None) -> None:
        self.tool = tool
        self._canvas.setCursor(Qt.CursorShape.CrossCursor if tool else Qt.CursorShape.ArrowCursor)
        self.tool_changed.emit()

    def zoom(self, factor: float, around: QPointF | None = None) -> None:
        """Zoom, closer for a factor above 1. Small factors add up until they reach the next zoom level."""
        camera, viewport = self._session.state.camera, self._canvas.viewport
        if nearest_zoom(self._wanted_scale) != camera.scale:
            self._wanted_scale = float(camera.scale)
        self._wanted_scale = min(max(self._wanted_scale / factor, float(ZOOMS[0])), float(ZOOMS[-1]))
        scale: Fraction = nearest_zoom(self._wanted_scale)
        if scale == camera.scale and not 1 / NOTCH < factor < NOTCH:
            scale = next_zoom(scale, closer=factor > 1)
        middle = viewport.width // 2, viewport.height // 2
        pixel = None if around is None else self._canvas.map_pixel_at(around)
        column, row = pixel or middle
        self._session.update(camera=camera.zoomed(scale, column - middle[0], row - middle[1]))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if isinstance(event, QWheelEvent):
            self._scroll(event)
        elif isinstance(event, QNativeGestureEvent):
            if event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
                self.zoom(max(1 + event.value(), 0.1), event.position())
        elif isinstance(event, QMouseEvent):
            if kind == QEvent.Type.MouseMove:
                self._move(event.position())
            elif event.button() in _HISTORY_BUTTONS:
                if kind == QEvent.Type.MouseButtonRelease:
                    self._session.go(back=event.button() == Qt.MouseButton.BackButton)
            elif kind == QEvent.Type.MouseButtonPress:
                self._press(event)
            elif kind == QEvent.Type.MouseButtonRelease:
                self._release(event)
            elif kind == QEvent.Type.MouseButtonDblClick and event.button() == Qt.MouseButton.LeftButton:
                self.zoom(2, event.position())
        elif kind == QEvent.Type.Leave:
            self._position = None
            self._canvas.follow_cursor(None)
            self.moved.emit()
        return False

    def _block_at(self, position: QPointF) -> Block:
        """Return the block for a tool. A drag that leaves a terrain stays where it last met it."""
        self._last_block = self._canvas.block_at(position) or self._last_block
        return self._last_block

    def _grip_at(self, position: QPointF) -> Callable[[QPointF], None] | None:
        grips = self.grips if self._session.state.kind is ViewKind.MAP else ()
        follow = next(filter(None, (grip(position.x()) for grip in grips)), None)
        return (lambda to: follow(to.x())) if follow else None

    def _scroll(self, event: QWheelEvent) -> None:
        """Two fingers on a trackpad pan, and with Ctrl they zoom. A wheel zooms."""
        fingers = event.phase() != Qt.ScrollPhase.NoScrollPhase
        turn = event.angleDelta()
        if fingers and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._pan(QPointF(), QPointF(event.pixelDelta()))
        elif abs(turn.x()) > abs(turn.y()):
            self._pan(QPointF(), QPointF(turn.x() / 2, 0))
        elif turn.y():
            self.zoom(NOTCH ** (turn.y() / 120), event.position())

    def _pan(self, start: QPointF, end: QPointF) -> None:
        (from_x, from_y), (to_x, to_y) = self._canvas.pixel_at(start), self._canvas.pixel_at(end)
        right, down = from_x - to_x, from_y - to_y
        if projection := self._canvas.projection:
            right, down = map(round, projection.ground_shift(right, down))
        self._session.update(camera=self._session.state.camera.panned(right, down))

    def _orbit(self, by: QPointF) -> None:
        orbit, degrees = self._session.state.orbit, by * _DEGREES_A_PIXEL
        turn, tilt = round(orbit.turn + degrees.x(), 1) % 360, round(orbit.tilt + degrees.y(), 1)
        self._session.update(orbit=replace(orbit, turn=round(turn, 1), tilt=clamped(tilt, TILTS)))

    def _press(self, event: QMouseEvent) -> None:
        self._position = self._pressed = event.position()
        self._dragged, self._button = False, event.button()
        is_control = event.modifiers() & Qt.KeyboardModifier.ControlModifier
        self._gripped = self.control_drag if is_control else self._grip_at(event.position())
        tool = self.shift_tool if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else self.tool
        if tool and event.button() == Qt.MouseButton.LeftButton and self.block:
            self._drawing = tool, self._block_at(event.position())

    def _move(self, position: QPointF) -> None:
        previous, self._position = self._position, position
        if self._drawing:
            tool, start = self._drawing
            tool(start, self._block_at(position), False)
        elif self._pressed is not None and self._gripped:
            self._dragged = True
            self._gripped(position)
        elif self._pressed is None and not self.tool:
            self._canvas.setCursor(
                Qt.CursorShape.SplitHCursor if self._grip_at(position) else Qt.CursorShape.ArrowCursor
            )
        elif self._pressed is not None and previous is not None:
            self._dragged |= (position - self._pressed).manhattanLength() > _CLICK_SLACK
            if self._dragged:
                self._canvas.setCursor(Qt.CursorShape.ClosedHandCursor)
            if self._canvas.projection and self._button == Qt.MouseButton.LeftButton:
                self._orbit(position - previous if self._dragged else QPointF())
            else:
                self._pan(previous, position)
        self._canvas.follow_cursor(position)
        self.moved.emit()

    def _release(self, event: QMouseEvent) -> None:
        drawing, self._drawing = self._drawing, None
        clicked, self._pressed = self._pressed is not None and not self._dragged, None
        self.use(None if drawing else self.tool)
        if drawing:
            tool, start = drawing
            tool(start, self._block_at(event.position()), True)
        elif clicked and event.button() == Qt.MouseButton.LeftButton:
            self._session.pin(self._canvas.block_at(event.position()))
