from functools import partial
from queue import Queue
from threading import Event, Semaphore

import numpy as np

from viewer.core.cache import ByteCache
from viewer.render.tiles.scheduler import Scheduler


def test_only_the_latest_wishes_are_served_and_in_order():
    ran, started, release = Queue(), Event(), Event()
    scheduler = Scheduler(lambda: None, ran.put, workers=1)
    scheduler.set_jobs({"first": lambda: (started.set(), release.wait()), "stale": partial(ran.put, "stale")})
    started.wait()
    scheduler.set_jobs({key: partial(ran.put, key) for key in ("first", "b", "a")})
    release.set()
    assert [ran.get(timeout=10), ran.get(timeout=10)] == ["b", "a"]
    scheduler.close()
    assert ran.empty()


def test_a_failed_job_is_reported_once():
    reports = Queue()
    scheduler = Scheduler(lambda: reports.put("done"), reports.put, workers=1)
    scheduler.set_jobs({"bad": lambda: 1 / 0})
    assert isinstance(reports.get(timeout=10), ZeroDivisionError)
    scheduler.set_jobs({"bad": lambda: 1 / 0, "good": lambda: None})
    assert reports.get(timeout=10) == "done"
    scheduler.close()


def test_the_cache_keeps_to_its_budget_and_drops_the_least_used():
    cache = ByteCache(1 << 20)
    for key in range(50):
        cache.put(key, np.zeros(100_000, np.uint8))
        cache.get(0)
    assert [key for key in range(50) if cache.get(key) is not None] == [0, *range(41, 50)]


def test_a_spared_worker_rests_until_it_is_wanted_again():
    started, release = Semaphore(0), Event()
    scheduler = Scheduler(lambda: None, print, workers=2)
    jobs = dict.fromkeys("abc", lambda: (started.release(), release.wait(60)))
    scheduler.set_jobs(jobs, spare_a_core=True)
    assert started.acquire(timeout=60) and not started.acquire(timeout=0.1)
    scheduler.set_jobs(jobs)
    assert started.acquire(timeout=60)
    release.set()
    scheduler.close()
