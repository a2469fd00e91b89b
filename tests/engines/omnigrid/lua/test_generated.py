import os

import pytest

from tests.engines.omnigrid.lua.oracle import assert_agrees_or_always_fails
from tests.engines.omnigrid.lua.programs import program

PROGRAMS = int(os.environ.get("SEAMSCOPE_LUA_PROGRAMS", 100))


@pytest.mark.parametrize("seed", range(PROGRAMS))
def test_a_random_program_agrees_with_real_lua(seed):
    assert_agrees_or_always_fails(program(seed))
