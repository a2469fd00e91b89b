"""The note inside an exported raster that says where it belongs, and what its numbers mean.

It is the text of a PNG's tEXt chunk called `PNG_KEYWORD`, a TIFF's image description, or what follows the
array in a .npy file.
"""

import json
import math
from dataclasses import asdict, dataclass, field
from typing import Any

from viewer.core.layer import Rgb
from viewer.core.problems import InputError

PNG_KEYWORD = "seamscope-placement"
MAX_NOTE_BYTES = 1 << 20
MAX_BLOCKS_PER_PIXEL = 1 << 20
MAX_CATEGORIES = 4096
_VERSION = 1


@dataclass(frozen=True)
class Meaning:
    """A grey pixel stands for pixel × gain + offset, or if there are categories for the one at that index."""

    gain: float = 1.0
    offset: float = 0.0
    categories: tuple[str, ...] = ()
    colors: tuple[Rgb, ...] = ()


@dataclass(frozen=True)
class Placement:
    x: int = 0
    z: int = 0
    blocks_per_pixel: int = 1
    no_data: float | None = None
    meaning: Meaning = field(default_factory=Meaning)

    def to_note(self) -> str:
        return json.dumps(
            {
                PNG_KEYWORD: _VERSION,
                "origin": [str(self.x), str(self.z)],
                "blocks_per_pixel": self.blocks_per_pixel,
                "no_data": self.no_data,
                **asdict(self.meaning),
            }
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
            if (
                not isinstance(scale := note["blocks_per_pixel"], int)
                or not 1 <= scale <= MAX_BLOCKS_PER_PIXEL
            ):
                raise ValueError
            return Placement(x, z, scale, no_data, _meaning(note))
    except (ValueError, KeyError, TypeError, OverflowError, RecursionError) as error:
        raise InputError("the note that says where it belongs is damaged") from error
    raise InputError("was exported by a newer Seamscope; update to open it")


def _meaning(note: dict[str, Any]) -> Meaning:
    gain, offset = float(note.get("gain", 1)), float(note.get("offset", 0))
    categories = tuple(map(str, note.get("categories", ())))
    colors = tuple(
        (red, green, blue) for red, green, blue in (bytes(list(c)) for c in note.get("colors", ()))
    )
    if not (
        0 < gain < math.inf and math.isfinite(offset) and len(categories) == len(colors) <= MAX_CATEGORIES
    ):
        raise ValueError
    return Meaning(gain, offset, categories, colors)
