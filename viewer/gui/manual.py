"""Help > Guides: the manual that ships with the program, in a window beside the map."""

import re
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QSize, Qt, QUrl
from PySide6.QtGui import (
    QDesktopServices,
    QImage,
    QPainter,
    QTextBlock,
    QTextCursor,
    QTextDocument,
    QTextTable,
)
from PySide6.QtWidgets import QDialog, QTextBrowser

from viewer.core.paths import MANUAL
from viewer.gui.shell import Shell
from viewer.gui.widgets import column, row, small_button

GUIDES = {
    "Look at a world": "look",
    "Hunt and mend a seam": "seams",
    "Fix the deserts": "deserts",
    "Inspect a Minecraft save": "save",
    "Combine mods": "mods",
    "Send a report": "report",
}
_SIZE = QSize(740, 900)
_PICTURE_WIDTH = 620
_BESIDE_PICTURES = 110  # pixels for the margins, a list's indent and the scroll bar
_MARGIN, _GAP, _CELL_PADDING = 20, 8, 4


def heading_anchor(heading: str) -> str:
    """Return the name by which a Markdown link points at a heading."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


class ManualPages(QTextBrowser):
    """Shows the manual's Markdown pages. A link to any other file opens in the system's own program."""

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setMinimumWidth(_PICTURE_WIDTH + _BESIDE_PICTURES)
        self.anchorClicked.connect(self.follow)

    def follow(self, link: QUrl) -> None:
        url = self.source().resolved(link)
        if url.isLocalFile() and Path(url.toLocalFile()).suffix == ".md":
            self.setSource(url)
        else:
            QDesktopServices.openUrl(url)

    def doSetSource(
        self, name: QUrl | str, type: QTextDocument.ResourceType = QTextDocument.ResourceType.UnknownResource
    ) -> None:
        super().doSetSource(name, type)
        self._tidy()

    def backward(self) -> None:
        super().backward()
        self._tidy()

    def loadResource(self, type: int, name: QUrl | str) -> object:
        """Scale pictures to the page here, since the page's own scaling makes their text unreadable."""
        if type != QTextDocument.ResourceType.ImageResource.value:
            return super().loadResource(type, name)
        image, ratio = QImage(self.source().resolved(QUrl(name)).toLocalFile()), self.devicePixelRatio()
        if not image.isNull():
            width = round(min(image.width(), _PICTURE_WIDTH) * ratio)
            image = image.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
            with QPainter(image) as painter:  # a frame, since a screenshot has the page's own colour
                painter.setPen(Qt.GlobalColor.gray)
                painter.drawRect(image.rect().adjusted(0, 0, -1, -1))
            image.setDevicePixelRatio(ratio)
        return image

    def _tidy(self) -> None:
        """Space the page out, and go to the heading that the link names. Qt gives headings no anchors."""
        document, wanted = self.document(), None
        document.setDocumentMargin(_MARGIN)
        for block in map(document.findBlockByNumber, range(document.blockCount())):
            _space_out(block)
            if (
                block.blockFormat().headingLevel()
                and heading_anchor(block.text()) == self.source().fragment()
            ):
                wanted = wanted or block
        for table in document.rootFrame().childFrames():
            if isinstance(table, QTextTable):
                style = table.format()
                style.setCellPadding(_CELL_PADDING)
                table.setFormat(style)
        if wanted:
            document.size()  # which finishes the layout
            self.verticalScrollBar().setValue(
                round(document.documentLayout().blockBoundingRect(wanted).top())
            )


def _space_out(block: QTextBlock) -> None:
    cursor, style = QTextCursor(block), block.blockFormat()
    if not (cursor.currentTable() or style.hasProperty(style.Property.BlockCodeFence)):
        style.setTopMargin(2 * _GAP if style.headingLevel() else _GAP)
        style.setBottomMargin(_GAP)
        cursor.setBlockFormat(style)


class Guides(QObject):
    """Lists the guides in the Help menu, and shows them in a window that can stay open during the work."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shell = shell
        self.pages: ManualPages | None = None
        self.menu = shell.menus["Help"].addMenu("Guides")
        for title, name in GUIDES.items():
            self.menu.addAction(title, partial(self._show, f"guides/{name}.md"))
        self.menu.addSeparator()
        self.menu.addAction("Glossary", partial(self._show, "glossary.md"))

    def _show(self, page: str) -> None:
        self.pages = self.pages or self._build()
        self.pages.setSource(QUrl.fromLocalFile(MANUAL / page))
        self.pages.window().show()
        self.pages.window().raise_()

    def _build(self) -> ManualPages:
        dialog, pages = QDialog(self._shell), ManualPages()
        dialog.setWindowTitle("Seamscope's manual")
        back = small_button("Back", "Go to the page before", pages.backward, "mdi6.arrow-left")
        back.setEnabled(False)
        pages.backwardAvailable.connect(back.setEnabled)
        dialog.setLayout(column(row(back, None), pages, margin=8))
        dialog.resize(_SIZE.boundedTo(self._shell.size() * 0.9))
        return pages
