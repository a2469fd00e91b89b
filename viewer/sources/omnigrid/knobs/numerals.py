"""The numbers written in a script: where each stands, and how to write another in its place.

The lowering's parser keeps no positions, so this reads the script again as a concrete syntax tree.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

import tree_sitter_lua
from tree_sitter import Language, Node, Parser

from viewer.core.editing import Spot
from viewer.sources.omnigrid.knobs.spelling import decimal, spliced
from viewer.sources.omnigrid.lua.known import parse_number

_LUA = Language(tree_sitter_lua.language())
_PREAMBLE = re.compile(r"\ufeff?(#[^\r\n]*)?")
_LINE_END = re.compile(r"\r\n?|\n\r?")


@dataclass(frozen=True)
class Numeral:
    """A number with its minus sign, if it has one."""

    node: Node
    value: float
    is_integer: bool
    """By Lua's rules, under which 2.0 is not."""


class Script:
    """Node positions are indexes into `text`."""

    def __init__(self, text: str) -> None:
        self.text = text
        preamble = _PREAMBLE.match(text)
        blank = preamble.end() if preamble else 0
        code = (" " * blank + text[blank:]).replace("\r", "\n").replace("\0", " ")
        self.root = Parser(_LUA).parse(code.encode("ascii", "replace")).root_node
        self.numerals = list(self._numerals())
        self._line_starts = [0, *(end.end() for end in _LINE_END.finditer(text))]

    def line(self, node: Node) -> int:
        return bisect_right(self._line_starts, node.start_byte)

    def spot(self, file: str, index: int) -> Spot:
        node = self.numerals[index].node
        return Spot(file, self.line(node), node.start_byte, node.end_byte)

    def with_values(self, values: Mapping[int, float]) -> str:
        """The text with other values for the numerals at these indexes."""
        numerals = [(self.numerals[index], value) for index, value in values.items()]
        return spliced(
            self.text,
            [(old.node.start_byte, old.node.end_byte, self._spelt(old, new)) for old, new in numerals],
        )

    def _spelt(self, numeral: Numeral, value: float) -> str:
        node, text = numeral.node, decimal(value, as_integer=numeral.is_integer)
        outer = node.parent
        is_base = operator(outer) == "^" and outer is not None and outer.start_byte == node.start_byte
        if (is_base and value < 0) or is_negation(outer):
            return f"({text})"
        # "--" would start a comment, and "return" would swallow a digit.
        fuses = re.fullmatch("-" if value < 0 else r"[\w.]", self.text[node.start_byte - 1])
        return f" {text}" if fuses else text

    def _numerals(self) -> Iterator[Numeral]:
        stack = [self.root]
        while stack:
            node = stack.pop()
            if node.type == "number" or self._is_negative_number(node):
                value = parse_number(source(node).replace(" ", "").replace("\t", "")) or 0
                yield Numeral(node, float(value), re.fullmatch(r"[-\s\d]+", source(node)) is not None)
            else:
                stack.extend(reversed(node.named_children))

    def _is_negative_number(self, node: Node) -> bool:
        if not is_negation(node) or (operand := node.children[-1]).type != "number":
            return False
        return not self.text[node.start_byte + 1 : operand.start_byte].strip(" \t")


@lru_cache(maxsize=128)
def read_script(text: str) -> Script:
    return Script(text)


def source(node: Node | None) -> str:
    return node.text.decode() if node and node.text else ""


def parts(node: Node | None) -> list[Node]:
    """The children that are neither punctuation nor comments."""
    return [child for child in node.named_children if child.type != "comment"] if node else []


def operator(node: Node | None) -> str:
    """A binary expression's symbol. Any other node has none."""
    if node is None or node.type != "binary_expression":
        return ""
    return next(child.type for child in node.children if not child.is_named)


def is_negation(node: Node | None) -> bool:
    return node is not None and node.type == "unary_expression" and node.children[0].type == "-"
