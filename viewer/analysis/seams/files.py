"""The files that hold a seam. Between tiles, `tile_faults` then works out which one is wrong."""

from dataclasses import replace

from viewer.analysis.seams.finding import Finding
from viewer.analysis.seams.kinds import SeamKind
from viewer.analysis.seams.plan import padded
from viewer.core.world import World


def with_files(world: World, found: Finding) -> Finding:
    """Name the files at a finding's worst spot, and then the others that a local seam touches."""
    layer = world.layers[found.layer]
    if not layer.tiles:
        return replace(found, files=(layer.file,)) if layer.stored and layer.file else found
    at_worst = [tile for tile in layer.tiles if padded(tile.area, layer.cell).contains(*found.place)]
    touched = (
        [] if found.whole_grid else [tile for tile in layer.tiles if tile.area.intersection(found.extent)]
    )
    files = tuple(dict.fromkeys(tile.name for tile in (*at_worst, *touched)))
    if len(files) != 1 or found.whole_grid or found.kind is SeamKind.WRAP:
        return replace(found, files=files)
    return replace(found, files=files, blame=f"{files[0]} has a fault inside it: {found.description}")
