"""Resolves names to the slots of a frame while a function is being parsed."""

from viewer.engines.omnigrid.lua.functions import Prototype, Variable


class Scopes:
    """The names that are in scope in one function."""

    def __init__(self, prototype: Prototype, enclosing: "Scopes | None") -> None:
        self.prototype = prototype
        self.enclosing = enclosing
        self._blocks: list[dict[str, Variable]] = [{}]
        self._upvalues: dict[str, Variable] = {}

    def enter(self) -> None:
        self._blocks.append({})

    def leave(self) -> None:
        self._blocks.pop()

    def declare(self, name: str, line: int) -> Variable:
        variable = self._blocks[-1][name] = self._new_variable(name, line)
        return variable

    def find(self, name: str) -> Variable | None:
        for names in (*reversed(self._blocks), self._upvalues):
            if name in names:
                return names[name]
        outer = self.enclosing.find(name) if self.enclosing else None
        if outer is None:
            return None
        variable = self._upvalues[name] = self._new_variable(name, outer.line)
        self.prototype.captures.append((variable.slot, outer.slot))
        return variable

    def _new_variable(self, name: str, line: int) -> Variable:
        self.prototype.slot_count += 1
        return Variable(name, line, self.prototype.slot_count - 1, len(self._blocks))
