"""Idioms that pack authors use, against real Lua, whose state lasts from one sample to the next."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.engines.omnigrid.lua.oracle import assert_agrees, evaluate, field, in_real_lua, lower
from tests.reference import REFERENCE
from viewer.compute.graph import walk
from viewer.core.problems import InputError

CELL = "local cx = math.floor(a * 300) local sum = 0 "
INDEX = "local i, j = math.floor(a * 4 + 5), math.floor(b * 4 + 5) "
FILL = " for _, v in ipairs{a, b, c} do if v > 0 then t[#t + 1] = v end end return #t + (t[1] or 5)"


def nodes_in(source):
    return len(list(walk([lower(source).value])))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["best_record", "lut2d_256", "memo_curve", "scratch_cleared", "worley"])
def test_the_sample_scripts_give_luas_values(name):
    assert not np.isnan(
        assert_agrees((REFERENCE / "inputs" / "lua" / f"{name}.lua").read_text("utf-8"))
    ).any()


@pytest.mark.parametrize(
    "loop",
    [
        "for i = cx - 1, cx + 1 do sum = sum * b + i end",
        "for i = cx + 2, cx - 2, -2 do sum = sum * b + i end",
        "for i = cx, 2 + cx do sum = sum * b + i end",
        "local f = a * 300 // 1 for i = f - 1, f + 1 do sum = sum * b + i end",
        "local x = a * 300 for i = x - 1, x + 1 do sum = sum * b + i end",
        "local i = cx - 1 while i <= cx + 1 do sum = sum * b + i i = i + 1 end",
        "local i = cx - 1 repeat sum = sum * b + i i = i + 1 until i > cx + 1",
        "local r = b > 0 and 2 or 1 for i = cx - r, cx + r do sum = sum * b + i end",
        "for i = cx - 1, cx + 1 do if i ~= cx then sum = sum * b + i end end",
    ],
)
def test_a_loop_around_a_cell_is_unrolled_only_as_far_as_it_runs(loop):
    source = field(f"{CELL}{loop} return sum")
    assert_agrees(source)
    assert nodes_in(source) < 120


@pytest.mark.parametrize(
    ("entry", "read"),
    [
        ("i * j % 7", "L[i][j]"),
        ("i > j and i / 3 or j", "L[i][j] // 2 + (math.type(L[j][i]) == 'integer' and 100 or 0)"),
        ("(i + j) % 3 > 0 and i - j or nil", "L[i][j] or -50"),
        ("(i + j) % 3 == 0", "L[i][j] and a or b"),
        ("({'x', 'yy', 'zzz'})[(i + j) % 3 + 1]", "#L[i][j]"),
        ("{h = i / j, {i, j}}", "L[i][j].h + L[j][i][1][2]"),
        ("i - j", "L[i * 9 - 20][j * 9 - 20]"),
        ("i - j", "(L[i * 9 - 20] or L[1])[j]"),
        ("i - j", "L[i / 2] and L[i / 2][j + 0.0] or 99"),
        ("i * 0x10000000000001 + j", "L[i][j] % 10"),
        ("j % 4 > 0 and j or 0 / 0", "L[i][j] == L[i][j] and 1 or 0"),
        ("function(x) return x + j end", "L[3][j](a)"),
    ],
)
def test_a_table_of_known_values_is_read_as_lua_reads_it(entry, read):
    table = f"L = {{}} for i = 1, 24 do L[i] = {{}} for j = 1, 24 do L[i][j] = {entry} end end "
    assert_agrees(table + field(f"{INDEX}return {read}"))


def test_a_look_up_costs_the_same_in_a_table_of_any_size():
    def source(size):
        table = f"L = {{}} for i = 0, {size} do L[i] = math.sin(i) end "
        return table + field(f"return L[math.floor((a + 2) * {size // 4})]")

    assert_agrees(source(5000))
    assert nodes_in(source(5000)) == nodes_in(source(100))


@pytest.mark.parametrize(
    ("function", "use"),
    [
        ("local v = t[k] if v == nil then v = k / 7 t[k] = v end return v", "f(i)"),
        ("if not t[k] then t[k] = math.sin(k) end return t[k]", "f(i) * f(j) + f(i)"),
        ("t[k] = t[k] or k * k return t[k]", "f(i) - f(5) + f(j)"),
        ("t[k] = t[k] or k * k return t[k]", "f(4) - f(i)"),
        ("if t[k] then return t[k] end t[k] = (k * 40503 ~ 77) & 255 return t[k]", "f(i) ~ f(j)"),
        ("t[k + 1] = t[k + 1] or k / 3 return t[k + 1]", "f(i)"),
        ("t[k] = t[k] or k / 3 return t[k]", "f(a) + f(math.floor(b * 1e9))"),
        ("t[k] = t[k] or k / 3 return t[k]", "c > 0 and f(i) or f(j)"),
    ],
)
def test_a_memo_costs_nothing(function, use):
    source = f"local t = {{}} local function f(k) {function} end " + field(f"{INDEX}return {use}")
    assert_agrees(source)
    assert nodes_in(source) < 70


@pytest.mark.parametrize(
    "body",
    [
        "t[i] = t[i] or b return t[i]",
        "t[i] = t[i] or j return t[i]",
        "if t[i] then return 1 end t[i] = i return 0",
        "t[i] = i return t[j] or 0",
        "t[i] = (t[i] or 0) + 1 return t[i]",
        "t[i] = t[i] or i t[j] = t[j] or -j return t[i]",
        "t[i] = t[i] or i t[5] = t[5] or 9 return t[i]",
        "t[i] = t[i] or i return t[5] or 0",
        "t[i] = i local n = 0 for _ in pairs(t) do n = n + 1 end return n",
        "local was = t[j] t[i] = i local is = t[j] t[j] = j return was == is and 1 or 0",
        "for k = #t, 2, -1 do t[k] = nil end" + FILL,
        "if #t == 3 then return 9 end for k = #t, 1, -1 do t[k] = nil end" + FILL,
        "if #t ~= 1 then for k = #t, 1, -1 do t[k] = nil end end" + FILL,
        "for k = 1, math.min(#t, 2) do t[k] = nil end" + FILL,
    ],
)
def test_a_table_that_does_carry_state_is_refused(body):
    with pytest.raises(InputError, match="keeps state"):
        lower("local t = {} " + field(INDEX + body))


@pytest.mark.parametrize(
    "emptying",
    [
        "for k = #t, 1, -1 do t[k] = nil end",
        "for k = 1, #t do t[k] = nil end",
        "for k in pairs(t) do t[k] = nil end",
        "for k in ipairs(t) do t[k] = nil end",
        "while #t > 0 do table.remove(t) end",
        "while table.remove(t) do end",
    ],
)
def test_a_list_that_each_call_empties_is_no_state(emptying):
    assert not np.isnan(assert_agrees("local t = {} " + field(emptying + FILL))).any()


@pytest.mark.parametrize("stored", ["i", "1", "a"])
def test_a_table_that_each_call_fills_anew_is_not_taken_for_a_memo(stored):
    body = f"for k = 0, 10 do t[k] = k end t[i] = {stored} return t[j]"
    assert not np.isnan(assert_agrees("local t = {} " + field(INDEX + body))).any()


def test_lists_that_are_filled_together_are_emptied_together():
    body = """for k = #xs, 1, -1 do xs[k], ys[k] = nil end
        for k, v in ipairs{a, b, c} do if v > 0 then xs[#xs + 1] = v ys[#ys + 1] = k end end
        return #xs > 0 and xs[#xs] * ys[1] or 0"""
    assert_agrees("local xs, ys = {}, {} " + field(body))


@settings(max_examples=25)
@given(st.integers(2, 14), st.integers(1, 5), st.sampled_from(["<", ">", "<=", ">="]))
def test_ties_in_a_sort_fall_as_in_lua(count, levels, order):
    body = f"""local t, sum = {{}}, 0
        for k = 1, {count} do t[k] = {{id = k, s = math.floor(noise2(0.01, k) * {levels})}} end
        table.sort(t, function(p, q) return p.s {order} q.s end)
        for k, each in ipairs(t) do sum = sum + each.id * k * k end
        return sum"""
    assert_agrees(field(body))


@settings(max_examples=40)
@given(st.lists(st.integers(0, 4), max_size=100), st.sampled_from(["<", ">", "<="]))
def test_ties_in_a_known_list_fall_as_in_lua(ranks, order):
    records = ", ".join(f"{{id = {number}, s = {rank}}}" for number, rank in enumerate(ranks))
    body = f"""local t, sum = {{{records}}}, 0
        if not pcall(table.sort, t, function(p, q) return p.s {order} q.s end) then return -1 end
        for k, each in ipairs(t) do sum = sum + each.id * k * k end
        return sum"""
    assert_agrees(field(body))
    assert not lower(field(body)).problems


def test_an_integer_and_an_equal_float_are_sorted_as_in_lua():
    body = "local t = {0, math.max(a, 0.0), 0.0, math.max(0, b), 1} table.sort(t) return #math.type(t[2])"
    assert_agrees(field(body))


def test_a_long_list_of_numbers_has_luas_order_or_no_value():
    def source(order):
        return field(f"""local t = {{}} for k = 1, 54 do t[k] = math.floor(noise2(0.01, k) * 40) end
            table.sort(t, function(p, q) return {order} end) return t[20] + t[30] * 100""")

    assert not np.isnan(assert_agrees(source("p > q"))).any()
    [got], expected = evaluate(lower(source("p * p > q * q")).value), in_real_lua(source("p * p > q * q"))
    assert (np.isnan(got) | (got == expected)).all()
