"""The globals that the engine gives a script."""

from viewer.sources.omnigrid.lua.library.base import BASE
from viewer.sources.omnigrid.lua.library.builtin import Library
from viewer.sources.omnigrid.lua.library.lists import TABLE
from viewer.sources.omnigrid.lua.library.maths import MATH
from viewer.sources.omnigrid.lua.library.noise import Noise
from viewer.sources.omnigrid.lua.library.strings import STRING, UTF8
from viewer.sources.omnigrid.lua.machine import Machine
from viewer.sources.omnigrid.lua.values import Table

_COROUTINE = Library()
_COROUTINE.refuse("coroutine.", "close create isyieldable resume running status wrap yield")


def new_globals(machine: Machine, noise: Noise) -> Table:
    libraries = {"math": MATH, "string": STRING, "table": TABLE, "utf8": UTF8, "coroutine": _COROUTINE}
    modules = {name: Table(0).fill(library.items()) for name, library in libraries.items()}
    machine.strings, table = modules["string"], Table(0)
    return table.fill({**BASE, **modules, **noise.functions(), "_G": table}.items())
