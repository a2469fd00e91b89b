import pytest

from tests.links import make_link
from tests.worlds import write_field, write_pack
from viewer.app.watching import FileSnapshot

NOISE = "data/mine/worldgen/noise/deep/a.json"


def put(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("{}")


def differs(snapshot):
    return snapshot.stamps_at_read() != snapshot.stamps_now()


@pytest.mark.parametrize(
    ("present", "new", "counts"),
    [
        ("h_x0_y0.png", "h_x1_y0.PNG", True),
        ("h_x0_y0.png", "seamscope-h-1.png", False),
        ("h_x0_y0.png", "seamscope-seams.toml", False),
        ("h_x0_y0.png", "h_x0_y0.png.seams.toml", False),
        ("h_x0_y0.png", ".seamscope-12ab.tmp", False),
        ("h_x0_y0.png", "report-files/1.png", False),
        ("a.toml", "b.toml", True),
        ("pack.mcmeta", NOISE, True),
        ("pack.mcmeta", f"overlay/{NOISE}", True),
        ("pack.mcmeta", "data/mine/dimension/a.json", True),
        ("pack.mcmeta", "data/mine/recipe/a.json", False),
        ("pack.mcmeta", "picture.png", False),
        ("one/pack.mcmeta", "two/pack.mcmeta", True),
        ("one/pack.mcmeta", "two.zip", True),
        ("level.dat", "datapacks/two.zip", True),
        ("level.dat", f"datapacks/two/{NOISE}", True),
        ("level.dat", "stats/player.json", False),
        ("worldgen.json", "coverage.json", False),
    ],
)
def test_a_new_file_counts_if_it_can_belong_to_the_world(tmp_path, present, new, counts):
    put(tmp_path / present)
    snapshot = FileSnapshot([str(tmp_path)])
    snapshot.opened([tmp_path, tmp_path / present][: 1 if present == "level.dat" else 2])
    assert not differs(snapshot)
    put(tmp_path / new)
    assert differs(snapshot) == counts


@pytest.mark.parametrize("act", ["save", "remove", "create", "nothing"])
@pytest.mark.parametrize("linked", [False, True])
def test_what_happens_while_a_world_is_read_counts(tmp_path, act, linked):
    pack = write_pack(tmp_path / "pack", mask="return 1")
    snapshot = FileSnapshot([str(make_link(tmp_path / "link", pack) if linked else pack)])
    if act == "remove":
        (pack / "mask.lua").unlink()
    elif act != "nothing":
        write_field(pack, "mask" if act == "save" else "missing", "return 22")
    snapshot.opened([pack / "mask.lua", pack / "missing.lua"])
    assert differs(snapshot) == (act != "nothing")
