"""A report's entries on mod biomes. They are slow to make, so call from a worker."""

from collections.abc import Sequence

from viewer.core.world import World
from viewer.engines.minecraft.climate.model import BIOME, CONTESTED
from viewer.engines.minecraft.mods.comparison import (
    SHOWN_SIDE,
    RemedyResult,
    busiest_place,
    comparison_tables,
)
from viewer.engines.minecraft.mods.export import NEEDS_A_MOD
from viewer.engines.minecraft.mods.findings import Diagnosis
from viewer.engines.report_entries import EntryOutline, MapOutline


def diagnosis_entry(world: World, found: Diagnosis) -> EntryOutline:
    """The world's conflicts, with maps of the first."""
    place = next((each.place for each in found.findings if each.place), (0, 0))
    layers = {"Biomes": BIOME} | ({"Contested": CONTESTED} if found.contested else {})
    maps = tuple(MapOutline(title, world, layer, place, SHOWN_SIDE) for title, layer in layers.items())
    return EntryOutline("Conflicts between biomes", maps, tuple(found.tables()), found.verdict)


def comparison_entry(results: Sequence[RemedyResult]) -> EntryOutline:
    """The same place under each remedy."""
    place, layer = busiest_place(results[0].world), BIOME
    maps = tuple(
        MapOutline(each.remedy.label, each.world, layer, place, SHOWN_SIDE, {"remedy": each.remedy})
        for each in results
    )
    return EntryOutline("Remedies for mod biomes", maps, tuple(comparison_tables(results)), NEEDS_A_MOD)
