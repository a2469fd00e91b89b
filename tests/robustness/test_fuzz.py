import random

import pytest

from tests.robustness.mutations import mutated
from tests.robustness.readers import READERS
from viewer.core.problems import InputError

ROUNDS = 60


@pytest.mark.parametrize("name", READERS)
def test_a_damaged_input_is_read_or_refused(name, tmp_path):
    (folder := tmp_path / "work").mkdir()
    sound, read = READERS[name](folder)
    read(sound)
    refused = 0
    for seed in range(ROUNDS):
        try:
            read(mutated(sound, random.Random(seed)))
        except InputError as error:
            assert error.problem.cause
            refused += 1
    assert refused < ROUNDS
