"""Colours for scripts, settings and diffs."""

import re
from collections.abc import Sequence

from PySide6.QtGui import QColor, QFontDatabase, QSyntaxHighlighter
from PySide6.QtWidgets import QPlainTextEdit

from viewer.gui.theme import ink

Rules = Sequence[tuple[str, str]]
"""Patterns, each with the name of its ink. Later ones win."""

_KEYWORDS = "and|break|do|else|elseif|end|for|function|if|in|local|not|or|repeat|return|then|until|while"
CODE: Rules = (
    (rf"\b({_KEYWORDS})\b", "link"),
    (r"(?<![\w.])\d[\d.]*(e[+-]?\d+)?", "caution"),
    (r'"[^"]*"', "good"),
    (r"--.*|^\s*#.*", "faint"),
)
DIFF: Rules = ((r"^\+.*", "good"), (r"^-.*", "bad"), (r"^(@@|\+\+\+|---).*", "faint"))


class _Highlighter(QSyntaxHighlighter):
    def __init__(self, box: QPlainTextEdit, rules: Rules) -> None:
        super().__init__(box.document())
        self._rules = [(re.compile(pattern), name) for pattern, name in rules]

    def highlightBlock(self, text: str) -> None:
        for pattern, name in self._rules:
            for found in pattern.finditer(text):
                self.setFormat(found.start(), len(found[0]), QColor(ink(name)))


def code_box(rules: Rules) -> QPlainTextEdit:
    box, face = QPlainTextEdit(), QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    face.setPixelSize(12)
    box.setFont(face)
    box.setTabStopDistance(4 * box.fontMetrics().horizontalAdvance(" "))
    box.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
    _Highlighter(box, rules)
    return box
