"""Frozen dataclasses to plain data and back, checked by their annotations.

pydantic's engine does the work. Its Python half would derive the same schemas, but takes as long
to import as Qt.
"""

import dataclasses
import re
from collections.abc import Callable
from enum import Enum
from fractions import Fraction
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, cast, get_args, get_origin

from pydantic_core import SchemaSerializer, SchemaValidator
from pydantic_core import core_schema as schemas

from viewer.core.parsing import MIN_SCALE

T = TypeVar("T")


class Limit:
    """In an annotation: keywords of pydantic's schema for that type, such as `ge` or `max_length`."""

    def __init__(self, **keywords: object) -> None:
        self._keywords = keywords

    def applied(self, schema: Any) -> Any:
        return schema | self._keywords


class AsText:
    """In an annotation: it is written with `str`, and read by a function that raises `ValueError`."""

    def __init__(self, read: Callable[[str], object]) -> None:
        self._read = read

    def applied(self, schema: Any) -> Any:
        write = schemas.plain_serializer_function_ser_schema(str)
        return schemas.no_info_plain_validator_function(
            lambda value: self._read(str(value)), serialization=write
        )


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
ExactInteger = Annotated[int, AsText(_integer)]
ExactNumber = Annotated[Fraction, AsText(_fraction)]
Scale = Annotated[Fraction, AsText(_scale)]
Finite = Annotated[float, Limit(allow_inf_nan=False)]


def parse_json(kind: type[T], content: bytes) -> T:
    """Raises pydantic's `ValidationError`. Unknown keys are passed over."""
    return cast(T, _validator(cast(type, kind)).validate_json(content))


def parse_plain(kind: type[T], content: object) -> T:
    """Of dicts and lists. The outermost dict may have no unknown key."""
    return cast(T, _validator(cast(type, kind), "forbid").validate_python(content))


def as_plain(value: Any, *, defaults: bool = True) -> Any:
    return _serializer(value.__class__).to_python(value, mode="json", exclude_defaults=not defaults)


def as_json(value: Any) -> bytes:
    return _serializer(value.__class__).to_json(value, indent=1)


@cache
def _validator(kind: Any, unknown_keys: schemas.ExtraBehavior = "ignore") -> SchemaValidator:
    return SchemaValidator(_schema(kind) | {"config": {"extra_fields_behavior": unknown_keys}})


@cache
def _serializer(kind: Any) -> SchemaSerializer:
    return SchemaSerializer(_schema(kind))


def _schema(kind: Any) -> Any:
    origin, parts = get_origin(kind), get_args(kind)
    if origin is Annotated:
        schema = _schema(parts[0])
        for note in parts[1:]:
            schema = note.applied(schema)
        return schema
    if origin in (Union, UnionType):
        (other,) = (part for part in parts if part is not NoneType)
        return schemas.nullable_schema(_schema(other))
    if origin is Literal:
        return schemas.literal_schema(list(parts))
    if origin is dict:
        return schemas.dict_schema(*map(_schema, parts))
    if origin is tuple:  # it stops at the first bad item, as the errors of millions would not fit into memory
        items = [_schema(part) for part in parts if part is not ...]
        return schemas.tuple_schema(items, variadic_item_index=0 if ... in parts else None, fail_fast=True)
    if issubclass(kind, Enum):
        return schemas.enum_schema(kind, list(kind), sub_type="str")
    return _dataclass_schema(kind) if dataclasses.is_dataclass(kind) else {"type": kind.__name__}


def _dataclass_schema(kind: Any) -> Any:
    fields = []
    for field in dataclasses.fields(kind):
        schema = _schema(field.type)
        if field.default is not dataclasses.MISSING:
            schema = schemas.with_default_schema(schema, default=field.default)
        elif field.default_factory is not dataclasses.MISSING:
            schema = schemas.with_default_schema(schema, default_factory=field.default_factory)
        fields.append(schemas.dataclass_field(field.name, schema, kw_only=True))
    arguments, names = (
        schemas.dataclass_args_schema(kind.__name__, fields),
        [field["name"] for field in fields],
    )
    return schemas.dataclass_schema(
        kind, arguments, names, post_init=hasattr(kind, "__post_init__"), frozen=True
    )
