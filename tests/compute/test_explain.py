import pytest

from tests.engines.omnigrid.packs import Pack
from viewer.core.problems import InputError

# The lowering cannot tell that n is nearly 0, so it folds nothing away, while each value stays known.
LOCALS = """\
local n = math.sin(noise2(0.01, 1) * 1e-9)
local hot = n + 0.37
local dry = n + 0.5
"""


def explained(tmp_path, body, condition=None):
    pack = Pack(tmp_path / "pack").add_field("mask", LOCALS + body)
    pack.set("worldgen/passes/1/maskField", "mask").set(
        "worldgen/passes/1/maskCondition", condition or {"value": 0.6}
    )
    return pack.open().explain("mask", 5, 10**30)


def test_a_product_and_its_weakest_factor(tmp_path):
    found = explained(tmp_path, "return hot * dry * (0.87 + noise2(0.02, 2) * 1e-9)")
    assert found.term.formula == "hot 0.37 × dry 0.5 × 0.87"
    assert found.sentence == "mask is 0.161, under the cut-off 0.6 of dunes; hot (0.37) holds it down most."
    hot = found.term.terms[0]
    assert (hot.layer, hot.line, hot.source) == ("mask.hot", 3, "local hot = n + 0.37")
    assert found.culprit is hot and [term.name for term in hot.terms] == ["n"]
    assert [gate.is_open for gate in found.gates] == [False]


@pytest.mark.parametrize(
    "body",
    [
        "return math.max(0, math.min(1, dry * hot))",
        "return (dry * hot) ^ 0.65",
        "return math.sqrt(dry * hot)",
        "return math.pow(dry * hot, 0.8) / 1.5",
        "if dry < 0.1 then return 0 end if hot > 0.9 then return 1 end return dry * hot",
        "local function sat(v) if v < 0 then return 0 end if v > 1 then return 1 end return v end\n"
        "return sat(dry * hot - 0.3)",
        "local function times(a, b) return a * b end return times(dry, hot)",
        "local both = dry * hot return both",
    ],
)
def test_factors_are_found_through_wrappings(tmp_path, body):
    found = explained(tmp_path, body)
    assert [term.name for term in found.term.terms] == ["dry", "hot"]
    assert found.culprit.name == "hot"


def test_the_weakest_factor_of_a_named_product(tmp_path):
    found = explained(tmp_path, "local arid = (hot * dry) ^ 0.65 local flat = n + 0.9 return arid * flat")
    assert [term.name for term in found.term.terms] == ["arid", "flat"]
    assert found.culprit is found.term.terms[0].terms[0]


@pytest.mark.parametrize("before", ["", "if dry < 0.1 then return 0 end"])
def test_an_early_return_names_what_it_tested(tmp_path, before):
    found = explained(tmp_path, f"{before} if hot < 0.4 then return 0 end local late = dry * 2 return late")
    assert (found.term.value, found.culprit.name) == (0, "hot")


def test_a_local_after_an_early_return(tmp_path):
    found = explained(tmp_path, "if hot < 0.1 then return 0 end local late = n + 0.2 return late * dry")
    assert found.culprit.layer == "mask.late"


def test_a_sum_lists_its_inputs(tmp_path):
    found = explained(tmp_path, "return 2 * (hot + dry) - hot")
    assert found.term.formula == "2 × (hot 0.37 + dry 0.5) − hot 0.37"
    assert found.sentence == "mask is 1.37, passing the cut-off 0.6 of dunes."


@pytest.mark.parametrize(("op", "is_open"), [("gt", False), ("gte", True), ("lt", False), ("lte", True)])
def test_a_value_on_the_cutoff(tmp_path, op, is_open):
    assert explained(tmp_path, "return 0.25", {"op": op, "value": 0.25}).gates[0].is_open is is_open


def test_no_value_gives_the_fault(tmp_path):
    assert "NaN" in explained(tmp_path, "return math.sqrt(hot - dry)").sentence


def test_a_long_chain_stays_small(tmp_path):
    found = explained(
        tmp_path, "local v = hot for i = 1, 400 do v = v * v * 0.5 + v * dry end return v + hot"
    )
    assert {term.name for term in found.term.terms} == {"v", "hot"}


def test_an_unknown_layer(tmp_path):
    with pytest.raises(InputError, match="did you mean 'patch'"):
        Pack(tmp_path / "pack").open().explain("pach", 0, 0)
