"""Which of a script's numbers reach which of its values, found without running it.

Every number, variable, function and expression is a `Cell` that lists the cells it is made from. A call is
made from its function and its arguments, and a parameter from nothing, so two calls of one helper stay apart.
The order of statements is ignored, so the answer may hold too much but never too little.
"""

from collections import ChainMap, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from enum import Enum, auto

from tree_sitter import Node

from viewer.sources.omnigrid.knobs.numerals import Script, operator, parts, source


class Use(Enum):
    COUNT = auto()  # a salt, an index, a loop's bound or a bit pattern
    SCALE = auto()
    DIVISOR = auto()
    EXPONENT = auto()


_SCALE_COUNTS = {"noise2": 1, "noise3": 3}
_RIGHT_USES = {"/": Use.DIVISOR, "//": Use.DIVISOR, "%": Use.DIVISOR, "^": Use.EXPONENT}
_LATER_USES = {"math.pow": Use.EXPONENT, "math.ldexp": Use.COUNT}  # of the arguments after the first
_BITWISE = ("&", "|", "~", "<<", ">>")
_INDEXING = ("dot_index_expression", "method_index_expression", "bracket_index_expression")


@dataclass(eq=False)
class Cell:
    inputs: list["Cell"] = field(default_factory=list)
    guards: list["Cell"] = field(default_factory=list)
    """What chooses its value without being a part of it, such as the condition of an `if`."""
    owner: "Function | None" = None
    """For a local or a parameter."""
    arguments: list[tuple["Function", "Cell"]] = field(default_factory=list)
    """For a parameter, each caller and what it passes."""
    numeral: int | None = None
    is_noise: bool = False
    is_table: bool = False


@dataclass(eq=False)
class Function(Cell):
    """Its inputs are what it returns."""

    parameters: list[Cell] = field(default_factory=list)
    entry: Cell = field(default_factory=Cell)
    """Like a parameter that is passed the conditions under which the function is called."""
    mentions: list[Cell] = field(default_factory=list)


class Flow:
    def __init__(self, script: Script) -> None:
        self.locals: dict[tuple[str, int], list[Cell]] = defaultdict(list)
        """By name and line."""
        self._script = script
        self._numerals = {numeral.node.id: index for index, numeral in enumerate(script.numerals)}
        self._globals: dict[str, Cell] = defaultdict(Cell)
        self._keys: dict[str, Cell] = defaultdict(Cell)  # equal keys of all tables are taken as one
        self._scope: ChainMap[str, Cell] = ChainMap()
        self._top = self._function = Function()
        self._guard = self._loop = Cell()
        self._returns = 0
        self._has_side_effects = False
        self._calls: list[tuple[Function, Cell, Cell, list[Cell]]] = []
        self._uses: list[tuple[Use, Cell]] = []
        self._block(script.root)
        self._link_calls()

    def uses(self) -> dict[Use, set[int]]:
        """The numerals that serve each use. What varies with a noise is a formula, whatever its use."""
        found: dict[Use, set[int]] = {use: set() for use in Use}
        for use, cell in self._uses:
            cells = _sources([cell], None)
            found[use] |= _numerals(cell.inputs if any(part.is_noise for part in cells) else cells)
        return found

    def live(self, function: str) -> set[Cell]:
        """All that a call of this global function, or the script's top level, can touch."""
        cells: set[Cell] = set()
        stack = [self._globals[function], self._top]
        while stack:
            if (cell := stack.pop()) not in cells:
                cells.add(cell)
                stack += cell.inputs + cell.guards + (cell.mentions if isinstance(cell, Function) else [])
        return cells

    def reaching(self, cells: Collection[Cell], live: set[Cell]) -> set[int]:
        """The numerals that can change these cells."""
        return _numerals(live if self._has_side_effects or not cells else _sources(cells, live))

    def result(self, function: str) -> Cell:
        return self._globals[function]

    def _link_calls(self) -> None:
        for caller, guard, callee, arguments in self._calls:
            for function in _functions(callee):
                function.entry.arguments.append((caller, guard))
                for parameter, argument in zip(function.parameters, arguments, strict=False):
                    parameter.arguments.append((caller, argument))

    # Statements

    def _block(self, block: Node | None, until: Node | None = None) -> None:
        self._scope = self._scope.new_child()
        for statement in parts(block):
            self._statement(statement)
        if until:
            self._loop.inputs.append(self._expression(until))
        self._scope = self._scope.parents

    def _statement(self, node: Node) -> None:
        match node.type:
            case "variable_declaration":
                self._declaration(parts(node)[0])
            case "assignment_statement":
                places, values = parts(node)
                for place, value in _paired(parts(places), [self._expression(v) for v in parts(values)]):
                    self._assign(place, value)
            case "function_declaration":
                name = parts(node)[0]
                if node.children[0].type == "local":
                    self._declare(name, [])
                self._assign(name, self._define(node, is_method=name.type == "method_index_expression"))
            case "return_statement":
                self._function.inputs += map(self._expression, parts(node))
                self._function.guards.append(self._guard)
                self._returns += 1
            case "break_statement":
                self._loop.inputs.append(self._guard)
            case "do_statement":
                self._block(node.child_by_field_name("body"))
            case "if_statement" | "for_statement" | "while_statement" | "repeat_statement":
                self._control(node)
            case "function_call" | "goto_statement":
                self._expression(node)
                self._has_side_effects = True

    def _declaration(self, node: Node) -> None:
        names, values = parts(node) if node.type == "assignment_statement" else (node, None)
        cells = [self._expression(value) for value in parts(values)] or [Cell()]
        for name, value in _paired(names.children_by_field_name("name"), cells):
            self._declare(name, [value]).is_table = value.is_table

    def _declare(self, name: Node, inputs: list[Cell]) -> Cell:
        cell = self._scope[source(name)] = Cell(inputs, [self._guard], self._function)
        self.locals[source(name), self._script.line(name)].append(cell)
        return cell

    def _assign(self, place: Node, value: Cell) -> None:
        if place.type == "identifier":
            cell = self._variable(source(place))
            self._has_side_effects |= self._function is not (cell.owner or self._top)
        else:
            table, key = parts(place)
            cell = self._keys[source(key)]
            self._expression(table).inputs[0].inputs.append(value)
            self._has_side_effects |= self._function is not self._top or place.type == _INDEXING[-1]
            self._expression(place)
        cell.inputs.append(value)
        cell.guards.append(self._guard)
        cell.is_table = False

    def _control(self, node: Node) -> None:
        guard, loop, returns = self._guard, self._loop, self._returns
        self._guard = Cell([guard])
        if node.type == "if_statement":
            for clause in (node, *node.children_by_field_name("alternative")):
                if condition := clause.child_by_field_name("condition"):
                    self._guard = Cell([self._guard, self._expression(condition)])
                self._block(clause.child_by_field_name("consequence") or clause.child_by_field_name("body"))
        else:
            self._loop = self._guard
            self._scope = self._scope.new_child()
            if head := node.child_by_field_name("clause"):
                self._loop_variables(head)
            condition, body = node.child_by_field_name("condition"), node.child_by_field_name("body")
            if condition and node.type == "while_statement":
                self._loop.inputs.append(self._expression(condition))
            self._block(body, condition if node.type == "repeat_statement" else None)
            self._scope = self._scope.parents
        self._loop = loop
        if self._returns == returns:  # or else what follows depends on these conditions too
            self._guard = guard

    def _loop_variables(self, clause: Node) -> None:
        names, *controls = parts(clause)
        cells = [self._expression(control) for control in controls]
        self._loop.inputs += cells
        is_numeric = clause.type == "for_numeric_clause"
        if is_numeric:
            self._uses += [(Use.COUNT, cell) for cell in cells]
        for name in [names] if is_numeric else parts(names):
            self._declare(name, list(cells))

    def _define(self, node: Node, *, is_method: bool = False) -> Function:
        function, outer = Function(), (self._function, self._guard, self._scope, self._returns)
        function.entry.owner = function
        self._function, self._guard, self._scope = function, function.entry, self._scope.new_child()
        if is_method:
            self._scope["self"] = Cell(owner=function)
        function.parameters = [
            self._declare(name, []) for name in parts(node.child_by_field_name("parameters"))
        ]
        self._block(node.child_by_field_name("body"))
        self._function, self._guard, self._scope, self._returns = outer
        return function

    # Expressions

    def _expression(self, root: Node) -> Cell:
        """A chain of operators can be far longer than Python's stack."""
        whole = Cell(is_table=root.type == "table_constructor")
        stack = [(root, whole)]
        while stack:
            node, cell = stack.pop()
            if operand := self._operand(node):
                cell.inputs.append(operand)
                self._function.mentions.append(operand)
                continue
            symbol = operator(node)
            for position, child in enumerate(parts(node)):
                use = Use.COUNT if symbol in _BITWISE else _RIGHT_USES.get(symbol) if position else None
                if use:
                    cell.inputs.append(Cell())
                    self._uses.append((use, cell.inputs[-1]))
                stack.append((child, cell.inputs[-1] if use else cell))
        return whole

    def _operand(self, node: Node) -> Cell | None:
        if node.id in self._numerals:
            return Cell(numeral=self._numerals[node.id])
        match node.type:
            case "identifier":
                return self._variable(source(node))
            case "vararg_expression":
                return self._variable("...")
            case "function_definition":
                return self._define(node)
            case "function_call":
                return self._call(node)
            case "table_constructor":
                return self._table(node)
        return self._member(node) if node.type in _INDEXING else None

    def _variable(self, name: str) -> Cell:
        self._has_side_effects |= name in ("_G", "_ENV", "setmetatable", "load")
        return self._scope.get(name) or self._globals[name]

    def _call(self, node: Node) -> Cell:
        name, listed = parts(node)
        callee, arguments = self._expression(name), [self._expression(part) for part in parts(listed)]
        self._calls.append((self._function, self._guard, callee, arguments))
        if count := _SCALE_COUNTS.get(source(name), 0):
            self._uses += zip([*[Use.SCALE] * count, Use.COUNT], arguments, strict=False)
        elif use := _LATER_USES.get(source(name)):
            self._uses += [(use, argument) for argument in arguments[1:]]
        return Cell([callee, *arguments], is_noise=bool(count))

    def _table(self, node: Node) -> Cell:
        table, position = Cell(), 0
        for entry in parts(node):
            *key, value = parts(entry)
            position += not key
            table.inputs.append(self._expression(value))
            self._keys[source(key[0]) if key else str(position)].inputs.append(table.inputs[-1])
            if entry.children[0].type == "[":
                table.guards.append(self._expression(key[0]))
                self._uses.append((Use.COUNT, table.guards[-1]))
                self._has_side_effects |= key[0].type != "number"
        return table

    def _member(self, node: Node) -> Cell:
        holder, key = parts(node)
        table = self._expression(holder)
        if source(holder) == "math":
            return table
        if node.type != _INDEXING[-1]:
            is_plain = holder.type == "identifier" and table.inputs[0].is_table
            return Cell([self._keys[source(key)]], [] if is_plain else [table])
        index = self._expression(key)
        self._uses.append((Use.COUNT, index))
        return Cell([self._keys[source(key)] if key.type == "number" else table], [table, index])


def _paired(places: list[Node], values: list[Cell]) -> Iterable[tuple[Node, Cell]]:
    """The last value may be a call that gives several."""
    return zip(places, values + values[-1:] * len(places), strict=False)


def _functions(callee: Cell) -> list[Function]:
    seen, stack = {callee: None}, [callee]
    while stack:
        if not isinstance(cell := stack.pop(), Function):
            stack += (fresh := [part for part in cell.inputs if part not in seen])
            seen.update(dict.fromkeys(fresh))
    return [cell for cell in seen if isinstance(cell, Function)]


def _sources(roots: Iterable[Cell], live: set[Cell] | None) -> set[Cell]:
    """With `live`, guards count too, and callers outside it do not."""
    cells: set[Cell] = set()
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


def _numerals(cells: Iterable[Cell]) -> set[int]:
    return {cell.numeral for cell in cells if cell.numeral is not None}
