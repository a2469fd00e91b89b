"""The note inside an exported raster that says where it belongs, and what its numbers mean.

It is the text of a PNG's tEXt chunk called `PNG_KEYWORD`, a TIFF's image description, or what follows the
array in a .npy file.
"""

import json
from dataclasses import asdict, dataclass
from typing import Annotated

from pydantic import Field

from viewer.core.layer import Rgb
from viewer.core.problems import InputError
from viewer.core.stored import ExactInteger, Finite, Items, parse_plain

PNG_KEYWORD = "seamscope-placement"
MAX_NOTE_BYTES = 1 << 20
MAX_BLOCKS_PER_PIXEL = 1 << 20
MAX_CATEGORIES = 4096
_VERSION = 1
_Byte = Annotated[int, Field(ge=0, le=255)]


@dataclass(frozen=True)
class Meaning:
    """A grey pixel stands for pixel × gain + offset, or if there are categories for the one at that index."""

    gain: float = 1.0
    offset: float = 0.0
    categories: tuple[str, ...] = ()
    colors: tuple[Rgb, ...] = ()


@dataclass(frozen=True)
class Placement:
    """Where a raster's north-west pixel lies, how large a pixel is, and what its numbers mean."""

    x: int = 0
    z: int = 0
    blocks_per_pixel: int = 1
    no_data: float | None = None
    meaning: Meaning = Meaning()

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


@dataclass(frozen=True, kw_only=True)
class _Note:
    origin: tuple[ExactInteger, ExactInteger]
    blocks_per_pixel: Annotated[int, Field(strict=True, ge=1, le=MAX_BLOCKS_PER_PIXEL)]
    no_data: float | None
    gain: Annotated[Finite, Field(gt=0)] = 1.0
    offset: Finite = 0.0
    categories: Items[str] = ()
    colors: Items[tuple[_Byte, _Byte, _Byte]] = ()


def read_note(text: str) -> Placement:
    """Read a placement note. Text that is someone else's gives the default placement."""
    if not text.startswith(f'{{"{PNG_KEYWORD}"'):
        return Placement()
    try:
        if (content := json.loads(text[:MAX_NOTE_BYTES]))[PNG_KEYWORD] == _VERSION:
            note = parse_plain(_Note, content)
            if not len(note.categories) == len(note.colors) <= MAX_CATEGORIES:
                raise ValueError
            meaning = Meaning(note.gain, note.offset, note.categories, note.colors)
            return Placement(*note.origin, note.blocks_per_pixel, note.no_data, meaning)
    except (ValueError, RecursionError) as error:
        raise InputError("the note that says where it belongs is damaged") from error
    raise InputError("was exported by a newer Seamscope; update to open it")
