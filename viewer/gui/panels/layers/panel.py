"""The left panel: the layer list, the selected layer's settings and the minimap."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QAction, QGuiApplication, QResizeEvent
from PySide6.QtWidgets import QMenu, QWidget

from viewer.core.layer import Role
from viewer.gui.panels.layers.height_slider import HeightSlider
from viewer.gui.panels.layers.layer_list import LayerList
from viewer.gui.panels.layers.quick_keys import QuickKeys
from viewer.gui.panels.layers.rows import LayerRow
from viewer.gui.panels.layers.stack import LayerStack
from viewer.gui.panels.layers.style_editor import StyleEditor
from viewer.gui.section import FoldingSection
from viewer.gui.shell import Shell
from viewer.gui.views.minimap import Minimap
from viewer.gui.widgets import action_button, column, flat_button, set_icon, set_role
from viewer.render.style import Mode, modes_for

_MODE_KEYS = {Mode.SHADE: "Shift+S", Mode.CONTOURS: "Shift+C", Mode.GRADIENT: "D", Mode.CURVATURE: "U"}
_ROOM_FOR_BOTH, _ROOM_FOR_ONE = (
    620,
    440,
)  # the heights from which two sections, or one, leave room for the list


class LayerPanel(QWidget):
    """The left panel, and the commands that act on its selected layer."""

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell, self._session = shell, shell.session
        self.keys, self.stack = QuickKeys(shell), LayerStack(shell)
        self.list, self.editor = LayerList(shell, self.stack), StyleEditor(shell)
        self.y_slider, self.minimap = HeightSlider(shell), Minimap(shell)
        self._add_actions()
        self._more = flat_button("mdi6.dots-horizontal", "Shading, contours, order and more", self._drop_menu)
        set_role(solo := action_button(self._solo), "flat")
        self.settings = FoldingSection("", self.editor, solo, self._more)
        self.overview = FoldingSection("Overview", self.minimap)
        self._unfolded = 2
        parts = (self.list.search, self.list, self.y_slider, self.settings, self.overview)
        self.setLayout(column(*parts, margin=6, grow=self.list))
        self.dock = shell.add_panel("Layers", self, Qt.DockWidgetArea.LeftDockWidgetArea, "F2")
        self.editor.edited.connect(self.stack.put)
        self.editor.fit.clicked.connect(self._fit.trigger)
        self.list.selection_changed.connect(self._show_selected)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.list.customContextMenuRequested.connect(self._offer_menu)
        self.settings.unfolded.connect(partial(self._make_room, self.overview))
        self.overview.unfolded.connect(partial(self._make_room, self.settings))
        self._show_selected()

    def sizeHint(self) -> QSize:
        return QSize(236 if self._shell.is_narrow else 268, 600)

    def minimumSizeHint(self) -> QSize:
        return QSize(220, 150)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Fold the sections that leave too little of the list, and unfold them when there is room again."""
        fitting = (self.height() >= _ROOM_FOR_ONE) + (self.height() >= _ROOM_FOR_BOTH)
        if fitting != self._unfolded:
            self._unfolded = fitting
            self.settings.set_folded(fitting < 1)
            self.overview.set_folded(fitting < 2)

    def menu(self) -> QMenu:
        """Return the selected layer's context menu."""
        menu, row = QMenu(self), self.list.selected
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for group in ([self._toggle, self._solo, self._fit], list(self._modes.values()), self._order):
            menu.addActions(group)
            menu.addSeparator()
        if row and row.layer in self._session.world.layers:
            keys = menu.addMenu("Put on a number key")
            for key, role in enumerate(Role, 1):
                keys.addAction(f"{key}  {role.capitalize()}", partial(self.keys.bind, role, row.layer))
            menu.addAction("Copy its name", partial(QGuiApplication.clipboard().setText, row.layer))
            menu.addAction("Copy its value", partial(self._copy_value, row.layer))
        return menu

    def _add_actions(self) -> None:
        shell, stack, menu = self._shell, self.stack, self._shell.menus["Layers"]
        menu.addSeparator()
        tip = "Search all layers by name"
        set_icon(
            shell.add_action("Layers", "Search layers", ("Ctrl+F", "/", "A"), tip, self._search),
            "mdi6.magnify",
        )
        menu.addSeparator()
        self._toggle = self._add("Show or hide", "", "Show or hide the selected layer", stack.toggle, "eye")
        tip = "Show the selected layer alone, or the others again"
        self._solo = self._add("Solo", "Q", tip, stack.solo, "circle-double", checkable=True)
        tip = "Spread the selected layer's colours over the values in view"
        self._fit = self._add("Fit range to view", "F", tip, stack.fit_range, "arrow-expand-horizontal")
        menu.addSeparator()
        self._modes = {}
        for mode, key in _MODE_KEYS.items():
            tip, toggle = f"Show or hide the {mode} of the selected layer", partial(self._toggle_mode, mode)
            self._modes[mode] = self._add(mode.capitalize(), key, tip, toggle, "", checkable=True)
        menu.addSeparator()
        self._order = [
            self._add(
                "Raise", "]", "Draw the selected layer over the next", partial(stack.move, up=1), "arrow-up"
            ),
            self._add(
                "Lower",
                "[",
                "Draw the selected layer under the next",
                partial(stack.move, up=-1),
                "arrow-down",
            ),
            self._add(
                "Take off the map", "Del", "Take the selected layer off the map", stack.remove, "close"
            ),
        ]

    def _add(
        self,
        text: str,
        key: str,
        tip: str,
        act: Callable[[LayerRow], object],
        picture: str,
        checkable: bool = False,
    ) -> QAction:
        action = self._shell.add_action(
            "Layers", text, key, tip, lambda: (row := self.list.selected) and act(row)
        )
        action.setCheckable(checkable)
        action.triggered.connect(self._show_selected)
        set_icon(action, picture and f"mdi6.{picture}")
        return action

    def _toggle_mode(self, mode: Mode, row: LayerRow) -> None:
        self.stack.toggle_mode(row.layer, mode)

    def _show_selected(self) -> None:
        row = self.list.selected or LayerRow("No layer is selected")
        layer = self._session.world.layers.get(row.layer)
        self.settings.title.setText(row.title)
        self.editor.show_style(row.style if layer else None, layer)
        for control in (self._toggle, self._solo, self._more):
            control.setEnabled(bool(row.layer))
        self._solo.setChecked(self.stack.is_solo(row))
        self._fit.setEnabled(self.stack.can_fit(row))
        for action in self._order:
            action.setEnabled(row.style is not None)
        for mode, action in self._modes.items():
            action.setEnabled(layer is not None and mode in modes_for(layer))
            action.setChecked(bool((style := self.stack.entry(row.layer, mode)) and style.visible))

    def _offer_menu(self, place: QPoint) -> None:
        if (row := self.list.row_at(place)) and row.layer:
            self.list.select(row)
            self.menu().popup(self.list.viewport().mapToGlobal(place))

    def _drop_menu(self) -> None:
        self.menu().popup(self._more.mapToGlobal(self._more.rect().bottomLeft()))

    def _copy_value(self, name: str) -> None:
        world, block, y = self._session.world, self._shell.pointer.subject, self._session.state.y
        copy = QGuiApplication.clipboard().setText
        self._shell.run_once(lambda _: world.probe(*block, y, [name])[name], lambda value: copy(str(value)))

    def _make_room(self, other: FoldingSection) -> None:
        if self.height() < _ROOM_FOR_BOTH:
            other.set_folded(True)

    def _search(self) -> None:
        self.dock.show()
        self.list.search.setFocus()
        self.list.search.selectAll()
