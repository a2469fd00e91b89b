"""The conformance rasters are read and placed as their cases say."""

import json

import pytest

from tests.reference import REFERENCE
from viewer.engines.options import NeedsOption, flag
from viewer.engines.raster.opening import open_raster
from viewer.engines.raster.options import RasterOptions

FOLDER = REFERENCE / "rasters"
CASES = [
    case
    for case in json.loads((FOLDER / "cases.json").read_bytes())
    if case.keys() & {"want_size", "want_value", "answer"}
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["case"])
def test_a_case(case):
    try:
        world = open_raster(FOLDER / case["path"])
    except NeedsOption as question:
        answer = next(c for c in question.choices if flag(question.option, c).split() == case["answer"])
        world = open_raster(FOLDER / case["path"], RasterOptions(**{question.option: answer}))
    bounds = world.bounds
    assert [bounds.width, bounds.height] == case.get("want_size", [bounds.width, bounds.height])
    assert case["want_exit"] or not world.edge_mismatches
    if wanted := case.get("want_value"):
        found = world.probe(bounds.x + wanted["x"], bounds.z + wanted["z"])
        assert found[wanted["layer"]] == pytest.approx(wanted["value"], abs=0.06)
