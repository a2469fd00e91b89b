"""Undo and redo for unsaved edits."""

from collections.abc import Hashable, Mapping

Edits = Mapping[str, str]
_DEPTH = 200


class History:
    def __init__(self) -> None:
        self.past: list[Edits] = []
        self.future: list[Edits] = []
        self._gesture: Hashable = None

    def record(self, before: Edits, gesture: Hashable = None) -> None:
        """Changes that follow each other in the same `gesture`, such as one drag, are undone together."""
        if gesture is None or gesture != self._gesture:
            self.past = [*self.past[-_DEPTH:], before]
        self.future, self._gesture = [], gesture

    def end_gesture(self) -> None:
        self._gesture = None

    def step(self, now: Edits, back: bool) -> Edits:
        source, sink = (self.past, self.future) if back else (self.future, self.past)
        self.end_gesture()
        if not source:
            return now
        sink.append(now)
        return source.pop()
