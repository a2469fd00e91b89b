import os

import numpy as np
import pytest

from tests.sources.omnigrid.lua.oracle import assert_agrees, in_real_lua
from tests.sources.omnigrid.lua.programs import program
from viewer.core.problems import InputError

PROGRAMS = int(os.environ.get("SEAMSCOPE_LUA_PROGRAMS", 100))


@pytest.mark.parametrize("seed", range(PROGRAMS))
def test_a_random_program_agrees_with_real_lua(seed):
    source = program(seed)
    try:
        assert_agrees(source)
    except InputError:
        if not np.isnan(in_real_lua(source)).all():
            raise
