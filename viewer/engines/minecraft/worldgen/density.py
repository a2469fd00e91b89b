"""Lowers density functions to graphs.

x and z are always those of the cell's corner. y is passed along, since some functions replace it.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from viewer.compute.graph import (
    ONE,
    ZERO,
    Node,
    X,
    Y,
    Z,
    apply,
    both,
    constant,
    descend,
    select,
    substitute,
    walk,
)
from viewer.compute.jit.ops import Op
from viewer.engines.minecraft.packs.files import FUNCTION, NOISE
from viewer.engines.minecraft.packs.stack import Reader
from viewer.engines.minecraft.packs.versions import NEWEST
from viewer.engines.minecraft.worldgen.arithmetic import (
    add,
    cell_corner,
    clamp,
    clamped_lerp,
    is_constant,
    less,
    multiply,
    peaks_and_valleys,
    single,
)
from viewer.engines.minecraft.worldgen.documents import Value, short_id
from viewer.engines.minecraft.worldgen.noises import NormalNoise, Randomness, blended_octaves, islands
from viewer.engines.minecraft.worldgen.splines import lower_spline

MAX_NESTING = 150
"""Of functions in functions, across files."""
MAX_FUNCTIONS = 100_000
MAX_OCTAVES = 64
MAX_NOISE_SAMPLES = 800
"""Octaves of distinct noise calls, counted together."""
OCTAVE_RANGE = (-64, 32)
Y_RANGE = (-4064, 4062)

CELL_X, CELL_Y, CELL_Z = map(cell_corner, (X, Y, Z))

_NEWER = f"belongs to a newer format than that of Minecraft {NEWEST.name}, the last that is supported"
_NEWER_TYPES = ("minecraft:interval_select", "minecraft:gradient")
# The limits between rarities, and the rarities.
_RARITIES = {
    "type_1": ((-0.5, 0.0, 0.5), (0.75, 1.0, 1.5, 2.0)),
    "type_2": ((-0.75, -0.5, 0.5, 0.75), (0.5, 0.75, 1.0, 2.0, 3.0)),
}


class Gradient(NamedTuple):
    """A straight line between two values at two heights."""

    from_y: int
    to_y: int
    from_value: float
    to_value: float


class DensityLowering:
    """Turns density functions into graphs, reading only the files that they reach."""

    def __init__(self, reader: Reader, settings: Value, seed: int) -> None:
        self.numbers: list[Value] = []
        """Those that were read and are worth a knob."""
        self.gradients: dict[Node, Gradient] = {}
        self._reader, self._settings = reader, settings
        legacy = settings.get("legacy_random_source")
        self._randomness = Randomness(seed, bool(legacy and legacy.truth()))
        self._done: dict[tuple[str, Node], Node] = {}
        self._open: list[str] = []
        self._noise_calls: set[Node] = set()
        self._depth = self._count = self._octaves = 0

    def lower(self, value: Value, y: Node) -> Node:
        self._depth += 1
        self._count += 1
        try:
            if self._depth > MAX_NESTING:
                raise value.error(f"functions are nested deeper than the limit of {MAX_NESTING}")
            if self._count > MAX_FUNCTIONS:
                raise value.error(f"the climate takes more than the limit of {MAX_FUNCTIONS:,} functions")
            if isinstance(value.data, str):
                return self._named(value, y)
            if not isinstance(value.data, dict):
                return constant(self._number(value))
            return _rule(value)(self, value, y)
        finally:
            self._depth -= 1

    def _named(self, reference: Value, y: Node) -> Node:
        name = reference.id()
        if name in self._open:
            cycle = [*self._open[self._open.index(name) :], name]
            raise reference.error(f"these functions form a cycle: {' → '.join(cycle)}")
        if (name, y) not in self._done:
            self._open.append(name)
            try:
                self._done[name, y] = self.lower(self._reader.require(FUNCTION, reference), y)
            finally:
                self._open.pop()
        return self._done[name, y]

    def _number(self, value: Value) -> float:
        self.numbers.append(value)
        return value.number()

    def _integer(self, value: Value, limits: tuple[int, int]) -> int:
        self.numbers.append(value)
        return value.integer(*limits)

    def _noise(self, reference: Value, x: Node, y: Node, z: Node) -> Node:
        noise = self._read_noise(reference)
        node = noise.at(x, y, z)
        if node not in self._noise_calls:
            self._noise_calls.add(node)
            self._octaves += 2 * sum(map(bool, noise.amplitudes))
        if self._octaves > MAX_NOISE_SAMPLES:
            raise reference.error(
                f"one cell takes more than the limit of {MAX_NOISE_SAMPLES} octaves of noise"
            )
        return node

    def _read_noise(self, reference: Value) -> NormalNoise:
        if self._randomness.ignores_file(reference.id()):
            return NormalNoise.legacy(self._randomness, reference.id())
        file = self._reader.require(NOISE, reference)
        if newer := file.get("base_octave"):
            raise newer.error(f"'base_octave' {_NEWER}")
        first, amplitudes = self._integer(file.at("firstOctave"), OCTAVE_RANGE), file.at("amplitudes").items()
        if len(amplitudes) > MAX_OCTAVES:
            raise file.error(f"has more than the limit of {MAX_OCTAVES} amplitudes")
        return NormalNoise(self._randomness, reference.id(), first, tuple(map(self._number, amplitudes)))

    # The rules, which `_RULES` lists by type.

    def _unary(self, value: Value, y: Node, operation: Callable[[Node], Node]) -> Node:
        return operation(self.lower(value.at("argument"), y))

    def _binary(self, value: Value, y: Node, operation: Callable[[Node, Node], Node]) -> Node:
        if newer := value.get("left"):
            raise newer.error(f"'left' {_NEWER}")
        return operation(self.lower(value.at("argument1"), y), self.lower(value.at("argument2"), y))

    def _clamp(self, value: Value, y: Node) -> Node:
        return clamp(
            self.lower(value.at("input"), y), self._number(value.at("min")), self._number(value.at("max"))
        )

    def _range_choice(self, value: Value, y: Node) -> Node:
        tested = self.lower(value.at("input"), y)
        low, high = self._number(value.at("min_inclusive")), self._number(value.at("max_exclusive"))
        inside, outside = (self.lower(value.at(key), y) for key in ("when_in_range", "when_out_of_range"))
        return select(both(apply(Op.LE, low, tested), less(tested, high)), inside, outside)

    def _gradient(self, value: Value, y: Node) -> Node:
        from_y, to_y = (self._integer(value.at(key), Y_RANGE) for key in ("from_y", "to_y"))
        start, end = (self._number(value.at(key)) for key in ("from_value", "to_value"))
        node = clamped_lerp((y - from_y) / (to_y - from_y), start, end)
        self.gradients[node] = Gradient(from_y, to_y, start, end)
        return node

    def _scaled_noise(self, value: Value, y: Node, is_shifted: bool) -> Node:
        across, up = self._number(value.at("xz_scale")), self._number(value.at("y_scale"))
        place = [multiply(across, CELL_X), multiply(up, y), multiply(across, CELL_Z)]
        for index, axis in enumerate("xyz" if is_shifted else ""):
            place[index] = add(place[index], self.lower(value.at(f"shift_{axis}"), y))
        return self._noise(value.at("noise"), *place)

    def _shift(self, value: Value, y: Node, axes: str) -> Node:
        blocks = {"x": CELL_X, "y": y, "z": CELL_Z, "0": ZERO}
        return multiply(
            4, self._noise(value.at("argument"), *[multiply(0.25, blocks[axis]) for axis in axes])
        )

    def _weird_scaled(self, value: Value, y: Node) -> Node:
        tested, mapper = self.lower(value.at("input"), y), value.at("rarity_value_mapper")
        if mapper.text() not in _RARITIES:
            raise mapper.error(f"rarity_value_mapper must be type_1 or type_2, not {mapper.text()[:40]!r}")
        limits, rarities = _RARITIES[mapper.text()]
        rarity = constant(rarities[-1])
        for limit, below in reversed(list(zip(limits, rarities, strict=False))):
            rarity = select(less(tested, limit), below, rarity)
        return rarity * apply(
            Op.ABS, self._noise(value.at("noise"), CELL_X / rarity, y / rarity, CELL_Z / rarity)
        )

    def _spline(self, value: Value, y: Node) -> Node:
        node = lower_spline(value.at("spline"), lambda coordinate: self.lower(coordinate, y), self._number)
        return node if self._reader.stack.version.since("1.19") else self._limited(node, value)

    def _limited(self, node: Node, value: Value) -> Node:
        low, high = value.get("min_value"), value.get("max_value")
        return clamp(node, self._number(low), self._number(high)) if low and high else node

    def _terrain_shaper(self, value: Value, y: Node) -> Node:
        keys = {"continents": "continentalness", "erosion": "erosion", "weirdness": "weirdness"}
        inputs = {name: self.lower(value.at(key), y) for name, key in keys.items()}
        inputs["ridges"] = peaks_and_valleys(inputs["weirdness"])

        def coordinate(name: Value) -> Node:
            if name.text() not in inputs:
                raise name.error(f"a coordinate must be one of {', '.join(inputs)}, not {name.text()[:40]!r}")
            return inputs[name.text()]

        name = value.at("spline").text()
        node = lower_spline(
            self._settings.at("noise").at("terrain_shaper").at(name), coordinate, self._number
        )
        return self._limited(single(node + single(-0.50375)) if name == "offset" else node, value)

    def _blended_noise(self, value: Value, y: Node) -> Node:
        if not value.get("xz_scale"):
            raise value.error("old_blended_noise is supported only with its scales, as from 1.19")
        across, up = (684.412 * self._number(value.at(key)) for key in ("xz_scale", "y_scale"))
        wider, taller = (value.at(key).number(0.001, 1000) for key in ("xz_factor", "y_factor"))
        smear = up * self._number(value.at("smear_scale_multiplier"))
        x, y, z = CELL_X * across, y * up, CELL_Z * across
        low, high = (blended_octaves(self._randomness, part, smear)(x, y, z) / 512 for part in (0, 1))
        choice = blended_octaves(self._randomness, 2, smear / taller)(x / wider, y / taller, z / wider)
        return clamped_lerp((choice / 10 + 1) / 2, low, high) / 128

    def _top_surface(self, value: Value, y: Node) -> Node:
        """Searches down in cells. It finds a cell's number above the lower bound, since 0 means none."""
        lowest, size = (
            self._integer(value.at("lower_bound"), Y_RANGE),
            value.at("cell_height").integer(1, 4064),
        )
        density = self.lower(value.at("density"), Y)
        if any(node.op is Op.DESCEND and node.uses_y for node in walk([density])):
            raise value.error("a find_top_surface that depends on y cannot be inside another")
        start = apply(Op.FLOOR, self.lower(value.at("upper_bound"), y) / size)
        level = Y * size
        is_solid = less(0, substitute(density, {Y: level}))
        found = select(less(level, lowest), 1, select(is_solid, level - (lowest - 1), 0))
        steps = (Y_RANGE[1] - Y_RANGE[0]) // size + 2
        return descend(clamp(start, Y_RANGE[0] // size - 1, Y_RANGE[1] // size), found, steps) + (lowest - 1)


def _keeping_nan(op: Op, a: Node, b: Node) -> Node:
    return apply(op, a, b) if is_constant(b) else select(apply(Op.EQ, b, b), apply(op, a, b), b)


def _squeeze(value: Node) -> Node:
    c = clamp(value, -1, 1)
    return c / 2 - c * c * c / 24


_UNARY: dict[str, Callable[[Node], Node]] = {
    "abs": partial(apply, Op.ABS),
    "square": lambda a: a * a,
    "cube": lambda a: a * a * a,
    "half_negative": lambda a: select(less(0, a), a, a * 0.5),
    "quarter_negative": lambda a: select(less(0, a), a, a * 0.25),
    "squeeze": _squeeze,
    "invert": lambda a: 1.0 / a,
    **dict.fromkeys(
        ("cache_2d", "cache_once", "cache_all_in_cell", "interpolated", "blend_density"), lambda a: a
    ),
}
_BINARY: dict[str, Callable[[Node, Node], Node]] = {
    "add": add,
    "mul": multiply,
    "min": partial(_keeping_nan, Op.MIN),
    "max": partial(_keeping_nan, Op.MAX),
}
_Rule = Callable[[DensityLowering, Value, Node], Node]
_RULES: dict[str, _Rule] = {
    **{name: partial(DensityLowering._unary, operation=operation) for name, operation in _UNARY.items()},
    **{name: partial(DensityLowering._binary, operation=operation) for name, operation in _BINARY.items()},
    "constant": lambda self, value, y: constant(self._number(value.at("argument"))),
    "flat_cache": lambda self, value, y: self.lower(value.at("argument"), ZERO),
    "blend_alpha": lambda self, value, y: ONE,
    "blend_offset": lambda self, value, y: ZERO,
    "beardifier": lambda self, value, y: ZERO,
    "end_islands": lambda self, value, y: islands(self._randomness.seed)(CELL_X, CELL_Z),
    "clamp": DensityLowering._clamp,
    "range_choice": DensityLowering._range_choice,
    "y_clamped_gradient": DensityLowering._gradient,
    "noise": partial(DensityLowering._scaled_noise, is_shifted=False),
    "shifted_noise": partial(DensityLowering._scaled_noise, is_shifted=True),
    "shift": partial(DensityLowering._shift, axes="xyz"),
    "shift_a": partial(DensityLowering._shift, axes="x0z"),
    "shift_b": partial(DensityLowering._shift, axes="zx0"),
    "weird_scaled_sampler": DensityLowering._weird_scaled,
    "spline": DensityLowering._spline,
    "terrain_shaper_spline": DensityLowering._terrain_shaper,
    "old_blended_noise": DensityLowering._blended_noise,
    "find_top_surface": DensityLowering._top_surface,
}


def _rule(function: Value) -> _Rule:
    kind = function.at("type")
    if rule := _RULES.get(short_id(kind.id())):
        return rule
    if kind.id() in _NEWER_TYPES:
        raise kind.error(f"the function type {kind.id()} {_NEWER}")
    origin = "is not supported" if kind.id().startswith("minecraft:") else "exists only in a mod's code"
    raise kind.error(f"the function type {kind.id()} {origin}, so no exact map can be made")
