"""Small takes and reports for tests."""

from fractions import Fraction

import numpy as np

from viewer.app.warm_up import open_baseline
from viewer.engines.source import Source
from viewer.render.camera import Camera
from viewer.render.loaded_view import LoadedView
from viewer.render.recipe import RenderRequest
from viewer.render.state import ViewState
from viewer.render.style import Mode
from viewer.report.building import collected_report
from viewer.report.command import with_flags
from viewer.report.figures import FigureRenderer

AWKWARD = "<b>\"Q\"</b> & 'x' *a* _u_ `c` [l](x) | \\n </script> {{ 7 }} 沙漠 صحراء 🌵"
HILLS = "local GAIN = 0.75\nreturn GAIN * noise2(0.01, 7)"


def request_of(source, layers=(), grids=(), size=(200, 120), **view):
    source = source if isinstance(source, Source) else Source((str(source),))
    world = source.open()
    state = ViewState(source, **{"camera": Camera(scale=Fraction(2)), **view})
    state = with_flags(state, world, [(name, Mode.COLOR) for name in layers], grids)
    return RenderRequest(LoadedView(world, state, open_baseline(state)), *size)


def report_of(*takes, title="A report", note="", tables=()):
    renderer = FigureRenderer()
    entries = [renderer.view(request, title, note, tables) for request in takes]
    return collected_report(title, entries, takes[0]), renderer.images


def write_tiles(folder, **raised):
    """Sets of 6 × 6 smooth tiles. In a set that is `raised`, one tile stands above its neighbours."""
    folder.mkdir(exist_ok=True)
    z, x = np.mgrid[:192, :192]
    for name, lift in raised.items():
        values = np.sin(x / 23 + np.cos(z / 31)) + np.cos(z / 19)
        values[64:96, 96:128] += lift
        for row, column in np.ndindex(6, 6):
            np.save(folder / f"{name}_x{column}_y{row}.npy", values[32 * row :, 32 * column :][:32, :32])
    return folder
