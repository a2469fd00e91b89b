"""A pack's JSON, read as leniently as the game reads it. Each value knows its place, to name it in errors."""

import json
import re
from functools import cached_property
from typing import Any, NamedTuple

from viewer.core.json_text import JsonPath, JsonText
from viewer.core.problems import InputError, shared_path

MAX_NESTING = 255

# The closing marks are optional, so that broken text is scanned only once.
_STRING = r'"(?:[^"\\]++|\\.)*+"?'
_IGNORED = re.compile(rf'(\A\ufeff|(?://|#)[^\r\n]*+|/\*.*?(?:\*/|\Z))|(?:[^"/#]++|{_STRING})++', re.DOTALL)
_BRACKET = re.compile(rf'(?:[^"\[\]{{}}]++|{_STRING})*+(?:([\[{{])|([\]}}])|\Z)', re.DOTALL)
_ID = re.compile(r"(?:([a-z0-9_.-]*):)?([a-z0-9_./-]+)")


def full_id(text: str) -> str | None:
    """The id with its namespace spelled out; or None, if the text is no id."""
    parts = _ID.fullmatch(text)
    return parts and f"{parts[1] or 'minecraft'}:{parts[2]}"


def short_id(full: str) -> str:
    return full.removeprefix("minecraft:")


class JsonDocument:
    """One JSON file of a pack, parsed when it is first used."""

    def __init__(self, pack: str, path: str, text: str) -> None:
        self.pack, self.path, self.text = pack, path, text
        self.file = f"{pack}/{path}"
        # Blanks in place of comments keep every position true.
        self.json = JsonText(self.file, _IGNORED.sub(_blanked, text))

    @cached_property
    def root(self) -> "Value":
        self._check_nesting()
        try:
            return Value(json.loads(self.json.text), self, ())
        except ValueError:
            return Value(self.json.parse(), self, ())  # which names the fault and its line

    def _check_nesting(self) -> None:
        depth = 0
        for token in _BRACKET.finditer(self.json.text):
            depth += bool(token[1]) - bool(token[2])
            if depth > MAX_NESTING:
                raise InputError(f"is nested deeper than the limit of {MAX_NESTING}", self.file)


def _blanked(token: re.Match[str]) -> str:
    return re.sub(r"[^\r\n]", " ", token[1]) if token[1] else token[0]


class Value(NamedTuple):
    """A part of a JSON document, whose methods check its type and name its place in errors."""

    data: Any
    document: JsonDocument
    path: JsonPath

    @property
    def line(self) -> int:
        return self.document.json.line(self.path)

    def error(self, cause: str, kind: type[InputError] = InputError) -> InputError:
        return kind(cause, self.document.file, self.line)

    def get(self, key: str) -> "Value | None":
        members = self._expect(dict, "an object")
        return Value(members[key], self.document, (*self.path, key)) if key in members else None

    def at(self, key: str) -> "Value":
        if (member := self.get(key)) is None:
            raise self.error(f"{self.title} has no {key!r}")
        return member

    def members(self) -> "dict[str, Value]":
        return {key: self.at(key) for key in self._expect(dict, "an object")}

    def items(self) -> "list[Value]":
        items = self._expect(list, "a list")
        return [Value(item, self.document, (*self.path, index)) for index, item in enumerate(items)]

    def number(self, least: float = -1e30, greatest: float = 1e30) -> float:
        if type(self.data) not in (int, float):
            raise self._wrong("a number")
        if not least <= self.data <= greatest:
            raise self._wrong(f"from {least:g} to {greatest:g}")
        return float(self.data)

    def integer(self, least: int, greatest: int) -> int:
        """A whole number. A fraction is cut off, as in the game."""
        return int(self.number(least, greatest))

    def truth(self) -> bool:
        return bool(self._expect(int, "true or false"))

    def text(self) -> str:
        return str(self._expect(str, "a text in quotes"))

    def id(self) -> str:
        if not (full := full_id(self.text())):
            raise self._wrong("an id in lower case, such as minecraft:plains")
        return full

    @property
    def title(self) -> str:
        keys = [key for key in self.path if isinstance(key, str)]
        if not keys:
            return "the file"
        return repr(keys[-1]) if self.path[-1] == keys[-1] else f"an item of {keys[-1]!r}"

    def _expect(self, kind: type, wanted: str) -> Any:
        if not isinstance(self.data, kind):
            raise self._wrong(wanted)
        return self.data

    def _wrong(self, wanted: str) -> InputError:
        containers: dict[object, str] = {dict: "an object", list: "a list"}
        given = containers.get(type(self.data)) or json.dumps(self.data)[:60]
        if isinstance(self.data, str) and shared_path(self.data) != self.data:  # may name the user's folders
            return InputError(f"{self.title} must be {wanted}", self.document.file, self.line, detail=given)
        return self.error(f"{self.title} must be {wanted}, not {given}")
