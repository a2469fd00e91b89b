import numpy as np
import pytest

from viewer.render.kernels import fill_gaps, lay_squares


@pytest.mark.parametrize("seed", range(40))
def test_gaps_are_filled_as_by_plain_indexing(seed):
    random = np.random.default_rng(seed)
    source = random.integers(0, 4, (20, 30)).astype(np.uint32)
    frame = (random.integers(1, 99, (24, 36)) * (random.random((24, 36)) < seed % 2 / 2)).astype(np.uint32)
    ratio = random.choice([0.25, 0.8, 1, 1, 1.2, 3])
    rows, columns = (
        (np.arange(size) * ratio).astype(np.intp) + random.integers(-12, 12) for size in frame.shape
    )
    boxes = [(0, 10, 3, 30), (10, 24, 0, 36)]
    holes = np.array([(*box, (frame[box[0] : box[1], box[2] : box[3]] == 0).sum()) for box in boxes])
    picked, expected = np.pad(source, 150)[np.ix_(rows + 150, columns + 150)], frame.copy()
    parts = [np.s_[top:bottom, left:right] for top, bottom, left, right in boxes]
    for part in parts:
        expected[part] = np.where(frame[part], frame[part], picked[part])

    fill_gaps(frame, holes, source, rows, columns)
    assert (frame == expected).all()
    assert list(holes[:, 4]) == [(expected[part] == 0).sum() for part in parts]


def test_squares_are_cut_at_the_frames_edges():
    square, frame = np.arange(1, 17, dtype=np.uint32).reshape(4, 4), np.full((5, 5), 99, np.uint32)
    at = square.ctypes.data
    lay_squares(frame, np.array([(at, -1, -2), (0, -1, 2), (0, 3, -2), (at, 3, 2)]), 4)
    assert (frame == np.kron(np.eye(2), square)[1:6, 2:7]).all()
