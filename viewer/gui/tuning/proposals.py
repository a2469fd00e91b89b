"""Edits that the program works out and the artist may accept: a fit, and the conversion of weights."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QMenu

from viewer.analysis.coverage import QUICK, comparison_table, measure_coverage
from viewer.analysis.targets import parse_targets, starter_text
from viewer.analysis.targets_file import FILE_NAME
from viewer.analysis.tuning import LOCKS, Tuning, tune
from viewer.core.editing import EditableWorld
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


class Proposals:
    def __init__(self, shell: Shell, bench: Bench, freed: QMenu) -> None:
        """`freed` is filled with the kinds of knob that the fit leaves alone unless they are ticked."""
        self._shell, self._session, self._bench, self._freed = shell, shell.session, bench, freed
        self._worker = shell.runner()
        for lock in LOCKS:
            freed.addAction(lock).setCheckable(True)

    def convert(self) -> None:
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
                self._shell,
                "Make the weights act",
                conversion.explanation,
                ["Preview on the map"],
                tables,
                changes,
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
        text = f"There is no {FILE_NAME}, so suggested targets were used, and come with it. " * bool(
            suggested
        ) + str(tuning)
        parts = [tables, changes_box(world.texts, tuning.texts)] if tuning.changes else [tables]
        if ask(self._shell, "Fit", text, ["Apply"] * bool(tuning.changes), *parts):
            self._apply(world, {**tuning.texts, **suggested})
