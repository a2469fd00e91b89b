"""The licence notices of everything in the bundle that others made."""

import re
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, distributions
from pathlib import Path

from viewer.bundle.contents import FILES, ROOT
from viewer.core.paths import RESOURCES

_NOTICE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_RULE = "=" * 80
_CODE = (".py", ".pyc", ".pyi")
_QT = ("pyside6_essentials", "shiboken6")  # their wheels hold no licence text
_QT_TERMS = """Qt and Qt for Python are copyright The Qt Company Ltd. and other contributors, and are used
under the GNU Lesser General Public License, version 3. They are separate files in this application,
and you may replace them. Their sources are at https://download.qt.io/official_releases/, and the notices of
the code within Qt at https://doc.qt.io/qt-6/licenses-used-in-qt.html."""


def notices(shipped: Iterable[Path]) -> str:
    """Gather the notices for the files that are shipped. A package without one stops the build."""
    sections = dict(_sections(shipped))
    if lacking := [title for title, text in sections.items() if not text]:
        raise SystemExit(f"These come with no licence text, so they cannot be shipped: {', '.join(lacking)}")
    return "".join(f"{_RULE}\n{title}\n{_RULE}\n\n{text}\n\n" for title, text in sections.items())


def _sections(shipped: Iterable[Path]) -> Iterator[tuple[str, str]]:
    yield "The font and the icons", _joined(sorted(RESOURCES.glob("*/LICENSE.txt")))
    homes = Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)
    yield (
        f"Python {sys.version.split()[0]}",
        _joined(file for at in homes for file in at.glob("LICENSE*.txt")),
    )
    yield "Qt", f"{_QT_TERMS}\n\n{_joined([FILES / 'LGPL-3.0.txt', FILES / 'GPL-3.0.txt'])}"

    unclaimed = {file.resolve() for file in shipped}
    for package in sorted(distributions(), key=lambda package: package.name.lower()):
        own = {Path(str(file.locate())).resolve() for file in package.files or ()}
        if own & unclaimed and package.name.lower() not in (*_QT, "seamscope"):
            yield f"{package.name} {package.version}", _of_package(package)
        unclaimed -= own
    if sys.platform == "linux":
        libraries = (file for file in unclaimed if ".so" in file.suffixes and not file.is_relative_to(ROOT))
        yield from _of_system_libraries(file for file in libraries if ".cpython-" not in file.name)


def _of_package(package: Distribution) -> str:
    files = (file for file in package.files or () if _NOTICE.search(str(file)) and file.suffix not in _CODE)
    return _joined(Path(str(file.locate())) for file in files)


def _of_system_libraries(libraries: Iterable[Path]) -> Iterator[tuple[str, str]]:
    """Find the notices of libraries that were taken from Debian or Ubuntu."""
    names = [f"*/{library.name}" for library in libraries if not library.name.startswith("libpython")]
    if not names:
        return
    owners = subprocess.run(["dpkg-query", "--search", *names], stdout=subprocess.PIPE, text=True, check=True)
    for package in sorted({line.partition(":")[0] for line in owners.stdout.splitlines()}):
        yield package, _joined([Path("/usr/share/doc", package, "copyright")])


def _joined(files: Iterable[Path]) -> str:
    return "\n\n".join(file.read_text("utf-8", errors="replace").strip() for file in files)
