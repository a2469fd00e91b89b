"""The Tune tab: a layer, its figures, and the knobs that move them."""

from collections.abc import Callable, Mapping

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox, QWidget

from viewer.core.editing import Conversion, EditableWorld
from viewer.gui.panels.tuning.controller import TuningController, is_subject
from viewer.gui.panels.tuning.figures import LiveFigures
from viewer.gui.panels.tuning.knob_list import KnobList
from viewer.gui.shell import Shell
from viewer.gui.widgets import (
    action_button,
    column,
    combo_box,
    plain_label,
    push_button,
    row,
    set_role,
    small_button,
)

_LINKS = ("Coverage", "Explain", "Targets", "Script", "Compare")


class TuneTab(QWidget):
    """The page with the knobs."""

    def __init__(self, shell: Shell, controller: TuningController, actions: Mapping[str, QAction]) -> None:
        """Build the tab, whose buttons trigger the `actions` of the same titles."""
        super().__init__()
        self._session, self._controller, self._actions = shell.session, controller, actions
        self._idle_finder = shell.runner(watched=False)
        self.subject = combo_box("The layer to tune")
        self.subject.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.subject.textActivated.connect(self._choose)
        self.figures, self.knobs = LiveFigures(shell, controller), KnobList(shell, controller.source_of)
        self.knobs.turned.connect(
            lambda name, value: shell.guarded(lambda: controller.turn({name: value}, gesture=name))()
        )
        self.knobs.released.connect(lambda: controller.history.end_gesture())
        self.knobs.released.connect(self._show_values)  # a slider whose turn was refused goes back
        self.notice = QWidget(visible=False)
        self._lay_out()
        session = self._session
        session.opened.connect(self.knobs.search.clear)
        session.watch(lambda: (session.world.layers.keys(), controller.subject), self._list_subjects)
        session.watch(
            lambda: (controller.knob_set and id(controller.knob_set.knobs), controller.subject),
            self._list_knobs,
        )
        session.watch(lambda: controller.knob_set and controller.knob_set.values, self._show_values)
        shell.watch_while_shown(self, lambda: session.world, controller.read_knobs)
        shell.watch_while_shown(self, lambda: session.world, self._seek_conversion, rest_ms=300)

    def _lay_out(self) -> None:
        caution = plain_label("Biome weights do nothing.", "caution")
        self.notice.setLayout(row(caution, None, self._button("Convert…")))
        first, links = row(self.subject, self._button("Nearest"), grow=self.subject), row()
        links.setSpacing(0)
        for link in map(self._button, _LINKS):
            set_role(link, "link")
            links.addWidget(link)
        fit, save = (self._button(title, push_button) for title in ("Fit", "Save"))
        last = row(action_button(self._controller.reset, "mdi6.restore", "Reset"), None, fit, save)
        self.setLayout(
            column(first, self.figures, links, self.notice, self.knobs.search, self.knobs, last, margin=8)
        )

    def _button(self, title: str, make: Callable[..., QWidget] = small_button) -> QWidget:
        return make(title, self._actions[title].toolTip(), self._actions[title].trigger)

    def _choose(self, name: str) -> None:
        self._controller.choose(name)
        self._session.show_layer(name)

    def _list_subjects(self) -> None:
        self.subject.clear()
        self.subject.addItems(
            [name for name, layer in self._session.world.layers.items() if is_subject(layer)]
        )
        self.subject.setCurrentText(self._controller.subject)

    def _list_knobs(self) -> None:
        knob_set = self._controller.knob_set
        self.knobs.list_knobs(knob_set.knobs if knob_set else {}, self._controller.subject)

    def _show_values(self) -> None:
        self.knobs.show_values(self._controller.knob_set.values if self._controller.knob_set else {})

    def _seek_conversion(self) -> None:
        world = self._session.world
        self._idle_finder.start(
            lambda _: world.weight_conversion() if isinstance(world, EditableWorld) else None,
            self._offer_conversion,
        )

    def _offer_conversion(self, conversion: Conversion | None) -> None:
        self.notice.setVisible(conversion is not None)
