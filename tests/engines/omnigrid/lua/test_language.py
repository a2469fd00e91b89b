"""What an author might write, against real Lua."""

from itertools import product
from pathlib import Path

import numpy as np
import pytest
from lupa import lua54

from tests.engines.omnigrid.lua.oracle import assert_agrees, evaluate, field, lower
from viewer.core.problems import InputError

# Each paragraph is the body of a field's function, under a comment that names it.
BODIES = Path(__file__).with_name("bodies.txt").read_text("utf-8").split("\n\n")
FUNCTIONS = "sqrt exp log log10 sin cos tan asin acos atan sinh cosh tanh deg rad"
STRINGS = [
    "('Hello'):sub(2, -2):upper():rep(2, '-'):reverse():lower()",
    "('abc'):sub(0, 9), ('abc'):sub(-9, -9), ('abc'):sub(3, 2), ('abc'):len(), ('abc'):byte(-2, 9)",
    "string.char(65, 255), utf8.char(233, 0x20AC), ('x'):rep(-1), ('x'):rep(math.floor(a * 3))",
    "('%5d|%-5s|%05.1f|%x|%g|%%|%c|%+.3e|%.2s'):format(3.0, 'ab', 2.25, -1, 1e20, 65, 1234.5, true)",
    "('k%02d'):format(math.floor(a * 9))",
    "('%010f|%+08.0e'):format(1 / 0, -1 / 0)",
    "('az\\0'):find('%z'), ('z\\0'):match('[%Z]+')",
    "('a.b'):find('.', 1, true), ('a.b'):find('%.'), ('abc'):find('', 9) or 0",
    "('key = 12'):find('(%w+)%s*=%s*(%d+)')",
    "('  pad '):match('^%s*(.-)%s*$'), ('f(a(b))c'):match('%b()')",
    "('x]-'):match('[]-]+'), ('aXb'):match('()[^%l]()')",
    "('THE (quick) fox'):gsub('%f[%a]%a+', '<%0>'), ('abab'):match('(a.)%1')",
    "('abc'):gsub('%w*', 'x'), ('abc'):gsub('', '-', 2)",
    "('a b c'):gsub('%a', {a = 1, b = false}), ('1 2'):gsub('%d', function(d) return d * 2 end)",
    "(function(s) for k, v in ('a=1, b=2.5'):gmatch('(%a)=([%d.]+)') do s = s + v end return s end)(0)",
]


@pytest.mark.parametrize("body", BODIES, ids=lambda body: body.splitlines()[0][3:])
def test_a_function_agrees_with_real_lua(body):
    assert np.isfinite(assert_agrees(field(body))).any()


@pytest.mark.parametrize("name", FUNCTIONS.split())
def test_a_math_function_agrees_with_real_lua(name):
    assert np.isfinite(assert_agrees(field(f"return math.{name}(a * 2) + math.{name}(0.5)"))).any()


@pytest.mark.parametrize("values", STRINGS)
def test_string_functions_agree_with_real_lua(values):
    checksum = "local h = 0 for i = 1, #s do h = (h * 31 + s:byte(i)) % 1000003 end return h"
    assert np.isfinite(assert_agrees(field(f"local s = table.concat({{{values}}}, '|') {checksum}"))).all()


@pytest.mark.parametrize(
    "body",
    [
        "return tostring(a)",
        "return ' ' .. math.sqrt(a) .. ''",
        "local s = a > 0 and tostring(b) or c .. '' return s * 2 + math.abs(s)",
        "return tonumber(tostring(math.sqrt(a))) or 5",
        "return tostring(math.floor(a * 1e6)) // 7 + ('%d'):format(math.floor(b * 1e6))",
        "return math.type(tonumber(tostring(math.max(a, 0)))) == 'integer' and 1 or 2",
        "return tonumber(('%.2f'):format(a)) + ('%8.11f'):format(b * 1e9) / 1e9 + ('%f'):format(c)",
        "local n = tonumber(('%.0f'):format(math.floor(a * 20) / 2)) return math.type(n) == 'integer' and n",
        "return ('%.2f'):format(math.floor(a * 100) / 8)",
        "return ('%.2f'):format((math.floor(a * 900) * 10 + 5) / 1000)",
        "return load('local x, y = ... return x * y + noise2(0.01, 4)')(a, b)",
        "return load('return k', 'name', 't', {k = a})()",
        "return (load('return +') or load('return 1', 'name', 'b')) and 1 or a",
    ],
)
def test_text_read_as_a_number_or_as_code(body):
    assert np.isfinite(assert_agrees(field(body))).any()


@pytest.mark.parametrize("kind", "cdiuoxXefgsF")
def test_a_format_is_written_or_rejected_as_in_real_lua_or_else_refused(kind):
    flags, agreed = ["", *"-+ #0", "-0", "-" * 20, "-" * 21], 0
    runtime = lua54.LuaRuntime()
    for flag, size, number in product(flags, ("", "10", ".", ".0", "8.3"), (0, 65)):
        body = (
            f"local ok, text = pcall(string.format, '%{flag}{size}{kind}', {number}) local sum = 0 "
            "for i = 1, ok and #text or 0 do sum = sum + i * text:byte(i) end return ok and sum or -1"
        )
        try:
            value = lower(f"function sample() {body} end").value
        except InputError as error:
            assert "is not supported" in str(error)
        else:
            assert evaluate(value)[0, 0] == runtime.execute(body), body
            agreed += 1
    assert agreed >= 40
