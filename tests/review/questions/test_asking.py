import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from msgspec import Struct

from modelacc_gui import InputError
from modelacc_gui.review.questions.asking import Answer, Asker, Cache, question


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


@question("Doubling")
def doubled(_, value):
    if value < 0:
        raise InputError("negative")
    return [2 * value]


def test_a_question_is_worked_out_once():
    ask = Asker()
    assert ask(doubled(2)) == [4]
    assert ask(doubled(2)) is ask(doubled(2))


def test_a_refusal_is_kept_like_an_answer():
    ask = Asker()
    with pytest.raises(InputError, match="negative"):
        ask(doubled(-1))
    assert ask.cache.get(doubled(-1)).error.cause == "negative"


def test_a_fault_is_raised_when_its_answer_is_used():
    with pytest.raises(KeyError):
        Answer(error=KeyError()).unwrap()


def test_questions_are_slow_unless_declared_quick():
    assert (doubled(1).is_quick, question("", quick=True)(print)().is_quick) == (False, True)


def test_a_question_that_is_posed_again_is_the_same_key():
    assert len({doubled(1), doubled(1), doubled(2)}) == 2


def test_each_keeps_the_order():
    assert Asker().each(map(doubled, (3, 1))) == [[6], [2]]


def test_an_asker_for_values_does_without_what_may_follow():
    ask = Asker()
    assert (ask.values_only().if_ready(doubled(1)), ask.if_ready(doubled(1))) == (None, [2])
    assert ask.values_only()(doubled(1)) is ask(doubled(1))


def test_an_aside_leaves_the_cache_alone():
    ask = Asker()
    ask.aside()(doubled(1))
    assert ask.cache.get(doubled(1)) is None


def test_an_aside_can_be_cancelled_but_reports_no_share():
    shares = []
    Asker(progress=shares.append).aside().progress(0.5)
    assert shares == [-1]


def test_an_asker_can_be_cancelled_before_it_works():
    shares = []
    Asker(progress=shares.append)(doubled(1))
    assert shares == [-1]


class Holder(Struct):
    values: object


def read_only(size):
    values = np.zeros(size, np.uint8)
    values.flags.writeable = False
    return values


@pytest.mark.parametrize(
    ("value", "size"),
    [
        (np.zeros(1000, np.uint8), 1000),
        (read_only(1000), 0),
        (Holder({"a": np.zeros(30, np.uint8), "b": (np.zeros(12, np.uint8),)}), 42),
        ([np.zeros(10, np.uint8)] * 70, 700),
        ([], 0),
        ("text", 0),
    ],
)
@pytest.mark.parametrize("room", [0, -1])
def test_an_answer_is_charged_for_what_forgetting_it_would_free(value, size, room):
    cache = Cache(capacity=40_000 + size + room)
    cache.put(doubled(1), Answer(value))
    cache.put(doubled(2), Answer(None))
    assert (cache.get(doubled(1)) is not None) == (room == 0)


def test_an_answer_larger_than_the_cache_is_still_held():
    cache = Cache(capacity=1)
    cache.put(doubled(1), Answer(1))
    assert cache.get(doubled(1)) == Answer(1)


def test_a_small_answer_does_not_push_out_one_that_is_larger_than_the_cache():
    cache = Cache(capacity=100_000)
    cache.put(doubled(1), Answer(np.zeros(125_000)))
    cache.put(doubled(2), Answer(2))
    assert cache.get(doubled(1)) is not None


def test_an_answer_is_given_for_as_long_as_anyone_holds_it():
    cache = Cache(capacity=1)
    held = Answer(1)
    cache.put(doubled(1), held)
    cache.put(doubled(2), Answer(2))
    assert cache.get(doubled(1)) is held
    del held
    assert cache.get(doubled(1)) is None


def test_an_answer_that_is_put_twice_is_charged_once():
    cache = Cache(capacity=40_000)
    for key in (1, 2, 2):
        cache.put(doubled(key), Answer(key))
    assert cache.get(doubled(1)) == Answer(1)


def test_a_question_can_be_claimed_again_once_it_is_released():
    cache = Cache()
    claims = [cache.claim(doubled(1), 0), cache.claim(doubled(1), 0)]
    cache.release(doubled(1))
    assert [*claims, cache.claim(doubled(1), 0)] == [True, False, True]


def test_large_answers_do_not_push_out_a_small_one():
    cache = Cache(capacity=100_000)
    cache.put(doubled(1), Answer(1))
    for key in (2, 3):
        cache.put(doubled(key), Answer(np.zeros(125_000)))
    assert [cache.get(doubled(key)) is not None for key in (1, 2, 3)] == [True, False, True]
