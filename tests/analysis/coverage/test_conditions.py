import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.analysis.coverage.arrays import endless, raster
from viewer.analysis.coverage import parse_condition
from viewer.core.layer import Kind
from viewer.core.problems import InputError

WORLD = endless(heat=None, rain=None)
VALUES = dict(zip(("heat", "rain"), np.random.default_rng(1).integers(0, 5, (2, 60)) / 4, strict=True))
BIOMES = raster(
    np.zeros((1, 1)),
    "biome",
    kind=Kind.CATEGORY,
    categories=("a:sand", "a:ice", "b:ice"),
    category_titles=("Dune sea", "Ice", "Ice"),
)

names = st.sampled_from(["heat", "rain"])
numbers = st.sampled_from(["0.25", ".5", "1", "-1", "75e-2"])
signs = st.sampled_from(["<", "<=", ">", ">=", "==", "!="])
comparisons = st.tuples(names, signs, numbers | names) | st.tuples(numbers, signs, names, signs, numbers)
texts = st.recursive(
    comparisons.map(" ".join),
    lambda inner: (
        inner.map("({})".format)
        | inner.map("not {}".format)
        | st.tuples(inner, st.sampled_from(["and", "or"]), inner).map(" ".join)
    ),
    max_leaves=8,
)


@given(texts)
def test_a_condition_means_what_it_does_in_python(text):
    condition = parse_condition(text, WORLD)
    expected = np.array([eval(text, {"heat": h, "rain": r}) for h, r in zip(*VALUES.values(), strict=True)])
    assert (condition.holds(WORLD, VALUES) == expected).all()
    assert parse_condition(str(condition), WORLD) == condition
    slack = condition.slack(WORLD, VALUES)
    assert (slack[expected] >= 0).all() and (slack[~expected] <= 0).all()


@given(st.text("heatrin <>=!()'\".01-e,", max_size=20))
def test_any_text_is_read_or_refused(text):
    try:
        assert parse_condition(text, WORLD).layers
    except InputError as error:
        assert str(error)


def test_nothing_holds_where_there_is_no_value():
    samples = {"heat": np.array([np.nan, 0.0])}
    assert parse_condition("not heat > 0.5", WORLD).holds(WORLD, samples).tolist() == [False, True]


@pytest.mark.parametrize(
    "text", ["biome == a:sand", "biome = sand", "biome == 'dune sea'", "biome==“a:sand”"]
)
def test_a_category_goes_by_id_or_name(text):
    assert str(parse_condition(text, BIOMES)) == "biome == a:sand"


@pytest.mark.parametrize(
    ("world", "text", "cause"),
    [
        (WORLD, "haet > 1", "did you mean 'heat'"),
        (WORLD, "heat >", "expected a layer or a number"),
        (WORLD, "heat > 0,5", "decimals with a point"),
        (WORLD, "(heat > 1", r"expected '\)'"),
        (WORLD, "heat > 1 && rain > 1", "expected 'and'"),
        (WORLD, "1 < 2", "two numbers"),
        (WORLD, "heat > 1e99", "limit"),
        (WORLD, "(" * 500, "nested"),
        (BIOMES, "biome > 1", "holds ids"),
        (BIOMES, "biome == ice", "did you mean"),
    ],
)
def test_faults_are_named(world, text, cause):
    with pytest.raises(InputError, match=cause):
        parse_condition(text, world)
