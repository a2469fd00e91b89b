"""Single operations on awkward operands, against real Lua."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.engines.omnigrid.lua.oracle import assert_agrees_or_always_fails, field

EDGES = (
    *("0", "1", "-1", "3", "-7", "63", "64", "-64", "(1 << 52) + 1", "(1 << 53) + 1", "-(1 << 53) - 1"),
    *("math.maxinteger", "math.mininteger", "0.0", "-0.0", "2.0", "-0.5", "7.25", "2^53", "2^63", "-2^63"),
    *("1e308", "5e-324", "1/0", "-1/0", "0/0"),
)
OPERATIONS = (
    *(f"x {symbol} y" for symbol in ("+", "-", "*", "/", "//", "%", "&", "|", "~", "<<", ">>")),
    *(f"x {symbol} y and 1 or 2" for symbol in ("<", "<=", "==")),
    *(f"math.{name}(x, y)" for name in ("min", "max", "fmod")),
    *(f"math.{name}(x)" for name in ("abs", "floor", "ceil", "modf")),
    *("-x", "~x", "math.tointeger(x) or 0.5", "select(2, math.modf(x))", "math.ult(x, y) and 1 or 2"),
)
# A small number that tells apart subtypes, signs of zero and the last bits.
FINGERPRINT = """
if r ~= r then return 0.5 end
if math.type(r) == 'integer' then return (r >> 32) % 1021 + (r & 1023) * 1024 end
if r == 0 or math.abs(r) == 1 / 0 then return (r == 0 and 0.1 or 0.2) * (r + 1 / r < 0 and -1 or 1) end
return -1 - math.frexp(r) * 2 ^ 53 % 1021
"""
few_edges = st.lists(st.sampled_from(EDGES), min_size=1, max_size=3)


def chosen_by(noise, options):
    tests = [f"{noise} > {0.2 - 0.4 * n} and {option} or " for n, option in enumerate(options[:-1])]
    return "".join(tests) + options[-1]


@pytest.mark.parametrize("operation", OPERATIONS)
@settings(max_examples=15)
@given(xs=few_edges, ys=few_edges)
def test_an_operation_on_known_and_dependent_edge_values(operation, xs, ys):
    operands = f"local x, y = {chosen_by('a', xs)}, {chosen_by('b', ys)}"
    assert_agrees_or_always_fails(field(f"{operands} local r = {operation} {FINGERPRINT}"))


singles = st.sampled_from(["a", "b", ".", "%a", "%D", "%.", "[ab]", "[^a]", "[a-c1]", "[%d-]", "[]a]", "%s"])
items = st.builds(str.__add__, singles, st.sampled_from(["", "", "*", "+", "-", "?"]))
pieces = items | items.map("({})".format) | st.sampled_from(["()", "%b()", "%f[%w]", "(.)%1", "$", "^"])


@given(text=st.text("aab1. ()]-^$", max_size=8), pattern=st.lists(pieces, max_size=4).map("".join))
def test_patterns(text, pattern):
    assert_agrees_or_always_fails(
        field(f"""local s, p, h = '{text}', '{pattern}', 0
        local function add(...)
          for _, byte in ipairs{{table.concat({{...}}, '|'):byte(1, -1)}} do h = (h * 31 + byte) % 1000003 end
        end
        add(s:find(p)) add(s:match(p, -3)) add(s:gsub(p, '<%0%1>'))
        for first in s:gmatch(p) do add(first) end
        return h""")
    )
