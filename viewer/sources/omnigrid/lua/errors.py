"""The ways in which running a script can stop short."""


class LuaError(Exception):
    """An error that Lua itself would raise, at every sample that is being followed. `pcall` catches it."""


class Refusal(Exception):
    """Valid Lua that cannot be turned into a graph, or that passes a limit. It ends the lowering."""


class TooLarge(Refusal):
    """A limit on steps, operations or calls is passed. The field may fit if loops are unrolled less far."""


class Unreachable(Exception):
    """No sample gets past this expression: each has met an error that is already accounted for."""
