"""The note inside an exported raster that says where it belongs.

It is the text of a PNG's tEXt chunk called `PNG_KEYWORD`, a TIFF's image description, or what follows the
array in a .npy file.
"""

import json
from dataclasses import dataclass

from viewer.core.problems import InputError
from viewer.sources.raster.options import RasterOptions

PNG_KEYWORD = "seamscope-placement"
MAX_NOTE_BYTES = 1 << 16
_VERSION = 1


@dataclass(frozen=True)
class Placement:
    x: int = 0
    z: int = 0
    blocks_per_pixel: int = 1
    no_data: float | None = None

    def to_note(self) -> str:
        return json.dumps(
            {
                PNG_KEYWORD: _VERSION,
                "origin": [str(self.x), str(self.z)],
                "blocks_per_pixel": self.blocks_per_pixel,
                "no_data": self.no_data,
            }
        )

    def overridden_by(self, options: RasterOptions) -> "Placement":
        return Placement(
            *(options.origin or (self.x, self.z)),
            options.blocks_per_pixel or self.blocks_per_pixel,
            self.no_data if options.no_data is None else options.no_data,
        )


def read_note(text: str) -> Placement:
    """The default placement if the text is someone else's."""
    if not text.startswith(f'{{"{PNG_KEYWORD}"'):
        return Placement()
    try:
        note = json.loads(text[:MAX_NOTE_BYTES])
        if note[PNG_KEYWORD] == _VERSION:
            x, z = map(int, note["origin"])
            no_data = None if note["no_data"] is None else float(note["no_data"])
            options = RasterOptions(origin=(x, z), blocks_per_pixel=note["blocks_per_pixel"], no_data=no_data)
            return Placement().overridden_by(options)
    except (ValueError, KeyError, TypeError, OverflowError, RecursionError) as error:
        raise InputError("the note that says where it belongs is damaged") from error
    raise InputError("was exported by a newer Seamscope; update to open it")
