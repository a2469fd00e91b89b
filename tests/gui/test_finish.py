import gc
import re
from pathlib import Path

import pytest
from PySide6.QtCore import QRect
from PySide6.QtGui import QAction, QFontDatabase
from PySide6.QtWidgets import QAbstractButton, QLabel, QMenu, QScrollArea, QWidget

import viewer
from viewer.app.settings import Theme
from viewer.gui import keys
from viewer.gui.icons import icon
from viewer.gui.theme import apply_theme
from viewer.render.qt.fonts import font


def pages(window):
    """Brings each page of both panels to the front in turn."""
    window.bottom.show()
    for tabs in (window.tabs, window.drawers):
        for number in filter(tabs.isTabVisible, range(tabs.count())):
            tabs.setCurrentIndex(number)
            yield tabs.currentWidget()


def test_every_icon_exists(themed):
    code = "".join(
        path.read_text("utf-8")
        for path in Path(viewer.__file__).parent.glob("gui/**/*.py")
        if path.stem != "icons"
    )
    names = set(re.findall(r'"(mdi6\.[\w-]+)"', code))
    assert len(names) > 40 and not any(icon(name).pixmap(16).isNull() for name in names)


@pytest.mark.parametrize("world", ["classic", "minecraft"])
def test_nothing_falls_off_a_full_hd_screen_at_double_size(start, world):
    app = start(world)
    window = app.window
    window.resize(960, 490)
    for page in pages(window):
        app.pause(20)
        assert (window.width(), window.height()) == (960, 490)
        scrolling = {
            button for area in page.findChildren(QScrollArea) for button in area.findChildren(QWidget)
        }
        for button in set(page.findChildren(QAbstractButton)) - scrolling:
            box = QRect(button.mapTo(page, button.rect().topLeft()), button.size())
            is_whole = page.rect().contains(box) and box.width() >= button.sizeHint().width() - 4
            assert is_whole or not button.isVisible(), button.text() or button.toolTip()
    for bar in (window.toolbar, window.map_bar):
        assert bar.sizeHint().width() <= 960


def test_menus_and_lists_have_the_bundled_font_whatever_the_system_gives_them(start, qapp):
    qapp.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont), "QMenu")
    window = start().window
    for widget in (window.menus["File"], window.layers.list, QMenu(window)):
        widget.ensurePolished()
        assert widget.font().family() == font().family()


def test_plots_follow_the_theme(start, qapp):
    app = start()
    app.window.profile.show_line((0, 0), (500, 0))
    app.settle()
    try:
        for theme, is_light in ((Theme.LIGHT, True), (Theme.DARK, False)):
            gc.collect()  # or it may happen while Qt restyles the widgets of earlier tests
            apply_theme(qapp, theme)
            app.pause(20)
            assert (app.window.profile.plot.grab().toImage().pixelColor(4, 4).lightness() > 128) == is_light
    finally:
        gc.collect()
        apply_theme(qapp)


def test_on_a_mac_no_key_needs_fn_and_hints_use_its_names(start, monkeypatch):
    monkeypatch.setattr(keys, "IS_MAC", True)
    assert keys.hint("Ctrl+Shift+R, F6 or Shift+drag (Del)") == "⇧⌘R, ⌥⌘6 or ⇧-drag (⌫)"
    window = start("minecraft").window
    actions = window.findChildren(QAction)
    every = [key.toString() for action in actions for key in action.shortcuts()]
    assert "Ctrl+M" not in every and len(every) == len(set(every))
    assert not [a.text() for a in actions if re.search(r"F\d|Del|Ins|Home|Pg", a.shortcut().toString())]
    texts = [each.toolTip() for each in (*actions, *window.findChildren(QWidget))]
    texts += [label.text() for label in window.findChildren(QLabel)]
    assert not [text for text in texts if re.search(r"Ctrl\+|Alt\+|\bF\d\b", text)]


def test_files_that_the_system_sends_are_opened(start):
    app = start()
    app.window.opening.receive("classic")
    app.wait(lambda: app.session.world.name == "classic")
