"""Edits that the program works out and the artist may accept: a fit, and the conversion of weights."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QMenu, QTabWidget, QWidget

from viewer.analysis.coverage import QUICK
from viewer.analysis.targets import Target, evaluate_targets, parse_targets, starter_text
from viewer.analysis.targets.reading import FILE_NAME
from viewer.analysis.tuning import LOCKS, TuningResult, tune
from viewer.analysis.tuning.weights import biome_shares, fit_weights, shares_table
from viewer.app.line_endings import shown_text
from viewer.core.editing import Conversion, EditableWorld, KnobKind
from viewer.core.layer import Role
from viewer.core.problems import InputError
from viewer.core.progress import Progress, part
from viewer.core.table import Table
from viewer.core.world import World
from viewer.gui.keys import hint
from viewer.gui.panels.tuning.controller import TuningController
from viewer.gui.panels.tuning.saving import ask, changes_box
from viewer.gui.shell import Shell
from viewer.gui.tables import TablesView

CONVERT, FILE_WEIGHTS, LEVEL = "Keep the shares", "Use the file's weights", "Set them all to 1"
_OUTCOMES = {
    CONVERT: "converts with new weights, fitted to the map as it is now.",
    FILE_WEIGHTS: "converts and leaves the weights as they are.",
    LEVEL: "does not convert. The map stays exactly as it is, and the warning ends.",
}
_TABLE_HEIGHT = 240  # pixels, for about nine biomes
_FIT_HEIGHT = 340  # pixels, for six targets and as many knobs


class _Offer(NamedTuple):
    """What the dialog about ignored weights shows."""

    text: str
    edits: Mapping[str, Mapping[str, str]]
    """The edited files for each answer. The default comes first."""
    shares: Table | None = None


class Proposals:
    """Works out a fit or a conversion, and asks before it applies one."""

    def __init__(
        self, shell: Shell, controller: TuningController, freed: QMenu, show_weights: Callable[[], None]
    ) -> None:
        """`freed` is filled with the kinds of knob that the fit leaves alone unless they are ticked."""
        self._shell, self._session, self._controller, self._freed = shell, shell.session, controller, freed
        self._worker, self._show_weights = shell.runner(), show_weights
        for lock in LOCKS:
            freed.addAction(lock).setCheckable(True)

    def convert(self) -> None:
        self._controller.flushing.emit()
        world, targets = self._session.world, self._controller.targets
        if isinstance(world, EditableWorld) and (conversion := world.weight_conversion()):
            self._worker.start(
                partial(_weights_offer, world, conversion, targets), partial(self._offer_conversion, world)
            )
        else:
            self._shell.say("This world has no ignored weights.")

    def _offer_conversion(self, world: EditableWorld, offer: _Offer) -> None:
        changes = QTabWidget()
        for choice, texts in offer.edits.items():
            changes.addTab(changes_box(world.texts, texts), f"Edit for “{choice}”")
        parts: list[QWidget] = [changes]
        if offer.shares:
            parts.insert(0, tables := TablesView())
            tables.show_tables([offer.shares])
            tables.setMinimumHeight(min(_TABLE_HEIGHT, self._shell.height() // 5))
        answer = ask(self._shell, "Make the weights act", offer.text, list(offer.edits), *parts)
        if answer and self._apply(world, offer.edits[answer]):
            if answer != LEVEL:
                session, biomes = self._session, world.roles[Role.BIOMES]
                session.adopt(
                    session.state.with_layer(world, {}, biomes)
                )  # so that one undo takes the edit back
                self._show_weights()
            self._shell.say(
                hint("Nothing is saved yet. X compares it with the saved files, and Ctrl+Z takes it back.")
            )

    def _apply(self, made_for: EditableWorld, texts: Mapping[str, str]) -> bool:
        """Make an edit and return True, unless it would replace typing that the map does not show."""
        typed = self._session.document.edits
        clashes = [
            file for file in texts if file in typed and typed[file] != made_for.texts.get(file, typed[file])
        ]
        if made_for is not self._session.world:
            self._shell.show_error(InputError("the world has changed meanwhile, so try again"))
        elif clashes:
            self._shell.show_error(
                InputError("has an edit that the map does not show, so mend or undo that first", clashes[0])
            )
        else:
            self._controller.change(texts)
            return True
        return False

    def fit(self, chosen: Sequence[str]) -> None:
        self._controller.flushing.emit()
        world, text, subject = self._session.world, self._controller.targets_text, self._controller.subject
        free = [action.text() for action in self._freed.actions() if action.isChecked()]

        def fit(progress: Progress) -> tuple[TuningResult, dict[str, str]]:
            suggested = {} if text else {FILE_NAME: starter_text(world, subject)}
            targets = parse_targets(shown_text(text) or suggested[FILE_NAME], world)
            return tune(world, targets, chosen or None, free, progress=progress), suggested

        self._worker.start(fit, lambda found: self._propose(world, *found))

    def _propose(self, world: World, tuning: TuningResult, suggested: Mapping[str, str]) -> None:
        assert isinstance(world, EditableWorld)
        tables = TablesView()
        tables.show_tables(reversed(tuning.tables()))
        tables.setMinimumHeight(min(_FIT_HEIGHT, self._shell.height() * 2 // 5))
        text = str(tuning)
        if suggested:
            text = (
                f"There is no {FILE_NAME}, so suggested targets were used. They will be saved with your "
                f"changes. {text}"
            )
        parts = [tables, changes_box(world.texts, tuning.texts)] if tuning.changes else [tables]
        if ask(self._shell, "Fit", text, ["Apply"] * bool(tuning.changes), *parts):
            self._apply(world, {**tuning.texts, **suggested})


def _weights_offer(
    world: EditableWorld, conversion: Conversion, targets: Sequence[Target], progress: Progress
) -> _Offer:
    """Work out each way to deal with ignored weights, and what it does to the map. This is slow."""
    ones = {knob.id: 1.0 for knob in world.knobs().values() if knob.kind is KnobKind.WEIGHT}
    levelled = {LEVEL: world.turned(ones)}
    if not conversion.possible:
        return _Offer(f"{conversion.explanation}\n\n“{LEVEL}” {_OUTCOMES[LEVEL]}", levelled)
    weights = {
        CONVERT: fit_weights(world, conversion, part(progress, 0, 0.7)),
        FILE_WEIGHTS: conversion.weights,
    }
    edits = {choice: conversion.with_weights(each) for choice, each in weights.items()}
    worlds = {choice: world.edited(texts) for choice, texts in edits.items()}
    shares = biome_shares(world, worlds, part(progress, 0.7, 0.9))
    lines, missed = [conversion.explanation, ""], _missed(world, targets)
    for choice, converted in worlds.items():
        progress(0.9, "Checking the targets")
        lost = "; ".join(name for name in _missed(converted, targets) if name not in missed)
        remarks = [shares.worst_loss(choice), f"These targets will be missed: {lost}." * bool(lost)]
        lines.append(" ".join([f"“{choice}” {_OUTCOMES[choice]}", *filter(None, remarks)]))
    lines.append(f"“{LEVEL}” {_OUTCOMES[LEVEL]}")
    return _Offer("\n".join(lines), edits | levelled, shares_table(shares, weights))


def _missed(world: World, targets: Sequence[Target]) -> list[str]:
    return [each.target.name for each in evaluate_targets(world, targets, QUICK).missed] if targets else []
