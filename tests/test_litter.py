"""What Explorer and the Finder leave in folders and zips never matters."""

import re
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest

import viewer
from tests.engines.minecraft import packs
from tests.engines.minecraft.saves import writing
from tests.worlds import write_pack
from viewer.app.watching import FileSnapshot
from viewer.core.listing import entries, is_empty, matching
from viewer.core.paths import DATA
from viewer.core.problems import InputError
from viewer.core.saving import save_copy

ROOT = Path(__file__).parents[1]
FORK = b"\0\5\26\7\0\2\0\0Mac OS X        "
WARM = {packs.OVERWORLD: packs.dimension(temperature="demo:heat"), packs.function_file("heat"): 0.25}


def litter_for(names):
    """The paths that both systems would add to these files, were they browsed, zipped and unzipped."""
    paths = {each for name in names for each in (Path(name), *Path(name).parents[:-1])}
    forks = {path.with_name(f"._{path.name}") for path in paths}
    own = {path.with_name(name) for path in paths for name in ("desktop.ini", "Thumbs.db", ".DS_Store")}
    return sorted(path.as_posix() for path in (*own, *forks, *("__MACOSX" / fork for fork in forks)))


def files_in(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


def strew(folder):
    if folder.is_file():
        with zipfile.ZipFile(folder, "a") as archive:
            for name in litter_for(archive.namelist()):
                archive.writestr(name, FORK)
        return
    for name in litter_for(files_in(folder) or ["gone.png"]):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(FORK)


def tiles(folder, name="height_x{}_y{}.npy"):
    for x, z in np.ndindex(2, 2):
        (file := folder / name.format(x, z)).parent.mkdir(parents=True, exist_ok=True)
        np.save(file, np.add.outer(np.arange(32.0) + 32 * z, np.arange(32.0) + 32 * x))
    return folder


def zips(folder):
    folder.mkdir()
    for name in ("a.zip", "b.zip"):
        packs.write_zip(folder / name, WARM)
    return folder


def save(folder):
    writing.write_regions(
        folder / "region", {(0, 0): writing.chunk(0, 0, writing.columns(writing.hills(0, 0)))}
    )
    writing.write_level(folder, packs=("vanilla", "file/warm"))
    packs.write_pack(folder / "datapacks/warm", WARM)
    return folder


INNER = {f"resourcepacks/inner/{name}": content for name, content in WARM.items()}
WORLDS = {
    "OmniGrid pack": lambda place: write_pack(place, mask="return noise2(0.01, 1)"),
    "tiles": tiles,
    "tiles in folders": lambda place: tiles(place, "3/{}/{}.npy"),
    "Minecraft data pack": lambda place: packs.write_pack(place, WARM | INNER),
    "Minecraft unzipped pack": lambda place: packs.write_pack(place / "pack", WARM).parent,
    "Minecraft mod's sources": lambda place: packs.write_pack(place / "src/main/resources", WARM).parents[2],
    "Minecraft folder of zips": zips,
    "Minecraft zip": lambda place: packs.write_zip(place.with_suffix(".zip"), WARM),
    "Minecraft zip of a folder": lambda place: packs.write_zip(place.with_suffix(".zip"), WARM, "pack/"),
    "Minecraft jar": lambda place: packs.write_zip(
        place.with_suffix(".jar"), {"META-INF/jars/inner.jar": packs.zipped(WARM), **INNER}
    ),
    "Minecraft claims": lambda place: shutil.copytree(DATA / "mods/desert", place),
    "Minecraft save": save,
    "Minecraft server": lambda place: save(place / "world").parent,
}


def summary(*locations):
    world = viewer.open_world(list(locations))
    return repr((world.probe(5, 5), world.problems, world.unread, sorted(world.files)))


@pytest.mark.slow
@pytest.mark.parametrize("kind", WORLDS)
def test_a_world_is_the_same_with_litter_and_is_not_read_again_for_it(tmp_path, kind):
    place = WORLDS[kind](tmp_path / "place")
    clean, snapshot = summary(place), FileSnapshot([str(place)])
    before = snapshot.stamps_now()
    strew(place)
    assert summary(place) == clean
    assert place.is_file() or snapshot.stamps_now() == before


def test_a_wildcard_for_minecraft_packs_may_take_litter_along(tmp_path):
    clean = summary(*sorted(zips(tmp_path / "mods").iterdir()))
    strew(tmp_path / "mods")
    assert summary(*sorted((tmp_path / "mods").iterdir())) == clean
    with pytest.raises(InputError, match=r"Thumbs\.db"):
        viewer.open_world(tmp_path / "mods/Thumbs.db")


def test_a_copy_goes_into_a_folder_of_litter_and_takes_none_along(tmp_path):
    pack, copy = write_pack(tmp_path / "pack"), tmp_path / "copy"
    own = files_in(pack)
    strew(pack)
    strew(copy)
    left = files_in(copy)
    assert left and is_empty(copy)
    save_copy(pack, {}, copy)
    assert files_in(copy) == sorted(own + left)


@pytest.mark.parametrize("name", [".git/config", "$RECYCLE.BIN/map.png", "thumbs.db.txt"])
def test_a_folder_with_anything_else_is_not_empty(tmp_path, name):
    (file := tmp_path / "copy" / name).parent.mkdir(parents=True)
    file.write_text("mine")
    with pytest.raises(InputError, match="already exists"):
        save_copy(write_pack(tmp_path / "pack"), {}, tmp_path / "copy")


def test_only_what_lies_below_the_folder_is_judged(tmp_path):
    pack = write_pack(tmp_path / "__MACOSX/pack")
    own = sorted(pack.iterdir())
    strew(pack)
    assert entries(pack) == sorted(matching(pack, "**/*")) == own


def test_every_file_that_lists_a_folder_or_an_archive_uses_the_one_rule():
    lists = re.compile(r"\b(iterdir|r?glob|scandir|listdir|os\.walk|namelist|infolist|copytree)\b")
    own_files_only = ("viewer/bundle/", "viewer/compute/jit/", "viewer/core/listing.py")
    texts = {
        path.relative_to(ROOT).as_posix(): path.read_text("utf-8") for path in ROOT.glob("viewer/**/*.py")
    }
    listers = [name for name in texts if lists.search(texts[name]) and not name.startswith(own_files_only)]
    assert listers
    assert [name for name in listers if not re.search(r"is_(hidden|(in_)?litter)\(", texts[name])] == []
