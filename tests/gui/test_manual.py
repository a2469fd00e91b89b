from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QTextDocument

from tests.docs.pages import GUIDES
from viewer.gui import manual


def test_the_help_menu_opens_every_guide_with_its_pictures(start):
    guides = start("broad").window.guides
    shown = set()
    for entry in guides.menu.actions()[: len(GUIDES)]:
        entry.trigger()
        assert guides.pages.isVisible() and guides.pages.toPlainText().startswith(entry.text())
        assert not guides.pages.horizontalScrollBar().maximum()
        shown.add(Path(guides.pages.source().toLocalFile()).stem)
    assert shown == GUIDES.keys()
    picture = guides.pages.document().resource(QTextDocument.ImageResource, QUrl("../images/report-tray.png"))
    assert 500 < picture.deviceIndependentSize().width() < guides.pages.viewport().width()


def test_links_lead_to_a_page_its_heading_or_the_browser(qtbot, themed, tmp_path, monkeypatch):
    (tmp_path / "guides").mkdir()
    (tmp_path / "guides/a.md").write_text("# First\n")
    filler = "Words.\n\n" * 100
    (tmp_path / "b.md").write_text(f"# Second\n\n{filler}## The `far` end\n\n{filler}")
    opened = []
    monkeypatch.setattr(manual.QDesktopServices, "openUrl", opened.append)
    qtbot.addWidget(pages := manual.ManualPages())
    pages.show()
    pages.setSource(QUrl.fromLocalFile(tmp_path / "guides/a.md"))
    pages.follow(QUrl("../b.md#the-far-end"))
    assert pages.cursorForPosition(pages.rect().topLeft()).block().text() == "The far end"
    pages.backward()
    assert pages.toPlainText() == "First"
    pages.follow(QUrl("../sample.html"))
    assert [Path(url.toLocalFile()) for url in opened] == [tmp_path / "sample.html"]
