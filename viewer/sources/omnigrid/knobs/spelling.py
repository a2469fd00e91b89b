"""Writing numbers into a text, and keys into JSON, without touching the rest."""

import json
import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any

from viewer.core.editing import Spot
from viewer.sources.omnigrid.json_text import JsonPath, JsonText, Span

Splice = tuple[int, int, str]
"""Where a stretch of text starts and stops, and what replaces it."""

_DIGITS = 6
_PLAIN_SIZES = (1e-9, 1e15)
_KEY_AT_END = re.compile(r'(\s*)"(?:[^"\\]|\\.)*"(\s*:\s*)$')


def rounded(value: float) -> float:
    """To as many digits as anyone would type."""
    return float(round(value) if abs(value) >= 10**_DIGITS else f"{value:.{_DIGITS}g}") + 0.0


def decimal(value: float, *, as_integer: bool) -> str:
    """Exact, and valid in both Lua and JSON. `as_integer` leaves out the ".0" of a whole number."""
    if value and not _PLAIN_SIZES[0] <= abs(value) < _PLAIN_SIZES[1]:
        return repr(value)
    text = f"{Decimal(repr(value)):f}"
    return text.removesuffix(".0") if as_integer else text


def spliced(text: str, splices: Iterable[Splice]) -> str:
    pieces, position = [], 0
    for start, stop, new in sorted(splices):
        pieces += text[position:start], new
        position = stop
    return "".join([*pieces, text[position:]])


def json_spot(source: JsonText, path: JsonPath) -> Spot:
    """For an omitted key, the empty stretch where it would go."""
    span, missing = _deepest(source, path)
    start, stop = (_end_of_members(span),) * 2 if missing else (span.start, span.stop)
    return Spot(source.file, source.line(path), start, stop)


def with_json_values(source: JsonText, values: Mapping[JsonPath, Any]) -> str:
    """The text with these values. Keys that it lacks are added in the style of their neighbours."""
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
            splices.append((span.start, span.stop, _json(value, _colon(source), as_integer=is_integer)))
    splices += [_addition(source, source.span(path), members) for path, members in additions.items()]
    return spliced(source.text, splices)


def _deepest(source: JsonText, path: JsonPath) -> tuple[Span, JsonPath]:
    """The innermost value on the way, and the rest of the way."""
    span = source.span(())
    for depth, key in enumerate(path):
        if key not in span.members:
            return span, path[depth:]
        span = span.members[key]
    return span, ()


def _end_of_members(span: Span) -> int:
    return max((member.stop for member in span.members.values()), default=span.start + 1)


def _colon(source: JsonText) -> str:
    return ": " if re.search(r'":\s', source.text) else ":"


def _addition(source: JsonText, owner: Span, members: Mapping[str, Any]) -> Splice:
    if not owner.members:  # {} or null
        return owner.start, owner.stop, _json(members, _colon(source))
    *others, last = sorted(owner.members.values(), key=lambda member: member.start)
    key = _KEY_AT_END.search(source.text, others[-1].stop if others else owner.start, last.start)
    assert key
    gap, colon = key.groups()
    gap = gap or (" " if colon.endswith(" ") and not others else "")
    added = "".join(f',{gap}"{name}"{colon}{_json(value, colon)}' for name, value in members.items())
    return last.stop, last.stop, added


def _json(value: Any, colon: str, *, as_integer: bool = True) -> str:
    comma = ", " if colon.endswith(" ") else ","
    if isinstance(value, float):
        return decimal(value, as_integer=as_integer)
    if isinstance(value, Mapping):
        return "{" + comma.join(f'"{key}"{colon}{_json(item, colon)}' for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + comma.join(_json(item, colon) for item in value) + "]"
    return json.dumps(value, ensure_ascii=False)
