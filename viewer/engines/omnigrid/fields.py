"""A pack's Lua fields as graphs, and those that have none."""

import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from viewer.compute.graph import Node
from viewer.core.problems import InputError, Problem
from viewer.engines.omnigrid.definition import Definition
from viewer.engines.omnigrid.folder import PackFolder
from viewer.engines.omnigrid.lua import lower_field
from viewer.engines.omnigrid.lua.lowered import LoweredField
from viewer.engines.omnigrid.schema import FieldDef
from viewer.engines.omnigrid.seeds import field_seeds

MAX_SECONDS = 15
"""Of processor time for all scripts. Each field has its own limit, but a pack can have many."""


@dataclass(frozen=True)
class Fields:
    """The lowered fields and the broken ones, by field id."""

    lowered: dict[str, LoweredField]
    broken: dict[str, Problem]

    def value(self, name: str) -> Node:
        """Returns a field's graph.

        A broken field raises its problem, so that whatever needs it is broken too.
        """
        if problem := self.broken.get(name):
            raise InputError(problem.cause, problem.file, problem.line, detail=problem.detail)
        return self.lowered[name].value

    def fallible(self, names: Iterable[str]) -> list[Node]:
        """The values of those named fields that can be NaN."""
        return [self.value(name) for name in names if name in self.broken or self.lowered[name].faults]


def lower_fields(pack: Definition, folder: PackFolder, seed: int) -> Fields:
    fields = Fields({}, {})
    deadline = time.thread_time() + MAX_SECONDS
    for index, field in enumerate(pack.worldgen.value.fields):
        try:
            source = _script(pack, folder, index)
            if time.thread_time() >= deadline:
                cause = f"was not run, as the scripts before it used up the limit of {MAX_SECONDS} seconds"
                raise InputError(cause, field.script)
            seeds, is_3d = field_seeds(seed, field.salt), field.dimension == "3d"
            fields.lowered[field.id] = lower_field(source, field.script, field.function, seeds, is_3d=is_3d)
        except InputError as error:
            fields.broken[field.id] = error.problem
    return fields


def ignores_seed(field: FieldDef, texts: Mapping[str, str], seed: int) -> bool:
    """Whether a field's graph is the same whatever its function gets as its `seed` argument."""
    how = texts[field.script], field.script, field.function, field_seeds(seed, field.salt)
    is_3d = field.dimension == "3d"
    try:
        plain, opened = (lower_field(*how, is_3d=is_3d, any_seed=any_seed) for any_seed in (False, True))
    except InputError:
        return False
    return (plain.value, plain.locals) == (opened.value, opened.locals)


def _script(pack: Definition, folder: PackFolder, index: int) -> str:
    script = pack.worldgen.value.fields[index].script
    try:
        return folder.read(script)
    except InputError as error:
        raise pack.worldgen.file_error(("fields", index, "script"), script, error.problem.cause) from error
