"""The game's binary format for saves, as plain Python values."""

import gzip
import struct
import zlib
from pathlib import Path
from typing import Any

from viewer.core.problems import InputError

MAX_MB = 32
MAX_TAGS = 2_000_000
MAX_NESTING = 128

_END, _STRING, _LIST, _COMPOUND = 0, 8, 9, 10
_NUMBERS = {tag: struct.Struct(f">{code}") for tag, code in enumerate("bhiqfd", 1)}
_ARRAY_ITEM_SIZES = {7: 1, 11: 4, 12: 8}
_SHORT, _INT = struct.Struct(">H"), struct.Struct(">I")


def read_nbt(path: Path) -> Any:
    """Reads a gzipped NBT file. Arrays of numbers are passed over, and become None."""
    try:
        with gzip.open(path) as stream:
            content = stream.read((MAX_MB << 20) + 1)
        if len(content) > MAX_MB << 20:
            raise InputError(f"is larger than the limit of {MAX_MB} MB when unpacked", path.name)
        return _NbtParser(content, path.name).root()
    except (gzip.BadGzipFile, zlib.error, EOFError, struct.error, KeyError, UnicodeError) as error:
        raise InputError("is damaged, or is not from Minecraft Java Edition", path.name) from error
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror or error}", path.name) from error


class _NbtParser:
    def __init__(self, content: bytes, file: str) -> None:
        self._content, self._file = content, file
        self._place = self._tags = 0

    def root(self) -> Any:
        tag, _name = self._number(_NUMBERS[1]), self._text()
        return self._value(tag, 0)

    def _number(self, form: struct.Struct) -> Any:
        self._place += form.size
        return form.unpack_from(self._content, self._place - form.size)[0]

    def _text(self) -> str:
        size = self._number(_SHORT)
        self._place += size
        # Java writes U+0000 as two bytes, and a character beyond U+FFFF as two halves.
        halves = self._content[self._place - size : self._place].replace(b"\xc0\x80", b"\0")
        units = halves.decode("utf-8", "surrogatepass").encode("utf-16", "surrogatepass")
        return units.decode("utf-16", "replace")

    def _value(self, tag: int, depth: int) -> Any:
        self._tags += 1
        if self._tags > MAX_TAGS or depth > MAX_NESTING:
            raise InputError(f"is past the limit of {MAX_TAGS:,} values or {MAX_NESTING} levels", self._file)
        if tag in _NUMBERS:
            return self._number(_NUMBERS[tag])
        if tag == _STRING:
            return self._text()
        if tag == _LIST:
            item, count = self._number(_NUMBERS[1]), self._number(_INT)
            return [self._value(item, depth + 1) for _ in range(count)]
        if tag == _COMPOUND:
            members = {}
            while (member := self._number(_NUMBERS[1])) != _END:
                name = self._text()
                members[name] = self._value(member, depth + 1)
            return members
        size = _ARRAY_ITEM_SIZES[tag] * self._number(_INT)
        self._place += size
        return None
