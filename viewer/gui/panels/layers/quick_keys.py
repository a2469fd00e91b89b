"""The layers on the number keys."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QGridLayout, QToolButton, QWidget

from viewer.core.layer import Role
from viewer.gui.panels.layers.chooser import choose_layer
from viewer.gui.shell import Shell
from viewer.gui.widgets import check_box, menu_text, plain_label, plain_tip, set_role, small_button

_NAME_WIDTH = 108


class QuickKeys(QWidget):
    """A row for each number key, with the layer that it stands for."""

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell, self._session = shell, shell.session
        self.boxes: dict[Role, QCheckBox] = {}
        self.names: dict[Role, QToolButton] = {}
        self._rows: dict[Role, tuple[QWidget, ...]] = {}
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(0)
        grid.setHorizontalSpacing(7)
        grid.setColumnStretch(1, 1)
        for number, role in enumerate(Role, 1):
            title, toggle = role.capitalize(), partial(self._toggle, role)
            shell.add_action(
                "Layers",
                title,
                str(number),
                f"Show or hide {role}",
                toggle,
                checked=partial(self._shows, role),
            )
            key = plain_label(str(number), "key")
            key.setAlignment(Qt.AlignmentFlag.AlignCenter)
            key.setFixedSize(17, 17)
            self.boxes[role] = check_box(title)
            self.boxes[role].clicked.connect(shell.guarded(toggle))
            self.names[role] = small_button("", "", partial(self._ask_layer, role))
            set_role(self.names[role], "link")
            grid.addWidget(key, number, 0)
            grid.addWidget(self.boxes[role], number, 1)
            grid.addWidget(self.names[role], number, 2, Qt.AlignmentFlag.AlignRight)
            self._rows[role] = key, self.boxes[role], self.names[role]
        session = self._session
        session.watch(lambda: (session.state.styles, self._roles(), self._is_stored()), self._refresh)

    def bind(self, role: Role, name: str) -> None:
        session = self._session
        shown = self._roles().get(role) if self._shows(role) else None
        session.update(bindings=tuple((dict(session.state.bindings) | {role: name}).items()))
        state = session.state.without_layer(shown) if shown else session.state
        session.set_state(state.with_layer(session.world, session.document.loaded.ranges, name))

    def _roles(self) -> dict[Role, str]:
        return self._session.state.roles(self._session.world)

    def _is_stored(self) -> bool:
        return all(layer.stored for layer in self._session.world.layers.values())

    def _shows(self, role: Role) -> bool:
        return self._session.state.shows(self._roles().get(role, ""))

    def _toggle(self, role: Role) -> None:
        if name := self._roles().get(role):
            self._session.toggle_layer(name)
        else:
            self._ask_layer(role)
            self._refresh()

    def _ask_layer(self, role: Role) -> None:
        if name := choose_layer(
            self, f"The layer for {role}", self._session.world, self._roles().get(role, "")
        ):
            self.bind(role, name)

    def _refresh(self) -> None:
        roles = self._roles()
        for role, button in self.names.items():
            name = roles.get(role, "")
            for widget in self._rows[role]:  # a raster's few layers are seldom a whole climate
                widget.setVisible(bool(name) or not self._is_stored())
            self.boxes[role].setChecked(self._shows(role))
            short = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideLeft, _NAME_WIDTH)
            button.setText(menu_text(short) or "choose…")
            found = f"This key stands for {name}." if name else "No layer has a usual name for this."
            button.setToolTip(plain_tip(f"{found} Click to choose another."))
