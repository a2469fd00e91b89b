"""Turns density functions into graphs. The rules for each type are in `functions/`."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

from viewer.compute.graph import Node, X, Y, Z, constant
from viewer.core.problems import InputError, Problem
from viewer.engines.minecraft.libraries.placement import left_out, require_unconditional
from viewer.engines.minecraft.packs.files import FUNCTION
from viewer.engines.minecraft.packs.stack import Reader
from viewer.engines.minecraft.worldgen.arithmetic import cell_corner, single
from viewer.engines.minecraft.worldgen.dimension import Dimension
from viewer.engines.minecraft.worldgen.documents import Value, short_id
from viewer.engines.minecraft.worldgen.noise_files import read_noise
from viewer.engines.minecraft.worldgen.spelling import member

MAX_NESTING = 150
"""Of functions in functions, across files."""
MAX_FUNCTIONS = 100_000
MAX_NOISE_SAMPLES = 800
"""Octaves of distinct noise calls, counted together."""
Y_RANGE = (-4064, 4062)


class BlockNodes(NamedTuple):
    """The block at which a function is evaluated. Some functions evaluate their input at another."""

    x: Node
    y: Node
    z: Node


CORNER = BlockNodes(*map(cell_corner, (X, Y, Z)))
"""The first block of the sample's cell, where the game takes the climate."""


class Gradient(NamedTuple):
    """A straight line between two values at two coordinates."""

    start: int
    end: int
    from_value: float
    to_value: float


class Setting(NamedTuple):
    """One use of a mod's setting whose value is in no file of the pack."""

    name: str
    default: float
    function: Value
    as_plain: Callable[[Mapping[str, float]], tuple[str, str, str]]
    """For some settings' values, the texts that turn `function` into the game's own functions: one to go
    before it, one in place of its type, and one after it."""


Rule = Callable[["Lowering", Value, BlockNodes], Node]


class Lowering:
    """Turns the density functions of one dimension into graphs, reading only the files that they reach."""

    def __init__(self, reader: Reader, dimension: Dimension, rules: Mapping[str, Rule]) -> None:
        self.dimension, self.version = dimension, reader.stack.version
        self.numbers: list[Value] = []
        """Those that were read and are worth a knob."""
        self.settings: list[Setting] = []
        self.gradients: dict[Node, Gradient] = {}
        """Those that run along the y of the sample's cell."""
        self._reader, self._rules, self._is_single = reader, rules, self.version.since("26.3")
        self._done: dict[tuple[str, BlockNodes], Node] = {}
        self.unread: dict[str, Problem] = {}
        """By file: the wrappers that were reached but cannot be followed."""
        self._open: list[str] = []
        self._wrapped: list[Callable[[BlockNodes], Node]] = []
        self._noise_calls: set[Node] = set()
        self._depth = self._count = self._octaves = 0

    def lower(self, value: Value, place: BlockNodes = CORNER) -> Node:
        self._depth += 1
        self._count += 1
        try:
            if self._depth > MAX_NESTING:
                raise value.error(f"functions are nested deeper than the limit of {MAX_NESTING}")
            if self._count > MAX_FUNCTIONS:
                raise value.error(f"the climate takes more than the limit of {MAX_FUNCTIONS:,} functions")
            if isinstance(value.data, str):
                return self._named(value, place)
            if not isinstance(value.data, dict):
                return self.rounded(constant(self.number(value)))
            return self.rounded(self._rule(value)(self, value, place))
        finally:
            self._depth -= 1

    def router(self, key: str, place: BlockNodes = CORNER) -> Node:
        """Lowers one of the router's functions."""
        return self._with_wrappers(self.dimension.router.at(key), self._wrappers(key), place)

    def wrapped(self, marker: Value, place: BlockNodes) -> Node:
        """Lowers the function that the present wrapper lies around."""
        if not self._wrapped:
            raise marker.error("this marker stands outside any wrapper")
        inner = self._wrapped.pop()
        try:
            return inner(place)
        finally:
            self._wrapped.append(inner)

    def argument(self, function: Value, place: BlockNodes, key: str = "argument") -> Node:
        """Lowers a member whose key 26.3 renamed."""
        return self.lower(member(function, key), place)

    def rounded(self, node: Node) -> Node:
        """Rounds a result as this version does: from 26.3 on, to float32."""
        return single(node) if self._is_single else node

    def is_before(self, version: str, value: Value) -> bool:
        """Whether a value has the meaning that it had before this version."""
        return self._reader.is_before(version, value)

    def number(self, value: Value) -> float:
        return self.noted(value).number()

    def limit(self, value: Value) -> Node:
        """A number that functions' results are compared with, and that has their precision."""
        return self.rounded(constant(self.number(value)))

    def noted(self, value: Value) -> Value:
        self.numbers.append(value)
        return value

    def noise(self, reference: Value, x: Node, y: Node, z: Node) -> Node:
        noise = read_noise(self._reader, reference, self.dimension.randomness, self.noted)
        node = noise.at(x, y, z)
        if node not in self._noise_calls:
            self._noise_calls.add(node)
            self._octaves += 2 * sum(map(bool, noise.weights))
        if self._octaves > MAX_NOISE_SAMPLES:
            raise reference.error(
                f"one cell takes more than the limit of {MAX_NOISE_SAMPLES} octaves of noise"
            )
        return node

    def _named(self, reference: Value, place: BlockNodes) -> Node:
        name = reference.id()
        if name in self._open:
            cycle = [*self._open[self._open.index(name) :], name]
            raise reference.error(f"these functions form a cycle: {' → '.join(cycle)}")
        if (name, place) not in self._done:
            self._open.append(name)
            try:
                function = self._reader.require(FUNCTION, reference)
                self._done[name, place] = self._with_wrappers(function, self._wrappers(name), place)
            finally:
                self._open.pop()
        return self._done[name, place]

    def _wrappers(self, target: str) -> list[Value]:
        return self.dimension.placement.wrappers.get(target, [])

    def _with_wrappers(self, function: Value, wrappers: list[Value], place: BlockNodes) -> Node:
        if not wrappers:
            return self.lower(function, place)
        *others, outermost = wrappers
        inner = partial(self._with_wrappers, function, others)
        self._wrapped.append(inner)
        try:
            require_unconditional(outermost)
            return self.lower(outermost.at("wrapper_function"), place)
        except InputError as error:
            self.unread[outermost.document.file] = left_out(error, outermost.document.file)
        finally:
            self._wrapped.pop()
        return inner(place)  # which raises again if the fault is its own

    def _rule(self, function: Value) -> Rule:
        kind = function.at("type")
        if rule := self._rules.get(short_id(kind.id())):
            return rule
        origin = "is not supported" if kind.id().startswith("minecraft:") else "exists only in a mod's code"
        raise kind.error(f"the function type {kind.id()} {origin}, so no exact map can be made")


def choice(value: Value, choices: Mapping[str, Any]) -> Any:
    """What a word stands for. The error lists the words that are allowed."""
    if value.text() not in choices:
        raise value.error(f"{value.title} must be one of {', '.join(choices)}, not {value.text()[:40]!r}")
    return choices[value.text()]
