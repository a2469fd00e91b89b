"""What lowering one field's Lua function gives."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from viewer.compute.graph import Node
from viewer.core.problems import Problem


@dataclass(frozen=True)
class Local:
    """A local variable of the field's function, which can be shown as a layer."""

    value: Node
    """A float node: the local's last value, or NaN at samples that never reach it."""
    line: int


@dataclass(frozen=True)
class Fault:
    """An error that the engine would meet only at some samples."""

    where: Node
    problem: Problem


@dataclass(frozen=True)
class LoweredField:
    """A field's graph, with its locals and what can go wrong in it."""

    value: Node
    """A float node: finite, or NaN wherever one of `faults` holds."""
    line: int
    """Where the function is defined."""
    locals: Mapping[str, Local]
    faults: tuple[Fault, ...]
    problems: tuple[Problem, ...]
    """What does not stop the map, such as a byte-order mark."""
    operations: int = field(default=0, compare=False)
    """A measure of its graph's size."""
