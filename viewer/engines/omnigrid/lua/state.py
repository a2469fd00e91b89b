"""One field's Lua state: its script loaded, and its function ready to be called."""

from collections import defaultdict
from functools import partial, reduce

from viewer.compute.graph import FALSE, NAN, TRUE, Node, Seeds, Z, negation, select
from viewer.compute.jit.ops import Op
from viewer.core.problems import InputError, did_you_mean
from viewer.engines.omnigrid.lua import numbers, operators
from viewer.engines.omnigrid.lua.calls import call
from viewer.engines.omnigrid.lua.errors import LuaError
from viewer.engines.omnigrid.lua.functions import Closure, Prototype, Trace
from viewer.engines.omnigrid.lua.library import new_globals
from viewer.engines.omnigrid.lua.library.noise import NoiseCall
from viewer.engines.omnigrid.lua.loading import load_function
from viewer.engines.omnigrid.lua.logic import both, either
from viewer.engines.omnigrid.lua.machine import Machine, Path
from viewer.engines.omnigrid.lua.memos import Memo
from viewer.engines.omnigrid.lua.statements import Declare, DeclareFunction
from viewer.engines.omnigrid.lua.tables import raw_length
from viewer.engines.omnigrid.lua.values import Function, LuaTable, Plain, Value, first, is_number, type_name

_ANY_SEED = numbers.from_bits(Node(Op.TO_INT, (Z,)), (0, 2**63 - 1))  # no script can read z


class FieldState:
    """A loaded script. Its errors name no file."""

    def __init__(
        self, machine: Machine, script: Prototype, name: str, *, is_3d: bool, any_seed: bool
    ) -> None:
        self._any_seed = any_seed
        self.machine = machine
        self.trace = Trace()
        self.noise = NoiseCall(is_3d=is_3d)
        self._name = name
        self._doubtful_returns: dict[int, list[Path]] = defaultdict(list)
        """By line, those whose number may not be finite."""
        globals_ = new_globals(machine, self.noise)
        globals_.fill([("load", load_function(self.trace, globals_))])
        machine.attempt(lambda: call(machine, Closure(script, self.trace, []), [globals_]))
        if machine.failed is not FALSE:
            raise self._last_error()
        self.function = self._find(globals_, script)
        self.line = self.function.prototype.line if isinstance(self.function, Closure) else 1
        self.trace.check_result = self._checked
        self.loaded = machine.mark()
        machine.memo_epoch = self.loaded.epoch
        self.scratch_lists: list[LuaTable] = []
        """Those that each call empties by their length, so that a gap in one would reach the next call."""

    def _find(self, globals_: LuaTable, script: Prototype) -> Function:
        function = globals_.get(self._name.encode(errors="surrogatepass").decode("latin-1"))
        if isinstance(function, Function):
            return function
        if function is not None:
            raise InputError(f"the global '{self._name}' is not a function")
        if line := _line_of_local(script, self._name):
            raise InputError(f"'{self._name}' must be a global function: remove 'local'", line=line)
        defined = [str(key) for key, slot in globals_.slots.items() if isinstance(slot.value, Closure)]
        hint = did_you_mean(self._name, defined)
        raise InputError(f"the script defines no global function '{self._name}'{hint}")

    def _last_error(self) -> InputError:
        cause, line, detail = self.machine.last_failure
        return InputError(cause, line=line, detail=detail)

    @property
    def memos(self) -> list[Memo]:
        return [table.memo for table in self.machine.memo_tables if table.memo]

    def sample(self, seeds: Seeds) -> Node:
        """Calls the function once. The machine is left with the failures of this call."""
        machine = self.machine
        self.noise.seeds, machine.failures, machine.failed = seeds, {}, FALSE
        self.trace.restart()
        self._doubtful_returns.clear()
        machine.refill()
        argument = _ANY_SEED if self._any_seed else seeds.field % 2**63
        results: list[Value] = []
        machine.line = self.line
        machine.attempt(lambda: results.extend(self._call(argument)))
        for memo in self.memos:
            memo.end_call()
        for table in self.scratch_lists:
            machine.attempt(partial(raw_length, machine, table))
        result = first(results)
        if machine.failed is TRUE or not is_number(result):
            raise self._last_error()
        return self._finite(numbers.lift(result))

    def _call(self, argument: numbers.Numeric) -> list[Value]:
        results = call(self.machine, self.function, [argument])
        return results if isinstance(self.function, Closure) else self._checked(first(results))

    def _checked(self, result: Value) -> list[Value]:
        return self.machine.each(result, self._number)

    def _number(self, result: Plain) -> list[Value]:
        number = operators.read_number(self.machine, result)
        if number is None:
            got = "nil or nothing" if result is None else f"a {type_name(result)}"
            raise LuaError(f"'{self._name}' returns {got} instead of a number")
        if not isinstance(number, numbers.Number) and numbers.is_finite(number) is FALSE:
            raise LuaError(f"'{self._name}' returns {number}, which is not finite")
        if isinstance(number, numbers.Number) and not number.span.finite:
            self._doubtful_returns[self.machine.line].append(self.machine.path)
        return [number]

    def _finite(self, result: numbers.Number) -> Node:
        machine, value = self.machine, result.real
        if not result.span.bounded:
            value = value - (value - value)  # makes an infinity NaN, and changes nothing else
        value = select(machine.failed, NAN, value)
        if not result.span.finite:
            self._blame_returns(negation(numbers.is_finite(result)))
        return value

    def _blame_returns(self, not_finite: Node) -> None:
        machine = self.machine
        for number, (machine.line, paths) in enumerate(self._doubtful_returns.items(), 1):
            is_last = number == len(self._doubtful_returns)  # and so has all the samples that are left
            taken = TRUE if is_last else reduce(either, map(machine.truth, paths))
            machine.give_up(both(taken, not_finite), f"'{self._name}' returns NaN or an infinity")


def _line_of_local(script: Prototype, name: str) -> int | None:
    for statement, line, _ in script.body.steps:
        if isinstance(statement, DeclareFunction) and statement.variable.name == name:
            return line
        if isinstance(statement, Declare) and any(variable.name == name for variable in statement.variables):
            return line
    return None
