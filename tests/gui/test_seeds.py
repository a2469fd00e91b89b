from PySide6.QtCore import Qt


def test_a_thumbnail_opens_its_seed_and_the_gallery_stays(start, qtbot):
    app = start("broad")
    app.press("Ctrl+Shift+F")
    gallery = app.window.seeds.panel
    gallery.count.setCurrentIndex(0)
    gallery.search()
    app.wait(lambda: gallery.ranking)
    assert "desert" in str(gallery.ranking.condition)
    second, thumbnails = list(gallery.ranking.shares)[1], gallery.thumbnails
    app.pause(50)
    place = thumbnails.visualItemRect(thumbnails.item(1)).center()
    qtbot.mouseClick(thumbnails.viewport(), Qt.MouseButton.LeftButton, pos=place)
    app.wait(lambda: app.session.world.seed == second)
    assert thumbnails.count() == 12 and app.state.camera.block == (0, 0)
