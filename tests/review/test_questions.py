import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from modelacc_gui.review.questions.asking import Asker, Cache, question


def test_the_cache_is_bounded_by_bytes_and_keeps_what_is_recent():
    @question("Filling")
    def megabyte(_, key):
        return np.full(125_000, key, float)

    ask = Asker(Cache(capacity=2_500_000))
    for key in (1, 2, 1, 3):
        ask(megabyte(key))
    assert [ask.cache.get(megabyte(key)) is not None for key in (1, 2, 3)] == [True, False, True]


def test_two_threads_share_one_computation():
    has_begun, may_end, calls = threading.Event(), threading.Event(), []

    @question("Waiting")
    def slow(_):
        calls.append(1)
        has_begun.set()
        return may_end.wait(30)

    cache, polls = Cache(), iter(range(100))
    with ThreadPoolExecutor() as pool:
        first = pool.submit(Asker(cache), slow())
        has_begun.wait(30)
        # The second asker reports progress once before it waits, and again after.
        assert Asker(cache, lambda _: next(polls) and may_end.set())(slow())
    assert first.result() and calls == [1]
