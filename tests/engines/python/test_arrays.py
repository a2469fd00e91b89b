from enum import Enum, IntEnum, StrEnum

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import viewer
from tests.engines.python.generators import terrain
from viewer.core.layer import Kind, Role

Ground = Enum("Ground", "SAND ROCK")
Numbered, Worded = IntEnum("Numbered", "SAND ROCK"), StrEnum("Worded", "SAND ROCK")


@given(st.integers(-12, 12), st.integers(-12, 12), st.integers(1, 9), st.sampled_from([0, -7, 10**30]))
def test_a_sample_is_the_element_at_its_block(x, z, step, origin):
    array = np.arange(35.0).reshape(5, 7)
    world = viewer.from_arrays(array, origin=(origin, -origin))
    found = world.sample(["height"], origin + x, z - origin, 6, 4, step)["height"]
    for (j, i), value in np.ndenumerate(found):
        row, column = z + j * step, x + i * step
        expected = array[row, column] if 0 <= row < 5 and 0 <= column < 7 else np.nan
        np.testing.assert_equal(value, expected)
        np.testing.assert_equal(world.probe(origin + column, row - origin)["height"], expected)


@pytest.mark.parametrize(
    ("name", "values", "kind", "expected"),
    [
        ("height", [[1, 2**40 + 1]], Kind.HEIGHT, [1.0, 2.0**40 + 1]),
        ("wet", [[True, False]], Kind.MASK, [1.0, 0.0]),
        ("heat", [[0.1, None]], Kind.VALUE, [0.1, np.nan]),
        ("heat", np.ma.masked_equal([[3, -9999]], -9999), Kind.VALUE, [3.0, np.nan]),
        ("heat", np.array([[1.5, 2]], ">f4")[:, ::-1], Kind.VALUE, [2.0, 1.5]),
        ("ground", [["sand", "rock"]], Kind.CATEGORY, ["sand", "rock"]),
        ("ground", [[b"sand", None]], Kind.CATEGORY, ["sand", None]),
        ("ground", np.ma.masked_equal([["sand", "?"]], "?"), Kind.CATEGORY, ["sand", None]),
        ("ground", [[Ground.ROCK, Ground.SAND]], Kind.CATEGORY, ["ROCK", "SAND"]),
        ("ground", [[Numbered.ROCK, Numbered.SAND]], Kind.CATEGORY, ["ROCK", "SAND"]),
        ("ground", [[Worded.ROCK, Worded.SAND]], Kind.CATEGORY, ["ROCK", "SAND"]),
        ("ground", [["sand", np.nan]], Kind.CATEGORY, ["sand", None]),
        ("biome_id", [[70000, -1]], Kind.CATEGORY, ["70000", "-1"]),
    ],
)
def test_what_programs_pass_keeps_its_meaning(name, values, kind, expected):
    world = viewer.from_arrays({name: values})
    assert world.layers[name].kind is kind
    np.testing.assert_equal([world.probe(x, 0)[name] for x in (0, 1)], expected)


@pytest.mark.parametrize("names", [["sand", "rock"], {0: "sand", 1: "rock"}, np.array(["sand", "rock"])])
def test_ids_take_their_names(names):
    world = viewer.from_arrays({"ground": [[1.0, 5.0, np.nan]]}, categories={"ground": names})
    assert [world.probe(x, 0)["ground"] for x in range(3)] == ["rock", "5.0", None]


@pytest.mark.parametrize("names", [Ground, Numbered])
def test_an_enum_names_ids_by_its_values(names):
    world = viewer.from_arrays({"ground": np.array([[1, 2]])}, categories={"ground": names})
    assert [world.probe(x, 0)["ground"] for x in (0, 1)] == ["SAND", "ROCK"]


@pytest.mark.parametrize("categories", [["sand"], {"ground": "sand"}, {"ground": {"a", "b"}}, {"ground": 2}])
def test_categories_of_another_form_are_refused(categories):
    with pytest.raises(viewer.InputError, match="must be a"):
        viewer.from_arrays({"ground": [[0, 1]]}, categories=categories)


def test_a_world_is_a_copy_and_its_digest_follows_its_values():
    array = np.zeros((4, 4))
    first = viewer.from_arrays(array)
    array[0, 0] = 1
    assert first.probe(0, 0) == {"height": 0}
    assert first.digest == viewer.from_arrays(np.zeros((4, 4))).digest != viewer.from_arrays(array).digest
    assert first.roles == {Role.HEIGHT: "height"}


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({}, "no layers"),
        ([1, 2], r"2D array.*\(2,\)"),
        (np.zeros((4, 4, 3)), r"\(4, 4, 3\)"),
        ([[1, 2], [3]], "different lengths"),
        ({3: [[1]]}, "must be a text"),
        ([[1j]], "complex"),
        ({"a": [[1]], "b": [[1, 2]]}, r"'a' is \(1, 1\), 'b' is \(1, 2\)"),
        ({"biome": np.arange(10000).reshape(100, 100)}, "different ids"),
    ],
)
def test_bad_arrays_are_refused(arrays, message):
    with pytest.raises(viewer.InputError, match=message):
        viewer.from_arrays(arrays)


@pytest.mark.slow
def test_a_step_in_an_array_is_found():
    heights = terrain(np.arange(256), np.arange(256)[:, None])
    assert not viewer.find_seams(viewer.from_arrays(heights))
    heights[:, 128:] += 10
    assert [(seam.axis, seam.x) for seam in viewer.find_seams(viewer.from_arrays(heights))] == [("x", 128)]
