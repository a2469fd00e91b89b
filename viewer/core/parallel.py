"""Work that is shared among the processor's cores. It pays where the work runs without the GIL."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

MAX_WORKERS = 8


def worker_count() -> int:
    return min(os.cpu_count() or 1, MAX_WORKERS)


def parallel_map(
    function: Callable[[_Item], _Result], items: Iterable[_Item], workers: int | None = None
) -> Iterator[_Result]:
    """Yield the function's results in order, computing a few ahead in other threads.

    The caller's loop may report progress, and may stop early: then only the items in hand are finished.
    With one worker, all is done on the calling thread.
    """
    workers = workers or worker_count()
    if workers == 1:
        yield from map(function, items)
        return
    pool, due = ThreadPoolExecutor(workers), deque[Future[_Result]]()
    try:
        for item in items:
            due.append(pool.submit(copy_context().run, function, item))
            if len(due) > 2 * workers:
                yield due.popleft().result()
        while due:
            yield due.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
