"""Reading and writing the versioned JSON files of the settings folder. No damaged file is overwritten."""

import json
from dataclasses import fields
from itertools import count
from pathlib import Path
from typing import Any, TypeVar, cast

from pydantic import ValidationError

from viewer.core.files import write_atomically, writing
from viewer.core.listing import matching
from viewer.core.problems import InputError
from viewer.core.stored import as_plain, parse_plain

T = TypeVar("T")
_MAX_REPAIRS = 100  # each one parses the file again
_WORLD_KEYS = ("source", "locations", "places")  # an entry that lost one would pass for another world's


def read_user_file(kind: type[T], path: Path, warnings: list[str], *, repair: bool = True) -> T | None:
    """Return the file's content, or None if it has none that can be used.

    A damaged or newer file is renamed, with a warning. With `repair`, its sound entries are written back.
    """
    try:
        content = path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror or error}", str(path)) from error
    value, whole = _parse(kind, content, _MAX_REPAIRS if repair else 0)
    if not whole:
        names = (f".unreadable{f'-{number}' * (number > 1)}.json" for number in count(1))
        aside = next(each for each in map(path.with_suffix, names) if not each.exists())
        with writing(path):
            if value is None:
                path.rename(aside)
            else:
                write_atomically(aside, content)
                write_user_file(path, value)
        subject = "A file" if value is None else "A part of a file"
        warnings.append(f"{subject} is damaged or from a newer Seamscope. The file was set aside as {aside}")
    return value


def write_user_file(path: Path, value: object) -> None:
    """Write a dataclass atomically. Python's own JSON keeps the bytes of texts that are not UTF-8."""
    with writing(path.parent):
        path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, json.dumps(as_plain(value), indent=1).encode())


def user_files(folder: Path) -> list[Path]:
    """List the JSON files of a folder, without those that were set aside."""
    return sorted(path for path in matching(folder, "*.json") if "." not in path.stem)


def _parse(kind: type[T], content: bytes, repairs: int) -> tuple[T | None, bool]:
    """Return what can be read, and whether that is everything."""
    try:
        plain = json.loads(content)
        plain = {field.name: plain[field.name] for field in fields(cast(Any, kind)) if field.name in plain}
    except (ValueError, TypeError, RecursionError):
        return None, False
    for attempt in range(repairs + 1):
        try:
            return parse_plain(kind, plain), attempt == 0
        except ValidationError as error:
            place = error.errors()[0]["loc"]
            if place == ("version",) or not _remove(plain, place):
                break
    return None, False


def _remove(plain: Any, place: tuple[int | str, ...]) -> bool:
    """Remove the innermost value on the way to an error, and return whether there was one."""
    if "locations" in place or "places" in place or (place and place[-1] == "source"):
        place = place[: next(index for index, key in enumerate(place) if key in _WORLD_KEYS)]
    holder, last = None, None
    for key in place:
        try:
            holder, last, plain = plain, key, plain[key]
        except (LookupError, TypeError):
            break
    if not isinstance(holder, dict | list):
        return False
    del holder[cast(Any, last)]
    return True
