from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from viewer.core.formatting import block_text, short_block_text
from viewer.core.grid import GridLevel
from viewer.core.parsing import parse_block, parse_grid, parse_position, parse_scale, parse_seed
from viewer.core.problems import InputError

REGION = 65536 * 9 * 10**18
blocks = st.integers(-(10**62), 10**62) | st.builds(
    lambda count, rest: count * REGION + rest, st.integers(-99, 99), st.integers(-(10**7), 10**7)
)


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("1,024 -3,000", (1024, -3000, None)),
        ("1,024,-3,000", (1024, -3000, None)),
        ("100,200", (100, 200, None)),
        ("(12, −7)", (12, -7, None)),
        ("1e30 -2^53", (10**30, -(2**53), None)),
        ("1E+30; 5.89824e23-1", (10**30, REGION - 1, None)),
        ("x=5 z=7", (5, 7, None)),
        ("Z: 7, X: -5, Y: 64", (-5, 7, 64)),
        ('{"x": "5", "z": "7"}', (5, 7, None)),
        ("broad · seed 1337 · x 1,200 · z -8 · 6 blocks a pixel", (1200, -8, None)),
        ("/tp @s 100 64 -200", (100, -200, 64)),
        ("/execute in minecraft:overworld run tp @s -0.5 70.00 12.9 -90.1 3.0", (-1, 12, 70)),
        ("/tp Player42 1 2 3", (1, 3, 2)),
        ("XYZ: 1.5 / 64.0 / -2.5", (1, -3, 64)),
    ],
)
def test_places_as_people_paste_them(text, place):
    assert parse_position(text) == place


@pytest.mark.parametrize("text", ["", "12", "1,024", "x=5", "a b", "~ ~ ~5", "12,5 7,5", "1e99 0", "9" * 500])
def test_what_is_not_a_place_is_refused(text):
    with pytest.raises(InputError):
        parse_position(text)


@given(blocks, blocks)
def test_written_coordinates_read_back_exactly(x, z):
    assert parse_block(block_text(x)) == x
    assert parse_position(f"{block_text(x)} {block_text(z)}") == (x, z, None)
    assert len(short_block_text(x)) <= 20


@given(st.text("0123456789eE+-.,^_/ xyz=:", max_size=14))
def test_any_text_is_read_or_clearly_refused(text):
    for parse in (parse_position, parse_scale, parse_seed, lambda text: parse_grid(text, ())):
        try:
            parse(text)
        except InputError as error:
            assert str(error)


def test_scales_and_seeds():
    assert [parse_scale(text) for text in ("16", "0.25", "1/32")] == [16, Fraction(1, 4), Fraction(1, 32)]
    assert [parse_seed(text) for text in ("18446744073709551615", " -7", "0xFF")] == [2**64 - 1, -7, 255]
    for parse, text in (
        (parse_scale, "0"),
        (parse_scale, "1/0"),
        (parse_seed, "1.5"),
        (parse_seed, str(2**64)),
    ):
        with pytest.raises(InputError):
            parse(text)


def test_grids_by_name_or_pitch():
    chunk = GridLevel("chunk", 16, 16)
    assert parse_grid("Chunk", [chunk]) is parse_grid("16", [chunk]) is chunk
    assert parse_grid("48-8", [chunk]) == GridLevel("48-8", 48, 48, 40, 40)
    assert parse_grid("my cell=64x32+8,0", []) == GridLevel("my cell", 64, 32, 8, 0)
    with pytest.raises(InputError, match="did you mean 'chunk'"):
        parse_grid("chunks", [chunk])
