"""The "see a seam" example: a bundled world, cut into tiles wrongly and written to the cache folder."""

from io import BytesIO

import numpy as np

from viewer.analysis.seams.example import cut_wrongly
from viewer.app.warm_up import open_ready
from viewer.core.files import write_atomically, writing
from viewer.core.listing import matching
from viewer.core.paths import cache_folder
from viewer.core.progress import Progress
from viewer.engines.source import Source

NAME = "see-a-seam"


def write_seam_example(progress: Progress) -> Source:
    folder = cache_folder() / NAME
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        for earlier in matching(folder, "*.npy"):
            earlier.unlink()
    world = open_ready(Source(), progress)
    progress(0, "Cutting broad into tiles, wrongly")
    for layer, tiles in cut_wrongly(world).items():
        for (column, row), tile in tiles.items():
            content = BytesIO()
            np.save(content, tile)
            write_atomically(folder / f"{layer}_x{column}_y{row}.npy", content.getvalue())
    return Source((str(folder),))
