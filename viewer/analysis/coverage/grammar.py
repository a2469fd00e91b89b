"""Reading a condition: comparisons and chains of them, joined by `and`, `or`, `not` and brackets."""

import re
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from viewer.analysis.coverage.conditions import (
    BARE_NAME,
    KEYWORDS,
    Compare,
    Condition,
    Is,
    Joined,
    Not,
    passing,
    spelled,
)
from viewer.core.layer import Kind, Layer
from viewer.core.problems import InputError, did_you_mean
from viewer.core.world import World

MAX_LENGTH = 2000
MAX_DEPTH = 30
MAX_NUMBER = 1e30

_SPELLINGS = str.maketrans({"≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "“": '"', "”": '"'})
_SIGNS = {"=": "==", "~=": "!="}
_TOKEN = re.compile(
    r"(?P<number>[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?(?![\w.]))"
    rf"|(?P<name>{BARE_NAME})|(?P<quoted>'[^']*'|\"[^\"]*\")"
    r"|(?P<sign>[<>=!~]=|[<>=])|(?P<bracket>[()])|(?P<stray>\S+)"
)


class _Token(NamedTuple):
    kind: str
    text: str


def parse_condition(text: str, world: World) -> Condition:
    """Parse a condition. Bad syntax, or a layer or id that the world lacks, raises `InputError`."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"a condition may have at most {MAX_LENGTH} characters")
    parser = _Parser(text, world)
    condition = parser.either(0)
    parser.expect("end", "'and', 'or' or the end")
    return condition


def _token(match: re.Match[str]) -> _Token:
    kind, text = str(match.lastgroup), match[0]
    if kind == "quoted":
        return _Token("name", text[1:-1])
    if kind == "bracket" or text.lower() in KEYWORDS:
        return _Token(text.lower(), text)
    return _Token(kind, _SIGNS.get(text, text))


class _Parser:
    def __init__(self, text: str, world: World) -> None:
        self._text, self._world = text, world
        tokens = [*map(_token, _TOKEN.finditer(text.translate(_SPELLINGS))), _Token("end", "")]
        self._unread = tokens[::-1]

    def either(self, depth: int) -> Condition:
        return self._joined("or", lambda: self._joined("and", lambda: self._single(depth)))

    def expect(self, kind: str, wanted: str) -> _Token:
        if token := self._accept(kind):
            return token
        found = self._unread[-1]
        seen = "it ends" if found.kind == "end" else f"found {found.text!r}"
        hint = "; write decimals with a point" if re.match(r",\d", found.text) else ""
        raise InputError(f"in the condition {self._text!r}, expected {wanted}, but {seen}{hint}")

    def _accept(self, kind: str) -> _Token | None:
        return self._unread.pop() if self._unread[-1].kind == kind else None

    def _joined(self, word: str, read: Callable[[], Condition]) -> Condition:
        parts = [read()]
        while self._accept(word):
            parts.append(read())
        return Joined(word, tuple(parts)) if len(parts) > 1 else parts[0]

    def _single(self, depth: int) -> Condition:
        if depth > MAX_DEPTH:
            raise InputError(f"a condition may be nested at most {MAX_DEPTH} deep")
        if self._accept("not"):
            return Not(self._single(depth + 1))
        if self._accept("("):
            inner = self.either(depth + 1)
            self.expect(")", "')'")
            return inner
        terms, signs = [self._term()], []
        while sign := self._accept("sign"):
            signs.append(sign.text)
            terms.append(self._term())
        if terms[0].kind == "name":
            layer = self._world.layer(terms[0].text)
            if layer.kind is Kind.CATEGORY and signs in (["=="], ["!="]):
                found = Is(layer.name, _category(layer, terms[1].text))
                return found if signs == ["=="] else Not(found)
            if not signs and (layer.cutoffs or layer.kind is Kind.MASK):
                return passing(layer)[0]
        values = tuple(map(self._value, terms))
        if not signs:
            self.expect("sign", "a comparison such as '> 0.5'")
        if any(left.kind == right.kind == "number" for left, right in pairwise(terms)):
            raise InputError(f"the condition {self._text!r} compares two numbers; one side must be a layer")
        return Compare(values, tuple(signs))

    def _term(self) -> _Token:
        return self._accept("number") or self.expect("name", "a layer or a number")

    def _value(self, term: _Token) -> str | float:
        if term.kind == "number":
            if abs(float(term.text)) > MAX_NUMBER:
                raise InputError(f"{term.text} is beyond the limit of {MAX_NUMBER:g}")
            return float(term.text)
        layer = self._world.layer(term.text)
        if layer.kind is Kind.CATEGORY:
            example = f"{spelled(layer.name)} == {spelled(next(iter(layer.categories), 'ID'))}"
            raise InputError(f"{layer.name!r} holds ids, not numbers; write it like {example}")
        return layer.name


def _category(layer: Layer, typed: str) -> str:
    """Find a category by its id or, if only one fits, by its display name or its id without namespace."""
    if typed in layer.categories:
        return typed
    titles = layer.category_labels
    fitting = [
        category
        for category, title in zip(layer.categories, titles, strict=True)
        if typed.lower() in (title.lower(), category.rpartition(":")[2].lower())
    ]
    if len(fitting) != 1:
        raise InputError(f"{layer.name!r} has no id {typed!r}{did_you_mean(typed, layer.categories)}")
    return fitting[0]
