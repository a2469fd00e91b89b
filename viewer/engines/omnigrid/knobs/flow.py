"""Which of a script's numbers reach which of its values, found without running it.

Every number, variable, function and expression is a `FlowVariable` that lists what it is made from. A call is
made from its function and its arguments, and a parameter from nothing, so two calls of one helper stay apart.
The order of statements is ignored, so the answer may hold too much but never too little.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import chain, repeat

from viewer.engines.omnigrid.knobs.numerals import Script
from viewer.engines.omnigrid.lua import expressions as ex
from viewer.engines.omnigrid.lua import loops
from viewer.engines.omnigrid.lua import statements as st
from viewer.engines.omnigrid.lua.functions import Prototype, Variable


class Use(Enum):
    """A part that a number can play in a script."""

    COUNT = auto()  # a salt, an index, a loop's bound or a bit pattern
    SCALE = auto()
    DIVISOR = auto()
    EXPONENT = auto()


_SCALE_COUNTS = {"noise2": 1, "noise3": 3}
_RIGHT_USES = {"/": Use.DIVISOR, "//": Use.DIVISOR, "%": Use.DIVISOR, "^": Use.EXPONENT}
_LATER_USES = {"math.pow": Use.EXPONENT, "math.ldexp": Use.COUNT}  # of the arguments after the first
_BITWISE = ("&", "|", "~", "<<", ">>")
_MEDDLERS = ("_G", "_ENV", "setmetatable", "load")  # with these, anything may change anything


@dataclass(eq=False)
class FlowVariable:
    """A variable or a value, and those that flow into it."""

    inputs: list["FlowVariable"] = field(default_factory=list)
    guards: list["FlowVariable"] = field(default_factory=list)
    """What chooses its value without being a part of it, such as the condition of an `if`."""
    owner: "FlowFunction | None" = None
    """For a local or a parameter."""
    arguments: list[tuple["FlowFunction", "FlowVariable"]] = field(default_factory=list)
    """For a parameter, each caller and what it passes."""
    numeral: int | None = None
    is_noise: bool = False
    is_table: bool = False


@dataclass(eq=False)
class FlowFunction(FlowVariable):
    """A function of the script. Its inputs are what it returns."""

    parameters: list[FlowVariable] = field(default_factory=list)
    varargs: FlowVariable = field(default_factory=FlowVariable)
    slots: dict[int, FlowVariable] = field(default_factory=lambda: defaultdict(FlowVariable))
    entry: FlowVariable = field(default_factory=FlowVariable)
    """Like a parameter that is passed the conditions under which the function is called."""
    mentions: list[FlowVariable] = field(default_factory=list)


class Flow:
    """The flow of values through one script."""

    def __init__(self, script: Script) -> None:
        self.locals: dict[tuple[str, int], list[FlowVariable]] = defaultdict(list)
        """By name and line."""
        self._numerals = {
            (numeral.start, numeral.stop): index for index, numeral in enumerate(script.numerals)
        }
        self._globals: dict[str, FlowVariable] = defaultdict(FlowVariable)
        self._keys: dict[object, FlowVariable] = defaultdict(
            FlowVariable
        )  # equal keys of all tables are taken as one
        self._top = self._function = FlowFunction()
        self._guard = self._loop = FlowVariable()
        self._returns = 0
        self._has_side_effects = False
        self._calls: list[tuple[FlowFunction, FlowVariable, FlowVariable, list[FlowVariable]]] = []
        self._uses: list[tuple[Use, FlowVariable]] = []
        self._statement(script.top.body)
        self._link_calls()

    def uses(self) -> dict[Use, set[int]]:
        """The numerals that serve each use. What varies with a noise is a formula, whatever its use."""
        found: dict[Use, set[int]] = {use: set() for use in Use}
        for use, cell in self._uses:
            cells = _sources([cell], None)
            found[use] |= _numerals(cell.inputs if any(part.is_noise for part in cells) else cells)
        return found

    def live(self, function: str) -> set[FlowVariable]:
        """All that a call of this global function, or the script's top level, can touch."""
        cells: set[FlowVariable] = set()
        stack = [self._globals[function], self._top]
        while stack:
            if (cell := stack.pop()) not in cells:
                cells.add(cell)
                stack += cell.inputs + cell.guards + (cell.mentions if isinstance(cell, FlowFunction) else [])
        return cells

    def reaching(self, cells: Collection[FlowVariable], live: set[FlowVariable]) -> set[int]:
        """The numerals that can change these cells."""
        return _numerals(live if self._has_side_effects or not cells else _sources(cells, live))

    def result(self, function: str) -> FlowVariable:
        return self._globals[function]

    def _link_calls(self) -> None:
        for caller, guard, callee, arguments in self._calls:
            for function in _functions(callee):
                function.entry.arguments.append((caller, guard))
                for parameter, argument in zip(
                    chain(function.parameters, repeat(function.varargs)), arguments, strict=False
                ):
                    parameter.arguments.append((caller, argument))

    # Statements

    def _statement(self, statement: st.Statement) -> None:
        match statement:
            case st.Block(steps):
                for step, *_ in steps:
                    self._statement(step)
            case st.Labelled(parts):
                for part in parts.values():
                    self._statement(part)
            case st.Declare(variables, initial):
                for variable, value in zip(variables, self._spread(initial), strict=False):
                    self._declare(variable, [value]).is_table = value.is_table
            case st.DeclareFunction(variable, function):
                self._declare(variable, []).inputs.append(self._define(function.prototype))
            case st.Assign(places, sources):
                for place, value in zip(places, self._spread(sources), strict=False):
                    self._assign(place, value)
            case st.Return(results):
                self._function.inputs += map(self._expression, results)
                self._function.guards.append(self._guard)
                self._returns += 1
            case st.Break():
                self._loop.inputs.append(self._guard)
            case st.If() | loops.Loop():
                self._control(statement)
            case st.Evaluate(call):
                self._expression(call)
                self._has_side_effects = True
            case st.Goto():
                self._has_side_effects = True

    def _spread(self, expressions: list[ex.Expression]) -> Iterable[FlowVariable]:
        """Returns each expression's variable. The last repeats, as a call may give several values."""
        cells = [  # to define a function is not yet to mention it
            self._define(each.prototype) if isinstance(each, ex.Lambda) else self._expression(each)
            for each in expressions
        ] or [FlowVariable()]
        return chain(cells, repeat(cells[-1]))

    def _declare(self, variable: Variable, inputs: list[FlowVariable]) -> FlowVariable:
        cell = self._function.slots[variable.slot] = FlowVariable(inputs, [self._guard], self._function)
        self.locals[variable.name, variable.line].append(cell)
        return cell

    def _assign(self, place: ex.Expression, value: FlowVariable) -> None:
        if isinstance(place, ex.Index) and not _global_name(place):
            cell = self._keys[_key(place.key)]
            self._expression(place.target).inputs[0].inputs.append(value)
            self._has_side_effects |= self._function is not self._top or not place.name
            self._expression(place)
        else:
            cell = self._operand(place)
            self._has_side_effects |= self._function is not (cell.owner or self._top)
        cell.inputs.append(value)
        cell.guards.append(self._guard)
        cell.is_table = False

    def _control(self, statement: st.If | loops.Loop) -> None:
        guard, loop, returns = self._guard, self._loop, self._returns
        self._guard = FlowVariable([guard])
        if isinstance(statement, st.If):
            for condition, block in statement.clauses:
                self._guard = FlowVariable([self._guard, self._expression(condition)])
                self._statement(block)
        else:
            self._loop = self._guard
            self._loop_head(statement)
            self._statement(statement.body)
        self._loop = loop
        if self._returns == returns:  # or else what follows depends on these conditions too
            self._guard = guard

    def _loop_head(self, loop: loops.Loop) -> None:
        if isinstance(loop, loops.While):
            self._loop.inputs.append(self._expression(loop.condition))
        elif isinstance(loop, loops.NumericFor | loops.GenericFor):
            cells = [self._expression(control) for control in loop.controls]
            self._loop.inputs += cells
            if isinstance(loop, loops.NumericFor):
                self._uses += [(Use.COUNT, cell) for cell in cells]
            for variable in [loop.variable] if isinstance(loop, loops.NumericFor) else loop.variables:
                self._declare(variable, list(cells))

    def _define(self, prototype: Prototype) -> FlowFunction:
        function, outer = FlowFunction(), (self._function, self._guard, self._returns)
        function.entry.owner = function.varargs.owner = function
        function.slots.update({inner: self._function.slots[slot] for inner, slot in prototype.captures})
        self._function, self._guard = function, function.entry
        function.parameters = [self._declare(parameter, []) for parameter in prototype.parameters]
        self._statement(prototype.body)
        self._function, self._guard, self._returns = outer
        return function

    # Expressions

    def _expression(self, expression: ex.Expression) -> FlowVariable:
        """Returns the variable for an expression. Its inputs are the operands, however they are nested."""
        whole = FlowVariable(is_table=isinstance(expression, ex.Constructor))
        self._gather(expression, whole)
        return whole

    def _gather(self, expression: ex.Expression, cell: FlowVariable) -> None:
        match expression:
            case ex.Parenthesised(inner):
                self._gather(inner, cell)
            case ex.Unary(_, operand) if (expression.start, expression.stop) not in self._numerals:
                self._gather(operand, cell)
            case ex.Chain(head, links):
                for symbol, operand, _ in reversed(links):
                    is_bitwise = symbol in _BITWISE
                    self._gather(
                        operand, self._part(cell, Use.COUNT if is_bitwise else _RIGHT_USES.get(symbol))
                    )
                    cell = self._part(cell, Use.COUNT if is_bitwise else None)
                self._gather(head, cell)
            case _:
                cell.inputs.append(self._operand(expression))
                self._function.mentions.append(cell.inputs[-1])

    def _part(self, cell: FlowVariable, use: Use | None) -> FlowVariable:
        """Where the operands that serve this use are gathered."""
        if use is None:
            return cell
        cell.inputs.append(FlowVariable())
        self._uses.append((use, cell.inputs[-1]))
        return cell.inputs[-1]

    def _operand(self, expression: ex.Expression) -> FlowVariable:
        match expression:
            case ex.Name(variable):
                self._has_side_effects |= variable.name in _MEDDLERS
                return self._function.slots[variable.slot]
            case ex.Index() if name := _global_name(expression):
                self._has_side_effects |= name in _MEDDLERS
                return self._globals[name]
            case ex.Index(target, key):
                return self._member(target, key)
            case ex.Varargs():
                return self._function.varargs
            case ex.Lambda(prototype):
                return self._define(prototype)
            case ex.Call():
                return self._call(expression)
            case ex.Constructor():
                return self._table(expression)
        return FlowVariable(numeral=self._numerals.get((expression.start, expression.stop)))

    def _call(self, call: ex.Call) -> FlowVariable:
        arguments = [self._expression(argument) for argument in call.arguments]
        if call.method:
            callee = self._expression(ex.Index(call.target, ex.Literal(call.method), call.line))
            arguments.insert(0, FlowVariable())
        else:
            callee = self._expression(call.target)
        self._calls.append((self._function, self._guard, callee, arguments))
        name = _spelling(call.target)
        if count := _SCALE_COUNTS.get(name, 0):
            self._uses += zip([*[Use.SCALE] * count, Use.COUNT], arguments, strict=False)
        elif use := _LATER_USES.get(name):
            self._uses += [(use, argument) for argument in arguments[1:]]
        return FlowVariable([callee, *arguments], is_noise=bool(count))

    def _table(self, constructor: ex.Constructor) -> FlowVariable:
        table, position = FlowVariable(), 0
        for key, value in constructor.fields:
            position += not key
            table.inputs.append(self._expression(value))
            self._keys[_key(key) if key else position].inputs.append(table.inputs[-1])
            if key and not isinstance(_key(key), str):
                table.guards.append(self._expression(key))
                self._uses.append((Use.COUNT, table.guards[-1]))
                self._has_side_effects |= _key(key) is None
        return table

    def _member(self, holder: ex.Expression, key: ex.Expression) -> FlowVariable:
        table, known = self._expression(holder), _key(key)
        if _spelling(holder) == "math":
            return table
        if isinstance(known, str):
            is_plain = isinstance(holder, ex.Name) and table.inputs[0].is_table
            return FlowVariable([self._keys[known]], [] if is_plain else [table])
        index = self._expression(key)
        self._uses.append((Use.COUNT, index))
        return FlowVariable([table if known is None else self._keys[known]], [table, index])


def _key(key: ex.Expression) -> object:
    """Returns the key of an index expression, or None if it is computed."""
    return key.constant if isinstance(key, ex.Literal) else None


def _global_name(index: ex.Index) -> str:
    return index.name if index.is_global else ""


def _spelling(expression: ex.Expression) -> str:
    """Spells a variable or a member, such as "math.pow"."""
    if isinstance(expression, ex.Index):
        return _global_name(expression) or f"{_spelling(expression.target)}.{expression.name}"
    return expression.variable.name if isinstance(expression, ex.Name) else ""


def _functions(callee: FlowVariable) -> list[FlowFunction]:
    seen, stack = {callee: None}, [callee]
    while stack:
        if not isinstance(cell := stack.pop(), FlowFunction):
            stack += (fresh := [part for part in cell.inputs if part not in seen])
            seen.update(dict.fromkeys(fresh))
    return [cell for cell in seen if isinstance(cell, FlowFunction)]


def _sources(roots: Iterable[FlowVariable], live: set[FlowVariable] | None) -> set[FlowVariable]:
    """Returns all that flows into these variables.

    With `live`, guards count too, and callers outside it do not.
    """
    cells: set[FlowVariable] = set()
    stack, parameters = list(roots), []
    while stack:
        while stack:
            if (cell := stack.pop()) not in cells:
                cells.add(cell)
                stack += cell.inputs if live is None else cell.inputs + cell.guards
                if cell.arguments:
                    parameters.append(cell)
        # A function that was entered through a call has brought that call's arguments already.
        stack = [
            argument
            for parameter in parameters
            if parameter.owner not in cells
            for caller, argument in parameter.arguments
            if live is None or caller in live
        ]
        parameters = []
    return cells


def _numerals(cells: Iterable[FlowVariable]) -> set[int]:
    return {cell.numeral for cell in cells if cell.numeral is not None}
