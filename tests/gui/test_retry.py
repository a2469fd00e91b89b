from collections import Counter

from viewer.core.problems import InputError
from viewer.render import frames


def test_a_failed_tile_is_tried_once_more_for_each_f5(start, monkeypatch):
    app, draw, tries = start("classic"), frames.draw_tile, Counter()

    def fail(spec, tile, values):
        tries[tile] += 1
        raise InputError("the disk is away")

    monkeypatch.setattr(frames, "draw_tile", fail)
    app.session.update(camera=app.state.camera.at(10**6, 0))
    tiles = app.canvas.viewport.tiles(app.state.camera.scale)
    for attempt in (1, 2):
        app.wait(lambda attempt=attempt: all(tries[tile] >= attempt for tile in tiles))
        app.wait(lambda: app.canvas.frame.failed)
        app.pause(200)  # repaints, which must not try again
        assert {tries[tile] for tile in tiles} == {attempt} and app.canvas.frame.done == 0
        assert app.window.banner.isVisible()
        if attempt == 2:
            monkeypatch.setattr(frames, "draw_tile", draw)
        app.press("F5")
    app.settle()
    assert not app.canvas.frame.failed and not app.window.banner.isVisible()
