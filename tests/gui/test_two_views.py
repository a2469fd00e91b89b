from dataclasses import replace

import numpy as np

from tests.images import pixels_of
from viewer.gui.session import Session
from viewer.gui.views.map_canvas import MapCanvas


def test_two_views_show_one_document(start, qtbot):
    first = start("classic")
    second = Session(first.session.workers)
    canvas = MapCanvas(second)
    qtbot.addWidget(canvas)
    canvas.setFixedSize(first.canvas.size())
    with qtbot.waitExposed(canvas):
        canvas.show()

    def seen():
        first.wait(lambda: canvas.repaint() or canvas.frame.done == 1)
        return pixels_of(canvas.grab().toImage())

    picture = first.seen()
    second.set_state(first.state)
    canvas.repaint()
    assert canvas.frame.done == 1, "the first view's tiles serve the second"
    assert np.array_equal(seen(), picture)

    second.update(camera=first.state.camera.panned(300, 0))
    second.show_layer(first.session.world.roles["desert"])
    moved = seen()
    assert not np.array_equal(moved, picture)
    assert np.array_equal(first.seen(), picture)

    camera = second.state.camera
    first.session.document.reload(replace(first.state.source, seed="77"))
    first.settle()
    assert second.world is first.session.world
    assert (second.state.source.seed, second.state.camera) == ("77", camera)
    assert not np.array_equal(seen(), moved)
