import pytest

import viewer
from tests.engines.minecraft.saves import writing as w
from viewer.analysis.review import review
from viewer.core.layer import Role
from viewer.core.problems import Severity


def put(folder, height):
    return w.write_regions(folder / "region", {(x, 0): w.chunk(x, 0, w.columns(height, 32)) for x in (0, 1)})


def height_and_seed(*location, **options):
    world = viewer.open_world(location, **options)
    return world.probe(0, 0)["saved:surface_height"], world.seed


def test_each_part_of_a_bukkit_server_opens_with_its_own_seed(tmp_path):
    (tmp_path / "server.properties").write_bytes(b"motd=x\r\nlevel-name=home\r\n")
    put(w.write_level(tmp_path / "home", 11), 1)
    put(tmp_path / "home" / "DIM-1", 9)  # left over from before it was a Bukkit server
    nether = put(w.write_level(tmp_path / "home_nether", 22) / "DIM-1", 2)
    put(w.write_level(tmp_path / "lobby", 33), 3)
    for place in ("", "home", "home/level.dat", "home/region", "home/region/r.0.0.mca"):
        assert height_and_seed(tmp_path / place) == (1, 11)
    for place in (tmp_path, tmp_path / "home"):
        assert height_and_seed(place, dimension="nether") == (2, 22)
    for place in (nether.parents[1], nether.parent, nether, nether / "r.0.0.mca"):
        assert height_and_seed(place) == (2, 22)


def test_the_layout_of_26_has_settings_for_the_save_or_for_each_dimension(tmp_path):
    save = w.write_level(tmp_path / "save", 11, 4790)
    for number, name in enumerate(["minecraft/overworld", "minecraft/the_nether", "mod/deep/caves"]):
        put(save / "dimensions" / name, number)
    settings = save / "dimensions/minecraft/the_nether/data/minecraft/world_gen_settings.dat"
    w.write_dat(settings, {"data": w.world_settings(22)})
    assert height_and_seed(save) == (0, 11)
    assert height_and_seed(save, dimension="nether") == (1, 22)
    assert height_and_seed(save, dimension="mod:deep/caves") == (2, 11)
    with pytest.raises(viewer.InputError, match="no chunks in the dimension 'end'; it has some in overworld"):
        viewer.open_world(save, dimension="end")


def test_the_seeds_layers_keep_their_names_and_keys_through_a_new_seed(tmp_path):
    put(save := w.write_level(tmp_path / "save", 11), 5)
    world, plain = viewer.open_world(save).reseeded(12), viewer.open_world("minecraft:1.21.4", seed=12)
    assert world.probe(9000, 0).items() >= plain.probe(9000, 0, layers=["biome", "temperature"]).items()
    assert [world.roles[role] for role in list(Role)[:5]] == [plain.roles[role] for role in list(Role)[:5]]
    assert world.probe(0, 0)["saved:height"] == 5


@pytest.mark.slow
def test_an_old_save_opens_with_a_note_and_passes_its_check(tmp_path):
    put(save := w.write_level(tmp_path / "save", 11, w.V1_12), 5)
    world = viewer.open_world(save)
    assert [(each.severity, "before 1.18" in each.cause) for each in world.problems] == [
        (Severity.NOTE, True)
    ]
    assert review(world).passed


def test_a_damaged_level_dat_and_stray_files_leave_the_chunks(tmp_path):
    regions = put(tmp_path / "save", 5)
    for name in ("../level.dat", "._r.0.0.mca", ".DS_Store", "r.0.0.mca.bak", "r.0.0 (1).mca", "r.0.0.mcr"):
        (regions / name).write_bytes(b"junk")
    (regions / "r.5.5.mca").touch()
    world = viewer.open_world(tmp_path / "save")
    assert [problem.file for problem in world.problems] == ["level.dat"]
    assert (world.extent, world.unread) == (viewer.Area(0, 0, 32, 16), ())


@pytest.mark.parametrize(
    ("files", "opened", "message"),
    [
        (["region/r.0.0.mcr"], "", "McRegion"),
        (["r.0.0.linear"], "r.0.0.linear", "Linear"),
        (["level.dat", "db/CURRENT"], "", "Bedrock"),
        (["entities/r.0.0.mca"], "entities", "no terrain"),
        (["backup.mca"], "backup.mca", "must be called r.X.Z.mca"),
        (["r.0.0.mca"], "r.0.0.mca", "holds no chunks"),
        (["a/level.dat", "b/level.dat"], "", "several saves"),
    ],
)
def test_what_cannot_be_read_is_named(tmp_path, files, opened, message):
    for name in files:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    with pytest.raises(viewer.InputError, match=message):
        viewer.open_world(tmp_path / opened)
