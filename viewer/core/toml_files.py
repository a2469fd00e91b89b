"""Reading the TOML files that users write, with the line of every fault."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import pairwise
from typing import Any

from viewer.core.problems import InputError, did_you_mean

# tomllib's time and memory grow with the square of a key's parts, and Python will not print a huge number.
_UNREADABLE = {
    "is nested too deeply": re.compile(
        r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){32}"""
    ),
    "has a number with too many digits": re.compile(r"\b0[xob][0-9a-fA-F_]{400}"),
}


def parse_toml(text: str, file: str, max_bytes: int, hint: str) -> tuple[dict[str, Any], "TomlSection"]:
    """The content, and the whole text as a section. The `hint` follows the fault of a misspelled value."""
    if len(text) > max_bytes:
        raise InputError(f"is larger than the limit of {max_bytes:,} bytes", file)
    for cause, pattern in _UNREADABLE.items():
        if found := pattern.search(text):
            raise InputError(cause, file, text.count("\n", 0, found.start()) + 1)
    try:
        return tomllib.loads(text), TomlSection(file, text.split("\n"))
    except RecursionError:
        raise InputError("is nested too deeply", file) from None
    except ValueError as error:
        cause, _, place = str(error).partition(" (at ")
        line = int(found[1]) if (found := re.match(r"line (\d+)", place)) else text.count("\n") + 1
        unquoted = cause.startswith(("Invalid value", "Expected newline"))
        raise InputError(f"is not valid TOML: {cause}{hint * unquoted}", file, line) from None


class TomlSection:
    """Some lines of a file. TOML readers keep no positions, so keys are looked up in the text."""

    def __init__(self, file: str, lines: list[str], line: int = 1) -> None:
        self._file, self._lines, self.line = file, lines, line

    @contextmanager
    def at(self, key: str) -> Iterator[None]:
        """Gives any `InputError` inside it the line of the key."""
        try:
            yield
        except InputError as error:
            pattern = re.compile(rf"[\s\[\"']*{re.escape(key)}[\s\"']*[=\].]")
            offset = next((index for index, line in enumerate(self._lines) if pattern.match(line)), 0)
            raise InputError(str(error), self._file, self.line + offset) from None

    def allow(self, entry: Mapping[str, Any], keys: tuple[str, ...]) -> None:
        for key in entry:
            with self.at(key):
                if key not in keys:
                    hint = did_you_mean(key, keys) or f"; the keys here are {', '.join(keys)}"
                    raise InputError(f"the key {key!r} does not belong here{hint}")

    def require_version(self, content: Mapping[str, Any], version: int, what: str) -> None:
        with self.at("version"):
            if "version" not in content:
                raise InputError(f"the file must begin with: version = {version}")
            if str(content["version"]) != str(version):
                raise InputError(
                    f"this Seamscope reads {what} of version {version}, not {content['version']!r}"
                )

    def tables(
        self, content: Mapping[str, Any], key: str, most: int
    ) -> list[tuple[dict[str, Any], "TomlSection"]]:
        """Each `[[key]]`, with its own lines."""
        entries = content.get(key, [])
        with self.at(key):
            if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
                raise InputError(f"each {key} must begin with a line [[{key}]]")
            if len(entries) > most:
                raise InputError(f"there may be at most {most} {key}s")
        header = re.compile(rf"\s*\[\[\s*[\"']?{key}[\"']?\s*\]\]")
        starts = [index for index, line in enumerate(self._lines) if header.match(line)]
        spans = pairwise([*starts, len(self._lines)])
        sections = [TomlSection(self._file, self._lines[a:b], self.line + a) for a, b in spans]
        if len(sections) != len(entries):
            sections = [self] * len(entries)
        return list(zip(entries, sections, strict=True))
