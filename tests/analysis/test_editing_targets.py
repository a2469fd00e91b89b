import tomllib

import pytest

from viewer.analysis.targets.editing import keys_of, with_keys, with_target, without_target

TABLES = """\
version = 1
# the first
[[target]]
name = 'A'  # mine
share = "a>0.5"
min = 0.05

[[target]]
name = "B"
none = "b > 1"
"""
INLINE = """version = 1
target = [{name = 'A', share = "a>0.5", min = 0.05}, {name = "B", none = "b > 1"}]
"""
A, B = {"name": "A", "share": "a>0.5", "min": 0.05}, {"name": "B", "none": "b > 1"}


def targets(text):
    return tomllib.loads(text).get("target", [])


@pytest.mark.parametrize("text", [TABLES, INLINE])
def test_one_target_is_changed_added_or_removed(text):
    new = {"name": 'say "é" \\', "patches": "a > 0", "smaller_than": 64}
    assert with_keys(text, 0, keys_of(text, 0)) == text
    assert targets(with_keys(text, 0, new)) == [new, B]
    assert targets(with_keys(text, 1, new)) == [A, new]
    assert targets(with_target(text, new)) == [A, B, new]
    assert targets(without_target(text, 0)) == [B]
    assert targets(with_target(without_target(without_target(text, 0), 0), B)) == [B]


def test_comments_and_spelling_stay():
    changed = with_keys(TABLES, 0, keys_of(TABLES, 0) | {"min": "7%"})
    assert changed == TABLES.replace("0.05", '"7%"')


def test_the_first_target_begins_a_file():
    assert tomllib.loads(with_target("", B)) == {"version": 1, "target": [B]}
