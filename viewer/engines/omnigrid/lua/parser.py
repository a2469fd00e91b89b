"""Builds the syntax tree. Lua's compiler has accepted the script first, so nothing here checks grammar."""

from collections.abc import Callable, Mapping
from operator import itemgetter
from threading import Lock
from types import MappingProxyType
from typing import TypeVar

from cachetools import LRUCache, cached

from viewer.core.problems import InputError
from viewer.engines.omnigrid.lua import expressions as ex
from viewer.engines.omnigrid.lua import limits, loops
from viewer.engines.omnigrid.lua import statements as st
from viewer.engines.omnigrid.lua.functions import Prototype, Variable
from viewer.engines.omnigrid.lua.known import parse_number
from viewer.engines.omnigrid.lua.scopes import Scopes
from viewer.engines.omnigrid.lua.tokens import Token, check_syntax, tokenize
from viewer.engines.omnigrid.lua.values import Value

T = TypeVar("T")
E = TypeVar("E", bound=ex.Expression)

_LEVELS = ("or", "and", "< > <= >= ~= ==", "|", "~", "&", "<< >>", "..", "+ -", "* / // %", "unary", "^")
_PRECEDENCE = {symbol: level for level, symbols in enumerate(_LEVELS, 1) for symbol in symbols.split()}
_RIGHT_ASSOCIATIVE = ("..", "^")
_CONSTANTS = {"nil": None, "true": True, "false": False}
_BLOCK_ENDS = ("end", "else", "elseif", "until", "eof")


def parse(source: str) -> Prototype:
    """The script's top level, as a function whose one parameter is `_ENV`. Its errors name no file.

    `source` is the script's bytes as UTF-8 with surrogate escapes.
    """
    return _parse_with_size(source)[0]


@cached(LRUCache(2 * limits.SOURCE_BYTES, getsizeof=itemgetter(1)), lock=Lock())
def _parse_with_size(source: str) -> tuple[Prototype, int]:
    code = source.encode(errors="surrogateescape")
    if len(code) > limits.SOURCE_BYTES:
        raise InputError(f"the script is larger than {limits.SOURCE_BYTES:,} bytes")
    check_syntax(code)
    return Parser(tokenize(source)).script(), len(code)


class Parser:
    """A recursive-descent parser for one script."""

    def __init__(self, tokens: list[Token], stand_ins: Mapping[int, Value] = MappingProxyType({})) -> None:
        """Starts at the first token.

        `stand_ins` take the place of the numerals, signed or not, that start at these characters.
        """
        self._stand_ins = stand_ins
        self._next = tokens[0]
        self._tokens = tokens
        self._position = 0
        self._costed = 0  # how many tokens are already part of some statement's cost
        self._nesting = 0
        self._function_nesting = 0  # at the start of the current function
        self._scopes = Scopes(Prototype("", 1), None)

    def script(self, name: str = "") -> Prototype:
        prototype = self._scopes.prototype
        prototype.name = name
        prototype.parameters.append(self._scopes.declare("_ENV", 1))
        prototype.body = self._block()
        return prototype

    def _take(self) -> Token:
        self._position += 1
        token = self._next
        if token.kind != "eof":
            self._next = self._tokens[self._position]
        return token

    def _accept(self, kind: str) -> bool:
        return self._next.kind == kind and bool(self._take())

    def _list(self, item: Callable[[], T]) -> list[T]:
        items = [item()]
        while self._accept(","):
            items.append(item())
        return items

    def _deepen(self) -> None:
        self._nesting += 1
        if self._nesting > limits.NESTING:
            raise InputError(f"the script is nested more than {limits.NESTING} deep", line=self._next.line)
        prototype = self._scopes.prototype
        prototype.nesting = max(prototype.nesting, self._nesting - self._function_nesting)

    def _declare(self, name: Token) -> Variable:
        return self._scopes.declare(name.text, name.line)

    def _placed(self, first: Token, expression: E) -> E:
        """Records the place of an expression that ends with the token just taken."""
        expression.start, expression.stop = first.start, self._tokens[self._position - 1].stop
        return expression

    # Statements

    def _block(self) -> st.Block:
        """Parses a block with the keyword that ends it, and after `until` the condition."""
        self._deepen()
        self._scopes.enter()
        parts = {"": (part := st.Block())}
        while self._next.kind not in _BLOCK_ENDS:
            if self._accept("::"):
                part = parts[self._take().text] = st.Block()
                self._take()
            elif not self._accept(";"):
                self._add(part, self._statement)
        block = part if len(parts) == 1 else st.Block([(st.Labelled(parts), self._next.line, 1)])
        if self._take().kind == "until":
            self._add(
                block, lambda: st.If([(self._expression(), st.Block([(st.Break(), self._next.line, 1)]))])
            )
        self._scopes.leave()
        self._nesting -= 1
        return block

    def _add(self, block: st.Block, read: Callable[[], st.Statement]) -> None:
        line, uncosted = self._next.line, self._position - self._costed
        statement = read()
        cost = self._position - self._costed - uncosted
        self._costed += cost
        block.steps.append((statement, line, cost))

    def _statement(self) -> st.Statement:
        if self._next.kind in ("name", "("):
            return self._call_or_assignment()
        keyword = self._take()
        match keyword.kind:
            case "local":
                return self._local(keyword)
            case "return":
                ends = self._next.kind in (*_BLOCK_ENDS, ";")
                return st.Return([] if ends else self._list(self._expression), keyword.line)
            case "if":
                return self._if()
            case "function":
                return self._function_statement(keyword)
            case "do":
                return self._block()
            case "break":
                return st.Break()
            case "goto":
                return st.Goto(self._take().text)
        return self._loop(keyword)

    def _call_or_assignment(self) -> st.Statement:
        places = self._list(self._suffixed)
        if not self._accept("="):
            return st.Evaluate(places[0])
        name = self._tokens[self._position - 2]
        return st.Assign(places, self._named(name, self._list(self._expression)), name.line)

    @staticmethod
    def _named(name: Token, sources: list[ex.Expression]) -> list[ex.Expression]:
        """Names a function after the variable to which it alone is assigned."""
        if len(sources) == 1 and isinstance(sources[0], ex.Lambda) and name.kind == "name":
            sources[0].prototype.name = name.text
        return sources

    def _local(self, keyword: Token) -> st.Statement:
        if self._accept("function"):
            variable = self._declare(self._take())
            return st.DeclareFunction(
                variable, self._placed(keyword, self._function(variable.name, variable.line))
            )
        names, attributes = zip(*self._list(self._name_and_attribute), strict=True)
        initial = self._named(names[0], self._list(self._expression)) if self._accept("=") else []
        return st.Declare([self._declare(name) for name in names], initial, "close" in attributes)

    def _name_and_attribute(self) -> tuple[Token, str]:
        name, attribute = self._take(), ""
        if self._accept("<"):
            attribute = self._take().text
            self._take()
        return name, attribute

    def _if(self) -> st.If:
        clauses: list[tuple[ex.Expression, st.Block]] = []
        while (keyword := self._tokens[self._position - 1].kind) != "end":
            condition = ex.Literal(True) if keyword == "else" else self._enclosed()
            clauses.append((condition, self._block()))
        return st.If(clauses)

    def _loop(self, keyword: Token) -> loops.Loop:
        start, line = self._position, keyword.line
        if keyword.kind == "repeat":
            return loops.Repeat(self._block(), line, 4)
        if keyword.kind == "while":
            condition = self._enclosed()
            cost = 4 + self._position - start
            return loops.While(self._block(), line, cost, condition)
        names = self._list(self._take)
        is_numeric = self._take().kind == "="
        controls = self._list(self._expression)
        self._take()
        self._scopes.enter()
        variables = [self._declare(name) for name in names]
        body = self._block()
        self._scopes.leave()
        if is_numeric:
            return loops.NumericFor(body, line, 6, variables[0], [*controls, ex.Literal(1)][:3])
        return loops.GenericFor(body, line, 10 + 2 * len(names), variables, controls)

    def _function_statement(self, keyword: Token) -> st.Statement:
        first = name = self._take()
        place, is_method, nesting, line = self._variable(name), False, self._nesting, keyword.line
        while self._next.kind != "(":
            self._deepen()
            is_method, name = self._take().kind == ":", self._take()
            place = ex.Index(place, ex.Literal(name.text), line)
        self._nesting = nesting
        self._placed(first, place)
        return st.Assign(
            [place], [self._placed(keyword, self._function(name.text, line, is_method=is_method))], line
        )

    def _function(self, name: str, line: int, *, is_method: bool = False) -> ex.Lambda:
        prototype, outer = Prototype(name, line), (self._scopes, self._function_nesting)
        self._scopes, self._function_nesting = Scopes(prototype, self._scopes), self._nesting
        if is_method:
            prototype.parameters.append(self._scopes.declare("self", line))
        while (token := self._take()).kind != ")":
            if token.kind == "name":
                prototype.parameters.append(self._declare(token))
        prototype.body = self._block()
        prototype.end_line = self._tokens[self._position - 1].line
        self._scopes, self._function_nesting = outer
        return ex.Lambda(prototype)

    # Expressions

    def _expression(self, above: int = 0) -> ex.Expression:
        self._deepen()
        first = self._next
        if first.kind in ("not", "-", "#", "~"):
            head: ex.Expression = ex.Unary(
                self._take().kind, self._expression(_PRECEDENCE["unary"]), first.line
            )
        else:
            head = self._operand()
        if first.start in self._stand_ins:
            head = ex.Literal(self._stand_ins[first.start])
        self._placed(first, head)
        links = []
        while (level := _PRECEDENCE.get(self._next.kind, 0)) > above:
            symbol = self._take()
            operand = self._expression(level - (symbol.kind in _RIGHT_ASSOCIATIVE))
            links.append(ex.Link(symbol.kind, operand, symbol.line))
        self._nesting -= 1
        return self._placed(first, ex.Chain(head, links)) if links else head

    def _operand(self) -> ex.Expression:
        if self._next.kind in ("name", "("):
            return self._suffixed()
        token = self._take()
        match token.kind:
            case "number":
                return ex.Literal(parse_number(token.text))
            case "string":
                return ex.Literal(token.text)
            case "...":
                return ex.Varargs()
            case "{":
                return self._constructor()
            case "function":
                return self._function(f"function@{token.line}", token.line)
        return ex.Literal(_CONSTANTS[token.kind])

    def _variable(self, name: Token) -> ex.Expression:
        if variable := self._scopes.find(name.text):
            return ex.Name(variable)
        return ex.Index(self._variable(name._replace(text="_ENV")), ex.Literal(name.text), name.line)

    def _suffixed(self) -> ex.Expression:
        start, nesting = self._take(), self._nesting
        result = self._variable(start) if start.kind == "name" else ex.Parenthesised(self._enclosed())
        while (token := self._next).kind in (".", "[", ":", "(", "{", "string"):
            self._placed(start, result)
            if self._accept("."):
                result = ex.Index(result, ex.Literal(self._take().text), token.line)
            elif self._accept("["):
                result = ex.Index(result, self._enclosed(), token.line)
            else:
                method = self._take().text if self._accept(":") else None
                label = f" (method '{method}')" if method else result.label
                result = ex.Call(result, method, self._arguments(), token.line, label)
            self._deepen()
        self._nesting = nesting
        return self._placed(start, result)

    def _enclosed(self) -> ex.Expression:
        """An expression and the bracket or keyword after it."""
        inner = self._expression()
        self._take()
        return inner

    def _arguments(self) -> list[ex.Expression]:
        if not self._accept("("):
            return [self._placed(self._next, self._operand())]
        arguments = [] if self._next.kind == ")" else self._list(self._expression)
        self._take()
        return arguments

    def _constructor(self) -> ex.Constructor:
        fields: list[tuple[ex.Expression | None, ex.Expression]] = []
        while not self._accept("}"):
            if self._accept("["):
                key = self._enclosed()
                self._take()
                fields.append((key, self._expression()))
            elif self._next.kind == "name" and self._tokens[self._position + 1].kind == "=":
                name = self._take()
                key = self._placed(name, ex.Literal(name.text))
                self._take()
                fields.append((key, self._named(name, [self._expression()])[0]))
            else:
                fields.append((None, self._expression()))
            if self._next.kind != "}":
                self._take()
        return ex.Constructor(fields)
