"""The engine's `noise2` and `noise3`, with its checks of their arguments."""

from viewer.compute import graph
from viewer.compute.graph import ZERO, Node, Seeds
from viewer.compute.jit.ops import Op
from viewer.engines.omnigrid.lua import numbers, operators, spans
from viewer.engines.omnigrid.lua.errors import LuaError
from viewer.engines.omnigrid.lua.library.builtin import Arguments, Builtin
from viewer.engines.omnigrid.lua.logic import both
from viewer.engines.omnigrid.lua.numbers import Number
from viewer.engines.omnigrid.lua.values import Value, choose, is_number, variants

# A scale times the smallest lattice coefficient that it meets must be at least 2^-64.
_SMALLEST_2D = 0.366025403784439
_SMALLEST_3D = (0.211324865405187, 0.577350269189626, 0.211324865405187)


class NoiseCall:
    """The noise functions of one field, with its seeds."""

    def __init__(self, *, is_3d: bool) -> None:
        self.seeds: Seeds | None = None
        """None while the script's top level runs."""
        self.flattened_line = 0
        """Where a 2D field first calls `noise3`."""
        self._is_3d = is_3d

    def functions(self) -> dict[str, Value]:
        return {"noise2": Builtin("noise2", self._noise2), "noise3": Builtin("noise3", self._noise3)}

    def _seeds(self, args: Arguments) -> Seeds:
        if self.seeds is None:
            raise LuaError(
                f"{args.function} has no position at the script's top level; call it in a function"
            )
        args.machine.grow(2)
        return self.seeds

    def _noise2(self, args: Arguments) -> list[Value]:
        seeds, scale, salt = self._seeds(args), _scale(args, 0, _SMALLEST_2D), _salt(args, 1)
        return [Number(graph.noise2(seeds, scale, salt, (_offset(args, 2), _offset(args, 3))), spans.NOISE)]

    def _noise3(self, args: Arguments) -> list[Value]:
        seeds = self._seeds(args)
        sx, sy, sz = (_scale(args, position, smallest) for position, smallest in enumerate(_SMALLEST_3D))
        salt, offsets = _salt(args, 3), (_offset(args, 4), _offset(args, 5), _offset(args, 6))
        if not self._is_3d:
            self.flattened_line = self.flattened_line or args.machine.line
        return [Number(graph.noise3(seeds, (sx, sy, sz), salt, offsets, follows_y=self._is_3d), spans.NOISE)]


def _scale(args: Arguments, position: int, smallest: float) -> Node:
    scale = numbers.to_float(args.number(position))
    if isinstance(scale, float) and scale <= 1 and scale * smallest >= 2.0**-64:
        return numbers.lift(scale).real
    in_range = both(numbers.less(0.0, scale), numbers.less_or_equal(scale, 1.0))
    args.machine.require(in_range, args.complaint(position, "a scale must be above 0 and at most 1"))
    large_enough = numbers.less_or_equal(2.0**-64, numbers.float_op(Op.MUL, scale, smallest))
    args.machine.require(large_enough, args.complaint(position, "the scale is too small"))
    return numbers.lift(scale).real


def _salt(args: Arguments, position: int) -> Node:
    return numbers.integer_node(args.integer(position))


def _offset(args: Arguments, position: int) -> Node:
    if position >= len(args):
        return ZERO
    options = variants(args.values[position])
    offset = choose((guard, operators.read_number(args.machine, value) or 0.0) for guard, value in options)
    assert is_number(offset)
    args.machine.require(numbers.is_finite(offset), args.complaint(position, "an offset must be finite"))
    return numbers.lift(offset).real
