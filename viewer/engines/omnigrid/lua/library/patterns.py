"""Lua's string patterns. Python's `re` cannot be stopped when it backtracks for ever."""

import re
import string
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from viewer.engines.omnigrid.lua.errors import LuaError
from viewer.engines.omnigrid.lua.machine import Machine

_ALL = frozenset(map(chr, range(256)))
_CLASSES = {
    "a": string.ascii_letters,
    "c": "".join(map(chr, [*range(32), 127])),
    "d": string.digits,
    "g": string.ascii_letters + string.digits + string.punctuation,
    "l": string.ascii_lowercase,
    "p": string.punctuation,
    "s": string.whitespace,
    "u": string.ascii_uppercase,
    "w": string.ascii_letters + string.digits,
    "x": string.hexdigits,
    "z": "\0",  # gone from the manual, but not from Lua
}
_SET = r"\[\^?+(?:%.|[^%])(?:%.|[^]%])*+\]"
_ITEM = re.compile(
    rf"(?P<mark>\(\)|[()]|\$\Z|%[0-9]|%b..)|%f(?P<frontier>{_SET})|(?P<single>{_SET}|%[^bf]|[^%[])(?P<repeat>[*+?-]?)",
    re.DOTALL,
)
_SET_MEMBER = re.compile(r"%.|.-.|.", re.DOTALL)


class _Item(NamedTuple):
    kind: str
    """A repetition such as "*", "" for a single character, "%f", or the item's own text."""
    characters: frozenset[str] = frozenset()


class Match(NamedTuple):
    """Where a pattern matched, and what it captured."""

    start: int
    end: int
    captures: list[str | int]


_Captures = tuple[tuple[int, int], ...]
_OPEN, _POSITION = -1, -2  # in place of a capture's end


@lru_cache(maxsize=256)
def _characters(item: str) -> frozenset[str]:
    if item[0] == "[":
        inverted = item[1] == "^"
        members = frozenset[str]().union(*map(_members, _SET_MEMBER.findall(item[1 + inverted : -1])))
        return _ALL - members if inverted else members
    return _ALL if item == "." else _members(item)


def _members(item: str) -> frozenset[str]:
    if len(item) == 3:
        return frozenset(map(chr, range(ord(item[0]), ord(item[2]) + 1)))
    if len(item) == 2 and (members := _CLASSES.get(item[1].lower())):
        return _ALL - set(members) if item[1].isupper() else frozenset(members)
    return frozenset(item[-1])


class Pattern:
    """A parsed Lua pattern."""

    def __init__(self, machine: Machine, text: str) -> None:
        machine.spend(20 * len(text))
        self._machine = machine
        self._anchored = text.startswith("^")
        self._items: list[_Item] = []
        position = int(self._anchored)
        while position < len(text):
            item = _ITEM.match(text, position)
            if not item:
                raise LuaError("malformed pattern")
            members = item["single"] or item["frontier"]
            kind = item["mark"] or ("%f" if item["frontier"] else item["repeat"])
            self._items.append(_Item(kind, _characters(members)) if members else _Item(kind))
            position = item.end()

    def matches(self, text: str, start: int = 0) -> Iterator[Match]:
        last_end = -1
        while start <= len(text):
            match = self._match_at(text, start)
            if match and match.end != last_end:
                yield match
                start = last_end = match.end
            else:
                start += 1
            if self._anchored:
                return

    def _match_at(self, text: str, start: int) -> Match | None:
        pending: list[tuple[int, int, _Captures]] = [(0, start, ())]
        while pending:
            self._machine.spend(8)
            number, at, captures = pending.pop()
            if number == len(self._items):
                return Match(start, at, [_captured(text, *capture) for capture in captures])
            item = self._items[number]
            if item.kind in ("(", "()", ")"):
                pending.append((number + 1, at, _marked(captures, item.kind, at)))
            else:
                pending += [(number + 1, end, captures) for end in self._ends(item, text, at, captures)]
        return None

    def _ends(self, item: _Item, text: str, at: int, captures: _Captures) -> range:
        """Where the item can end, the preferred place last."""
        if item.kind[:1] in ("%", "$"):
            end = self._special_end(item, text, at, captures)
            return range(0) if end is None else range(end, end + 1)
        end, limit = at, min(at + 1, len(text)) if item.kind in ("", "?") else len(text)
        while end < limit and text[end] in item.characters:
            end += 1
        self._machine.spend(end - at)
        return range(end, at - 1, -1) if item.kind == "-" else range(at + (item.kind in ("", "+")), end + 1)

    def _special_end(self, item: _Item, text: str, at: int, captures: _Captures) -> int | None:
        if item.kind == "$":
            return at if at == len(text) else None
        if item.kind == "%f":
            before, here = text[at - 1] if at else "\0", text[at : at + 1] or "\0"
            return at if before not in item.characters and here in item.characters else None
        if item.kind[1] == "b":
            return self._balanced_end(text, at, item.kind[2], item.kind[3])
        number = int(item.kind[1])
        if not 1 <= number <= len(captures):
            raise LuaError(f"invalid capture index %{number} in pattern")
        earlier = _captured(text, *captures[number - 1])
        self._machine.spend(len(text) // 256)
        return at + len(earlier) if isinstance(earlier, str) and text.startswith(earlier, at) else None

    def _balanced_end(self, text: str, at: int, opening: str, closing: str) -> int | None:
        depth = 1
        for position in range(at + 1, len(text) if text.startswith(opening, at) else 0):
            self._machine.spend(1)
            depth += -1 if text[position] == closing else text[position] == opening
            if depth == 0:
                return position + 1
        return None


def _marked(captures: _Captures, mark: str, at: int) -> _Captures:
    if mark != ")":
        if len(captures) >= 32:
            raise LuaError("too many captures")
        return (*captures, (at, _OPEN if mark == "(" else _POSITION))
    for number in reversed(range(len(captures))):
        if captures[number][1] == _OPEN:
            return (*captures[:number], (captures[number][0], at), *captures[number + 1 :])
    raise LuaError("invalid pattern capture")


def _captured(text: str, start: int, end: int) -> str | int:
    if end == _OPEN:
        raise LuaError("unfinished capture")
    return start + 1 if end == _POSITION else text[start:end]
