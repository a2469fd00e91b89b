"""Worker threads that always take the most wanted job of the latest list."""

import os
import sys
from collections.abc import Callable, Hashable, Mapping
from threading import Condition, Thread

from viewer.core.parallel import worker_count
from viewer.core.progress import cancel_when

Jobs = Mapping[Hashable, Callable[[], object]]
"""Jobs by the key of what they make, most wanted first."""

_NICENESS = 10


class Scheduler:
    """Runs a replaceable list of jobs on worker threads, in order. The callbacks run on those threads."""

    def __init__(
        self,
        on_done: Callable[[], object],
        on_failure: Callable[[Exception], object],
        workers: int | None = None,
        *,
        low_priority: bool = True,
    ) -> None:
        self._low_priority = low_priority
        self._on_done, self._on_failure = on_done, on_failure
        self._changed = Condition()
        self._waiting: dict[Hashable, Callable[[], object]] = {}
        self._taken: set[Hashable] = set()  # the jobs that are running
        self._failed: frozenset[Hashable] = frozenset()
        self._closed = self._sparing = False
        self._threads = [
            Thread(target=self._work, name="tiles", daemon=True) for _ in range(workers or worker_count())
        ]
        for thread in self._threads:
            thread.start()

    @property
    def failed(self) -> frozenset[Hashable]:
        """The keys of the jobs that raised. Such jobs are skipped until `allow_retry`."""
        return self._failed

    def allow_retry(self) -> None:
        """Give each job that has failed one more try, when it is next listed."""
        with self._changed:
            self._failed = frozenset()

    def set_jobs(self, jobs: Jobs, spare_a_core: bool = False) -> None:
        """Replace all earlier jobs that have not been started."""
        with self._changed:
            self._sparing = spare_a_core
            self._waiting = {
                key: job for key, job in jobs.items() if key not in self._taken and key not in self._failed
            }
            self._changed.notify(len(self._waiting))

    def close(self, patience: float = 1.0) -> None:
        """Start no more jobs, and wait at most so many seconds for each that is running."""
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        for thread in self._threads:
            thread.join(timeout=patience)

    def _may_go_on(self) -> bool:
        most = max(len(self._threads) - self._sparing, 1)
        return self._closed or (bool(self._waiting) and len(self._taken) < most)

    def _work(self) -> None:
        # On Linux this concerns one thread alone. The GUI's must come first.
        if sys.platform == "linux" and self._low_priority:
            os.nice(_NICENESS)
        cancel_when(lambda: self._closed)
        while True:
            with self._changed:
                self._changed.wait_for(self._may_go_on)
                if self._closed:
                    return
                key = next(iter(self._waiting))
                job = self._waiting.pop(key)
                self._taken.add(key)
            failure = None
            try:
                job()
            except Exception as error:
                failure = error
            with self._changed:
                self._taken.remove(key)
                if failure is not None:
                    self._failed |= {key}
            if self._closed:  # a slow job can outlast those who were waiting for it
                return
            if failure is None:
                self._on_done()
            else:
                self._on_failure(failure)
