"""Frozen dataclasses to plain data and back, checked by their annotations, and the types that they share."""

import re
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from typing import Annotated, Any, TypeVar, cast

from pydantic import FailFast, Field, GetPydanticSchema, TypeAdapter
from pydantic_core import core_schema

from viewer.core.parsing import MIN_SCALE

T = TypeVar("T")


def as_text(read: Callable[[str], object]) -> GetPydanticSchema:
    """Annotate a value that is written with `str`, and read by a function that raises `ValueError`."""
    write = core_schema.plain_serializer_function_ser_schema(str)
    schema = core_schema.no_info_plain_validator_function(lambda value: read(str(value)), serialization=write)
    return GetPydanticSchema(lambda _type, _handler: schema)


def _fraction(text: str) -> Fraction:
    if not re.fullmatch(r"-?\d{1,80}(/[1-9]\d{0,30})?", text):
        raise ValueError("must be a whole number or a fraction such as 1/32")
    return Fraction(text)


def _integer(text: str) -> int:
    if not re.fullmatch(r"-?\d{1,64}", text):
        raise ValueError("must be a whole number")
    return int(text)


def _scale(text: str) -> Fraction:
    if (scale := _fraction(text)) < MIN_SCALE:
        raise ValueError(f"must be at least {MIN_SCALE}")
    return scale


# As text, since most JSON readers round large numbers.
ExactInteger = Annotated[int, as_text(_integer)]
ExactNumber = Annotated[Fraction, as_text(_fraction)]
Scale = Annotated[Fraction, as_text(_scale)]
Finite = Annotated[float, Field(allow_inf_nan=False)]
Items = Annotated[tuple[T, ...], FailFast()]
"""A stored list. It stops at the first bad item, as the errors of millions would not fit into memory."""


def parse_json(kind: type[T], content: bytes) -> T:
    """Read a value from JSON. Unknown keys are passed over. Raises pydantic's `ValidationError`."""
    return cast(T, _adapter(cast(type, kind)).validate_json(content))


def parse_plain(kind: type[T], content: object) -> T:
    """Read a value from dicts and lists, as `parse_json` does from text."""
    return cast(T, _adapter(cast(type, kind)).validate_python(content))


def as_plain(value: Any, *, defaults: bool = True) -> Any:
    adapter = _adapter(value.__class__)
    return adapter.dump_python(value, mode="json", by_alias=True, exclude_defaults=not defaults)


def as_json(value: Any) -> bytes:
    return _adapter(value.__class__).dump_json(value, indent=1, by_alias=True)


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
