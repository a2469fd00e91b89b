import json

import viewer


def test_seeds_are_listed_as_text_with_their_shares(seamscope):
    options = ("--seed", -3, "--count", 6, "--top", 2, "--size", 64, 64, "--center", 5000, -70, "--json")
    found = json.loads(seamscope("seeds", "minecraft", "--where", "erosion > 0", *options).out)
    assert found["first_seed"] == "-3" and found["seeds"]
    for each in found["seeds"]:
        values = viewer.open_world("minecraft", each["seed"]).sample(["erosion"], 4968, -102, 64, 64)
        assert each["share"] == (values["erosion"] > 0).mean()


def test_no_seed_that_has_it_is_a_finding(seamscope):
    outcome = seamscope("seeds", "classic", "--where", "desert_mask > 5", "--count", 3)
    assert outcome.status == 1 and "None of 3 seeds" in outcome.out
