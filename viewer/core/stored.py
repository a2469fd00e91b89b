"""Field types for stored values. Large numbers are written as text, since most JSON readers round them."""

import re
from fractions import Fraction
from typing import Annotated

from pydantic import AfterValidator, PlainSerializer, PlainValidator

from viewer.core.parsing import MIN_SCALE


def _fraction(value: object) -> Fraction:
    if not re.fullmatch(r"-?\d{1,80}(/[1-9]\d{0,30})?", str(value)):
        raise ValueError("must be a whole number or a fraction such as 1/32")
    return Fraction(str(value))


def _integer(value: object) -> int:
    if not re.fullmatch(r"-?\d{1,64}", str(value)):
        raise ValueError("must be a whole number")
    return int(str(value))


def _scale(value: Fraction) -> Fraction:
    if value < MIN_SCALE:
        raise ValueError(f"must be at least {MIN_SCALE}")
    return value


_AS_TEXT = PlainSerializer(str, return_type=str)
ExactInteger = Annotated[int, PlainValidator(_integer), _AS_TEXT]
ExactNumber = Annotated[Fraction, PlainValidator(_fraction), _AS_TEXT]
Scale = Annotated[Fraction, PlainValidator(_fraction), AfterValidator(_scale), _AS_TEXT]
