from tests.robustness.children import output_of

SLOW_LIBRARIES = {"numba", "scipy", "typer", "pydantic", "pyqtgraph"}
LATER = (
    ".knobs",
    "explain",
    "coverage",
    "tune_tab",
    "biomes_tab",
    "minecraft.world",
    "allocation",
    "raster.world",
)


def test_the_first_map_loads_only_what_it_needs(themed):
    world, _, *modules = output_of("tests.robustness.first_map", "classic").split()
    assert world == "classic"
    assert not SLOW_LIBRARIES & set(modules)
    assert not [
        name for name in modules if name.startswith("viewer.") and any(part in name for part in LATER)
    ]
