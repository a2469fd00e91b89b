import json
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Annotated, Literal

import pytest
from pydantic import Field, ValidationError

from viewer.core.layer import Kind
from viewer.core.stored import ExactInteger, Finite, Items, Scale, as_json, as_plain, parse_json, parse_plain


@dataclass(frozen=True)
class Part:
    at: tuple[ExactInteger, int]
    share: Annotated[Finite, Field(ge=0)] = 0.5

    def __post_init__(self):
        if self.at == (0, 0):
            raise ValueError("not there")


@dataclass(frozen=True)
class Whole:
    version: Literal[1] = 1
    kind: Kind = Kind.MASK
    scale: Scale | None = None
    parts: Items[Part] = ()
    names: dict[str, str] = field(default_factory=dict)


WHOLE = Whole(scale=Fraction(1, 32), parts=(Part((10**40, 2)),), names={"é": "x"})


def test_it_is_written_with_large_numbers_as_text_and_read_back():
    parts = [{"at": ["1" + "0" * 40, 2], "share": 0.5}]
    plain = {"version": 1, "kind": "mask", "scale": "1/32", "parts": parts, "names": {"é": "x"}}
    assert json.loads(as_json(WHOLE)) == as_plain(WHOLE) == plain
    assert parse_json(Whole, as_json(WHOLE)) == parse_plain(Whole, plain) == WHOLE


def test_defaults_are_filled_in_and_can_be_left_out():
    assert parse_json(Whole, b'{"later": 1}') == Whole()
    assert as_plain(Whole(kind=Kind.HEIGHT), defaults=False) == {"kind": "height"}


@pytest.mark.parametrize(
    ("plain", "place"),
    [
        ({"version": 2}, ("version",)),
        ({"kind": "odd"}, ("kind",)),
        ({"scale": "1/128"}, ("scale",)),
        ({"parts": [{"at": ["1.5", 0]}, {}]}, ("parts", 0, "at", 0)),
        ({"parts": [{"at": [0, 0]}]}, ("parts", 0)),
        ({"parts": [{"at": [1, 0], "share": -1}]}, ("parts", 0, "share")),
        ({"parts": [{"at": [1, 0], "share": float("inf")}]}, ("parts", 0, "share")),
    ],
)
def test_a_bad_value_is_placed(plain, place):
    with pytest.raises(ValidationError) as caught:
        parse_plain(Whole, plain)
    assert [error["loc"] for error in caught.value.errors()] == [place]
