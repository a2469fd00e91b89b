"""What the bundle holds. PyInstaller misses what is imported by name, and takes much that is never used."""

import re
import sys
from pathlib import Path

import imagecodecs

from viewer.core.paths import DATA, MANUAL, RESOURCES

ROOT = Path(__file__).parents[2]
FILES = Path(__file__).with_name("files")

_CODECS = """bitorder ccittfax3 ccittfax4 ccittrle deflate delta float24 floatpred gzip jpeg jpeg2k jpeg8 lerc
ljpeg lz4 lzma lzw packbits packints png webp zlib zstd"""
"""Those of PNG and of Minecraft's saves, and those that terrain tools write in a TIFF."""

UNUSED_MODULES = """IPython PyInstaller matplotlib hypothesis mypy pytest setuptools fontTools qtpy superqt
tkinter ssl _ssl sqlite3 readline curses pydoc_data pydantic.mypy
numba.np.ufunc.omppool numba.np.ufunc.tbbpool
scipy.integrate scipy.interpolate scipy.io scipy.signal scipy.stats
PIL._avif PIL._imagingcms PIL._imagingft PIL._imagingtk PIL.ImageQt
lupa.lua51 lupa.lua52 lupa.lua53 lupa.lua55 lupa.luajit20 lupa.luajit21
PySide6.QtDBus PySide6.QtNetwork PySide6.QtTest PySide6.QtUiTools"""

_FILE_RULES = {
    r"PySide6/(Qt/)?plugins/": (
        r"platforms/(lib)?q(cocoa|windows|xcb|wayland|offscreen)\b|iconengines/|imageformats/(lib)?qsvg"
        r"|platformthemes/libqxdgdesktopportal|platforminputcontexts/lib(compose|ibus)"
        r"|wayland-(shell-integration/libxdg|decoration-client)"
    ),
    r"(.*/)?(lib)?Qt6": r"(Core|DBus|Gui|OpenGL|OpenGLWidgets|Svg|WaylandClient|Widgets|XcbQpa)\.",
    # Linux's own libraries. A desktop has the rest, and its drivers and fonts need its own versions of them.
    r"lib(?=[^/]*\.so)": r"python|bz2|ffi|lzma|uuid|xcb-(?!glx)",
    # Parts of Windows.
    r"(?i:ucrtbase|api-ms-win-[\w-]+|icu\w+|bcryptprimitives|mscms)\.dll": None,
    r"PySide6/((Qt/)?translations/|opengl32sw)|pyqtgraph/(colors/maps|icons/peegee)|cmap/.*\.py$": None,
    r"pygments\.lexers\.": r"_mapping|python|special",
    r".*\.dist-info/": "METADATA",  # the rest names the folder that it was built in
}
"""For each pattern that a name may start with, the pattern that must follow if the file is to be shipped."""


def modules_imported_by_name() -> list[str]:
    own = (file.relative_to(ROOT).with_suffix("").parts for file in _sources())
    names = [".".join(parts).removesuffix(".__init__") for parts in own]
    for codec in _CODECS.split():  # this loads its module, whose name differs between releases
        getattr(imagecodecs, f"{codec}_decode")
    return [*names, *(name for name in sys.modules if name.startswith("imagecodecs."))]


def data_files(kernels: Path) -> list[tuple[str, str]]:
    """List each file or folder that is copied as it is, with the bundle's folder that gets it."""
    # Stored kernels are found by a hash of their sources.
    hashed = (file for file in _sources() if file.parent.name in ("kernels", "interpreter", "jit"))
    pages = (file for file in MANUAL.rglob("*") if file.suffix in (".md", ".png", ".html"))
    return [
        (str(DATA), "viewer/data"),
        (str(RESOURCES), "viewer/resources"),
        *((str(file), f"viewer/{file.parent.relative_to(ROOT).as_posix()}") for file in pages),
        *((str(file), file.parent.relative_to(ROOT).as_posix()) for file in hashed),
        *((str(level / "kernels"), f"viewer/compiled/{level.name}") for level in kernels.iterdir()),
    ]


def is_wanted(name: str) -> bool:
    """Whether to ship what PyInstaller found: a module, or a file or link with this path in the bundle."""
    name = Path(name).as_posix()
    for start, rest in _FILE_RULES.items():
        if found := re.match(start, name):
            return bool(rest and re.match(rest, name[found.end() :]))
    return True


def _sources() -> list[Path]:
    return sorted(file for file in ROOT.glob("viewer/**/*.py") if file.parent != FILES.parent)
