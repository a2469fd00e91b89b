"""The guides are true: their commands run, their controls exist, and both do what the text promises."""

import re
import zipfile

import pytest
from PIL import Image
from pypdf import PdfReader
from PySide6.QtCore import QStandardPaths

from tests.docs import home
from tests.docs.pages import GUIDES, commands, controls
from tests.docs.reader import Reader
from tests.docs.walks import WALKS

# For each of a guide's commands in turn: its exit status, and a pattern that its output holds.
PROMISED = {
    "look": [(0, ""), (0, ""), (0, r"top_block +\S+")],
    "seams": [(1, r"(?m)^3 seams"), (0, "The copy scans clean"), (0, r"(?m)^No seams")],
    "deserts": [(1, "Desert core.*missed"), (0, "Every target is met"), (0, "tuned passes")],
    "save": [(0, ""), (1, "wall"), (1, "wall to come"), (0, "chunks")],
    "mods": [
        (1, "contested"),
        (0, "desert.zip"),
        (0, "No conflicts"),
        (0, "merged.zip"),
        (0, "No conflicts"),
    ],
    "report": [(1, "3 seams"), (0, "The copy scans clean"), (0, "")],
}


def is_a_map(path):
    with Image.open(path) as picture:
        return len(picture.getcolors(1 << 24)) > 100


def holds_biomes(path, *biomes):
    with zipfile.ZipFile(path) as pack:
        listed = pack.read("data/minecraft/dimension/overworld.json").decode()
    return all(biome in listed for biome in biomes)


WRITTEN = {
    "deserts.png": is_a_map,
    "terrain.png": is_a_map,
    "home.png": is_a_map,
    "mended": lambda path: len(list(path.glob("*.png"))) == 16,
    "fixed-tiles": lambda path: len(list(path.glob("*.png"))) == 16,
    "tuned": lambda path: "0.56, 0.38" not in (path / "scripts/desert_mask.lua").read_text("utf-8"),
    "chunks.csv": lambda path: re.fullmatch(r"((-?\d+;){3}-?\d+\n)+", path.read_text("utf-8")),
    "desert.zip": lambda path: holds_biomes(path, "dunes:red_dunes", "oases:palm_grove", "wastes:salt_flats"),
    "merged.zip": lambda path: holds_biomes(path, "dunes:red_dunes", "fens:reed_beds"),
    "report.pdf": lambda path: "flipped" in PdfReader(path).pages[0].extract_text(),
    "recheck.html": lambda path: "3 fixed" in path.read_text("utf-8"),
}


@pytest.fixture
def folder(tmp_path, monkeypatch, guide):
    """The reader's home folder, which is also the working folder."""
    (folder := tmp_path / "home").mkdir()
    for name, value in home.variables(folder).items():
        monkeypatch.setenv(name, value)
    # Windows and macOS find the Pictures folder without the environment.
    monkeypatch.setattr(QStandardPaths, "writableLocation", lambda _: str(folder))
    monkeypatch.chdir(folder)
    return folder


def test_every_guide_is_tested():
    assert GUIDES.keys() == PROMISED.keys() == WALKS.keys()


@pytest.mark.parametrize("guide", sorted(GUIDES))
def test_the_commands_do_what_the_guide_says(seamscope, folder, guide):
    if guide in home.NEED_FILES:
        home.furnish(folder).rename(folder / "Home")
    for line, (status, pattern) in zip(commands(GUIDES[guide]), PROMISED[guide], strict=True):
        assert re.fullmatch(r"seamscope( [\w.-]+)+", line)  # so that every shell reads it alike
        result = seamscope(*line.split()[1:])
        assert result.status == status, (line, result)
        assert re.search(pattern, result.out + result.err), (line, result)
        for name in re.findall(r"--(?:out|save-as) (\S+)", line):
            assert WRITTEN[name](folder / name), line


@pytest.mark.parametrize("guide", sorted(GUIDES))
def test_the_steps_work_and_meet_every_control_that_the_guide_names(qtbot, themed, folder, guide):
    if guide in home.NEED_FILES:
        home.furnish(folder)
    reader = Reader(qtbot, folder)
    try:
        WALKS[guide](reader)
    finally:
        reader.window.may_ask = False
        reader.close()
    assert controls(GUIDES[guide]) - reader.seen == set()
