from importlib.util import find_spec

from tests.robustness.children import output_of

LATER = {
    *("numba", "scipy", "pyqtgraph"),
    "viewer.analysis.tuning",
    "viewer.engines.omnigrid.knobs",
    "viewer.engines.minecraft.world",
    "viewer.engines.minecraft.mods.allocation",
    "viewer.engines.raster.world",
    "viewer.gui.engines.minecraft.biomes_tab",
}


def test_the_first_map_loads_only_what_it_needs(themed):
    assert all(map(find_spec, LATER)), "a name that no longer exists would pass for nothing"
    world, _, *modules = output_of("tests.robustness.first_map", "classic").split()
    assert world == "classic"
    assert not LATER & set(modules)
