"""Making Linux's libraries smaller. Their wheels are far larger than those of Windows and macOS."""

import re
import struct
import subprocess
from itertools import accumulate, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

_SORTING_RULES = re.compile(rb"\w+/(coll/.*|.*\.(icu|nrm))")
"""The part of ICU's data that Qt needs to sort file names. The rest is calendars, currencies and the like."""
_ASSEMBLY = """.section .rodata
.globl {symbol}
.type {symbol}, %object
.balign 16
{symbol}: .incbin "data"
"""


def shrink(folder: Path) -> None:
    libraries = [file for file in folder.rglob("*.so*") if ".so" in file.suffixes and not file.is_symlink()]
    # Those that wheels bring in `.libs` folders have been patched, and would break.
    subprocess.run(["strip", *(file for file in libraries if file.parent.suffix != ".libs")], check=True)
    for library in libraries:
        if library.name.startswith("libicudata"):
            _link_icu_data(icu_subset(library.read_bytes(), _SORTING_RULES), library)


def icu_subset(library: bytes, wanted: re.Pattern[bytes]) -> bytes:
    """Return an ICU data package with the wanted items of the one in a library.

    A package is a header, a count, and for each item the offsets of its name and its data from the count.
    """
    start = library.index(b"CmnD") - 12
    table = start + struct.unpack_from("<H", library, start)[0]
    (count,) = struct.unpack_from("<I", library, table)
    offsets = struct.iter_unpack("<II", library[table + 4 : table + 4 + 8 * count])
    items = {}
    for (name_at, data_at), (_, end) in pairwise(offsets):  # the last item is a language's, and not wanted
        name = library[table + name_at : library.index(0, table + name_at)]
        if wanted.fullmatch(name):
            items[name + b"\0"] = library[table + data_at : table + end]

    *names_at, names_end = accumulate(map(len, items), initial=4 + 8 * len(items))
    padding = bytes(-names_end % 16)
    *datas_at, _ = accumulate(map(len, items.values()), initial=names_end + len(padding))
    entries = (struct.pack("<II", *entry) for entry in zip(names_at, datas_at, strict=True))
    return b"".join(
        [library[start:table], struct.pack("<I", len(items)), *entries, *items, padding, *items.values()]
    )


def _link_icu_data(package: bytes, library: Path) -> None:
    symbol = f"icudt{library.suffix[1:]}_dat"
    with TemporaryDirectory() as scratch:
        Path(scratch, "data").write_bytes(package)
        Path(scratch, "data.s").write_text(_ASSEMBLY.format(symbol=symbol))
        subprocess.run(["as", "--noexecstack", "-o", "data.o", "data.s"], cwd=scratch, check=True)
        subprocess.run(
            ["ld", "-shared", "-soname", library.name, "-o", library, "data.o"], cwd=scratch, check=True
        )
