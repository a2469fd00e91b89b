import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from tests.links import make_link
from viewer.app.note_store import NoteChange, sync_notes
from viewer.app.settings import Settings, Theme, load_settings, save_settings
from viewer.core.paths import settings_folder
from viewer.core.problems import InputError
from viewer.engines.registry import bundled_worlds
from viewer.engines.source import Source
from viewer.render.marks import Mark, Shape
from viewer.render.state import ViewState

FIXTURES = Path(__file__).parents[1] / "fixtures"
A, B, C = (Mark(Shape.PIN, 10**40, n, 10**40, n, f"note {n}") for n in range(3))
PLAIN = {"shape": "pin", "x": str(10**40), "z": "0", "to_x": str(10**40), "to_z": "0", "label": "note 0"}


def change(locations, before, after):
    return sync_notes([NoteChange(tuple(map(str, locations)), before, after)], tuple(map(str, locations)))


def notes_of(*locations):
    return sync_notes([], tuple(map(str, locations))).notes


def write_settings(*views, **fields):
    settings_folder().mkdir(exist_ok=True)
    (settings_folder() / "settings.json").write_text(json.dumps({"version": 1, "recent": views, **fields}))


def test_the_first_format_opens_whole():
    (settings_folder() / "notes").mkdir(parents=True)
    shutil.copy(FIXTURES / "notes-1.json", settings_folder() / "notes")
    assert notes_of("classic") == (Mark(Shape.ARROW, 10**30 + 1, -7, 5, 6, "Too dry", "#ff5c7a"),)


def test_a_world_is_known_through_a_link(tmp_path):
    (pack := tmp_path / "pack").mkdir()
    change([pack], (), (A,))
    assert notes_of(make_link(tmp_path / "link", pack)) == (A,)


def test_a_world_is_known_under_any_spelling(tmp_path):
    (pack := tmp_path / "pack").mkdir()
    for first, second in [
        (pack / "pack.mcmeta", pack / ".." / "pack"),
        ("classic", bundled_worlds()["classic"]),
        ("minecraft:1.20.4", "Minecraft"),
    ]:
        change([first], (), (A,))
        assert notes_of(second) == (A,)
    assert notes_of("broad") == ()


def test_notes_show_in_larger_and_smaller_stacks_but_not_in_other_ones():
    change(["/jar", "/a"], (), (A,))
    change(["/b", "/jar", "/a"], (A,), (B,))
    assert notes_of("/a") == notes_of("/jar", "/a", "/c") == (B,) and notes_of("/jar", "/c") == ()


def test_two_windows_keep_each_others_changes():
    change(["broad"], (), (A,))
    change(["broad"], (A,), (A, B))
    change(["broad"], (A,), (A, C))
    change(["broad"], (A, B), (B,))
    assert notes_of("broad") == (B, C)


def test_typing_past_a_twin_leaves_the_twin():
    twin = replace(A, label="note 0!")
    for before, after in [((), (A, A)), ((A, A), (A, twin))]:
        change(["broad"], before, after)
    assert set(notes_of("broad")) == {A, twin}


def test_notes_in_the_settings_move_once_and_outlive_their_view():
    write_settings({"source": {"locations": ["classic"]}, "notes": [PLAIN, PLAIN]})
    settings = load_settings()
    for number in range(20):
        settings = settings.remembering(ViewState(Source((f"/world{number}",))))
    assert notes_of("classic") == (A, A)
    change(["classic"], (A, A), (A,))
    save_settings(settings)
    assert load_settings().view_of(("classic",)) is None and notes_of("classic") == (A,)


def test_notes_stay_in_the_settings_while_they_cannot_be_moved():
    write_settings({"source": {"locations": ["classic"]}, "notes": [PLAIN]})
    (settings_folder() / "notes").touch()
    assert load_settings(warnings := []).recent[0].notes == (A,) and warnings
    with pytest.raises(InputError):
        save_settings(Settings())
    assert load_settings().recent[0].notes == (A,)


def test_a_bad_entry_in_the_settings_costs_only_that_entry():
    bad_camera = {"source": {"locations": ["classic"]}, "camera": {"scale": "0"}, "notes": [{}, PLAIN]}
    write_settings({"source": {"locations": [5]}, "notes": [PLAIN]}, bad_camera, theme="dark", later=1)
    original = (settings_folder() / "settings.json").read_bytes()
    settings = load_settings(warnings := [])
    assert [view.source.locations for view in settings.recent] == [("classic",)]
    assert settings.theme is Theme.DARK and notes_of("classic") == (A,) and notes_of("broad") == ()
    assert (settings_folder() / "settings.unreadable.json").read_bytes() == original and len(warnings) == 1


def test_damaged_and_newer_files_are_each_set_aside():
    change(["broad"], (), (A,))
    (file,) = (settings_folder() / "notes").iterdir()
    contents = {"{", "[]", "null", '{"version": 2, "places": ["broad"]}', '{"places": 3}'}
    for content in contents:
        file.write_text(content)
        result = change(["broad"], (), (B,))
        assert result.notes == (B,) and "set aside" in result.warnings[0]
    assert {aside.read_text("utf-8") for aside in file.parent.glob("*.unreadable*")} == contents
