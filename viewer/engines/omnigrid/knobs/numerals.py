"""The numbers written in a script: where each stands, and how to write another in its place."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from functools import cached_property, lru_cache
from typing import Any

from viewer.core.editing import KnobLocation
from viewer.engines.omnigrid.knobs.spelling import decimal, spliced
from viewer.engines.omnigrid.lua.expressions import Chain, Expression, Lambda, Link, Literal, Unary
from viewer.engines.omnigrid.lua.parser import parse
from viewer.engines.omnigrid.lua.statements import Statement
from viewer.engines.omnigrid.lua.tokens import LINE_END, without_comments, without_preamble


@dataclass(slots=True, eq=False)
class Phrase:
    """A node of the syntax tree that knows what it is a part of."""

    node: Expression | Statement | Link
    """A link stands for its chain up to there."""
    outer: "Phrase | None"
    script: "Script"
    start: int = 0
    stop: int = 0

    @property
    def code(self) -> str:
        return self.script.code[self.start : self.stop]

    @property
    def operator(self) -> str:
        """The symbol of a binary operation, or else an empty string."""
        return self.node.symbol if isinstance(self.node, Link) else ""

    def is_left_of(self, operator: str) -> bool:
        return self.outer is not None and (self.outer.operator, self.outer.start) == (operator, self.start)

    def ancestors(self) -> Iterator["Phrase"]:
        phrase = self
        while phrase.outer:
            yield (phrase := phrase.outer)


@dataclass(slots=True, eq=False)
class Numeral(Phrase):
    """A number with its minus sign, if it has one."""

    value: float = 0.0

    @property
    def is_integer(self) -> bool:
        """Whether it is an integer by Lua's rules, under which 2.0 is not."""
        return self.script.text[self.start : self.stop].lstrip("- \t").isdigit()


class Script:
    """A parsed script and its numerals. Raises `InputError` if the text is not Lua."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.top = parse(without_preamble(text))
        self.numerals = sorted(self._numerals(), key=lambda numeral: numeral.start)
        self._line_starts = [0, *(end.end() for end in LINE_END.finditer(text))]

    @cached_property
    def code(self) -> str:
        """The text with spaces for its comments, and "?" for bytes that are not UTF-8."""
        return without_comments(without_preamble(self.text)).encode(errors="replace").decode()

    def spot(self, file: str, index: int) -> KnobLocation:
        numeral = self.numerals[index]
        return KnobLocation(file, bisect_right(self._line_starts, numeral.start), numeral.start, numeral.stop)

    def with_values(self, values: Mapping[int, float]) -> str:
        """The text with other values for the numerals at these indexes."""
        numerals = [(self.numerals[index], value) for index, value in values.items()]
        return spliced(self.text, [(old.start, old.stop, self._spelt(old, new)) for old, new in numerals])

    def _spelt(self, numeral: Numeral, value: float) -> str:
        text = decimal(value, as_integer=numeral.is_integer)
        outer = numeral.outer.node if numeral.outer else None
        if (value < 0 and numeral.is_left_of("^")) or (isinstance(outer, Unary) and outer.symbol == "-"):
            return f"({text})"
        # "--" would start a comment, and "return" would swallow a digit.
        fuses = re.fullmatch("-" if value < 0 else r"[\w.]", self.text[numeral.start - 1])
        return f" {text}" if fuses else text

    def _numerals(self) -> Iterator[Numeral]:
        stack: list[tuple[object, Phrase | None]] = [(self.top.body, None)]
        while stack:
            node, outer = stack.pop()
            if isinstance(node, list | tuple | dict):
                stack += [(part, outer) for part in (node.values() if isinstance(node, dict) else node)]
            elif isinstance(node, Chain):
                for link in reversed(node.links):
                    outer = Phrase(link, outer, self, node.start, link.operand.stop)
                    stack.append((link.operand, outer))
                stack.append((node.head, outer))
            elif isinstance(node, Expression) and node.stop:
                if (value := self._value(node)) is None:
                    stack.append((_parts(node), Phrase(node, outer, self, node.start, node.stop)))
                else:
                    yield Numeral(node, outer, self, node.start, node.stop, value)
            elif isinstance(node, Statement):
                stack.append((_parts(node), Phrase(node, outer, self)))

    def _value(self, node: Expression) -> float | None:
        if isinstance(node, Unary) and self.text[node.start : node.operand.start].rstrip(" \t") == "-":
            size = self._value(node.operand) if isinstance(node.operand, Literal) else None
            return size and -size
        value = node.constant if isinstance(node, Literal) else None
        return float(value) if type(value) is int or type(value) is float else None


def _parts(node: Any) -> object:
    return (
        node.prototype.body
        if isinstance(node, Lambda)
        else [getattr(node, part.name) for part in fields(node)]
    )


@lru_cache(maxsize=128)
def read_script(text: str) -> Script:
    return Script(text)
