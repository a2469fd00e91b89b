"""What the window's map shows of tiles that are out of date or have failed, and how drawing is cancelled."""

from dataclasses import replace
from fractions import Fraction
from threading import Event

import numpy as np
import pytest

from tests.worlds import formula_world
from viewer.core.progress import Cancelled
from viewer.render.camera import Camera, Viewport
from viewer.render.frames import GREY_AFTER, LiveFrames, TileRenderer
from viewer.render.spec import RenderSpec
from viewer.render.state import ViewState
from viewer.render.style import Style

VIEW = Viewport(Camera(scale=Fraction(1)), 400, 300)  # a tile and a preview to each quarter
STATE = ViewState(styles=(Style("v", low=0, high=10),))


def flat(level):
    return RenderSpec(formula_world(lambda x, z: np.array(level)), STATE)


def color(spec):
    return TileRenderer().final_frame(spec, VIEW).pixels[0, 0]


class Window:
    def __init__(self, spec):
        self.now = 0.0
        self.frames = LiveFrames(TileRenderer(), lambda: self.now)
        self.finish(spec)

    def show(self, spec, view=VIEW, failed=()):
        frame, self.jobs = self.frames.frame(spec, view, failed)
        return frame

    def work(self, jobs):
        for job in list(self.jobs.values())[:jobs]:
            job()

    def finish(self, spec):
        self.show(spec)
        self.work(None)
        return self.show(spec)


def test_old_pixels_are_hatched_where_they_meet_new_ones_and_the_hatching_does_not_pile_up():
    old, new = flat(2), flat(8)
    window = Window(old)
    first = window.show(new)
    assert first.updating and (first.pixels == color(old)).all()  # nothing meets yet
    window.work(1)
    mixed = window.show(new).pixels
    assert (mixed[:150, :200] == color(new)).all()  # the first preview, at once and plain
    assert 0.1 < (mixed[150:] != color(old)).mean() < 0.3
    assert (window.show(new).pixels == mixed).all()
    window.now += GREY_AFTER
    grey = window.show(new).pixels
    assert (grey[:150, :200] == color(new)).all() and (window.show(new).pixels == grey).all()
    assert (grey[150:] >> 16 & 255 == grey[150:] & 255).all() and (grey >> 24 == 255).all()
    last = window.finish(new)
    assert not last.updating and (last.pixels == color(new)).all()


def test_a_slider_drag_never_turns_the_map_grey():
    window = Window(flat(0))
    specs = [flat(level) for level in range(1, 9)]
    colors = [color(spec) for spec in (flat(0), *specs)]
    for spec in specs:
        window.now += GREY_AFTER / 2
        window.show(spec)
        window.work(1)
        frame = window.show(spec)
        assert frame.updating and np.isin(frame.pixels, colors).mean() > 0.75


def test_the_map_follows_a_drag_that_is_faster_than_its_previews():
    specs = [flat(level) for level in range(10)]
    window = Window(specs[0])
    for spec in specs[1:]:
        frame = window.show(spec)
        window.work(1)  # of the four that would cover the view
    assert frame.updating and len(np.unique(frame.pixels)) == 1
    assert frame.pixels[0, 0] in [color(spec) for spec in specs[4:]]


def test_outdated_pixels_stay_marked_through_a_pan():
    old, new = flat(2), flat(8)
    window = Window(old)
    window.show(new)
    window.now += GREY_AFTER
    assert color(old) not in window.show(new, replace(VIEW, camera=VIEW.camera.panned(30, 7))).pixels


def test_panning_and_zooming_mark_nothing_even_where_a_coarser_layer_takes_over():
    world = formula_world(lambda x, z: np.array(5), lod_layer="far")
    far = replace(world.layers["v"], name="far", digest="far", lod_layer="", cell=4)
    world = replace(world, layers={**world.layers, "far": far})
    near, away = (replace(STATE, camera=Camera(scale=Fraction(scale))) for scale in (1, 4))
    window = Window(RenderSpec(world, near))
    frame = window.show(RenderSpec(world, away), replace(VIEW, camera=away.camera))
    assert frame.done == 0 and not frame.updating
    assert (frame.pixels[120:180, 160:240] == color(flat(5))).all()


def test_a_failed_tile_shows_neither_its_preview_nor_the_old_map():
    old, new = flat(2), flat(8)
    window = Window(old)
    window.show(new)
    window.work(4)
    frame = window.show(new, failed={(new.key, VIEW.tiles(VIEW.scale)[0])})
    assert frame.failed and frame.done < 1
    assert not np.isin(frame.pixels[:150, :200], [color(old), color(new)]).any()
    assert (frame.pixels[150:] == color(new)).all()


def test_a_file_s_frame_fails_with_any_of_its_tiles():
    spec = RenderSpec(formula_world(lambda x, z: 1 // (x - 100)), STATE)
    with pytest.raises(ZeroDivisionError):
        TileRenderer().final_frame(spec, VIEW)


def test_cancelling_does_not_wait_for_a_slow_tile():
    started, release, finished = Event(), Event(), Event()

    def slow(x, z):
        started.set()
        release.wait(60)
        finished.set()
        return x + z

    def cancel(done, doing):
        if started.is_set():
            raise Cancelled

    with pytest.raises(Cancelled):
        TileRenderer().final_frame(RenderSpec(formula_world(slow), STATE), VIEW, cancel)
    assert not finished.is_set()
    release.set()
