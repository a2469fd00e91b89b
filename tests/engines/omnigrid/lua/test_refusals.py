import numpy as np
import pytest

from tests.engines.omnigrid.lua.oracle import assert_agrees, evaluate, field, lower
from viewer.core.problems import InputError, Severity


def refusal(source):
    with pytest.raises(InputError) as caught:
        lower(source)
    assert caught.value.problem.file == "field.lua"
    return caught.value.problem


@pytest.mark.parametrize(
    ("source", "line", "cause"),
    [
        ("\nfunction sample() return 1 != 2 end", 2, "syntax error"),
        ("\x1bLua", None, "binary chunk"),
        ("\n\nerror('boom')", 3, "boom"),
        ("\nlocal n = noise2(0.1, 1)", 2, "top level"),
        ("noise3(0.1, 0.1, 0.1, 1)", 1, "top level"),
        ("require 'other'", 1, "global 'require'"),
        ("\nlocal function sample() return 1 end", 2, "remove 'local'"),
        ("local sample = function() return 1 end", 1, "remove 'local'"),
        ("function smaple() return 1 end", None, "did you mean 'smaple'"),
        ("sample = 3", None, "not a function"),
        ("", None, "no global function"),
    ],
)
def test_a_script_that_does_not_load(source, line, cause):
    problem = refusal(source)
    assert (problem.line, cause in problem.cause) == (line, True), problem


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("return nil", "returns nil"),
        ("return a > 0", "returns a boolean"),
        ("return {}", "returns a table"),
        ("return 'high'", "returns a string"),
        ("return 0 / 0", "not finite"),
        ("return -math.huge", "not finite"),
        ("return noise2(0, 1)", "scale must be"),
        ("return noise2(1.5, 1)", "scale must be"),
        ("return noise2(1e-19, 1)", "too small"),
        ("return noise3(0.1, 0.1, 2e-19, 1)", "too small"),
        ("return noise2(0.1)", "#2 to 'noise2'"),
        ("return noise2(0.1, 1.5)", "no integer representation"),
        ("return noise2(0.1, 1, math.huge)", "offset must be finite"),
        ("return noise2(0.1, 1, 0, 0 / 0)", "offset must be finite"),
        ("return math.random()", "field 'random'"),
        ("return os.time()", "global 'os'"),
        ("return io.read()", "global 'io'"),
        ("return a + x", "global 'x'"),
        ("return seed // 0", "'n//0'"),
        ("if a > 0 then error('one') else error('other') end", "other"),
        ("return load(print)()", "not supported"),
        ("return load('\\n\\nreturn x.y')()", "global 'x'"),
        ("return tostring(a) .. 1", "cannot know"),
        ("return ('%.3s'):format(a)", "cannot know"),
        ("return ('%.3g'):format(a)", "cannot know"),
        ("return tostring(a) == tostring(b) and 1 or 0", "cannot know"),
        ("return select(2, pcall(coroutine.wrap, print))", "coroutine.wrap is not supported"),
        ("local f <close> = nil return 1", "<close>"),
        ("return #tostring(a)", "cannot know"),
        ("return ({})[tostring({})] or 1", "cannot know"),
        ("return #{1, nil, 3, nil}", "gaps"),
    ],
)
def test_a_function_that_fails_at_every_sample(body, cause):
    problem = refusal("\n" + field(body))
    assert (problem.line, cause in problem.cause) == (2, True), problem


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("while true do end", "steps"),
        (field("::again:: goto again"), "steps"),
        (field("return ('a'):rep(40):match(('a*'):rep(40) .. 'b')"), "steps"),
        (field("while true do a = a * a end"), "operations a sample; is a loop endless?"),
        ("function sample() return pcall(sample) end", "calls nest"),
        (field("local t = {} setmetatable(t, {__index = t}) return t.x"), "nested too deeply"),
        (field("return #('x'):rep(1e12)"), "string is longer"),
        (field("local s = 'x' while true do s = s .. s end"), "string is longer"),
        (field("return table.unpack({}, 1, 1e9)"), "list has more"),
        (field("return " + "(" * 150 + "a" + ")" * 150), "nested"),
        (field("return " + "(" * 5000 + "a" + ")" * 5000), "nested"),
        (field("return a" + ".b" * 5000), "nested"),
        (" " * 2**21, "larger"),
    ],
    ids=lambda value: value[-40:],
)
def test_a_script_past_a_limit(source, cause):
    assert cause in refusal(source).cause


@pytest.mark.parametrize(
    "source",
    [
        "T = {} for i = 1, 65536 do T[i] = math.sin(i / 65536) * 2 + 1 end " + field("return T[#T] * a"),
        field("return " + " + ".join(f"a * {n}" for n in range(1000))),
        field("if " + " elseif ".join(f"a < {n / 500 - 1} then return {n}" for n in range(1000)) + " end"),
        field(" ".join(f"if a > {n / 500 - 1} then b = b + c end" for n in range(1000)) + " return b"),
        field("if a > -0.9 then b = b + 1 " * 90 + "end " * 90 + "return b"),
        field(
            "for i = 1, 2 do "
            + "for j = 1, 1 do if a > -0.9 then " * 45
            + "b = b + 1 "
            + "end " * 91
            + "return b"
        ),
    ],
    ids=["table", "sum", "elseif", "ifs", "nested ifs", "nested loops"],
)
def test_a_large_script_within_the_limits(source):
    assert_agrees(source)


def test_samples_still_looping_at_the_cap_have_a_fault():
    lowered = lower(field("\nwhile a > 0 do b = b + 1 end return b"))
    (fault,) = lowered.faults
    value, where, a = evaluate(lowered.value, fault.where, lowered.locals["a"].value)
    assert fault.problem.line == 2
    assert np.array_equal(np.isnan(value), a > 0)
    assert np.array_equal(where, a > 0)


@pytest.mark.parametrize(
    "body",
    [
        "n = n + 1 return n",
        "n = n + 1 return n > 100 and a or b",
        "local before = last or a last = a return before",
        "last = last or a return last",
        "if a > 0 then n = 1 end return n",
        "n = 1 - n return n",
        "local before = gain n = n + 1 if n > 50 then gain = 2 end return before or 1",
        "kept[#kept + 1] = a return #kept",
        "kept[1] = math.max(kept[1] or 0, a) return kept[1]",
    ],
)
def test_state_between_calls_is_refused(body):
    problem = refusal("local n, kept = 0, {}\n" + field(body))
    assert (problem.line, "keeps state" in problem.cause) == (2, True), problem


@pytest.mark.parametrize(
    "body",
    [
        "scratch = a * 2 return scratch + b",
        "if a > 0 then scratch = b return scratch * 2 end return 0",
        "kept.x, kept.y = a, b return kept.x * kept.y",
        "scratch = {a, {b}} return scratch[2][1]",
        "n = n + 1 return a",
        "if not kept[3] then kept[3] = 2 ^ 3 end return kept[3] * a",
        "if a < 0 then return 0 end gain = gain or 2 ^ 3 return gain * b",
        "if a < 0 then return 0 end if not list then list = {2, 3} end return list[1] * b + #list",
        "n = seed for i = 1, 3 do n = n * 5 + 1 end return noise2(0.01, n)",
        "function helper(v) return v * a end return helper(b)",
    ],
)
def test_scratch_variables_and_caches_are_allowed(body):
    assert_agrees("local n, kept = 0, {}\n" + field(body))


@pytest.mark.parametrize(("start", "count"), [("\ufeff", 1), ("#!/usr/bin/lua", 1), ("\ufeff#!lua", 2)])
def test_a_preamble_is_skipped_and_reported(start, count):
    lowered = lower(f"{start}\r\n{field('return a')}")
    assert (lowered.value, lowered.line) == (lower(field("return a")).value, 2)
    assert [problem.severity for problem in lowered.problems] == [Severity.REFUSED] * count


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\n\r"])
def test_line_ends_and_latin_1_bytes(end):
    lines = [
        "-- caf\udce9 \0",
        "local s = [[",
        "\udce9",
        "]]",
        "function sample()",
        "local n = #s",
        "return n",
        "end",
    ]
    lowered = lower(end.join(lines))
    assert (evaluate(lowered.value)[0, 0], lowered.line, lowered.locals["n"].line) == (2, 5, 6)
    assert refusal(end.join([*lines, "x = = 1"])).line == 9


def test_a_bad_result_names_its_return():
    lowered = lower(
        field("""
        if a > 0.3 then return end
        if a > 0.1 then return math.sqrt(b) end
        if a > 0 then return 1 end
        if a > -0.1 then return b > 0 end
        if a > -0.4 then return math.log(c) end""")
    )
    a, b, c = evaluate(*(lowered.locals[name].value for name in "abc"))
    expected = np.select(
        [a > 0.3, a > 0.1, a > 0, a > -0.1, a > -0.4], [2, 3 * (b < 0), 0, 5, 6 * (c <= 0)], 7
    )
    assert set(expected) >= {2, 3, 6, 7}
    lines = sum(fault.problem.line * evaluate(fault.where)[0] for fault in lowered.faults)
    np.testing.assert_array_equal(lines, expected)


def test_a_function_without_a_return_names_its_end():
    problem = refusal(field("\n"))
    assert (problem.line, "returns nil or nothing" in problem.cause) == (3, True)
