import numpy as np
import pytest

from tests.analysis.seams.tile_faults.cutting import FULL, TURNED, cut, ground, levelled, stored, tile_set
from viewer.analysis.seams.tile_faults.correction import TURNS, Side
from viewer.analysis.seams.tile_faults.diagnosis import diagnose
from viewer.analysis.seams.tile_faults.sentences import fault_sentence
from viewer.core.layer import Kind

PITCH = 48
ROUNDING = {"uint8": 1.2, "uint16": 1.2, "float16": 1e-3, "float32": 5e-7}


def tiles_of(seed, overlap, columns=4, rows=3):
    return cut(ground(seed, rows * PITCH + overlap, columns * PITCH + overlap, 2.5), PITCH, overlap)


def faults_in(tiles, dtype="uint16", **options):
    """By column and row: the fault, its sentence, and the tile as corrected."""
    found = diagnose(files := tile_set({at: stored(t, dtype) for at, t in tiles.items()}, PITCH, **options))
    results = {}
    for fault in found.faults:
        values, correction = files.read(files.tiles[fault.tile], 0), fault.correction
        values = correction and correction.levels[0].apply(correction.turn.apply(values))
        results[list(tiles)[fault.tile]] = fault, fault_sentence(found, fault), values
    return results


@pytest.mark.parametrize("turn", TURNS)
def test_a_turned_tile_s_sides_are_known_without_turning_it(turn):
    tile = np.arange(25).reshape(5, 5)
    for side in Side:
        source, backwards = turn.source(side)
        assert np.array_equal(
            side.facing(turn.apply(tile)), source.facing(tile)[:, :: -1 if backwards else 1]
        )


@pytest.mark.parametrize("dtype", FULL)
@pytest.mark.parametrize("overlap", [0, 1, 3])
def test_sound_tiles_have_no_fault(overlap, dtype):
    assert not any(faults_in(tiles_of(seed, overlap), dtype) for seed in range(3))


@pytest.mark.parametrize("seed", range(24))
def test_any_three_faults_are_undone(seed):
    random = np.random.default_rng(seed)
    overlap, dtype = [0, 1, 2][seed % 3], list(FULL)[seed % 4]
    truth = tiles_of(seed, overlap)
    tiles, faulty = dict(truth), [list(truth)[number] for number in random.permutation(len(truth))[:3]]
    turned, other = (TURNED[name] for name in random.choice(list(TURNED), 2))
    tiles[faulty[0]] = levelled(truth[faulty[0]], 1.15, -0.06)
    tiles[faulty[1]] = turned(truth[faulty[1]])
    tiles[faulty[2]] = other(levelled(truth[faulty[2]], 0.9, 0.05)) if overlap == 1 else 1 - truth[faulty[2]]
    found = faults_in(tiles, dtype)
    assert set(found) == set(faulty)
    for place, (fault, _, values) in found.items():
        assert not fault.unexplained
        allowed = ROUNDING[dtype] if overlap else 0.01 * FULL[dtype]
        assert np.abs(values - truth[place] * FULL[dtype]).max() <= allowed


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda tile: levelled(tile, 1.004, 0.0006), "is 0.4% steeper and 39 higher than its neighbours"),
        (lambda tile: levelled(tile, 0.8, 0), "is 20% flatter than its neighbours"),
        (lambda tile: tile - 256 / 65535, "is 256 lower than its neighbours"),
        (lambda tile: tile + 1 / 65535, "is 1 higher than its neighbours"),
        (lambda tile: 1 - tile, "has its values inverted"),
        (TURNED["flip x"], "is flipped left to right"),
        (TURNED["flip z"], "is flipped top to bottom"),
        (TURNED["half turn"], "is turned by 180°"),
        (TURNED["quarter turn"], "is turned by 90°"),
        (TURNED["transposed"], "is transposed, with x and z swapped"),
    ],
)
@pytest.mark.parametrize("place", [(0, 0), (2, 1)])
def test_the_sentence_says_what_was_done_to_the_tile(place, change, words):
    tiles = tiles_of(1, 1)
    tiles[place] = change(tiles[place])
    assert [sentence for _, sentence, _ in faults_in(tiles).values()] == [
        f"h_x{place[0]}_y{place[1]}.png {words}"
    ]


@pytest.mark.parametrize("overlap", [0, 1])
def test_channels_are_named(overlap):
    channels = [tiles_of(seed, overlap) for seed in range(3)]
    tiles = {place: np.dstack([each[place] for each in channels]) for place in channels[0]}
    tiles[3, 2][..., 1] = 1 - tiles[3, 2][..., 1]
    tiles[1, 1][..., ::2] += 20 / 255
    assert [sentence for _, sentence, _ in faults_in(tiles, "uint8").values()] == [
        "h_x1_y1.png is 20 higher in red and blue than its neighbours",
        "h_x3_y2.png has its green channel flipped",
    ]


def test_a_tile_of_one_value_is_called_blank():
    tiles = tiles_of(1, 1)
    found = faults_in(tiles | {(1, 1): 0 * tiles[1, 1]})
    assert found[1, 1][1].startswith("h_x1_y1.png is blank, and does not fit its neighbours")


@pytest.mark.parametrize("overlap", [0, 1])
def test_tiles_of_another_export_are_blamed_and_not_explained(overlap):
    tiles, old = tiles_of(1, overlap), tiles_of(2, overlap)
    stale = {(0, 0), (2, 1), (3, 1)}
    found = faults_in(tiles | {place: old[place] for place in stale})
    assert {place: fault.correction for place, (fault, *_) in found.items()} == dict.fromkeys(stale)
    assert found[0, 0][1].startswith("h_x0_y0.png does not fit its neighbours, by up to ")
    assert found[3, 1][1].startswith("h_x3_y1.png does not fit its neighbours to the north and south, by")


def test_one_wrong_border_names_both_files():
    tiles = tiles_of(1, 1)
    tiles[1, 1][20:25, -1] += 100 / 65535
    ((_, sentence, _),) = faults_in(tiles).values()
    assert sentence == "h_x1_y1.png and h_x2_y1.png disagree along their border, by up to 100"


def test_a_sound_corner_behind_two_faulty_tiles_is_left_alone():
    tiles = tiles_of(3, 1)
    tiles[1, 0], tiles[0, 1] = levelled(tiles[1, 0], 1.01, 0.002), tiles[0, 1][::-1]
    assert set(faults_in(tiles)) == {(1, 0), (0, 1)}


def test_two_sound_tiles_that_touch_only_at_a_corner_outvote_two_faulty_ones():
    tiles = tiles_of(3, 1, 2, 2)
    tiles[0, 0], tiles[1, 1] = tiles[0, 0] + 0.01, tiles[1, 1] - 0.02
    assert set(faults_in(tiles)) == {(0, 0), (1, 1)}


def test_a_flat_edge_does_not_vouch_for_a_tile():
    whole = ground(4, 3 * PITCH + 1, 4 * PITCH + 1)
    whole[: PITCH + 8] = 0
    truth = cut(whole, PITCH, 1)
    found = faults_in(truth | {(1, 1): truth[1, 1] * 1.05})
    assert list(found) == [(1, 1)]
    assert np.abs(found[1, 1][2] - truth[1, 1] * 65535).max() <= 1.2


def test_a_sea_that_was_cut_off_at_zero_stays_there():
    whole = ground(4, 3 * PITCH + 1, 4 * PITCH + 1)
    truth = cut((whole - np.median(whole[PITCH, PITCH : 2 * PITCH])).clip(0), PITCH, 1)
    found = faults_in(truth | {(1, 1): truth[1, 1] - 50 / 65535})
    assert list(found) == [(1, 1)]
    dry = (truth[1, 1] == 0) | (truth[1, 1] > 51 / 65535)
    assert np.abs(found[1, 1][2] - truth[1, 1] * 65535)[dry].max() <= 1.2


@pytest.mark.parametrize("overlap", [0, 1])
def test_tiles_that_each_have_their_own_range_join_up(overlap):
    truth = tiles_of(5, overlap, 6, 6)
    tiles = {place: (tile - tile.min()) / np.ptp(tile) for place, tile in truth.items()}
    found = faults_in(tiles)
    (fixed,) = set(truth) - set(found)
    for place, (_, _, values) in found.items():
        restored = values / 65535 * np.ptp(truth[fixed]) + truth[fixed].min()
        assert np.abs(restored - truth[place]).max() < (2e-5 if overlap else 0.02)


def test_every_tile_may_be_transposed():
    found = faults_in({place: tile.T for place, tile in tiles_of(6, 1).items()})
    assert [sentence.split(" ", 1)[1] for _, sentence, _ in found.values()] == [
        "is transposed, with x and z swapped"
    ] * 12


def test_skipped_rows_on_a_slope_are_no_offsets():
    whole = ground(7, 4 * PITCH, 5 * PITCH, 1.8) * 0.1 + np.linspace(0, 0.8, 5 * PITCH)
    tiles = {place: tile[:-1, :-1] for place, tile in cut(whole, PITCH + 1, 0).items()}
    assert not any(fault.correction for fault, *_ in faults_in(tiles).values())


def test_ids_are_turned_but_never_rescaled():
    tiles = {place: (tile * 30).round() for place, tile in tiles_of(8, 1).items()}
    tiles[0, 2], tiles[2, 1] = tiles[0, 2] + 1, tiles[2, 1][::-1]
    found = faults_in(tiles, "float32", kind=Kind.CATEGORY)
    assert [sentence for _, sentence, _ in found.values()] == [
        "h_x2_y1.png is flipped top to bottom",
        "h_x0_y2.png does not fit its neighbours",
    ]


def test_gaps_and_missing_tiles_are_passed_over():
    tiles = tiles_of(9, 1)
    del tiles[2, 1]
    tiles[3, 0][:] = tiles[1, 1][:20] = np.nan
    tiles[1, 1] += 0.25
    found = faults_in(tiles, "float32")
    assert [sentence for _, sentence, _ in found.values()] == [
        "h_x1_y1.png is 0.25 higher than its neighbours"
    ]
