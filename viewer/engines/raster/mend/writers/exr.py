"""New pixels in an OpenEXR file's first part, with its attributes and each channel's type."""

import tempfile
from pathlib import Path

import numpy as np
import OpenEXR

from viewer.engines.raster.formats.exr import channel_names
from viewer.engines.raster.formats.image import Image, Pixels
from viewer.engines.raster.mend.writers.common import Rewritten, lossy

_LOSSY = ("PXR24", "B44", "DWA")
_LEAST_HALF = 2.0**-24


def rewrite(image: Image, pixels: Pixels) -> Rewritten:
    with (
        OpenEXR.File(str(image.path), separate_channels=True) as file,
        tempfile.TemporaryDirectory() as folder,
    ):
        channels, compression = file.channels(), file.header()["compression"].name
        full = [name for name, channel in channels.items() if channel.xSampling == channel.ySampling == 1]
        for stored, name in channel_names(full).items():
            plane, values = channels[stored].pixels, pixels[..., image.channels.index(name)]
            plane[...] = np.rint(values.clip(0)) if plane.dtype.kind == "u" else values
        file.write(str(written := Path(folder, "tile.exr")))
        loss = next((lossy(name) for name in _LOSSY if name in compression), "")
        return Rewritten(written.read_bytes(), loss, rounding=_LEAST_HALF)
