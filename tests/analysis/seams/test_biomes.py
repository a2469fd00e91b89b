import numpy as np
import pytest

import viewer
from tests.analysis.seams.fields import array_world
from tests.analysis.seams.planted_biomes import BIOME_MAKES, CELLS, BiomeMap, in_cells, is_at
from viewer import find_seams
from viewer.analysis.seams import SeamKind
from viewer.core.grid import Area
from viewer.engines.overlay import overlay


@pytest.mark.parametrize("make", BIOME_MAKES)
def test_a_small_foreign_chunk_is_found_alike_at_every_cell_size(make):
    values = BiomeMap(make, 192, seed=1).clean
    stale = values.copy()
    stale[40:48, 72:80] = values.max() + 1
    for cell in CELLS:
        assert find_seams(in_cells(values, cell), [8 * cell]) == []
        (found,) = find_seams(in_cells(stale, cell), [8 * cell])
        assert found.kind is SeamKind.WALL and is_at(found, Area(72, 40, 8, 8), cell)


def over_a_pack(values):
    export = array_world({"exported": values})
    return find_seams(overlay(viewer.open_world("classic"), export), None, ["export:exported"], export.bounds)


@pytest.mark.parametrize("seed", range(4))
def test_a_pack_beneath_an_export_hides_no_stale_tile(seed):
    biome_map = BiomeMap("minecraft", 192, seed)
    values, tile = biome_map.stale(25)  # on none of the pack's grids
    assert over_a_pack(biome_map.clean.repeat(4, 0).repeat(4, 1)) == []
    findings = over_a_pack(values.repeat(4, 0).repeat(4, 1))
    assert findings and all(is_at(found, tile, 4) for found in findings)


def test_a_pack_beneath_an_export_hides_no_crack():
    values = np.add.outer(np.sin(np.arange(256) / 9), np.cos(np.arange(256) / 13))
    assert over_a_pack(values) == []
    values[63::64] = values[:, 63::64] = np.nan
    assert [(found.kind, found.level.pitch_x) for found in over_a_pack(values)] == [(SeamKind.CRACK, 64)]
