"""One JSON file of a pack, checked against its model, with messages in the author's terms."""

import json
from dataclasses import replace
from functools import lru_cache, reduce
from operator import getitem
from typing import Any, Generic, TypeVar, get_args

from pydantic import ValidationError
from pydantic_core import ErrorDetails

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
from viewer.engines.omnigrid.schema import PackModel

M = TypeVar("M", bound=PackModel)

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
# By pydantic's type of error.
_CAUSES = {
    "bool_type": "must be a boolean",
    "int_type": "must be an integer",
    "float_type": "must be a number",
    "finite_number": "must be a finite number",
    "string_type": "must be a string",
    "string_unicode": "must be valid Unicode text",
    "string_too_long": "is longer than the limit of {max_length} characters",
    "tuple_type": "must be a list in [ ]",
    "model_type": "must be an object in {{ }}",
    "value_error": "{error}",
}


def refusal(problem: Problem) -> Problem:
    """The problem as one that stops the engine but not the map."""
    cause = f"{problem.cause.rstrip('?')}{'?' if problem.cause.endswith('?') else '.'}"
    return replace(problem, cause=f"{cause} The engine will not load this pack.", severity=Severity.REFUSED)


class PackDocument(Generic[M]):
    """A checked JSON file and its text. It is not changed once made, since equal texts share one."""

    def __init__(self, model: type[M], file: str, text: str) -> None:
        self.source = JsonText(file, text)
        self.refusals: list[Problem] = []
        self._model, self._data = model, self.source.parse()
        self._originals: dict[JsonPath, Any] = {}
        """The values that were replaced by their plain meaning."""
        self.value: M = self._validate()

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

    def _validate(self) -> M:
        """Validates the data again and again, mending what only the engine refuses."""
        while True:
            try:
                return self._model.model_validate(self._data)
            except ValidationError as invalid:
                faults = invalid.errors(include_url=False)
            for fault in faults:
                self._mend(fault)

    def _mend(self, fault: ErrorDetails) -> None:
        """Drops a faulty key, or gives it its plain meaning. Raises `InputError` if the map is in doubt."""
        path = fault["loc"]
        if fault["type"] == "string_unicode" and isinstance(reduce(getitem, path, self._data), dict):
            path = (*path, fault["input"])  # it is a key of that object
            fault = {**fault, "type": "extra_forbidden", "loc": path}
        if fault["type"] == "missing" or not path or isinstance(path[-1], int) or path in self._originals:
            raise self._explain(fault)
        owner, key = reduce(getitem, path[:-1], self._data), path[-1]
        if len(self.refusals) < MAX_REFUSALS:
            self.refusals.append(refusal(self._explain(fault).problem))
        if fault["type"] == "extra_forbidden" or owner[key] is None or key in _WITHOUT_EFFECT:
            del owner[key]
        else:
            self._originals[path], owner[key] = owner[key], _plain(owner[key])

    def _explain(self, fault: ErrorDetails) -> InputError:
        path, kind = fault["loc"], fault["type"]
        if kind == "missing":
            known = self._keys_at(path[:-1])
            hint = did_you_mean(str(path[-1]), [key for key in fault["input"] if key not in known])
            return self.error(path, f"is missing{hint.replace('did you mean', 'is it misspelt as')}")
        if kind == "extra_forbidden":
            hint = did_you_mean(str(path[-1])[:80], self._keys_at(path[:-1]))
            return self.error(path, f"is not a known key, so the map ignores it{hint}")
        value = self._originals.get(path, reduce(getitem, path, self._data))
        cause = _CAUSES.get(kind, "").format(**fault.get("ctx", {}))
        cause = cause or fault["msg"].replace("Input should", "must")
        if value is None and path and isinstance(path[-1], str):
            cause += ", not null, so the map takes it as absent"
        elif cause.startswith("must be"):
            cause += f", not {_shown(value)}"
        return self.error(path, cause)

    def _keys_at(self, path: JsonPath) -> dict[str, str]:
        """Returns the keys that the object at `path` may have."""
        kind: Any = self._model
        for key in path:
            is_item = isinstance(key, int)
            kind = get_args(kind)[0] if is_item else kind.model_fields[kind.attributes()[key]].annotation
        return dict(kind.attributes())


@lru_cache(maxsize=16)
def read_document(model: type[PackModel], file: str, text: str) -> PackDocument[Any]:
    return PackDocument(model, file, text)


def _plain(value: Any) -> Any:
    """Returns a word in lower case, and a whole number as an integer."""
    if isinstance(value, str):
        return value.lower()
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _shown(value: Any) -> str:
    text = json.dumps(shared_path(value) if isinstance(value, str) else value)
    if not isinstance(value, str) and has_folders(text):
        return "a list" if isinstance(value, list) else "an object"
    return text if len(text) <= 40 else text[:40] + "…"
