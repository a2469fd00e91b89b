"""The Tune tab: a layer, its figures, and the knobs that move them."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox, QMenu, QToolButton, QWidget

from viewer.analysis.coverage import QUICK, comparison_table, measure_coverage, nearest_patch, passing
from viewer.analysis.targets import FILE_NAME, parse_targets, starter_text
from viewer.analysis.tuning import LOCKS, Tuning, tune
from viewer.core.editing import Conversion, EditableWorld
from viewer.core.layer import Role
from viewer.core.problems import InputError
from viewer.core.progress import Progress
from viewer.core.table import Table
from viewer.core.world import World
from viewer.gui.shell import Shell
from viewer.gui.tables import TablesView
from viewer.gui.tuning.bench import Bench, is_subject
from viewer.gui.tuning.figures import LiveFigures
from viewer.gui.tuning.knob_list import KnobList
from viewer.gui.tuning.saving import Saving, ask, changes_box
from viewer.gui.tuning.targets_panel import TargetsPanel
from viewer.gui.widgets import column, combo_box, plain_label, push_button, row, set_role, small_button
from viewer.scene.typing_in import shown_text


class TuneTab(QWidget):
    def __init__(self, shell: Shell, bench: Bench, targets: TargetsPanel, saving: Saving) -> None:
        super().__init__()
        self._shell, self._session, self._bench, self._targets = shell, shell.session, bench, targets
        self._worker, self._idle_finder = shell.runner(), shell.runner(watched=False)
        session = self._session
        self.subject = combo_box("The layer to tune")
        self.subject.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.subject.textActivated.connect(self._choose)
        self.figures, self.knobs = LiveFigures(shell, bench, targets), KnobList(shell)
        self.knobs.turned.connect(
            lambda name, value: shell.guarded(lambda: bench.turn({name: value}, gesture=name))()
        )
        self.knobs.released.connect(lambda: bench.history.end_gesture())
        self.notice = QWidget()
        tip = "Preview the change that makes ignored biome weights act"
        converting = shell.add_action("Edit", "Make the weights act…", "", tip, self._convert)
        convert = small_button("Convert…", tip, converting.trigger)
        self.notice.setLayout(row(plain_label("The weights do nothing.", "caution"), None, convert))

        tab = shell.add_tab("Tune", self, "Ctrl+3", "Knobs, with figures that follow them")
        nearest = shell.add_action(
            "Go", "Nearest patch", "M", "Go to where the tuned layer passes its cut-off", self._go_nearest
        )
        fit = shell.add_action(
            "Edit",
            "Fit knobs to the targets",
            "F9",
            "Fit the ticked knobs, or else all free ones, to the targets",
            self._fit,
        )
        shell.offer_when(lambda: bench.editable, self, tab, fit)
        self._freed = QMenu("Let the fit also turn", self)
        for lock in LOCKS:
            self._freed.addAction(lock).setCheckable(True)
        shell.menus["Edit"].addMenu(self._freed)
        steps = [_action_button(action) for action in bench.steps]
        last = row(
            *steps,
            None,
            push_button("Fit", fit.toolTip(), fit.trigger),
            push_button("Save", saving.action.toolTip(), saving.action.trigger),
        )
        self._links = row()
        self._links.setSpacing(0)
        first = row(self.subject, small_button("Nearest", nearest.toolTip(), nearest.trigger))
        first.setStretch(0, 1)
        self.setLayout(
            column(
                first, self.figures, self._links, self.notice, self.knobs.search, self.knobs, last, margin=8
            )
        )

        session.watch(lambda: (session.world.layers.keys(), bench.subject), self._list_subjects)
        session.watch(lambda: (bench.board and id(bench.board.knobs), bench.subject), self._list_knobs)
        session.watch(lambda: bench.board and bench.board.values, self._show_values)
        shell.watch_while_shown(self, lambda: session.world, bench.read_knobs)
        shell.watch_while_shown(self, lambda: session.world, self._seek_conversion, rest_ms=300)
        self.notice.hide()

    def link_to(self, title: str, action: QAction) -> None:
        link = small_button(title, action.toolTip(), action.trigger)
        set_role(link, "link")
        self._links.addWidget(link)

    def _choose(self, name: str) -> None:
        self._bench.choose(name)
        self._session.show_layer(name)

    def _list_subjects(self) -> None:
        self.subject.clear()
        self.subject.addItems(
            [name for name, layer in self._session.world.layers.items() if is_subject(layer)]
        )
        self.subject.setCurrentText(self._bench.subject)

    def _list_knobs(self) -> None:
        self.knobs.list_knobs(self._bench.board.knobs if self._bench.board else {}, self._bench.subject)

    def _show_values(self) -> None:
        self.knobs.show_values(self._bench.board.values if self._bench.board else {})

    def _seek_conversion(self) -> None:
        world = self._session.world
        self._idle_finder.start(
            lambda _: world.weight_conversion() if isinstance(world, EditableWorld) else None,
            self._offer_conversion,
        )

    def _offer_conversion(self, conversion: Conversion | None) -> None:
        self.notice.setVisible(conversion is not None)

    def _convert(self) -> None:
        world = self._session.world
        if not (isinstance(world, EditableWorld) and (conversion := world.weight_conversion())):
            self._shell.say("This world has no ignored weights.")
            return

        def measure(progress: Progress) -> Table:
            cover = partial(
                measure_coverage, layers=[world.roles[Role.BIOMES]], scope=replace(QUICK, patch_side=0)
            )
            return comparison_table(cover(world), cover(world.edited(conversion.texts)))

        def offer(shares: Table) -> None:
            tables, changes = TablesView(), changes_box(world.texts, conversion.texts)
            tables.show_tables([shares])
            if ask(
                self, "Make the weights act", conversion.explanation, ["Preview on the map"], tables, changes
            ):
                self._apply(world, conversion.texts)
                self._session.show_layer(world.roles[Role.BIOMES])
                self._shell.say(
                    "Nothing is saved yet. X compares it with the saved files, and Ctrl+Z takes it back."
                )

        self._worker.start(measure, offer)

    def _apply(self, made_for: World, texts: Mapping[str, str]) -> None:
        if made_for is self._session.world:
            self._bench.change(texts)
        else:
            self._shell.complain(InputError("the world has changed meanwhile, so try again"))

    def _go_nearest(self) -> None:
        world, state = self._session.world, self._session.state
        condition = passing(world.layer(self._bench.subject))[0]
        self._session.show_layer(self._bench.subject)
        self._worker.start(
            lambda progress: nearest_patch(world, condition, *state.camera.block, state.y, progress=progress),
            self._shell.go_to_patch,
        )

    def _fit(self) -> None:
        self._bench.flushing.emit()
        world, text, subject = self._session.world, self._bench.targets_text, self._bench.subject
        chosen = sorted(self.knobs.chosen) or None
        free = [action.text() for action in self._freed.actions() if action.isChecked()]

        def fit(progress: Progress) -> tuple[Tuning, dict[str, str]]:
            suggested = {} if text else {FILE_NAME: starter_text(world, subject)}
            targets = parse_targets(shown_text(text) or suggested[FILE_NAME], world)
            return tune(world, targets, chosen, free, progress=progress), suggested

        self._worker.start(fit, lambda found: self._propose(world, *found))

    def _propose(self, world: World, tuning: Tuning, suggested: Mapping[str, str]) -> None:
        assert isinstance(world, EditableWorld)
        tables = TablesView()
        tables.show_tables(reversed(tuning.tables()))
        text = f"There is no {FILE_NAME}, so suggested targets were used, and come with it. " * bool(
            suggested
        ) + str(tuning)
        parts = [tables, changes_box(world.texts, tuning.texts)] if tuning.changes else [tables]
        if ask(self, "Fit", text, ["Apply"] * bool(tuning.changes), *parts):
            self._apply(world, {**tuning.texts, **suggested})


def _action_button(action: QAction) -> QToolButton:
    button = small_button("", "")
    button.setDefaultAction(action)
    return button
