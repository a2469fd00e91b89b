"""JSON objects as classes, whose annotations say what each key may hold. `document` checks by them.

Pydantic would do, but importing it and building its models takes longer than opening a whole pack.
"""

import math
import sys
from collections.abc import Callable
from typing import Any, ClassVar, dataclass_transform

Check = Callable[[Any], Any]
"""Gives the value to keep, or raises `Unfit` with the cause. In `Annotated`, they run in turn."""


class Unfit(Exception):
    """Why a value is not allowed, in words that follow its key."""


@dataclass_transform(kw_only_default=True, frozen_default=True)
class Model:
    """A key's default is the class's attribute. A key without one is required."""

    keys: ClassVar[dict[str, tuple[str, Any]]] = {}
    """Each as the file spells it, with its attribute and its type."""
    ignores_other_keys: ClassVar[bool] = False

    def __init_subclass__(cls) -> None:
        cls.keys = cls.keys | {json_key(name): (name, kind) for name, kind in cls.__annotations__.items()}

    def __init__(self, **values: Any) -> None:
        vars(self).update(values)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self._values() == other._values()

    def __hash__(self) -> int:
        return hash(self._values())

    def check(self) -> None:
        """Raises `Unfit` if the keys do not fit together."""

    def _values(self) -> tuple[Any, ...]:
        return tuple(getattr(self, name) for name, _ in self.keys.values())


def json_key(attribute: str) -> str:
    first, *rest = attribute.split("_")
    return first + "".join(map(str.capitalize, rest))


def number(value: Any) -> float:
    if type(value) not in (int, float):
        raise Unfit("must be a number")
    if abs(value) > sys.float_info.max:
        raise Unfit("must be a finite number")
    return float(value)


def integer(value: Any) -> int:
    if type(value) is not int:
        raise Unfit("must be an integer")
    return value


def truncated(value: Any) -> int:
    return integer(int(value) if isinstance(value, float) and math.isfinite(value) else value)


def boolean(value: Any) -> bool:
    if not isinstance(value, bool):
        raise Unfit("must be a boolean")
    return value


def string(value: Any) -> str:
    if not isinstance(value, str):
        raise Unfit("must be a string")
    try:
        value.encode()
    except UnicodeEncodeError:
        raise Unfit("must be valid Unicode text") from None
    return value


def array(value: Any) -> list[Any]:
    if not isinstance(value, list):
        raise Unfit("must be a list in [ ]")
    return value


def demand(holds: Callable[[Any], object], cause: str) -> Check:
    def check(value: Any) -> Any:
        if not holds(value):
            raise Unfit(cause)
        return value

    return check


def above(limit: int) -> Check:
    return demand(lambda value: value > limit, f"must be greater than {limit}")


def below(limit: int) -> Check:
    return demand(lambda value: value < limit, f"must be less than {limit}")


def at_least(limit: int) -> Check:
    return demand(lambda value: value >= limit, f"must be greater than or equal to {limit}")


def at_most(limit: int) -> Check:
    return demand(lambda value: value <= limit, f"must be less than or equal to {limit}")


def entries(limit: int) -> Check:
    def check(value: Any) -> Any:
        if len(array(value)) > limit:
            raise Unfit(f"has {len(value)} entries; the limit is {limit}")
        return value

    return check


filled = demand(len, "must not be empty")
