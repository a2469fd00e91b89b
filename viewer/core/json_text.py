"""Strict JSON that knows where each value stands in its text.

text = JsonText("biomes.json", '{"biomes": [{"weight": 2.5}]}')
span = text.span(("biomes", 0, "weight"))  # text.text[span.start : span.stop] == "2.5"
"""

import json
import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from viewer.core.problems import InputError

JsonPath = tuple[str | int, ...]

MAX_NESTING = 64
_MAX_NUMBER_LENGTH = 400

# Strings, brackets and bare words. The closing quote is optional, so that broken text is scanned only once.
_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[{}\[\]]|[^\s\ufeff{}\[\]:,"]++', re.DOTALL)
_UNDECODED = re.compile("[\0\udc80-\udcff]")


@dataclass
class JsonSpan:
    """The characters of one value, and the spans of its members."""

    start: int
    stop: int
    members: dict[str | int, "JsonSpan"] = field(default_factory=dict)


class JsonText:
    """The text of one JSON file, which can be parsed and searched for a value's position."""

    def __init__(self, file: str, text: str) -> None:
        self.file = file
        self.text = text

    def parse(self) -> Any:
        """A new copy of the value. A byte-order mark is allowed, and the last of two equal keys wins."""
        if undecoded := _UNDECODED.search(self.text):
            raise self._error("is not UTF-8 text; save it as UTF-8", undecoded.start())
        self._check_tokens()
        try:
            # A space in place of the mark keeps positions true.
            return json.loads(re.sub("^\ufeff", " ", self.text))
        except json.JSONDecodeError as error:
            raise self._syntax_error(error) from None

    def span(self, path: JsonPath) -> JsonSpan:
        """Where the value is, or else the innermost one on the way to it. The text must be valid."""
        span = self._root
        for key in path:
            if key not in span.members:
                break
            span = span.members[key]
        return span

    def line(self, path: JsonPath) -> int:
        return self._line_at(self.span(path).start)

    @cached_property
    def _root(self) -> JsonSpan:
        tokens = _TOKEN.finditer(self.text)
        return _read_span(next(tokens), tokens)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(end.end() for end in re.finditer(r"\r\n?|\n", self.text))]

    def _line_at(self, position: int) -> int:
        return bisect_right(self._line_starts, position)

    def _error(self, cause: str, position: int) -> InputError:
        return InputError(cause, self.file, self._line_at(position))

    def _check_tokens(self) -> None:
        """Refuse what Python's parser would let through, choke on or misname."""
        depth = 0
        for match in _TOKEN.finditer(self.text):
            token = match[0]
            if token[0] == '"':
                continue
            depth += (token in "{[") - (token in "}]")
            if depth > MAX_NESTING:
                raise self._error(f"is nested deeper than the limit of {MAX_NESTING}", match.start())
            if token.startswith(("//", "/*", "#")):
                raise self._error("JSON does not allow comments", match.start())
            if token in ("NaN", "Infinity", "-Infinity"):
                raise self._error(f"JSON does not allow {token}", match.start())
            if len(token) > _MAX_NUMBER_LENGTH:
                raise self._error(f"a number has more than {_MAX_NUMBER_LENGTH} characters", match.start())

    def _syntax_error(self, error: json.JSONDecodeError) -> InputError:
        before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
        if not before and not rest:
            return self._error("is empty", 0)
        if not rest:
            return self._error("ends too early; a closing bracket is missing", len(before))
        if before.endswith(",") and rest[0] in "]}":
            return self._error(f"JSON does not allow a comma before {rest[0]!r}", len(before) - 1)
        cause = error.msg.removesuffix(" at").lower()
        return self._error(f"is not valid JSON: {cause} at {rest[:20].splitlines()[0]!r}", error.pos)


def _read_span(first: re.Match[str], tokens: Iterator[re.Match[str]]) -> JsonSpan:
    span = JsonSpan(*first.span())
    if first[0] in "{[":
        while (token := next(tokens))[0] not in "}]":
            if first[0] == "{":
                span.members[json.loads(token[0])] = _read_span(next(tokens), tokens)
            else:
                span.members[len(span.members)] = _read_span(token, tokens)
        span.stop = token.end()
    return span
