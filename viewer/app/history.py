"""Unsaved edits, with undo and redo."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field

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


class History:
    """The undo and redo stacks of a world's drafts."""

    def __init__(self, now: Draft | None = None) -> None:
        self.now = now or Draft()
        self.past: list[Draft] = []
        self.future: list[Draft] = []
        self._gesture: Hashable = None

    def record(self, draft: Draft, gesture: Hashable = None) -> None:
        """Make a draft the current one. Changes in one `gesture`, such as a drag, are undone together."""
        if draft != self.now:
            if gesture is None or gesture != self._gesture:
                self.past = [*self.past[-_DEPTH:], self.now]
            self.future, self._gesture = [], gesture
        self.now = draft

    def end_gesture(self) -> None:
        self._gesture = None

    def step(self, back: bool) -> None:
        source, sink = (self.past, self.future) if back else (self.future, self.past)
        self.end_gesture()
        if source:
            sink.append(self.now)
            self.now = source.pop()
