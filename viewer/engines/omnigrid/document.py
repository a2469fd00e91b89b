"""One JSON file of a pack, checked against its model, with messages in the author's terms."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from typing import Annotated, Any, Generic, Literal, TypeVar, get_args, get_origin

from viewer.core.json_text import JsonPath, JsonText
from viewer.core.problems import (
    InputError,
    Problem,
    Severity,
    did_you_mean,
    has_folders,
    pack_file_name,
    shared_path,
)
from viewer.engines.omnigrid.model import Model, Unfit

M = TypeVar("M", bound=Model)

MAX_REFUSALS = 50
"""How many are listed for one file."""

_ENTRY_NOUNS = {
    "fields": "field",
    "passes": "pass",
    "stages": "stage",
    "biomes": "biome",
    "blocks": "block",
    "resources": "resource",
}
# A bad value under one of these keys is dropped, as the map's numbers do not depend on it.
_WITHOUT_EFFECT = {
    *("displayName", "surfaceBlock", "fillerBlock", "resourceId", "color"),
    *("temperature", "rainfall", "continentalness", "workerThreads", "anchorSets", "decorations"),
}


def refusal(problem: Problem) -> Problem:
    """The problem as one that stops the engine but not the map."""
    cause = f"{problem.cause.rstrip('?')}{'?' if problem.cause.endswith('?') else '.'}"
    return replace(problem, cause=f"{cause} The engine will not load this pack.", severity=Severity.REFUSED)


class PackDocument(Generic[M]):
    """Not changed once made, since equal texts share one."""

    def __init__(self, model: type[M], file: str, text: str) -> None:
        self.source = JsonText(file, text)
        self.refusals: list[Problem] = []
        self._data = self.source.parse()
        self.value: M = self._member(model, self._data, ())

    def error(self, path: JsonPath, cause: str, detail: str = "") -> InputError:
        """Names the entry and key at `path`, as in "pass 'dunes': 'block' " followed by `cause`."""
        return InputError(
            f"{self._describe(path)} {cause}".lstrip(),
            self.source.file,
            self.source.line(path),
            detail=detail,
        )

    def file_error(self, path: JsonPath, file: str, cause: str) -> InputError:
        """The error for a file that is named at `path` and cannot be used. Its folders may lie anywhere."""
        detail = f"its path is {file}" if has_folders(file) else ""
        return self.error(path, f"names {pack_file_name(file)!r}, which {cause}", detail)

    def _describe(self, path: JsonPath) -> str:
        entry = ""
        match path:
            case (str(array), int(index), *rest):
                item = self._data[array][index]
                name = item.get("id") if isinstance(item, dict) else None
                label = repr(name[:80]) if name and isinstance(name, str) else f"number {index + 1}"
                entry, path = f"{_ENTRY_NOUNS[array]} {label}", tuple(rest)
        key = "".join(f"[{part}]" if isinstance(part, int) else f".{shared_path(part)[:80]}" for part in path)
        return ": ".join(filter(None, [entry, key and repr(key[1:])]))

    def _read(self, kind: Any, value: Any, path: JsonPath) -> Any:
        """Raises `Unfit` for a fault of the value itself, and `InputError` for one inside it."""
        if get_origin(kind) is Annotated:
            kind, *checks = get_args(kind)
            for check in checks:
                value = check(value)
            if get_origin(kind) is tuple:
                return tuple(
                    self._member(get_args(kind)[0], each, (*path, i)) for i, each in enumerate(value)
                )
        elif get_origin(kind) is Literal:
            if value not in (choices := get_args(kind)):
                raise Unfit(f"must be {', '.join(map(repr, choices[:-1]))} or {choices[-1]!r}")
        elif kind is not Any:
            return self._object(kind, value, path)
        return value

    def _object(self, model: type[Model], given: Any, path: JsonPath) -> Model:
        if not isinstance(given, dict):
            raise Unfit("must be an object in { }")
        keys, values = model.keys, {}
        strangers = [key for key in given if key not in keys]
        for key, (name, kind) in keys.items():
            if key in given and (value := self._member(kind, given[key], (*path, key))) is not None:
                values[name] = value
            elif not hasattr(model, name):
                hint = did_you_mean(key, strangers).replace("did you mean", "is it misspelt as")
                raise self.error((*path, key), f"is missing{hint}")
        for key in () if model.ignores_other_keys else strangers:
            self._refuse(partial(self._unknown_key, model, path, key))
        found = model(**values)
        found.check()
        return found

    def _member(self, kind: Any, value: Any, path: JsonPath) -> Any:
        """For a key's value that only the engine refuses, its plain meaning, or None to drop it."""
        try:
            return self._read(kind, value, path)
        except Unfit as error:
            explain = partial(self._explain, path, value, error)
        if path and isinstance(path[-1], str):
            if value is None or path[-1] in _WITHOUT_EFFECT:
                self._refuse(explain)
                return None
            with suppress(Unfit):
                meant = self._read(kind, _plain(value), path)
                self._refuse(explain)
                return meant
        raise explain()

    def _refuse(self, explain: Callable[[], InputError]) -> None:
        if len(self.refusals) < MAX_REFUSALS:
            self.refusals.append(refusal(explain().problem))

    def _unknown_key(self, model: type[Model], path: JsonPath, key: str) -> InputError:
        hint = did_you_mean(key[:80], model.keys)
        return self.error((*path, key), f"is not a known key, so the map ignores it{hint}")

    def _explain(self, path: JsonPath, value: Any, error: Unfit) -> InputError:
        cause = str(error)
        if value is None and path and isinstance(path[-1], str):
            cause += ", not null, so the map takes it as absent"
        elif cause.startswith("must be"):
            cause += f", not {_shown(value)}"
        return self.error(path, cause)


@lru_cache(maxsize=16)
def read_document(model: type[Model], file: str, text: str) -> PackDocument[Any]:
    return PackDocument(model, file, text)


def _plain(value: Any) -> Any:
    """A word in lower case, and a whole number as an integer."""
    if isinstance(value, str):
        return value.lower()
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _shown(value: Any) -> str:
    text = json.dumps(shared_path(value) if isinstance(value, str) else value)
    if not isinstance(value, str) and has_folders(text):
        return "a list" if isinstance(value, list) else "an object"
    return text if len(text) <= 40 else text[:40] + "…"
