"""Lowers one field: runs its script for all samples at once, and gathers the graph and what went wrong."""

from contextlib import suppress
from dataclasses import dataclass, replace
from threading import Lock

from cachetools import LRUCache, cached

from viewer.compute.graph import FALSE, Seeds
from viewer.core.problems import InputError, Problem, Severity
from viewer.engines.omnigrid.lua import limits
from viewer.engines.omnigrid.lua.errors import NotAMemo, TooLarge
from viewer.engines.omnigrid.lua.functions import Closure, Prototype
from viewer.engines.omnigrid.lua.layers import local_layers
from viewer.engines.omnigrid.lua.lowered import Fault, LoweredField
from viewer.engines.omnigrid.lua.machine import Machine
from viewer.engines.omnigrid.lua.parser import parse
from viewer.engines.omnigrid.lua.purity import KEEPS_STATE, require_memos, require_pure
from viewer.engines.omnigrid.lua.state import FieldState
from viewer.engines.omnigrid.lua.tokens import PREAMBLE, without_preamble

_CACHED_OPERATIONS = 200_000
_MOST_RESTARTS = 16  # one for each line that stores into a lasting table which is no memo
_ENTRY_OPERATIONS = 200  # what an entry with its source weighs besides its graph
_PREAMBLE_CAUSES = {
    "mark": "the engine will not load a script that starts with a byte-order mark; save it without",
    "shebang": "the engine will not load a script that starts with a '#!' line; remove it",
}


def lower_field(
    source: str, file: str, function: str, seeds: Seeds, *, is_3d: bool, any_seed: bool = False
) -> LoweredField:
    """Lowers a field's function to a graph.

    Raises InputError if the field has no value anywhere. Results are cached; any thread may call this.
    `source` is the script's bytes as UTF-8 with surrogate escapes, and `file` its name in messages.
    With `any_seed`, the function gets an unknown integer as its argument.
    """
    outcome = _outcome(source, file, function, seeds, is_3d, any_seed)
    if isinstance(outcome, Problem):
        raise InputError(outcome.cause, file, outcome.line, detail=outcome.detail)
    return outcome


def _weight(outcome: LoweredField | Problem) -> int:
    return _ENTRY_OPERATIONS + (0 if isinstance(outcome, Problem) else outcome.operations)


@cached(LRUCache(_CACHED_OPERATIONS, getsizeof=_weight), lock=Lock())
def _outcome(
    source: str, file: str, function: str, seeds: Seeds, is_3d: bool, any_seed: bool
) -> LoweredField | Problem:
    """Returns the field or its problem.

    Refusals are cached too, since an endless script is the slowest of all.
    """
    try:
        script = parse(without_preamble(source))
        lowered = FieldLowering(script, file, function, seeds, is_3d, any_seed).within_limits()
    except InputError as error:
        return error.problem
    return replace(lowered, problems=(*_preamble_problems(source, file), *lowered.problems))


def _preamble_problems(source: str, file: str) -> list[Problem]:
    preamble = PREAMBLE.match(source)
    causes = [cause for part, cause in _PREAMBLE_CAUSES.items() if preamble and preamble[part]]
    return [Problem(cause, file, 1, Severity.REFUSED) for cause in causes]


@dataclass(frozen=True)
class FieldLowering:
    """A field's parsed script, with all else that lowering it needs."""

    script: Prototype
    file: str
    function: str
    seeds: Seeds
    is_3d: bool
    any_seed: bool = False

    def within_limits(self, rounds: int = limits.ROUNDS[0]) -> LoweredField:
        """Lowers the field, unrolling as far as the limits allow. Its errors name no file."""
        machine = Machine(rounds)
        while True:
            try:
                return self._checked_for_order(machine)
            except NotAMemo as error:
                if len(machine.plain_lines) == _MOST_RESTARTS:
                    raise InputError(KEEPS_STATE.format("a table"), line=error.line) from None
                machine = Machine(machine.rounds, {*machine.plain_lines, error.line})
            except TooLarge as error:
                fewer = [cap for cap in limits.ROUNDS if cap < min(machine.deepest_round, machine.rounds)]
                if not fewer:
                    raise InputError(str(error), line=machine.line) from None
                machine = Machine(fewer[0], machine.plain_lines)
            except RecursionError:
                raise InputError("values or metatables are nested too deeply", line=machine.line) from None

    def _checked_for_order(self, machine: Machine) -> LoweredField:
        lowered = self._lower(machine)
        if not machine.unordered_line:
            return lowered
        with suppress(InputError, NotAMemo, TooLarge):
            if (
                self._lower(Machine(machine.rounds, machine.plain_lines, reverses_order=True)).value
                == lowered.value
            ):
                return lowered
        cause = "the value may depend on an order that Lua leaves open (of pairs, next or ties in a sort)"
        return replace(lowered, problems=(*lowered.problems, self._warning(cause, machine.unordered_line)))

    def _lower(self, machine: Machine) -> LoweredField:
        state = FieldState(machine, self.script, self.function, is_3d=self.is_3d, any_seed=self.any_seed)
        try:
            lowered = self._first_call(state)
            machine.memo_epoch = 0
            for memo in state.memos:
                memo.is_checked = True
            if state.memos:
                lowered = self._first_call(state)
                require_memos(state, self.seeds, lowered.value)
        except (InputError, TooLarge):
            if state.memos:  # the error may come of taking a table for a memo
                raise NotAMemo(state.memos[0].line) from None
            raise
        state.scratch_lists = require_pure(state, self.seeds, lowered.value)
        return self._first_call(state) if state.scratch_lists else lowered

    def _first_call(self, state: FieldState) -> LoweredField:
        machine = state.machine
        machine.undo(state.loaded)
        value = state.sample(self.seeds)
        operations = limits.OPERATIONS - machine.operations_left
        own = state.function
        layers = local_layers(machine, state.trace, own.prototype) if isinstance(own, Closure) else {}
        faults = tuple(
            Fault(where, Problem(cause, self.file, line, detail=detail))
            for (cause, line, detail), where in machine.failures.items()
            if where is not FALSE
        )
        problems = []
        if line := state.noise.flattened_line:
            cause = "noise3 in a 2D field has no single value in the engine; it is shown at y = 0"
            problems.append(self._warning(cause, line))
        return LoweredField(value, state.line, layers, faults, tuple(problems), operations)

    def _warning(self, cause: str, line: int) -> Problem:
        return Problem(cause, self.file, line, Severity.WARNING)
