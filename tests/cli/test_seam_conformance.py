"""`seamscope seams` gives each conformance raster the result that its case asks for."""

import json

import pytest

from tests.reference import REFERENCE

FOLDER = REFERENCE / "rasters"


@pytest.mark.parametrize(
    "case", json.loads((FOLDER / "cases.json").read_bytes()), ids=lambda case: case["case"]
)
def test_a_case(seamscope, case):
    result = seamscope("seams", FOLDER / case["path"], *case["args"], *case.get("answer", ()), "--json")
    allowed = case["want_exit"]
    assert result.status in (allowed if isinstance(allowed, list) else [allowed])
    assert case.get("want_note", "") in result.out
    if kinds := case.get("want_kinds"):
        assert {found["kind"] for found in json.loads(result.out)["findings"]} & set(kinds)
