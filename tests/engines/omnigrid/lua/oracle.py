"""Runs a script in real Lua 5.4 and through the lowering, at the same samples."""

import math
from functools import cache

import numpy as np
from lupa import lua54

from tests.compute import reference_noise
from viewer.compute import graph
from viewer.compute.evaluate import Program
from viewer.core.problems import InputError
from viewer.engines.omnigrid.lua import lower_field

SEEDS = graph.Seeds(1337, 0xB09588A8D0345770)
XS = [1013 * n - 9000 for n in range(24)]
ZS = [7000 - 617 * n for n in range(24)]

# What the engine adds to Lua and takes away, and the names of a build that is compatible with 5.3.
ENGINE = b"""
local raw_noise, extra = ...
io, os, package, debug, require, dofile, loadfile, python, math.random, math.randomseed = nil
print = function() end
math.pow = function(a, b) return (a + 0.0) ^ b end
math.atan2 = math.atan
math.log10 = function(x) return math.log(x, 10) end
for name, f in pairs(extra) do math[name] = function(x, e) return f(x * 1.0, e) end end
local function offset(v)
  v = tonumber(v) or 0
  assert(v - v == 0)
  return v
end
function noise2(scale, salt, ox, oz)
  scale = scale * 1.0
  assert(scale >= 3e-19 and scale <= 1)
  return raw_noise(scale, assert(math.tointeger(salt)), offset(ox), offset(oz))
end
return function(source)
  local env = setmetatable({}, {__index = _G})
  env._G = env
  assert(load(source, "=script", "t", env))()
  return function(seed)
    local ok, result = pcall(env.sample, seed)
    return ok and tonumber(result) or 0 / 0
  end
end
"""


def lower(source, function="sample", *, is_3d=False):
    return lower_field(source, "field.lua", function, SEEDS, is_3d=is_3d)


def field(body):
    """A script whose function has this body, and the noises a, b and c."""
    return (
        f"function sample(seed) local a, b, c = noise2(0.01, 1), noise2(0.02, 2), noise2(0.03, 3) {body}\nend"
    )


def evaluate(*nodes):
    return Program(nodes).at_points(XS, ZS)


@cache
def _plain_noise(scale, salt):
    """From the evaluator, so that both sides compute with the very same bits."""
    return evaluate(graph.noise2(SEEDS, graph.constant(scale), graph.integer(salt)))[0]


def _quiet(function):
    def call(x, exponent):
        with np.errstate(all="ignore"):
            return float(function(x) if exponent is None else function(x, int(exponent)))

    return call


def in_real_lua(source):
    """The value at each sample, or NaN where the engine would stop."""
    sample = 0

    def noise(scale, salt, ox, oz):
        if ox == oz == 0:
            return float(_plain_noise(scale, salt)[sample])
        return float(reference_noise.noise2(SEEDS, scale, salt, XS[sample], ZS[sample], (ox, oz)))

    runtime = lua54.LuaRuntime(encoding=None, unpack_returned_tuples=True)
    extra = {name.encode(): _quiet(getattr(np, name)) for name in ("sinh", "cosh", "tanh", "ldexp")}
    load = runtime.execute(ENGINE, noise, runtime.table_from(extra | {b"frexp": lambda x, _: math.frexp(x)}))
    function = load(source.encode(errors="surrogateescape"))
    values = np.empty(len(XS))
    for sample in range(len(XS)):
        values[sample] = function(SEEDS.field % 2**63)
    return np.where(np.isfinite(values), values, np.nan)


def assert_agrees(source):
    expected, lowered = in_real_lua(source), lower(source)
    got, *faults = evaluate(lowered.value, *[fault.where for fault in lowered.faults])
    np.testing.assert_allclose(got, expected, rtol=1e-9, atol=1e-9, err_msg=source)
    np.testing.assert_array_equal(sum(faults, np.zeros(len(XS))), np.isnan(expected), err_msg=source)
    return expected


def assert_agrees_or_always_fails(source):
    try:
        assert_agrees(source)
    except InputError:
        if not np.isnan(in_real_lua(source)).all():
            raise
