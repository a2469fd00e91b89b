from hypothesis import given
from hypothesis import strategies as st

from viewer.core.grid import GridLevel, address

R = 9 * 10**18
LEVELS = [GridLevel(str(pitch), pitch, pitch) for pitch in (16, 256, 65536, 65536 * R, 65536 * R * R)]


@given(st.integers(-(10**61), 10**61))
def test_an_address_is_the_engines_digits(x):
    block, chunk, group, section, region, sector = address(LEVELS, "x", x)
    assert ((((sector * R + region) * R + section) * 256 + group) * 16 + chunk) * 16 + block == x
    assert 0 <= block < 16 and 0 <= chunk < 16 and 0 <= group < 256 and 0 <= section < R and 0 <= region < R


@given(st.integers(2, 40), st.integers(-50, 50), st.integers(-99, 99), st.integers(0, 99))
def test_borders_agree_with_counting(pitch, offset, start, length):
    level = GridLevel("g", 3, pitch, 0, offset)
    every = [block for block in range(-300, 300) if (block - offset) % pitch == 0]
    assert list(level.borders("z", start, start + length)) == [
        b for b in every if start <= b < start + length
    ]
    assert level.next_border("z", start, forward=True) == min(b for b in every if b > start)
    assert level.next_border("z", start, forward=False) == max(b for b in every if b < start)
