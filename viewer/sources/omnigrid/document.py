"""One JSON file of a pack, checked against its model, with messages in the author's terms."""

import json
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, Generic, TypeVar, get_args

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from viewer.core.problems import InputError, Problem, Severity, did_you_mean
from viewer.sources.omnigrid.json_text import JsonPath, JsonText
from viewer.sources.omnigrid.schema import Model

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
_CAUSES = {
    "missing": "is missing",
    "model_type": "must be an object in {{ }}",
    "list_type": "must be a list in [ ]",
    "too_short": "must not be empty",
    "string_too_short": "must not be empty",
    "too_long": "has {actual_length} entries; the limit is {max_length}",
    "string_too_long": "is longer than the limit of {max_length} characters",
    "string_unicode": "must be valid Unicode text",
}


def refusal(problem: Problem) -> Problem:
    """The problem as one that stops the engine but not the map."""
    cause = f"{problem.cause.rstrip('?')}{'?' if problem.cause.endswith('?') else '.'}"
    return Problem(
        f"{cause} The engine will not load this pack.", problem.file, problem.line, Severity.REFUSED
    )


class Document(Generic[M]):
    """Not changed once made, since equal texts share one."""

    def __init__(self, model: type[M], file: str, text: str) -> None:
        self.source = JsonText(file, text)
        self.refusals: list[Problem] = []
        self._model = model
        self._data = self.source.parse()
        self.value: M = self._validate()

    def error(self, path: JsonPath, cause: str) -> InputError:
        """Names the entry and key at `path`, as in "pass 'dunes': 'block' " followed by `cause`."""
        return InputError(
            f"{self._describe(path)} {cause}".lstrip(), self.source.file, self.source.line(path)
        )

    def _describe(self, path: JsonPath) -> str:
        entry = ""
        match path:
            case (str(array), int(index), *rest):
                item = self._data[array][index]
                name = item.get("id") if isinstance(item, dict) else None
                label = repr(name[:80]) if name and isinstance(name, str) else f"number {index + 1}"
                entry, path = f"{_ENTRY_NOUNS[array]} {label}", tuple(rest)
        key = "".join(f"[{part}]" if isinstance(part, int) else f".{part[:80]}" for part in path)
        return ": ".join(filter(None, [entry, key and repr(key[1:])]))

    def _validate(self) -> M:
        """Each round mends or drops at least one value, or raises."""
        while True:
            try:
                return self._model.model_validate(self._data)
            except ValidationError as failure:
                details = failure.errors(include_url=False)
            # A misspelt key is the likely cause of a missing one, so it must not be dropped first.
            for detail in sorted(details, key=lambda detail: detail["type"] != "missing"):
                if not self._mend(detail):
                    raise self._explain(detail)
                if len(self.refusals) < MAX_REFUSALS:
                    self.refusals.append(refusal(self._explain(detail).problem))

    def _mend(self, detail: ErrorDetails) -> bool:
        """Put the plain meaning, if there is one, in place of a value that the engine refuses."""
        path, kind, value = detail["loc"], detail["type"], detail["input"]
        if not path or isinstance(key := path[-1], int) or kind == "missing":
            return False
        owner = self._at(path[:-1])
        if kind == "extra_forbidden" or value is None or key in _WITHOUT_EFFECT:
            del owner[key]
        elif kind == "literal_error" and isinstance(value, str) and value.lower() in _choices(detail):
            owner[key] = value.lower()
        elif kind == "int_type" and isinstance(value, float) and value.is_integer():
            owner[key] = int(value)
        else:
            return False
        return True

    def _explain(self, detail: ErrorDetails) -> InputError:
        path, kind, value = detail["loc"], detail["type"], detail["input"]
        if kind == "extra_forbidden":
            hint = did_you_mean(str(path[-1])[:80], self._keys(path[:-1]))
            return self.error(path, f"is not a known key, so the map ignores it{hint}")
        if kind in _CAUSES:
            cause = _CAUSES[kind].format_map(detail.get("ctx", {}))
        else:
            cause = re.sub("^Value error, ", "", detail["msg"])
            cause = re.sub(
                "^Input should be (a valid )?", lambda m: "must be a " if m[1] else "must be ", cause
            )
            cause = cause.replace("a integer", "an integer")
        if kind == "missing":
            strangers = value.keys() - set(self._keys(path[:-1]))
            cause += did_you_mean(str(path[-1]), strangers).replace("did you mean", "is it misspelt as")
        elif value is None and path and isinstance(path[-1], str):
            cause += ", not null, so the map takes it as absent"
        elif cause.startswith("must be"):
            cause += f", not {_shown(value)}"
        return self.error(path, cause)

    def _at(self, path: JsonPath) -> Any:
        value = self._data
        for key in path:
            value = value[key]
        return value

    def _keys(self, path: JsonPath) -> Iterable[str]:
        """The keys that the object at `path` may have."""
        model: Any = self._model
        for key in path:
            if isinstance(key, int):
                (model,) = get_args(model)
            else:
                model = next(info.annotation for info in model.model_fields.values() if info.alias == key)
        return [info.alias for info in model.model_fields.values()]


@lru_cache(maxsize=16)
def read_document(model: type[Model], file: str, text: str) -> Document[Any]:
    return Document(model, file, text)


def _choices(detail: ErrorDetails) -> list[str]:
    return re.findall("'(.*?)'", detail["ctx"]["expected"])


def _shown(value: Any) -> str:
    text = json.dumps(value)
    return text if len(text) <= 40 else text[:40] + "…"
