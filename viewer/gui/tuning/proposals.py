"""Edits that the program works out and the artist may accept: a fit, and the conversion of weights."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from PySide6.QtWidgets import QMenu

from viewer.analysis.coverage import QUICK, comparison_table, measure_coverage
from viewer.analysis.targets import Target, evaluate_targets, parse_targets, starter_text
from viewer.analysis.targets_file import FILE_NAME
from viewer.analysis.tuning import LOCKS, Tuning, tune
from viewer.core.editing import Conversion, EditableWorld, KnobKind
from viewer.core.layer import Role
from viewer.core.problems import InputError
from viewer.core.progress import Progress
from viewer.core.table import Table
from viewer.core.world import World
from viewer.gui.shell import Shell
from viewer.gui.tables import TablesView
from viewer.gui.tuning.bench import Bench
from viewer.gui.tuning.saving import ask, changes_box
from viewer.scene.typing_in import shown_text

CONVERT, LEVEL = "Preview on the map", "Set them all to 1"


class Proposals:
    def __init__(self, shell: Shell, bench: Bench, freed: QMenu, show_weights: Callable[[], None]) -> None:
        """`freed` is filled with the kinds of knob that the fit leaves alone unless they are ticked."""
        self._shell, self._session, self._bench, self._freed = shell, shell.session, bench, freed
        self._worker, self._show_weights = shell.runner(), show_weights
        for lock in LOCKS:
            freed.addAction(lock).setCheckable(True)

    def convert(self) -> None:
        world, targets = self._session.world, self._bench.targets
        if not (isinstance(world, EditableWorld) and (conversion := world.weight_conversion())):
            self._shell.say("This world has no ignored weights.")
            return

        def measure(progress: Progress) -> tuple[Table, list[str], dict[str, str]]:
            worlds, scope = (world, world.edited(conversion.texts)), replace(QUICK, patch_side=0)
            was, now = (measure_coverage(each, [world.roles[Role.BIOMES]], scope=scope) for each in worlds)
            before, after = (_missed(each, targets) for each in worlds)
            ones = {knob.id: 1.0 for knob in world.knobs().values() if knob.kind is KnobKind.WEIGHT}
            return (
                comparison_table(was, now),
                [name for name in after if name not in before],
                world.turned(ones),
            )

        self._worker.start(measure, lambda found: self._offer_conversion(world, conversion, *found))

    def _offer_conversion(
        self,
        world: EditableWorld,
        conversion: Conversion,
        shares: Table,
        lost: list[str],
        levelled: Mapping[str, str],
    ) -> None:
        tables, text = TablesView(), conversion.explanation
        tables.show_tables([shares])
        if lost:
            text += f"\n\nUntil you tune the weights, these targets will be missed: {'; '.join(lost)}."
        text += "\n\nTo keep the map as it is and only end the warning, set all weights to 1 instead."
        changes = changes_box(world.texts, conversion.texts)
        answer = ask(self._shell, "Make the weights act", text, [CONVERT, LEVEL], tables, changes)
        if answer == LEVEL:
            self._apply(world, levelled)
        elif answer == CONVERT:
            self._apply(world, conversion.texts)
            self._session.show_layer(world.roles[Role.BIOMES])
            self._show_weights()
        if answer:
            self._shell.say(
                "Nothing is saved yet. X compares it with the saved files, and Ctrl+Z takes it back."
            )

    def _apply(self, made_for: World, texts: Mapping[str, str]) -> None:
        if made_for is self._session.world:
            self._bench.change(texts)
        else:
            self._shell.complain(InputError("the world has changed meanwhile, so try again"))

    def fit(self, chosen: Sequence[str]) -> None:
        self._bench.flushing.emit()
        world, text, subject = self._session.world, self._bench.targets_text, self._bench.subject
        free = [action.text() for action in self._freed.actions() if action.isChecked()]

        def fit(progress: Progress) -> tuple[Tuning, dict[str, str]]:
            suggested = {} if text else {FILE_NAME: starter_text(world, subject)}
            targets = parse_targets(shown_text(text) or suggested[FILE_NAME], world)
            return tune(world, targets, chosen or None, free, progress=progress), suggested

        self._worker.start(fit, lambda found: self._propose(world, *found))

    def _propose(self, world: World, tuning: Tuning, suggested: Mapping[str, str]) -> None:
        assert isinstance(world, EditableWorld)
        tables = TablesView()
        tables.show_tables(reversed(tuning.tables()))
        text = str(tuning)
        if suggested:
            text = f"There is no {FILE_NAME}, so suggested targets were used, and come with it. {text}"
        parts = [tables, changes_box(world.texts, tuning.texts)] if tuning.changes else [tables]
        if ask(self._shell, "Fit", text, ["Apply"] * bool(tuning.changes), *parts):
            self._apply(world, {**tuning.texts, **suggested})


def _missed(world: World, targets: Sequence[Target]) -> list[str]:
    return [each.target.name for each in evaluate_targets(world, targets, QUICK).missed] if targets else []
