"""The one list of a world's layers."""

from collections.abc import Callable, Iterator, Mapping

from PySide6.QtCore import QEvent, QPoint, QSignalBlocker, QStringListModel, Qt, Signal
from PySide6.QtGui import QHelpEvent, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QListView, QToolTip

from viewer.core.layer import Role
from viewer.gui.keys import hint
from viewer.gui.panels.layers.row_painter import EYE_WIDTH, RowPainter, fold_left
from viewer.gui.panels.layers.rows import LayerRow, layer_rows
from viewer.gui.panels.layers.stack import LayerStack
from viewer.gui.panels.layers.thumbnails import Thumbnails
from viewer.gui.shell import Shell
from viewer.gui.tasks import delayed_call
from viewer.gui.widgets import line_edit, plain_tip
from viewer.render.style import Mode, Style

_VALUES_MS = 60  # values that change faster cannot be read, and drawing them would cost the map frames
_EYE_TIP = "Show or hide it. Alt+click shows it alone."


class LayerList(QListView):
    """Lists the layers with eyes, thumbnails and values. Its `search` box is for the owner to place."""

    selection_changed = Signal()

    def __init__(self, shell: Shell, stack: LayerStack) -> None:
        super().__init__()
        self._shell, self._session, self._stack = shell, shell.session, stack
        self.rows: list[LayerRow] = []
        self.values: Mapping[str, str] = {}
        """By layer, the text of its value at the cursor."""
        self._flipped: set[tuple[str, str]] = set()
        self._dragging = False
        self._held: tuple[list[LayerRow], tuple[Style, ...]] | None = None
        """The rows before a click on an eye, and the stack after it."""
        self._repaint = delayed_call(self, _VALUES_MS, self.viewport().update)
        self._lines = QStringListModel(self)
        self.thumbnails = Thumbnails(shell, self._rows_in_sight)
        self.search = line_edit("Search layers", "Enter shows the first one found (Ctrl+F)", "mdi6.magnify")
        self.search.setClearButtonEnabled(True)
        self.setModel(self._lines)
        self.setItemDelegate(
            RowPainter(self, lambda at: self.rows[at], self.thumbnails.image, self._value_of)
        )
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAutoScroll(False)
        self.setMinimumHeight(60)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.verticalScrollBar().valueChanged.connect(lambda: self.thumbnails.refresh.start())
        self.thumbnails.changed.connect(self.viewport().update)
        self.search.textChanged.connect(self._list)
        self.search.returnPressed.connect(shell.guarded(self._toggle_first_match))
        session = self._session
        session.watch(lambda: (session.world, session.state.styles, session.state.bindings), self._follow)
        session.opened.connect(self.search.clear)

    @property
    def selected(self) -> LayerRow | None:
        index = self.currentIndex()
        return self.rows[index.row()] if index.isValid() else None

    def select(self, row: LayerRow) -> None:
        identities = [each.identity for each in self.rows]
        if row.identity in identities:
            self.setCurrentIndex(self._lines.index(identities.index(row.identity)))
        self.selection_changed.emit()

    def row_at(self, place: QPoint) -> LayerRow | None:
        index = self.indexAt(place)
        return self.rows[index.row()] if index.isValid() else None

    def show_values(self, values: Mapping[str, str]) -> None:
        self.values = values
        if not self._repaint.isActive():
            self._repaint.start()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        place, self._dragging = event.position().toPoint(), False
        if not (row := self.row_at(place)) or event.button() != Qt.MouseButton.LeftButton:
            return
        if not row.layer or (
            row.unfolded is not None and place.x() > fold_left(row, self.viewport().width())
        ):
            self._flipped ^= {row.identity}
            self._release()
        elif place.x() < EYE_WIDTH:
            alone = event.modifiers() & Qt.KeyboardModifier.AltModifier
            self._shell.guarded(
                lambda: self._switch(self._stack.solo if alone else self._stack.toggle, row)
            )()
        else:
            self.select(row)
            self._dragging = row.style is not None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        row = self.row_at(event.position().toPoint())
        if row and row.layer and EYE_WIDTH <= event.position().x() <= fold_left(row, self.viewport().width()):
            self._shell.guarded(lambda: self._switch(self._stack.toggle, row))()
        else:
            self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        dragged, under = self.selected, self.row_at(event.position().toPoint())
        if self._dragging and dragged and under and under.style and under != dragged:
            self._stack.move_to(dragged, under, gesture=self)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._dragging = False
        self._session.document.history.end_gesture()

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        if self._held:
            self._release()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.thumbnails.refresh.start()

    def viewportEvent(self, event: QEvent) -> bool:
        if not (isinstance(event, QHelpEvent) and (row := self.row_at(event.pos()))):
            return super().viewportEvent(event)
        tip = hint(_EYE_TIP) if event.x() < EYE_WIDTH and row.layer else self._tip(row)
        QToolTip.showText(event.globalPos(), plain_tip(tip), self)
        return True

    def _switch(self, act: Callable[[LayerRow], None], row: LayerRow) -> None:
        """Show or hide a layer. Its row stays under the pointer, so that a second click undoes the first."""
        rows = self.rows
        act(row)
        self._held = rows, self._session.state.styles
        self._follow()

    def _release(self) -> None:
        self._held = None
        self._list()

    def _in_held_order(self, rows: list[LayerRow]) -> list[LayerRow]:
        """Put rows where they were before a click on an eye, unless something else has changed since."""
        if not self._held:
            return rows
        held, styles = self._held
        now = {row.identity: row.style for row in rows if row.layer}
        if styles != self._session.state.styles or now.keys() != {row.identity for row in held if row.layer}:
            self._held = None
            return rows
        return [row._replace(style=now.get(row.identity)) for row in held]

    def _tip(self, row: LayerRow) -> str:
        if not (layer := self._session.world.layers.get(row.layer)):
            return ""
        source = f"{layer.file}:{layer.line}" if layer.line else layer.file
        key = f"Key {row.key}: {list(Role)[row.key - 1]}" if row.key else ""
        return "\n".join(dict.fromkeys(filter(None, (row.title, layer.name, source, key))))

    def _value_of(self, row: LayerRow) -> str:
        value = self.values.get(row.layer, "") if row.mode is Mode.COLOR else ""
        return " · ".join(filter(None, (row.remark, value)))

    def _rows_in_sight(self) -> Iterator[LayerRow]:
        sight = self.viewport().rect()
        for number, row in enumerate(self.rows if self.isVisible() else ()):
            if self.visualRect(self._lines.index(number)).intersects(sight):
                yield row

    def _follow(self) -> None:
        """List the rows again, and select what has just been switched on, which the artist will adjust."""
        before = {row.identity for row in self.rows if row.is_shown}
        self._list()
        new = [row for row in self.rows if row.is_shown and row.identity not in before]
        if new:
            self.select(min(new, key=lambda row: row.mode is not Mode.COLOR))

    def _list(self) -> None:
        selected, scrolled = self.selected, self.verticalScrollBar().value()
        rows = layer_rows(self._session.world, self._session.state, self.search.text(), self._flipped)
        self.rows = self._in_held_order(rows)
        if (titles := [row.title for row in self.rows]) != self._lines.stringList():
            with QSignalBlocker(self.verticalScrollBar()):
                self._lines.setStringList(titles)
                self.doItemsLayout()
            self.verticalScrollBar().setValue(scrolled)
        self.viewport().update()
        self.thumbnails.refresh.start()
        self.select(selected or LayerRow(""))

    def _toggle_first_match(self) -> None:
        if search := self.search.text().strip():
            for row in [row for row in self.rows if row.layer and row.matches(search)][:1]:
                self._stack.toggle(row)
