"""Lua's `load`, for a chunk whose text is known."""

from functools import partial

from viewer.core.problems import InputError
from viewer.engines.omnigrid.lua.calls import call
from viewer.engines.omnigrid.lua.errors import Unsupported
from viewer.engines.omnigrid.lua.functions import Closure, Trace
from viewer.engines.omnigrid.lua.library.builtin import Arguments, Builtin
from viewer.engines.omnigrid.lua.parser import Parser
from viewer.engines.omnigrid.lua.tokens import check_syntax, tokenize
from viewer.engines.omnigrid.lua.values import Function, LuaTable, UnknownText, Value


def load_function(trace: Trace, globals_: LuaTable) -> Builtin:
    return Builtin("load", partial(_load, trace, globals_))


def _load(trace: Trace, globals_: LuaTable, args: Arguments) -> list[Value]:
    if isinstance(args.plain(0), Function):
        raise Unsupported("load of a function's pieces is not supported; give it a string")
    machine, code, mode = args.machine, args.string(0).encode("latin-1"), args.string(2, "t")
    machine.spend(2000 + 30 * len(code))
    try:
        check_syntax(code)
    except InputError as error:
        return [None, UnknownText(error.problem.cause)]
    if "t" not in mode:
        return [None, UnknownText("attempt to load a text chunk")]
    # The chunk's own lines are in no file, so messages name the line that loads it.
    tokens = [token._replace(line=machine.line) for token in tokenize(code.decode(errors="surrogateescape"))]
    chunk = Closure(Parser(tokens).script("load"), trace, [])
    environment = args.any(3) if len(args) > 3 else globals_
    return [Builtin("load", lambda given: call(machine, chunk, [environment, *given.values]))]
