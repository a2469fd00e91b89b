import json
import os
import sys

import pytest

from tests.robustness.children import output_of
from tests.robustness.past_limits import CASES


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap on memory")
def test_each_limit_refuses_within_caps_on_memory_and_time(tmp_path):
    quiet = os.environ | {"RUST_BACKTRACE": "0"}  # without memory, writing a backtrace can hang
    lines = output_of("tests.robustness.past_limits", tmp_path, env=quiet).splitlines()
    refusals = dict(map(json.loads, lines))
    assert {name: refusals[name] for name, case in CASES.items() if case[0] not in refusals[name]} == {}
