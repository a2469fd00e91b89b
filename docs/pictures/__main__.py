"""Makes every picture in docs/images, and the sample report, by following the guides in the real window.

    python -m docs.pictures [GUIDE...]

It needs the development packages, and Poppler's `pdftoppm` for the picture of a PDF.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image, ImageOps
from PySide6.QtWidgets import QApplication
from pytestqt.qt_compat import qt_api
from pytestqt.qtbot import QtBot

from tests.docs import home
from tests.docs.reader import Reader
from tests.docs.walks import WALKS
from viewer.app.settings import Theme
from viewer.app.warm_up import all_kernels, warm_up
from viewer.core.paths import cache_folder
from viewer.core.progress import silent
from viewer.gui.theme import apply_theme

DOCS = Path(__file__).resolve().parents[1]
IMAGES = DOCS / "images"
SAVE_REACH = 19  # chunks from the origin; the save then fills the map at a block a pixel
REST_MS = 1500  # the layers' small pictures and the overview are drawn only once the map has rested
COLOR_BITS = 6  # the eye cannot tell it from 8, and the files are a third smaller
PDF_PAGES, PDF_DPI, PAGE_GAP = 2, 80, 8


class Photographer(Reader):
    """A reader who takes the guides' pictures."""

    def picture(self, name, widget=None):
        self.look()
        self.pause(REST_MS)
        self.window.statusBar().clearMessage()
        text = self.look()
        assert str(self.home) not in text and str(DOCS.parent) not in text, f"{name} would show a path"
        store(Image.fromqpixmap((widget or self.window).grab()), name)


def store(image, name):
    ImageOps.posterize(image.convert("RGB"), COLOR_BITS).save(IMAGES / f"{name}.png", optimize=True)
    print(f"{name}.png")


def first_pages(pdf):
    """Return the first pages of a PDF, side by side."""
    command = ["pdftoppm", "-png", "-r", str(PDF_DPI), "-l", str(PDF_PAGES), pdf, pdf.with_name("page")]
    subprocess.run(command, check=True)
    files = sorted(pdf.parent.glob("page-*.png"))
    pages = [ImageOps.expand(Image.open(file), PAGE_GAP, "gray") for file in files]
    sheet = Image.new("RGB", (len(pages) * pages[0].width, pages[0].height))
    for number, page in enumerate(pages):
        sheet.paste(page, (number * page.width, 0))
    return sheet


def follow(guide, folder):
    os.environ.update(home.variables(folder), SEAMSCOPE_SETTINGS=str(folder / "settings"))
    if guide in home.NEED_FILES:
        home.furnish(folder, SAVE_REACH)
    reader = Photographer(QtBot(None), folder)
    WALKS[guide](reader)
    reader.close()
    if guide == "report":
        shutil.copyfile(folder / "sample-report.html", DOCS / "sample-report.html")
        store(first_pages(folder / "report.pdf"), "report")


def main():
    # The kernels stay where they are, although each guide gets an empty home folder.
    os.environ.update(QT_QPA_PLATFORM="offscreen", SEAMSCOPE_CACHE=str(cache_folder()))
    qt_api.set_qt_api("pyside6")
    apply_theme(QApplication(["seamscope", "-style", "Fusion"]), Theme.DARK)
    warm_up(silent, *all_kernels())
    for guide in sys.argv[1:] or WALKS:
        with TemporaryDirectory() as folder:
            follow(guide, Path(folder))


if __name__ == "__main__":
    main()
