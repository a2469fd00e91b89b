"""The Tune tab: a layer, its figures, and the knobs that move them."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QComboBox, QToolButton, QWidget

from viewer.analysis.tuning.effects import knob_effects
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
    row,
    scrolled,
    small_button,
    tile_row,
)

_PAGES = ("Coverage", "Explain", "Targets", "Script", "Compare")
_ICONS = {
    "Coverage": "chart-pie",
    "Explain": "help-circle-outline",
    "Targets": "bullseye-arrow",
    "Script": "code-tags",
    "Compare": "compare",
    "Nearest": "map-marker-radius-outline",
    "Convert…": "swap-horizontal",
    "Fit": "auto-fix",
    "Save": "content-save-outline",
}
_ROOM_FOR_KNOBS, _LEAST_ESTIMATES = 290, 56  # pixels


class TuneTab(QWidget):
    """The page with the knobs."""

    def __init__(self, shell: Shell, controller: TuningController, actions: Mapping[str, QAction]) -> None:
        """Build the tab, whose buttons trigger the `actions` of the same titles."""
        super().__init__()
        self._session, self._controller, self._actions = shell.session, controller, actions
        self._idle_finder, self._ranker = shell.runner(watched=False), shell.runner(watched=False)
        self.subject = combo_box("The layer to tune")
        self.subject.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.subject.activated.connect(self._choose)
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
        shell.watch_while_shown(self, self._effects_subject, self._rank_knobs)
        shell.watch_while_shown(self, lambda: session.world, self._seek_conversion, rest_ms=300)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_estimates()

    def _fit_estimates(self) -> None:
        """Give the estimates their full height, unless that would leave too little for the knobs."""
        room = max(self.height() - _ROOM_FOR_KNOBS, _LEAST_ESTIMATES)
        self._estimates.setFixedHeight(
            min(max(self.figures.heightForWidth(self._estimates.width()), 0), room)
        )

    def _lay_out(self) -> None:
        caution = plain_label("Biome weights do nothing.", "caution")
        self.notice.setLayout(row(caution, None, self._button("Convert…")))
        first = row(self.subject, self._button("Nearest"), grow=self.subject)
        pages = tile_row(*map(self._button, _PAGES))
        self._estimates = scrolled(self.figures)
        self.figures.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.figures.shown.connect(self._fit_estimates)
        reset = action_button(self._controller.reset, "mdi6.restore", "Reset")
        last = row(reset, None, self._button("Fit"), self._button("Save"))
        parts = (first, self._estimates, pages, self.notice, self.knobs.search, self.knobs, last)
        self.setLayout(column(*parts, margin=8, grow=self.knobs))

    def _button(self, title: str) -> QToolButton:
        action = self._actions[title]
        return small_button(title, action.toolTip(), action.trigger, f"mdi6.{_ICONS[title]}")

    def _choose(self) -> None:
        self._controller.choose(name := self.subject.currentData())
        self._session.show_layer(name)

    def _list_subjects(self) -> None:
        self.subject.clear()
        for layer in filter(is_subject, self._session.world.layers.values()):
            self.subject.addItem(layer.label, layer.name)
        self.subject.setCurrentIndex(self.subject.findData(self._controller.subject))

    def _effects_subject(self) -> object:
        knob_set = self._controller.knob_set
        return knob_set and (knob_set.anchor, self._controller.subject, self._session.state.y)

    def _rank_knobs(self) -> None:
        knob_set, subject, y = self._controller.knob_set, self._controller.subject, self._session.state.y
        if knob_set and subject in knob_set.anchor.layers:
            world = knob_set.anchor
            self._ranker.start(
                lambda progress: knob_effects(world, world.knobs().values(), subject, y, progress),
                self.knobs.rank,
            )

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
