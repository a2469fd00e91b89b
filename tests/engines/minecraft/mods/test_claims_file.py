import numpy as np
import pytest

import viewer
from viewer.core.problems import InputError
from viewer.engines.minecraft.mods.claims_file import add_claim, mod_text, parse_mod

START = 'version = 1\n[[claim]]\nbiome = "a:b"\ntags = ["hot"]\n\n[[claim]]\nbiome = "a:c"\n'


@pytest.fixture(scope="module")
def lists():
    return [viewer.open_world("minecraft").parameters]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("[[claim]]", 1, "version = 1"),
        ("version = 2", 1, "version 1"),
        (START, 7, "say where a:c belongs"),
        (START + 'tags = ["hto"]', 8, "did you mean 'hot'"),
        (START + "tags = [hot]", 8, "straight quotes"),
        (START + 'like = "dessert"', 8, "did you mean 'desert'"),
        (START + "temprature = [0, 1]", 8, "did you mean 'temperature'"),
        (START + "humidity = [0.5, 0.2]", 8, "lower number to a higher"),
        (START + "humidity = [0, 50]", 8, "within -2 to 2"),
        (START + "humidity = [0,2, 0,5]", 8, "two numbers"),
        (START + "humidity = [nan, 1]", 8, "within -2 to 2"),
        (START + 'like = "desert"\nweight = 0', 9, "above 0"),
        (START + 'like = "desert"\ncolor = "red"', 9, "not a colour"),
        (START + 'like = "desert"\nreplaces = "yes"', 9, "true or false"),
        (START.replace("a:c", "Red Dunes") + 'like = "desert"', 7, "not a biome id"),
    ],
)
def test_a_fault_has_its_line_and_cause(lists, text, line, cause):
    with pytest.raises(InputError, match=cause) as caught:
        parse_mod(text, "a.toml", lists)
    assert (caught.value.problem.file, caught.value.problem.line) == ("a.toml", line)


def test_faults_that_only_the_whole_world_shows_have_their_lines(tmp_path):
    (tmp_path / "a.toml").write_text(START + 'like = "desert"\ntags = ["frozen"]')
    (nowhere,) = viewer.open_world(tmp_path).problems
    assert (nowhere.file, nowhere.line) == ("a.toml", 6)
    claim = '[[claim]]\nbiome = "b:c"\ntags = "hot"\n'
    for text, cause, line in (
        ('# a twin\nmod = "a"', "also about", 3),
        (claim * 999, "at most", 2 + 3 * 998),
    ):
        (tmp_path / "b.toml").write_text(f"version = 1\n{text}")
        with pytest.raises(InputError, match=cause) as caught:
            viewer.open_world(tmp_path)
        assert (caught.value.problem.file, caught.value.problem.line) == ("b.toml", line)


def test_tags_of_one_axis_unite_and_all_else_narrows(lists):
    text = START + 'tags = ["warm", "hot", "dry", "river"]\ntemperature = [-1, 0.8]'
    (wish,) = parse_mod(text, "a.toml", lists).claims[1].wish.tolist()
    assert wish == [
        [2000, 8000],
        [-20000, -1000],
        [-1900, 20000],
        [-20000, 20000],
        [-20000, 20000],
        [-500, 500],
    ]


@pytest.mark.parametrize(
    "place", ['like = "badlands"', 'like = "lush_caves"', "erosion = [-0.78, 0.0001]", 'tags = "cave"']
)
def test_a_written_mod_reads_back(lists, place):
    mod = parse_mod(f'{START}color = "#0a0b0c"\nweight = 2.5\n{place}', "a.toml", lists)
    for before, after in zip(mod.claims, parse_mod(mod_text(mod), "b.toml", lists).claims, strict=True):
        assert (before.key, before.color) == (after.key, after.color)


def test_adding_a_claim_keeps_the_text_and_spares_other_files(tmp_path, lists):
    claim = parse_mod(START + 'like = "desert"', "a.toml", lists).claims[1]
    (own := tmp_path / "a.toml").write_bytes(earlier := b"# mine\r\nversion = 1")
    add_claim(own, claim, lists)
    assert own.read_bytes().startswith(earlier + b"\r\n")
    assert np.array_equal(parse_mod(own.read_text("utf-8"), "a.toml", lists).claims[0].wish, claim.wish)
    (other := tmp_path / "other.toml").write_text("[project]\n")
    with pytest.raises(InputError):
        add_claim(other, claim, lists)
    assert other.read_text("utf-8") == "[project]\n"
