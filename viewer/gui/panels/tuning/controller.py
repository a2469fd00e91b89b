"""What the tuning panels share: the layer being tuned, the edits and their history, and the knobs."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace

from PySide6.QtCore import QObject, Signal

from viewer.analysis.coverage import Condition, nearest_patch, passing
from viewer.analysis.targets import Target, parse_targets
from viewer.analysis.targets.reading import FILE_NAME
from viewer.app.history import Draft, History
from viewer.app.line_endings import shown_text
from viewer.core.editing import EditableWorld, Knob, differs_only_by_knobs, knob_changes
from viewer.core.layer import Kind, Layer, Role
from viewer.core.problems import InputError, Problem, Severity
from viewer.core.world import World
from viewer.gui.keys import hint
from viewer.gui.shell import Shell
from viewer.gui.undo import Undo
from viewer.render.style import Mode

_CONTEXT = 70  # characters on each side of a number, since a file may be one long line


@dataclass(frozen=True)
class KnobSet:
    """A world's knobs. They are turned from `anchor`, so that turning one back restores its spelling."""

    anchor: EditableWorld
    knobs: Mapping[str, Knob]
    """The knobs, with their saved values."""
    values: Mapping[str, float]
    """The present values of the knobs that have been turned."""
    texts: Mapping[str, str]
    """The files with the knobs at these values."""


def _read_knob_set(saved: World, world: World) -> KnobSet | None:
    if not (isinstance(saved, EditableWorld) and isinstance(world, EditableWorld)):
        return None
    anchor = saved if differs_only_by_knobs(saved, world) else world
    before = saved.knobs()
    knobs = {name: replace(knob, value=before.get(name, knob).value) for name, knob in anchor.knobs().items()}
    return KnobSet(anchor, knobs, knob_changes(saved, world), world.texts)


def is_subject(layer: Layer) -> bool:
    return layer.kind is not Kind.CATEGORY and not layer.on_demand and not layer.parent


class TuningController(QObject):
    """Holds the layer being tuned, the knobs and the targets, and turns changes into edits."""

    flushing = Signal()
    """Whoever holds typing that is not yet an edit must hand it in now."""
    settled = Signal()
    """The edits have been saved or discarded."""
    draft_changed = Signal(object)
    """The unsaved work is now this `Draft`, which may include typing that is not yet an edit."""

    def __init__(self, shell: Shell, undo: Undo) -> None:
        super().__init__(shell)
        self._shell, self._session = shell, shell.session
        self._reader = shell.runner(watched=False)
        self._turned: tuple[Mapping[str, str], World] | None = None
        self._shown: list[str] = []
        self._searcher = shell.runner()
        self._targets_of: object = None
        self._targets: tuple[Target, ...] = ()
        self._targets_fault = ""
        self.subject = ""
        self.knob_set: KnobSet | None = None
        session = self._session
        session.opened.connect(self._begin)
        shell.escaped.connect(lambda: self.outline(None))
        session.watch(lambda: session.spec.styles, self._follow_map)
        session.watch(lambda: self.conflicts, self._warn)
        session.watch(
            lambda: bool(session.document.edits),
            lambda: shell.setWindowModified(bool(session.document.edits)),
        )
        undo.about_to_step.connect(self.flushing)
        undo.edits_changed.connect(lambda: self.draft_changed.emit(self.history.now))
        tip = "Go back to the saved world. Your targets stay"
        self.reset = shell.add_action("Edit", "Reset", "", tip, self._reset)
        shell.enable_when(lambda: bool(session.document.edits.keys() - {FILE_NAME}), self.reset)

    @property
    def history(self) -> History:
        return self._session.document.history

    @property
    def editable(self) -> bool:
        return isinstance(self._session.world, EditableWorld)

    @property
    def saved_texts(self) -> Mapping[str, str]:
        return self._session.document.saved_texts

    @property
    def texts(self) -> Mapping[str, str]:
        return {**self.saved_texts, **self._session.document.edits}

    @property
    def targets_text(self) -> str:
        return self.texts.get(FILE_NAME, "")

    @property
    def targets(self) -> tuple[Target, ...]:
        """The targets, or the last good ones while their text has a fault."""
        self._read_targets()
        return self._targets

    @property
    def targets_fault(self) -> str:
        self._read_targets()
        return self._targets_fault

    @property
    def conflicts(self) -> list[str]:
        """The edited files that have changed on disk."""
        return self.history.now.conflicts(self.saved_texts) if self._session.document.edits else []

    def source_of(self, knob: Knob) -> str:
        """Return the line that spells a knob, with a mark before the number."""
        file, _, start, stop = knob.spots[0]
        text = self.knob_set.anchor.texts.get(file, "") if self.knob_set else ""
        before, after = text[max(start - _CONTEXT, 0) : start], text[start : stop + _CONTEXT]
        lines = shown_text(before).rpartition("\n")[2], shown_text(after).partition("\n")[0]
        return "▸".join(lines).strip() if start < stop else ""

    def go_to_nearest(self) -> None:
        world, state = self._session.world, self._session.state
        condition = passing(world.layer(self.subject))[0]
        self._session.show_layer(self.subject)
        self._searcher.start(
            lambda progress: nearest_patch(world, condition, *state.camera.block, state.y, progress=progress),
            self._shell.go_to_patch,
        )

    def choose(self, subject: str) -> None:
        self.subject = subject
        self._session.announce()

    def outline(self, condition: Condition | None) -> None:
        """Outline on the map where a condition holds, or nothing."""
        if (text := str(condition or "")) != self._session.state.outline:
            self._session.update(outline=text)

    def read_knobs(self) -> None:
        """Read the knobs in the background, unless the edits are only turns of them."""
        loaded = self._session.document.loaded
        if self._turned != (self._session.document.edits, loaded.saved):
            self._reader.start(lambda _: _read_knob_set(loaded.saved, loaded.world), self._set_knobs)

    def turn(self, values: Mapping[str, float], gesture: Hashable = None) -> None:
        if knob_set := self.knob_set:
            values, anchor = {**knob_set.values, **values}, knob_set.anchor
            touched = {
                spot.file: anchor.texts[spot.file] for name in values for spot in knob_set.knobs[name].spots
            }
            texts, typed = touched | anchor.turned(values), self.texts
            for file in texts:
                if self._session.document.refusal and typed.get(file) != knob_set.texts[file]:
                    raise InputError("has an edit that does not work, so mend or undo that first", file)
            draft = self.history.now.changed(texts, anchor.texts)
            self._reader.cancel()
            self.knob_set = replace(knob_set, values=values, texts={**knob_set.texts, **texts})
            self._turned = draft.edits, self._session.document.loaded.saved
            self.redraft(draft, gesture)

    def change(self, texts: Mapping[str, str], gesture: Hashable = None) -> None:
        self.redraft(self.history.now.changed(texts, self.saved_texts), gesture)

    def redraft(self, draft: Draft, gesture: Hashable = None) -> None:
        self._session.document.redraft(draft, gesture)
        self.draft_changed.emit(draft)

    def restore(self, draft: Draft) -> None:
        """Bring back a recovered draft, without the edits that have reached their files since."""
        saved = self.saved_texts
        edits = {file: text for file, text in draft.edits.items() if text != saved.get(file)}
        self.redraft(Draft().changed(edits, draft.originals))

    def forget(self, saved: bool = False) -> None:
        """Drop the edits, which have been `saved` or else discarded. Undo still leads to what was before."""
        if saved:
            self.history.mark_saved()
        else:
            self.history.record(Draft())
        self.draft_changed.emit(self.history.now)
        self._session.document.reload(edits={})
        self.settled.emit()

    def _reset(self) -> None:
        """Drop every edit but that of the targets, which the next fit is meant to aim for."""
        self.flushing.emit()
        draft = self.history.now
        kept = {file: text for file, text in draft.edits.items() if file == FILE_NAME}
        self.redraft(Draft().changed(kept, draft.originals))

    def _read_targets(self) -> None:
        text, world = self.targets_text, self._session.world
        if self._targets_of != (text, world.layers.keys()):
            self._targets_of, self._targets_fault = (text, world.layers.keys()), ""
            try:
                self._targets = parse_targets(shown_text(text), world) if text.strip() else ()
            except InputError as error:
                self._targets_fault = str(error)

    def _warn(self) -> None:
        cause = hint("has changed on disk, but the map shows your unsaved version. Ctrl+S shows your choices")
        self._session.document.remarks = tuple(
            Problem(cause, file, severity=Severity.WARNING) for file in self.conflicts
        )
        self._session.announce()

    def _set_knobs(self, knob_set: KnobSet | None) -> None:
        self.knob_set, self._turned = knob_set, None
        self._session.announce()

    def _begin(self) -> None:
        world = self._session.world
        self.knob_set = self._turned = self._targets_of = None
        self._targets = ()
        masks = [
            name for name, layer in world.layers.items() if layer.kind is Kind.MASK and name in self._shown
        ]
        wanted = (*reversed(masks), self._session.state.roles(world).get(Role.DESERT), *world.layers)
        self.choose(next((name for name in wanted if name and is_subject(world.layers[name])), ""))

    def _follow_map(self) -> None:
        """Tune the mask that was last switched on."""
        shown = [style.layer for style in self._session.spec.styles if style.mode is Mode.COLOR]
        new, self._shown = [name for name in shown if name not in self._shown], shown
        for layer in map(self._session.world.layer, new):
            if layer.kind is Kind.MASK and is_subject(layer):
                self.choose(layer.name)
