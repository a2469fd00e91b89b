"""The 3D view's camera and its picture, against plain geometry."""

import math
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from tests.worlds import formula_world
from viewer.render.camera import Camera, Viewport
from viewer.render.frames import TileRenderer
from viewer.render.live_view import LiveView
from viewer.render.loaded_view import LoadedView
from viewer.render.relief.kernels import GAP
from viewer.render.relief.terrain import HeightField, Projection
from viewer.render.state import ViewState
from viewer.render.style import Mode, Style
from viewer.render.view_kinds import Light, Orbit, ViewKind

SIZE, BLUE = (400, 300), 0xFF0000FF
ROWS, COLUMNS = np.indices(SIZE[::-1])


def projection(heights, orbit):
    return Projection(
        HeightField(Viewport(Camera(), *SIZE), np.array(heights, np.float32)), orbit, Light(), SIZE
    )


def drawn(seen, colors, draft=False):
    picture = np.zeros(SIZE[::-1], np.uint32)
    seen.draw(picture, np.array(np.broadcast_to(colors, picture.shape), np.uint32), draft)
    return picture


@pytest.mark.parametrize(
    ("turn", "top", "right"), [(0, "north", "east"), (90, "east", "south"), (180, "south", "west")]
)
def test_the_turn_is_the_direction_in_which_one_looks(turn, top, right):
    seen = projection(0 * ROWS, Orbit(turn, 90))
    places = {"north": (200, 50), "east": (300, 150), "south": (200, 250), "west": (100, 150)}
    assert seen.to_picture(*places[top]) == pytest.approx((200, 150 - 100 * seen.zoom))
    assert seen.to_picture(*places[right]) == pytest.approx((200 + 100 * seen.zoom, 150))


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("draft", [False, True])
def test_a_place_is_drawn_and_picked_where_it_is_projected(seed, draft):
    random = np.random.default_rng(seed)
    seen = projection(
        8 * np.sin(COLUMNS / 40) * np.cos(ROWS / 50), Orbit(random.uniform(0, 360), random.uniform(35, 90))
    )
    x, z = random.integers(120, 280), random.integers(90, 210)
    spot = np.hypot(COLUMNS - x, ROWS - z) < 7
    rows, columns = np.nonzero(drawn(seen, np.where(spot, BLUE, 0xFFFF0000), draft) == BLUE)
    place = seen.to_picture(x + 0.5, z + 0.5)
    assert math.dist((columns.mean() + 0.5, rows.mean() + 0.5), place) < (2.5 if draft else 0.7)
    assert math.dist(seen.to_terrain(*place), (x, z)) < 2


@pytest.mark.parametrize("draft", [False, True])
def test_a_step_is_a_wall_of_its_height_and_a_steep_slope_is_none(draft):
    seen = projection(40 * (ROWS < 150), Orbit(0, 30))
    column = drawn(seen, BLUE, draft)[:, 200]
    is_wall = (column >> 16 & 0xFF) > 70
    is_wall[np.flatnonzero(column == BLUE)[-1] :] = False  # the side of the slab
    assert is_wall.sum() == pytest.approx(40 * seen.stretch * math.cos(math.radians(30)) * seen.zoom, abs=2.5)
    column = drawn(projection(3 * (160 - ROWS.clip(140, 160)), Orbit(0, 30)), BLUE, draft)[:, 200]
    ground = np.flatnonzero(column == BLUE)
    assert (np.diff(ground) == 1).all()


def test_the_sky_and_gaps_hold_no_place():
    seen = projection(np.where(COLUMNS < 250, GAP, 0), Orbit(0, 60))
    assert seen.to_terrain(200, 2) is seen.to_terrain(150, 140) is seen.to_picture(100, 100) is None
    assert drawn(seen, BLUE)[140, 150] != BLUE


@pytest.mark.parametrize("scale", [3, Fraction(1, 4)])
def test_a_plane_shows_no_border_of_a_tile_or_a_strip(scale):
    world = formula_world(lambda x, z: 0.3 * x + 0.11 * z)
    state = ViewState(
        camera=Camera(scale=Fraction(scale)), styles=(Style("v", Mode.SHADE),), kind=ViewKind.TERRAIN
    )
    view = LoadedView(world, replace(state, orbit=Orbit(20, 60)))
    (scene,) = view.scenes(view.final_frames(view.viewport(*SIZE), TileRenderer()), SIZE)
    rises = np.diff(scene.projection.terrain.heights, axis=1)
    assert np.ptp(rises) < 1e-3 and rises.mean() == pytest.approx(0.5)
    assert np.ptp(drawn(scene.projection, scene.pixels)[110:170, 120:280] >> 8 & 0xFF) <= 1


def test_the_last_terrain_stays_until_the_next_covers_the_view():
    world, live = formula_world(lambda x, z: 0.3 * x), LiveView(TileRenderer())
    state = ViewState(styles=(Style("v", Mode.SHADE),), kind=ViewKind.TERRAIN)
    for camera in (Camera(), Camera().at(10**6, 0)):
        view, seen = LoadedView(world, replace(state, camera=camera)), []
        while not seen or seen[-1].done < 1:
            (frame,), jobs = live.frames(view, view.viewport(*SIZE))
            seen.append(frame)
            next(iter(jobs.values()), int)()
    assert seen[0].viewport.camera == Camera() and seen[0].updating and seen[-1].viewport.camera == camera
    assert all((frame.terrain.heights > GAP).all() for frame in seen)
    previewed = next(frame for frame in seen if frame.viewport.camera == camera)
    assert not previewed.terrain.is_final
    assert np.median(np.diff(previewed.terrain.heights)) == pytest.approx(0.5, abs=0.01)


def test_a_dragged_light_is_drafted_without_sampling_and_then_made_exact():
    world, live = (
        formula_world(lambda x, z: np.sin(np.asarray(x + 2 * z, float) / 200)),
        LiveView(TileRenderer()),
    )
    state = ViewState(styles=(Style("v", Mode.SHADE),), kind=ViewKind.TERRAIN)
    view, moved = LoadedView(world, state), LoadedView(world, replace(state, light=Light(100, 40)))
    viewport = view.viewport(*SIZE)
    while jobs := live.frames(view, viewport)[1]:
        next(iter(jobs.values()))()
    (exact,) = moved.final_frames(viewport, TileRenderer())
    (draft,), jobs = live.frames(moved, viewport)
    assert not jobs and np.abs((draft.pixels & 0xFF).astype(int) - (exact.pixels & 0xFF)).mean() < 3
    assert (live.frames(moved, viewport)[0][0].pixels == exact.pixels).all()
