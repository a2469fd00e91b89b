"""Writing numbers into a text, and keys into JSON, without touching the rest."""

import json
import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any, NamedTuple

from viewer.core.editing import KnobLocation
from viewer.core.json_text import JsonPath, JsonSpan, JsonText

Splice = tuple[int, int, str]
"""Where a stretch of text starts and stops, and what replaces it."""

_DIGITS = 6
_PLAIN_SIZES = (1e-9, 1e15)
_LEAD = re.compile(r'(\s*)(?:"(?:[^"\\]|\\.)*"\s*:\s*)?\Z')  # before a member's value


def rounded(value: float) -> float:
    """Rounds to as many digits as anyone would type."""
    return float(round(value) if abs(value) >= 10**_DIGITS else f"{value:.{_DIGITS}g}") + 0.0


def decimal(value: float, *, as_integer: bool) -> str:
    """Writes a number exactly, as valid Lua and JSON. `as_integer` leaves out the ".0" of a whole number."""
    if value and not _PLAIN_SIZES[0] <= abs(value) < _PLAIN_SIZES[1]:
        return repr(value)
    text = f"{Decimal(repr(value)):f}"
    return text.removesuffix(".0") if as_integer else text


def spliced(text: str, splices: Iterable[Splice]) -> str:
    pieces: list[str] = []
    position = 0
    for start, stop, new in sorted(splices):
        pieces += text[position:start], new
        position = stop
    return "".join([*pieces, text[position:]])


def json_spot(source: JsonText, path: JsonPath) -> KnobLocation:
    """Returns where a value stands; for an omitted key, the empty stretch where it would go."""
    span, missing = _deepest(source, path)
    start, stop = (_end_of_members(span),) * 2 if missing else (span.start, span.stop)
    return KnobLocation(source.file, source.line(path), start, stop)


def with_json_values(source: JsonText, values: Mapping[JsonPath, Any]) -> str:
    """The text with these values. Keys that it lacks are added in the style of their neighbours."""
    style = _Style.of(source.text)
    splices: list[Splice] = []
    additions: dict[JsonPath, dict[Any, Any]] = {}
    for path, value in values.items():
        span, missing = _deepest(source, path)
        if missing:
            owner = additions.setdefault(path[: -len(missing)], {})
            for key in missing[:-1]:
                owner = owner.setdefault(key, {})
            owner[missing[-1]] = value
        else:
            is_integer = source.text[span.start : span.stop].lstrip("-").isdigit()
            new = decimal(value, as_integer=is_integer) if isinstance(value, float) else style.value(value)
            splices.append((span.start, span.stop, new))
    splices += [
        _addition(source.text, style, source.span(path), members) for path, members in additions.items()
    ]
    return spliced(source.text, splices)


def _deepest(source: JsonText, path: JsonPath) -> tuple[JsonSpan, JsonPath]:
    """The innermost value on the way, and the rest of the way."""
    span = source.span(())
    for depth, key in enumerate(path):
        if key not in span.members:
            return span, path[depth:]
        span = span.members[key]
    return span, ()


def _end_of_members(span: JsonSpan) -> int:
    return max((member.stop for member in span.members.values()), default=span.start + 1)


class _Style(NamedTuple):
    colon: str
    indent: str
    """One level's."""

    @classmethod
    def of(cls, text: str) -> "_Style":
        indent = re.search(r"[\r\n]([ \t]+)", text)
        return cls(": " if re.search(r'":\s', text) else ":", indent[1] if indent else "")

    @property
    def space(self) -> str:
        return self.colon[1:]

    def member(self, key: str | int, value: Any, gap: str) -> str:
        return (f'"{key}"{self.colon}' if isinstance(key, str) else "") + self.value(value, gap)

    def value(self, value: Any, gap: str = "") -> str:
        """Writes a value.

        `gap` is the white space before its key. If that starts a line, nested values get lines too.
        """
        if not isinstance(value, dict | list):
            return decimal(value, as_integer=True) if isinstance(value, float) else json.dumps(value)
        members = dict(enumerate(value)) if isinstance(value, list) else value
        opening, closing = "[]" if isinstance(value, list) else "{}"
        if gap.strip(" \t") and any(isinstance(item, dict | list) for item in members.values()):
            inner = gap + self.indent
            lines = ",".join(inner + self.member(key, item, inner) for key, item in members.items())
            return f"{opening}{lines}{gap}{closing}"
        return opening + f",{self.space}".join(self.member(*item, "") for item in members.items()) + closing


def _addition(text: str, style: _Style, owner: JsonSpan, members: dict[Any, Any]) -> Splice:
    if not owner.members:  # {} or null
        return owner.start, owner.stop, style.value(members)
    *others, last = sorted(owner.members.values(), key=lambda member: member.start)
    lead = _LEAD.search(text, others[-1].stop if others else owner.start, last.start)
    assert lead
    gap = re.sub(r"(?s).*?(\r?\n[ \t]*)\Z", r"\1", lead[1]) or ("" if others else style.space)
    return last.stop, last.stop, "".join(f",{gap}{style.member(*item, gap)}" for item in members.items())
