import threading
from itertools import count

import pytest

from viewer.core.parallel import parallel_map
from viewer.core.progress import Cancelled, cancel_when, checkpoint


def test_results_keep_their_order_and_threads_work_together():
    together = threading.Barrier(3, timeout=60)

    def square(number):
        together.wait()
        return number**2

    assert list(parallel_map(square, range(30), 3)) == [number**2 for number in range(30)]


def test_only_a_few_items_are_taken_ahead():
    numbers = count()
    assert next(parallel_map(abs, numbers, 2)) == 0
    assert next(numbers) <= 5


def test_errors_and_cancelling_reach_the_caller():
    with pytest.raises(ZeroDivisionError):
        list(parallel_map(lambda number: 1 / number, [1, 0, 2], 2))
    cancel_when(lambda: True)
    try:
        with pytest.raises(Cancelled):
            list(parallel_map(lambda _: checkpoint(), [1], 2))
    finally:
        cancel_when(lambda: False)
