import json

import numpy as np
import pytest

from tests.engines.minecraft.packs import OVERWORLD, SEED, TEMPERATURE, dimension, function_file, open_pack
from viewer.core.editing import knob_changes, with_knobs
from viewer.core.problems import InputError
from viewer.core.saving import save_new
from viewer.engines.minecraft.world import open_minecraft

LAYERS = ["temperature", "erosion", "biome"]


def picture(world):
    return np.array(list(world.sample(LAYERS, step=300, width=40, height=40).values()))


def test_amplitudes_scale_their_noise_and_leave_other_layers_cached(built_in):
    values = {"noise/temperature.amplitudes.0": 0.75, "noise/temperature.amplitudes.2": 0.5}
    halved = with_knobs(built_in, values)
    assert halved.probe(0, 0)["temperature"] == 0.3814  # half of 0.7629
    assert knob_changes(built_in, halved) == values
    changed = {
        name
        for name, layer in halved.layers.items()
        if layer.digest != built_in.layers[name].digest and not layer.on_demand
    }
    assert changed == built_in.knobs()["noise/temperature.firstOctave"].layers
    assert halved.reseeded(3).texts == halved.texts


def test_a_knob_changes_only_its_own_characters(tmp_path):
    text = '\ufeff{"type": "add", // 0.5\r\n "argument1": 0.5, "argument2": 2.5e-1}'
    world = open_pack(tmp_path, {OVERWORLD: dimension(temperature="demo:heat"), function_file("heat"): text})
    assert world.knobs()["demo:heat.argument1"].spots[0].line == 2
    texts = world.turned({"demo:heat.argument1": -0.125, "demo:heat.argument2": 0.25})
    assert texts == {function_file("heat"): text.replace(": 0.5", ": -0.125")}
    assert world.edited(texts).probe(0, 0)["temperature"] == 0.125


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"noise/temperatur.firstOctave": 1}, "did you mean"),
        ({"noise/ridge.firstOctave": 99}, "from -64 to 32"),
    ],
)
def test_bad_knobs_are_refused(built_in, values, message):
    with pytest.raises(InputError, match=message):
        built_in.turned(values)


def test_edits_and_a_new_list_are_saved_as_a_pack_that_gives_the_same_map(built_in, tmp_path):
    own = built_in.parameters
    names = [name.replace("minecraft:desert", "demo:dunes") for name in map(own.biome, range(len(own)))]
    world = with_knobs(built_in, {"noise/temperature.firstOctave": -8})
    world = world.with_parameters(world.ranked(own.boxes, own.offsets, names))
    files = world.data_pack("mine")
    assert files.keys() == {"pack.mcmeta", TEMPERATURE, OVERWORLD}
    assert json.loads(files["pack.mcmeta"]) == {"pack": {"description": "mine", "pack_format": 61}}
    save_new(files, tmp_path / "mine")
    again = open_minecraft([tmp_path / "mine"], SEED)
    assert again.parameters.digest == world.parameters.digest
    assert np.array_equal(picture(again), picture(world))
    assert not np.array_equal(picture(again), picture(built_in))


def test_what_only_stands_in_for_the_game_is_never_offered_for_saving(built_in):
    assert {path.split("/")[3] for path in built_in.texts} == {"noise", "density_function"}
    assert all(spot.file in built_in.texts for knob in built_in.knobs().values() for spot in knob.spots)
