import random
from dataclasses import replace

from viewer.app.history import Draft, History
from viewer.app.places import PlaceHistory
from viewer.render.state import ViewState


def test_undo_and_redo_give_every_earlier_text_however_often_it_was_saved():
    for seed in range(50):
        chance, disk, history = random.Random(seed), {"a": "0", "b": "0"}, History()
        texts = [dict(disk)]
        for number in range(1, 12):
            history.record(history.now.changed({chance.choice("ab"): str(number)}, disk))
            texts.append(disk | history.now.edits)
            if chance.random() < 0.3:
                disk = texts[-1]
                history.mark_saved()
        for back, expected in ((True, texts[-2::-1]), (False, texts[1:])):
            for text in expected:
                history.step(back)
                assert disk | history.now.edits == text and not history.now.conflicts(disk)


def test_undo_after_saving_never_hides_what_someone_else_wrote():
    history = History()
    history.record(Draft({"a": "mine"}, {"a": "old"}))
    history.record(Draft({"a": "theirs and mine"}, {"a": "theirs"}))
    history.mark_saved()
    history.step(back=True)
    assert history.now.conflicts({"a": "theirs and mine"}) == ["a"]


def test_a_drag_is_one_step_back_and_a_pause_begins_the_next():
    now, state = 0.0, ViewState()
    places = PlaceHistory(lambda: now)
    for pause in (5, 0.1, 0.1, 5, 0.1):
        now += pause
        places.record(state, state := replace(state, camera=state.camera.panned(10, 0)), None, (800, 600))
    assert [visit.state.camera.x for visit in places.behind] == [0, 3 * 10 * 6]
