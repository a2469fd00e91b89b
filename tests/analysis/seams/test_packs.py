from dataclasses import dataclass, fields

import numpy as np
import pytest

import viewer
from tests.analysis.seams.fields import array_world
from tests.analysis.seams.wrong_cuts import TILE, TILES, cut_wrongly
from viewer import find_seams
from viewer.analysis.seams import SeamKind, scan
from viewer.core.grid import Area, GridLevel
from viewer.core.world import World


def assert_clean(world):
    result = scan(world)
    edges = {level.name: count for level, count in result.edges.items()}
    assert result.findings == ()
    assert edges["chunk"] >= 10_000
    assert all(edges[name] for name in ("group", "section", "region", "sector"))


@pytest.mark.parametrize("name", ["broad", "classic"])
def test_bundled_packs_are_clean(name):
    assert_clean(viewer.open_world(name))


@pytest.mark.parametrize("name", ["masks", "competition", "lua"])
def test_conformance_packs_are_clean(name, reference):
    assert_clean(viewer.open_world(reference / "omnigrid" / name))


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Stepped(World):
    """A pack whose every other cell of one level is raised."""

    pack: World
    level: GridLevel

    def _sample_grid(self, layers, xs, zs, y, precise):
        columns, rows = (
            np.array([self.level.index("x", block) % 2 for block in blocks]) for blocks in (xs, zs)
        )
        samples = self.pack._sample_grid(layers, xs, zs, y, precise)
        return {name: values + 5 * (columns ^ rows[:, None]) for name, values in samples.items()}

    def _sample_points(self, layers, xs, zs, y):
        raise NotImplementedError


@pytest.mark.parametrize("index", range(5))
def test_a_fault_is_put_down_to_its_own_level(index):
    pack = viewer.open_world("classic")
    world = Stepped(
        pack=pack,
        level=pack.grids[index],
        **{field.name: getattr(pack, field.name) for field in fields(World)},
    )
    assert [found.level for found in find_seams(world, layers=["height"])] == [pack.grids[index]]


def test_a_huge_area_is_visited_in_strips_and_says_so():
    area = Area(10**9, -(10**12), 10**15, 10**13)
    result = scan(viewer.open_world("classic"), layers=["height"], area=area)
    assert not result.complete
    assert "not the whole area" in result.evidence
    assert all(part.intersection(area) == part for part in result.areas)


@pytest.mark.parametrize("name", ["broad", "classic"])
def test_a_world_that_is_cut_wrongly_shows_three_kinds(name):
    layers = {
        layer: np.block([[tiles[column, row] for column in range(TILES)] for row in range(TILES)])
        for layer, tiles in cut_wrongly(viewer.open_world(name)).items()
    }
    findings = find_seams(array_world(layers, grids=(GridLevel("tile", TILE, TILE),)))
    assert sorted((found.layer, found.kind, found.level_name) for found in findings) == [
        ("height", SeamKind.CLIPPED_FEATURE, "tile"),
        ("height", SeamKind.WALL, "tile"),
        ("light", SeamKind.MISSING_HALO_IN_NORMALS, "tile"),
    ]
