"""Undo and redo, for edits of a world's files and for changes of a view's notes, layers and grids."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace

from viewer.render.state import ViewState

_DEPTH = 200


@dataclass(frozen=True)
class Draft:
    """The unsaved text of each edited file of a world."""

    edits: Mapping[str, str] = field(default_factory=dict)
    originals: Mapping[str, str] = field(default_factory=dict)
    """The text that each edit was made from. It travels with the edit through undo and redo."""

    def changed(self, texts: Mapping[str, str], made_from: Mapping[str, str]) -> "Draft":
        """Return the draft with these texts. A file that is back at its original is no longer an edit."""
        known = {**made_from, **self.originals}
        edits = {file: text for file, text in {**self.edits, **texts}.items() if text != known.get(file)}
        return Draft(edits, {file: known[file] for file in edits if file in known})

    def conflicts(self, saved: Mapping[str, str]) -> list[str]:
        """The edited files that someone else has changed since."""
        return [file for file in self.edits if saved.get(file) != self.originals.get(file)]

    def after_saving(self, saved: "Draft") -> "Draft":
        """Return the same texts as edits of the files that `saved` has become. A new file becomes empty."""
        texts = {file: saved.originals.get(file, "") for file in saved.edits} | dict(self.edits)
        # An edit of an even older text keeps its original, and so still counts as a conflict.
        older = {file: text for file, text in self.originals.items() if text != saved.originals.get(file)}
        return Draft().changed(texts, {**self.originals, **saved.edits, **older})


@dataclass(frozen=True)
class ViewEdit:
    """A change of a view that can be undone.

    `apply` takes that view from the first state that it is given to the second.
    """

    before: ViewState
    after: ViewState
    apply: Callable[[ViewState, ViewState], object]


class History:
    """One list of all that can be undone, and one of all that can be redone.

    Changes that follow each other in the same `gesture`, such as one drag, are undone together.
    """

    def __init__(self, now: Draft | None = None) -> None:
        self.now = now or Draft()
        self.past: list[Draft | ViewEdit] = []
        self.future: list[Draft | ViewEdit] = []
        self._gesture: Hashable = None

    def record(self, draft: Draft, gesture: Hashable = None) -> None:
        if draft != self.now:
            self._add(self.now, gesture)
        self.now = draft

    def record_view(self, edit: ViewEdit, gesture: Hashable = None) -> None:
        self._add(edit, gesture)
        if isinstance(first := self.past[-1], ViewEdit):
            self.past[-1] = replace(first, after=edit.after)

    def end_gesture(self) -> None:
        self._gesture = None

    def step(self, back: bool) -> None:
        """Undo or redo one change. A view's is applied at once; the caller applies a new `now`."""
        source, sink = (self.past, self.future) if back else (self.future, self.past)
        self.end_gesture()
        if not source:
            return
        if isinstance(step := source.pop(), Draft):
            sink.append(self.now)
            self.now = step
        else:
            sink.append(ViewEdit(step.after, step.before, step.apply))
            step.apply(step.after, step.before)

    def mark_saved(self) -> None:
        """Note that the present edits have become the files, so that undoing one is a new unsaved edit."""
        saved, self.now, self._gesture = self.now, Draft(), None
        for steps in (self.past, self.future):
            steps[:] = [step.after_saving(saved) if isinstance(step, Draft) else step for step in steps]

    def _add(self, step: Draft | ViewEdit, gesture: Hashable) -> None:
        if gesture is None or gesture != self._gesture:
            self.past = [*self.past[-_DEPTH:], step]
        # Looking at another layer must not cost the redo of a knob, which does not depend on it.
        self.future = [each for each in self.future if type(each) is not type(step)]
        self._gesture = gesture
