"""The globals that the engine gives a script."""

from viewer.engines.omnigrid.lua.library.base import BASE
from viewer.engines.omnigrid.lua.library.builtin import Library
from viewer.engines.omnigrid.lua.library.lists import TABLE
from viewer.engines.omnigrid.lua.library.maths import MATH
from viewer.engines.omnigrid.lua.library.noise import NoiseCall
from viewer.engines.omnigrid.lua.library.strings import STRING, UTF8
from viewer.engines.omnigrid.lua.machine import Machine
from viewer.engines.omnigrid.lua.values import LuaTable

_COROUTINE = Library()
_COROUTINE.refuse("coroutine.", "close create isyieldable resume running status wrap yield")


def new_globals(machine: Machine, noise: NoiseCall) -> LuaTable:
    libraries = {"math": MATH, "string": STRING, "table": TABLE, "utf8": UTF8, "coroutine": _COROUTINE}
    modules = {name: LuaTable(0).fill(library.items()) for name, library in libraries.items()}
    machine.strings, table = modules["string"], LuaTable(0)
    return table.fill({**BASE, **modules, **noise.functions(), "_G": table}.items())
