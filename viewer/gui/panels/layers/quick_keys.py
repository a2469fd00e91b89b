"""The layers on the number keys."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QInputDialog

from viewer.core.layer import Role
from viewer.gui.shell import Shell
from viewer.render.style import Mode


class QuickKeys:
    """The menu entries for the keys 1 to 8, each of which stands for one layer."""

    def __init__(self, shell: Shell) -> None:
        self._shell, self._session = shell, shell.session
        for key, role in enumerate(Role, 1):
            toggle, shows = partial(self._toggle, role), partial(self._shows, role)
            shell.add_action(
                "Layers", role.capitalize(), str(key), f"Show or hide {role}", toggle, checked=shows
            )

    def bind(self, role: Role, name: str) -> None:
        """Make a key stand for another layer, and show that in place of the old one."""
        session, state = self._session, self._session.state
        state = state.without_layer(self._layer_of(role))
        state = replace(state, bindings=tuple((dict(state.bindings) | {role: name}).items()))
        session.set_state(state.with_layer(session.world, session.document.loaded.ranges, name, Mode.COLOR))

    def _layer_of(self, role: Role) -> str:
        return self._session.state.roles(self._session.world).get(role, "")

    def _shows(self, role: Role) -> bool:
        return self._session.state.shows(self._layer_of(role))

    def _toggle(self, role: Role) -> None:
        if name := self._layer_of(role):
            self._session.toggle_layer(name)
        elif names := list(self._session.world.layers):
            question = f"No layer has a usual name for {role}. Which one should this key show?"
            name, chosen = QInputDialog.getItem(
                self._shell, role.capitalize(), question, names, editable=False
            )
            if chosen:
                self.bind(role, name)
