"""The ways in which running a script can stop short."""


class LuaError(Exception):
    """An error that Lua itself would raise, at every sample that is being followed. `pcall` catches it."""


class Unsupported(Exception):
    """Valid Lua that cannot be turned into a graph. The samples that meet it have no value."""


class TooLarge(Exception):
    """A limit on steps, operations or calls is passed. It ends the lowering."""


class Unreachable(Exception):
    """No sample gets past this expression: each has met an error that is already accounted for."""


class NotAMemo(Exception):
    """The table that is first stored into at this line does more than remember values. See `memos`."""

    def __init__(self, line: int) -> None:
        self.line = line
