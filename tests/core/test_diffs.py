import json
import shutil
import subprocess

import pytest

from viewer.core.diffs import TextChange, compact_changes, unified_diff

EDITS = {
    "plain.lua": ("a\nb\nc\n", "a\nB\nc\n"),
    "scripts/windows file.lua": ("\ufeffa\r\nb\r\n", "\ufeffa\r\nc\r\n"),
    "unfinished.json": ('{"a": 1}', '{"a": 2}'),
    "finished.lua": ("a\nb", "a\nb\n"),
    "odd.lua": ("-- caf\udce9\x0c\u2028\nx\ry\n", "-- caf\udce9\x0c\u2028\nx\rz\n"),
    "same.lua": ("a\n", "a\n"),
}


@pytest.mark.parametrize("command", [["git", "apply"], ["patch", "-p1", "--binary"]])
def test_other_tools_apply_the_patch(tmp_path, command):
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not installed")
    before, after = ({name: texts[side] for name, texts in EDITS.items()} for side in (0, 1))
    (tmp_path / "scripts").mkdir()
    for name, text in before.items():
        (tmp_path / name).write_bytes(text.encode(errors="surrogateescape"))
    patch = unified_diff(before, after).encode(errors="surrogateescape")
    subprocess.run(command, input=patch, cwd=tmp_path, check=True, capture_output=True)
    assert {name: (tmp_path / name).read_bytes().decode(errors="surrogateescape") for name in after} == after


def test_no_change_is_no_diff():
    assert unified_diff({"a": "x", "b": "y"}, {"a": "x"}) == ""
    assert compact_changes({"a": "x", "b": "y"}, {"a": "x"}) == []


def test_a_change_is_a_whole_number_on_its_line():
    changes = compact_changes(
        {"a": "x\r\n  local A, B = 0.56, 0.38\r\n"}, {"a": "x\r\n  local A, B = -0.5, 0.38\r\n"}
    )
    assert changes == [TextChange("a", 2, "local A, B = ", "0.56", "-0.5", ", 0.38")]


def test_one_long_line_gives_short_changes():
    data = [{"id": f"b{index}", "weight": 1.5} for index in range(500)]
    before = json.dumps(data)
    data[7]["weight"], data[400]["weight"] = 2, 1.25
    first, second = compact_changes({"a": before}, {"a": json.dumps(data)})
    assert [(change.old, change.new) for change in (first, second)] == [("1.5", "2"), ("1.5", "1.25")]
    assert second.lead.endswith('"b400", "weight": ') and len(second.lead + second.trail) < 100
