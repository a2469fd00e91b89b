import numpy as np
import pytest

from tests.engines.omnigrid.lua.oracle import SEEDS, evaluate, field, lower
from viewer.compute.graph import ZERO, constant, integer, maximum, noise2, noise3, walk
from viewer.core.problems import Severity

A = noise2(SEEDS, constant(0.01), integer(1))
B = noise2(SEEDS, constant(0.02), integer(2))


@pytest.mark.parametrize("call", ["0.01, 1", "1e-2, 1.0, 0, nil", "'0.01', 2 - 1, 0.0, {}"])
def test_the_same_noise_is_the_same_node(call):
    assert lower(f"function sample() return noise2({call}) end").value == A


@pytest.mark.parametrize(
    ("body", "instructions"),
    [
        ("return math.max(a, 0)", ["MAX"]),
        ("return math.max(a, 0) * math.max(b, 0)", ["MAX", "MAX", "MUL"]),
        ("if a < 0 then return 0 end return a", ["LT", "SELECT"]),
        ("return a < 0 and -1 or 1", ["LT", "SELECT"]),
        ("return math.floor(a) * 0.5", ["FLOOR", "ADD", "MUL"]),
        ("if a < 0.5 then return 0 end return b / a", ["LT", "DIV", "SELECT"]),
        ("return a * 0", ["MUL"]),
        ("return a / b", ["DIV", "SUB", "SUB"]),
        ("return math.sqrt(a)", ["SQRT"]),
        ("return noise2(0.1, 1, a * 30)", ["MUL"]),
        ("if a < 0 then a = 0 end return noise2(0.1, 1, a ^ 1.5)", ["LT", "SELECT", "POW"]),
    ],
)
def test_common_cases_stay_short(body, instructions):
    names = [node.op.name for node in walk([lower(field(body)).value])]
    assert [name for name in names if name not in ("CONST", "NOISE2")] == instructions


def test_noise3_in_a_2d_field_is_taken_at_y_0_with_a_warning():
    source = "function sample()\nreturn noise3(0.1, 0.2, 0.3, 4) end"
    scales = constant(0.1), constant(0.2), constant(0.3)
    flat, solid = lower(source), lower(source, is_3d=True)
    assert flat.value == noise3(SEEDS, scales, integer(4), follows_y=False)
    assert [(problem.severity, problem.line) for problem in flat.problems] == [(Severity.WARNING, 2)]
    assert (solid.value, solid.problems) == (noise3(SEEDS, scales, integer(4)), ())


def test_an_order_that_lua_leaves_open_is_a_warning_only_if_it_matters():
    loop = "local copy, last = {} for k, v in pairs{x = a, y = b} do copy[k], last = v, v end return "
    assert not lower(field(loop + "copy.x")).problems
    assert [problem.severity for problem in lower(field(loop + "last")).problems] == [Severity.WARNING]


LOCALS = """local function climate()
  local heat, fixed = noise2(0.01, 1), 3
  return heat
end
local function twice(v) local doubled = v * 2 return doubled end
function sample(seed)
  do local gain = 7 end
  local gain, name = 2, "text"
  local hot = math.max(climate(), 0)
  local wet = noise2(0.02, 2)
  for i = 1, 3 do local part = twice(wet) + i end
  if wet > 0 then local late = 1 late = wet end
  return hot * wet
end"""


def test_locals_become_layers():
    lowered = lower(LOCALS)
    lines = {name: local.line for name, local in lowered.locals.items()}
    assert lines == {"gain@7": 7, "gain": 8, "hot": 9, "wet": 10, "part": 11, "late": 12, "climate.heat": 2}
    nodes = {name: local.value for name, local in lowered.locals.items()}
    assert (nodes["gain"], nodes["climate.heat"], nodes["hot"]) == (constant(2), A, maximum(A, ZERO))
    assert lowered.value == nodes["hot"] * nodes["wet"]
    wet, part, late = evaluate(B, nodes["part"], nodes["late"])
    np.testing.assert_array_equal(part, wet * 2 + 3)
    np.testing.assert_array_equal(late, np.where(wet > 0, wet, np.nan))


def test_a_local_keeps_the_value_that_it_had_when_each_sample_left():
    locals_ = lower(field("local v = 1 if a > 0 then return 0 end v = 2 local w = 3 return v")).locals
    a, v, w = evaluate(A, locals_["v"].value, locals_["w"].value)
    np.testing.assert_array_equal(v, np.where(a > 0, 1, 2))
    np.testing.assert_array_equal(w, np.where(a > 0, np.nan, 3))
